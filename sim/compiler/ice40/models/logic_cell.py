"""The three parts of a logic cell: the look-up table, the carry, and the flip-flop in its twenty kinds."""

from functools import partial
from itertools import product

from ...logic import FALSE, TRUE, and_, mux, or_, xor
from ...netlist import Edge, Update
from ...nodes import Node, Op, Register
from ..cell import Cell, CellPorts, Model, Outputs
from ..formula import look_up

LUT_INPUTS = ("I0", "I1", "I2", "I3")


def majority(a: Node, b: Node, c: Node) -> Node:
    a, b, c = sorted((a, b, c), key=lambda node: node.op is Op.CONST)
    if c.op is Op.CONST:
        return or_(a, b) if c.number else and_(a, b)
    return mux(xor(a, b), c, a)


def _lut(cell: Cell) -> Outputs:
    return {"O": look_up(cell.number("LUT_INIT", 16), [cell.input(port) for port in LUT_INPUTS])}


def _carry(cell: Cell) -> Outputs:
    return {"CO": majority(cell.input("I0"), cell.input("I1"), cell.input("CI"))}


def _flip_flop(cell: Cell, *, rising: bool, force: str) -> Outputs:
    """`force` is R or S for an asynchronous reset or set, and SR or SS for one that waits for the enabled clock."""
    state = Register(1, name=cell.place)
    enable = cell.input("E", default=1)
    forced = cell.input(force[-1]) if force else FALSE
    level = TRUE if force.endswith("S") else FALSE
    if force in ("R", "S"):
        value = mux(forced, level, mux(enable, cell.input("D"), state))
        cell.netlist.updates.append(Update(state, mux(forced, level, state), None))
    else:
        value = mux(enable, mux(forced, level, cell.input("D")), state)
    cell.netlist.updates.append(Update(state, value, Edge(cell.input("C"), rising)))
    return {"Q": state}


def _flip_flop_model(falling: str, enable: str, force: str) -> Model:
    inputs = dict.fromkeys(["C", "D", *enable, *force[-1:]], 1)
    return Model(CellPorts(inputs, {"Q": 1}), partial(_flip_flop, rising=not falling, force=force))


MODELS = {
    "SB_LUT4": Model(CellPorts(dict.fromkeys(LUT_INPUTS, 1), {"O": 1}), _lut),
    "SB_CARRY": Model(CellPorts({"I0": 1, "I1": 1, "CI": 1}, {"CO": 1}), _carry),
} | {
    f"SB_DFF{falling}{enable}{force}": _flip_flop_model(falling, enable, force)
    for falling, enable, force in product(["", "N"], ["", "E"], ["", "R", "S", "SR", "SS"])
}
