"""The part of Yosys's JSON that Igroteka reads and writes. Netlists pass in it to the tools and the emulator."""

import json
from collections.abc import Iterator
from itertools import count
from typing import NotRequired, TypedDict

Net = int | str  # A number, or one of the constants "0", "1", "x" and "z".


class YosysWire(TypedDict):
    bits: list[Net]  # Least significant first.
    offset: NotRequired[int]  # The lowest index in the source.
    upto: NotRequired[int]  # 1 if the source counts upwards, as in `[0:7]`.
    attributes: NotRequired[dict[str, str]]


class YosysPort(YosysWire):
    direction: str  # input, output or inout


class YosysCell(TypedDict):
    type: str
    parameters: dict[str, str | int]  # Yosys writes a number as a string of binary digits, and reads either.
    connections: dict[str, list[Net]]
    port_directions: NotRequired[dict[str, str]]
    attributes: NotRequired[dict[str, str]]


class YosysModule(TypedDict):
    ports: dict[str, YosysPort]
    cells: dict[str, YosysCell]
    netnames: NotRequired[dict[str, YosysWire]]
    attributes: NotRequired[dict[str, str]]


class YosysDesign(TypedDict):
    modules: dict[str, YosysModule]


def read_top(text: bytes) -> YosysModule:
    """The module `top` of a design."""
    design: YosysDesign = json.loads(text)
    return design["modules"]["top"]


def write_top(module: YosysModule) -> bytes:
    """A design with this one module, called `top`."""
    return json.dumps(YosysDesign(modules={"top": module})).encode()


def indexed_nets(wire: YosysWire) -> Iterator[tuple[int, Net]]:
    """Each with the index that it has in the source, whether that declares `[4:1]` or `[1:4]`."""
    nets = wire["bits"][::-1] if wire.get("upto") else wire["bits"]
    return enumerate(nets, wire.get("offset", 0))


def spare_nets(module: YosysModule) -> Iterator[int]:
    """The numbers that no net of `module` has yet."""
    nets = [net for wire in module["netnames"].values() for net in wire["bits"] if isinstance(net, int)]
    return count(max(nets, default=1) + 1)
