"""Lifts a netlist of single bits back to words, with no help from any name.

    counters      flip-flops that count become a register with `+ 1` in it
    carries       carry chains become sums and comparisons
    words         other flip-flops become registers, and rows of like gates become one operation
    comparisons   trees of gates that test a word's bits become one test
    slices        like gates that are left, and read the same words, become one operation

Each step guesses freely, but what it builds is right whatever it guessed: by construction, or by a check.
"""

from collections.abc import Iterable

from ...netlist import Netlist
from ...nodes import Node, compiling
from .carries import Carry, lift_carries
from .comparisons import lift_comparisons
from .counters import lift_counters
from .gates import without_not
from .slices import lift_slices
from .words import lift_words


def lift(netlist: Netlist, carries: Iterable[Carry]) -> tuple[Netlist, dict[Node, Node]]:
    """Also returns what stands for each flip-flop that is now a bit of a word."""
    with compiling():
        netlist, places = lift_counters(netlist)
        counters = {without_not(place)[0].args[0] for place in places.values()}
        netlist = lift_carries(netlist, carries, places)
        netlist, places = lift_words(netlist, places)
        return lift_slices(lift_comparisons(netlist), counters), places
