"""The passes, in their order."""

from collections.abc import Collection
from fractions import Fraction

from .backend.module import Program, write_module
from .netlist import Netlist
from .nodes import compiling
from .passes.clocks import reduce_clocks
from .passes.counters import find_counters
from .passes.prune import prune
from .passes.tasks import make_tasks
from .passes.wide import split_wide
from .passes.wires import connect_wires


def compile_netlist(netlist: Netlist, stop_on: Collection[str] = ()) -> tuple[Program, Fraction]:
    """The program, and its cycles in a second. A run of it ends early when an output in `stop_on` changes."""
    with compiling():
        netlist = prune(connect_wires(netlist))
        netlist = reduce_clocks(split_wide(netlist))
        (hz,) = netlist.oscillators.values()
        netlist, counters = find_counters(prune(netlist))
        tasks = make_tasks(netlist, counters)
        return write_module(netlist, counters, tasks, stop_on), hz
