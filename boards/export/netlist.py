"""The parts of Yosys's JSON that an export rewrites."""

from collections.abc import Iterator
from itertools import count
from typing import TypedDict

Bit = int | str  # A net's number, or the constant "0" or "1".


class Cell(TypedDict):
    type: str
    parameters: dict[str, str]  # Numbers are in binary.
    attributes: dict[str, str]
    port_directions: dict[str, str]
    connections: dict[str, list[Bit]]


class Wire(TypedDict):
    bits: list[Bit]
    attributes: dict[str, str]


class Port(TypedDict):
    direction: str
    bits: list[Bit]


class Module(TypedDict):
    attributes: dict[str, str]
    ports: dict[str, Port]
    cells: dict[str, Cell]
    netnames: dict[str, Wire]


def spare_nets(module: Module) -> Iterator[int]:
    """The numbers that no net of `module` has yet."""
    nets = [bit for wire in module["netnames"].values() for bit in wire["bits"] if isinstance(bit, int)]
    return count(max(nets, default=1) + 1)


def new_cell(kind: str, *, signed: bool = False, **connections: list[Bit]) -> Cell:
    """An operator with the output `Y`."""
    directions = {port: "output" if port == "Y" else "input" for port in connections}
    signs = {f"{port}_SIGNED": f"{signed:b}" for port in connections if port != "Y"}
    cell = Cell(type=kind, parameters=signs, attributes={}, port_directions=directions, connections={})
    for port, bits in connections.items():
        connect(cell, port, bits)
    return cell


def connect(cell: Cell, port: str, bits: list[Bit]) -> None:
    cell["connections"][port] = bits
    cell["parameters"][f"{port}_WIDTH"] = f"{len(bits):032b}"


def is_signed(cell: Cell, port: str) -> bool:
    return "1" in cell["parameters"][f"{port}_SIGNED"]
