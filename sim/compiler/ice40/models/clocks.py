"""The internal oscillators, and what they share with the PLLs: a clock that can be stopped."""

from fractions import Fraction

from ...logic import FALSE, TRUE, and_, mux
from ...netlist import ClockGate, Edge, Update
from ...nodes import Node, Register
from ...passes.wires import resolve
from ..cell import Cell, CellPorts, Model, Outputs

HIGH_HZ, LOW_HZ = 48_000_000, 10_000


def add_oscillator(cell: Cell, hz: Fraction) -> Register:
    oscillator = Register(1, name=cell.place)
    cell.netlist.oscillators[oscillator] = hz
    return oscillator


def while_running(cell: Cell, oscillator: Register, running: Node) -> Node:
    """It starts and stops only while it is low, so no pulse is cut short."""
    if resolve(running) is TRUE:
        return oscillator
    gate, has_risen = ClockGate(1, name=cell.place), Register(1, name=cell.place)
    cell.netlist.updates += [
        Update(gate, running, Edge(oscillator, rising=False)),
        Update(gate, mux(has_risen, gate, running), None),  # No falling edge comes before the first pulse.
        Update(has_risen, TRUE, Edge(oscillator)),
    ]
    return and_(oscillator, gate)


def _oscillator(cell: Cell, port: str, hz: Fraction) -> Outputs:
    def settle() -> Outputs:
        running = and_(cell.input(f"{port}PU"), cell.input(f"{port}EN"))
        if resolve(running) is FALSE:
            cell.notify(f"it gives no clock, because {port}PU or {port}EN is never high")
            return {port: FALSE}
        return {port: while_running(cell, add_oscillator(cell, hz), running)}

    return cell.once_wired([port], settle)


def _high_frequency(cell: Cell) -> Outputs:
    if cell.binary("TRIM_EN", 1):
        raise cell.refusal("it is trimmed, and the frequency for each trim differs from chip to chip")
    return _oscillator(cell, "CLKHF", Fraction(HIGH_HZ >> cell.binary("CLKHF_DIV", 2)))


def _low_frequency(cell: Cell) -> Outputs:
    return _oscillator(cell, "CLKLF", Fraction(LOW_HZ))


_TRIMS = [f"TRIM{bit}" for bit in range(10)]

MODELS = {
    "SB_HFOSC": Model(CellPorts(dict.fromkeys(["CLKHFPU", "CLKHFEN", *_TRIMS], 1), {"CLKHF": 1}), _high_frequency),
    "SB_LFOSC": Model(CellPorts({"CLKLFPU": 1, "CLKLFEN": 1}, {"CLKLF": 1}), _low_frequency),
}
