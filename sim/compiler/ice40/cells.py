"""The iCE40's cells, for a netlist and for an `Instance` in source alike.

Each file in `models` has one family of cells. To add a family, write its file and list it here.
"""

from collections.abc import Mapping

from ....hdl.errors import BadInput
from ..netlist import Netlist
from ..nodes import Node
from .cell import Cell, CellPorts, Model, Outputs, Unsettled
from .models import block_ram, clocks, logic_cell, multiplier, pins, pll, spram, warm_boot

FAMILIES = logic_cell, block_ram, pins, clocks, pll, spram, multiplier, warm_boot
MODELS: dict[str, Model] = {cell_type: model for family in FAMILIES for cell_type, model in family.MODELS.items()}


def cell_ports(cell_type: str) -> CellPorts | None:
    """None if the type is not modelled."""
    return MODELS[cell_type].ports if cell_type in MODELS else None


def place_cell(
    netlist: Netlist,
    cell_type: str,
    parameters: Mapping[str, int | str],
    inputs: Mapping[str, Node],
    place: str,
    unsettled: Unsettled,
) -> Outputs:
    """Adds the cell's registers and memories to `netlist`, and returns the node of each output.

    `inputs` leaves out the ports that are not connected. For a pad P it has the level on the pad. If the cell can
    drive the pad, the result has the level as P, and whether it is driven as P_ENABLE. What cannot be known yet, such
    as a PLL's frequency, is left in `unsettled` for `settle_cells`.
    """
    cell = Cell(netlist, cell_type, parameters, inputs, place, unsettled)
    if cell_type not in MODELS:
        raise cell.refusal("there is no model of this cell")
    return MODELS[cell_type].place(cell)


def settle_cells(unsettled: Unsettled) -> None:
    """Once every wire has its driver. A PLL refuses until the cell that gives its reference is settled."""
    while unsettled:
        refusals = {}
        for settle in unsettled:
            try:
                settle()
            except BadInput as refusal:
                refusals[settle] = refusal
        if len(refusals) == len(unsettled):
            raise refusals[unsettled[0]]
        unsettled = list(refusals)
