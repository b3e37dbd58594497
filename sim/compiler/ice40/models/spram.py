"""The UltraPlus's single-port RAM: 16,384 words of 16 bits, written by the nibble.

Where the data sheet leaves a value undefined, the old one stays: the output after a write or in standby, and the
contents after power has been off.
"""

from ...logic import and_, bits, concat, mux, not_, or_, read, sign_extend
from ...netlist import Edge, Write
from ...nodes import Memory, Register
from ..cell import Cell, CellPorts, Model, Outputs

WIDTH, ADDRESS_WIDTH, NIBBLE = 16, 14, 4


def _spram(cell: Cell) -> Outputs:
    memory, data = Memory(WIDTH, ADDRESS_WIDTH), Register(WIDTH, name=cell.place)
    edge, address, writing = Edge(cell.input("CLOCK")), cell.input("ADDRESS", ADDRESS_WIDTH), cell.input("WREN")
    off = or_(cell.input("SLEEP"), not_(cell.input("POWEROFF")))  # POWEROFF is active low.
    selected = and_(cell.input("CHIPSELECT"), not_(or_(off, cell.input("STANDBY"))))

    nibbles = cell.input("MASKWREN", WIDTH // NIBBLE)
    mask = concat(sign_extend(bits(nibbles, index, 1), NIBBLE) for index in range(nibbles.width))
    cell.netlist.writes.append(Write(memory, and_(selected, writing), address, cell.input("DATAIN", WIDTH), mask, edge))

    value = mux(and_(selected, not_(writing)), read(memory, address), data)
    cell.store(data, value, edge, reset=off)
    return {"DATAOUT": data}


_CONTROLS = dict.fromkeys(["WREN", "CHIPSELECT", "CLOCK", "STANDBY", "SLEEP", "POWEROFF"], 1)
_INPUTS = {"ADDRESS": ADDRESS_WIDTH, "DATAIN": WIDTH, "MASKWREN": WIDTH // NIBBLE} | _CONTROLS

MODELS = {"SB_SPRAM256KA": Model(CellPorts(_INPUTS, {"DATAOUT": WIDTH}), _spram)}
