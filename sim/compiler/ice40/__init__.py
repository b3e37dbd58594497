"""The front end for a synthesised iCE40 netlist."""

from collections.abc import Mapping
from fractions import Fraction

from .lift import lift
from .reader import CellDesign, YosysModule, read_bits

__all__ = ["CellDesign", "YosysModule", "read_cells"]


def read_cells(module: YosysModule, oscillators: Mapping[str, Fraction | int]) -> CellDesign:
    """`module` is one flat module of Yosys's JSON, and `oscillators` has the hertz of each clock pin."""
    design, carries = read_bits(module, oscillators)
    netlist, places = lift(design.netlist, carries)
    return CellDesign(netlist, {net: places.get(node, node) for net, node in design.nets.items()})
