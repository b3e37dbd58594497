"""What the front end for source gives."""

from dataclasses import dataclass
from typing import NamedTuple

from ..netlist import Netlist
from ..nodes import Node, as_signed
from .messages import Message


class SourceSignal(NamedTuple):
    node: Node
    signed: bool
    words: dict[int, str]  # The names of an enum's values or of a state machine's states, by their unsigned bits.

    def number(self, raw: int) -> int:
        """The number that these bits stand for."""
        return as_signed(raw, self.node.width) if self.signed else raw


@dataclass
class SourceDesign:
    """`signals` has every named signal, by its path below the top. To watch one, add it to the netlist's outputs.

    A pin that can float has the outputs `name`, the level on its pad, and `name$enable`. The input `name` is its
    level while the design does not drive it, and starts at 1 if it is pulled up.
    """

    netlist: Netlist
    signals: dict[tuple[str, ...], SourceSignal]
    messages: list[Message]
    pins: dict[str, list[str]]  # The name of each bit of each port, the lowest first.
