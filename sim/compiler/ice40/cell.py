"""What a model of a cell is given, and what it gives."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....hdl.errors import BadInput
from ..logic import FALSE, const, mux, resize
from ..netlist import Edge, Netlist, Update
from ..nodes import Node, Register, Wire

Outputs = dict[str, Node]
Unsettled = list[Callable[[], None]]  # What is left to do once every wire has its driver.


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
    unsettled: Unsettled

    def input(self, port: str, width: int = 1, *, default: int = 0) -> Node:
        return resize(self.inputs[port], width) if port in self.inputs else const(default, width)

    def number(self, parameter: str, width: int) -> int:
        value = self.parameters.get(parameter, 0)
        if isinstance(value, str):
            raise self.refusal(f"its {parameter} must be a number, not {value!r}")
        return value % (1 << width)

    def binary(self, parameter: str, width: int) -> int:
        """One that is written as text, such as "0b01"."""
        value = self.parameters.get(parameter, 0)
        if isinstance(value, str) and re.fullmatch("0b[01]+", value):
            value = int(value, 2)
        if isinstance(value, str) or value >> width:
            raise self.refusal(f'its {parameter} must be from "0b{"0" * width}" to "0b{"1" * width}", not {value!r}')
        return value

    def choice(self, parameter: str, choices: Sequence[str]) -> str:
        """The first is the default."""
        value = self.parameters.get(parameter, choices[0])
        if isinstance(value, int):  # Text that has been through an expression.
            value = abs(value).to_bytes((value.bit_length() + 7) // 8).decode("latin-1")
        if value not in choices:
            raise self.refusal(f"its {parameter} must be one of {', '.join(choices)}, not {value!r}")
        return value

    def store(self, register: Register, value: Node, edge: Edge, *, reset: Node) -> None:
        """With an asynchronous reset to 0."""
        zero = const(0, register.width)
        self.netlist.updates.append(Update(register, mux(reset, zero, value), edge))
        if reset is not FALSE:
            self.netlist.updates.append(Update(register, mux(reset, zero, register), None))

    def once_wired(self, ports: Iterable[str], settle: Callable[[], Outputs]) -> Outputs:
        """One-bit outputs that depend on what drives the inputs. `settle` gives them, or refuses and does nothing."""
        wires = {port: Wire(1, self.place) for port in ports}
        for wire in wires.values():
            wire.driver = Register(1)  # So that no other cell takes it for a constant meanwhile.

        def connect() -> None:
            for port, node in settle().items():
                wires[port].driver = node

        self.unsettled.append(connect)
        return dict(wires)

    def notify(self, text: str) -> None:
        self.netlist.notices.append(f"{self.type} ({self.place}): {text}")

    def refusal(self, reason: str) -> BadInput:
        return BadInput(f"cannot emulate {self.type} ({self.place}): {reason}")


class Model(NamedTuple):
    ports: CellPorts
    place: Callable[[Cell], Outputs]
