"""What a model of a cell is given, and what it gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ....hdl.errors import BadInput
from ..logic import const, resize
from ..netlist import Netlist
from ..nodes import Node

Outputs = dict[str, Node]


@dataclass(frozen=True)
class CellPorts:
    """The width of each port, by name. A pad is a port that the cell may both read and drive."""

    inputs: Mapping[str, int]
    outputs: Mapping[str, int]
    pads: Mapping[str, int] = field(default_factory=dict)


@dataclass
class Cell:
    """One cell of a design. Its registers and memories go into `netlist`."""

    netlist: Netlist
    type: str
    parameters: Mapping[str, int | str]
    inputs: Mapping[str, Node]  # Those that are connected.
    place: str

    def input(self, port: str, width: int = 1, *, default: int = 0) -> Node:
        return resize(self.inputs[port], width) if port in self.inputs else const(default, width)

    def number(self, parameter: str, width: int) -> int:
        value = self.parameters.get(parameter, 0)
        if isinstance(value, str):
            raise self.refusal(f"its {parameter} must be a number, not {value!r}")
        return value % (1 << width)

    def refusal(self, reason: str) -> BadInput:
        return BadInput(f"cannot emulate {self.type} ({self.place}): {reason}")


class Model(NamedTuple):
    ports: CellPorts
    place: Callable[[Cell], Outputs]
