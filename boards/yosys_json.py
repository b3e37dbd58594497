"""The part of Yosys's JSON in which netlists pass from synthesis, or from a bitstream, to the emulator."""

from typing import NotRequired, TypedDict

Net = int | str  # A number, or one of the constants "0", "1", "x" and "z".


class YosysPort(TypedDict):
    direction: str
    bits: list[Net]
    offset: NotRequired[int]
    upto: NotRequired[int]


class YosysWire(TypedDict):
    bits: list[Net]


class YosysCell(TypedDict):
    type: str
    parameters: dict[str, str | int]
    connections: dict[str, list[Net]]


class YosysModule(TypedDict):
    """A flat one."""

    ports: dict[str, YosysPort]
    cells: dict[str, YosysCell]
    netnames: NotRequired[dict[str, YosysWire]]
