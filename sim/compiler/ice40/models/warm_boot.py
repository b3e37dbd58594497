"""The cell that has the chip load another image. Whatever runs the design watches an output for it."""

from ...logic import concat
from ..cell import Cell, CellPorts, Model, Outputs

WARM_BOOT = "$warmboot"  # Bit 0 asks for it, and bits 1 and 2 are the image's number.
_INPUTS = {"BOOT": 1, "S0": 1, "S1": 1}


def _warm_boot(cell: Cell) -> Outputs:
    if WARM_BOOT in cell.netlist.outputs:
        raise cell.refusal("the design has two, and the chip has one")
    cell.netlist.outputs[WARM_BOOT] = concat(map(cell.input, _INPUTS))
    return {}


MODELS = {"SB_WARMBOOT": Model(CellPorts(_INPUTS, {}), _warm_boot)}
