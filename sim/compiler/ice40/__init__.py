"""The front end for a synthesised iCE40 netlist."""

from collections.abc import Mapping
from fractions import Fraction

from ....boards.yosys_json import YosysModule
from .lift import lift
from .reader import CellDesign, read_bits

__all__ = ["CellDesign", "YosysModule", "read_cells"]


def read_cells(module: YosysModule, oscillators: Mapping[str, Fraction | int], *, latches: bool = False) -> CellDesign:
    """`module` is one flat module of Yosys's JSON, and `oscillators` has the hertz of each clock pin.

    With `latches`, a combinational loop is a latch or a ring oscillator. Without, it is refused.
    """
    design, carries = read_bits(module, oscillators, latches=latches)
    netlist, places = lift(design.netlist, carries)
    return CellDesign(netlist, {net: places.get(node, node) for net, node in design.nets.items()})
