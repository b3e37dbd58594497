"""The iCE40's cells, for a netlist and for an `Instance` in source alike.

Each file in `models` has one family of cells. To add a family, write its file and list it here.
"""

from collections.abc import Mapping

from ..netlist import Netlist
from ..nodes import Node
from .cell import Cell, CellPorts, Outputs
from .models import block_ram, logic_cell, pins

MODELS = logic_cell.MODELS | block_ram.MODELS | pins.MODELS


def cell_ports(cell_type: str) -> CellPorts | None:
    """None if the type is not modelled."""
    return MODELS[cell_type].ports if cell_type in MODELS else None


def place_cell(
    netlist: Netlist, cell_type: str, parameters: Mapping[str, int | str], inputs: Mapping[str, Node], place: str
) -> Outputs:
    """Adds the cell's registers and memories to `netlist`, and returns the node of each output.

    `inputs` leaves out the ports that are not connected. For a pad P it has the level on the pad. If the cell can
    drive the pad, the result has the level as P, and whether it is driven as P_ENABLE.
    """
    cell = Cell(netlist, cell_type, parameters, inputs, place)
    if cell_type not in MODELS:
        raise cell.refusal("there is no model of this cell")
    return MODELS[cell_type].place(cell)
