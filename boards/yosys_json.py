"""The part of Yosys's JSON in which netlists pass from synthesis, or from a bitstream, to the emulator."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict

Net = int | str  # A number, or one of the constants "0", "1", "x" and "z".


class YosysWire(TypedDict):
    bits: list[Net]
    offset: NotRequired[int]
    upto: NotRequired[int]


class YosysPort(YosysWire):
    direction: str


class YosysCell(TypedDict):
    type: str
    parameters: dict[str, str | int]
    connections: dict[str, list[Net]]


class YosysModule(TypedDict):
    """A flat one."""

    ports: dict[str, YosysPort]
    cells: dict[str, YosysCell]
    netnames: NotRequired[dict[str, YosysWire]]


def indexed_nets(wire: YosysWire) -> Iterator[tuple[int, Net]]:
    """Each with the index that it has in the source, whether that declares `[4:1]` or `[1:4]`."""
    nets = wire["bits"][::-1] if wire.get("upto") else wire["bits"]
    return enumerate(nets, wire.get("offset", 0))
