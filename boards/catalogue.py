"""The boards."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ..hdl.errors import BadInput, suggest


@dataclass(frozen=True)
class Board:
    name: str
    platform_class: str  # In amaranth-boards.
    memory_bits: int

    def platform(self) -> Any:
        module, _, name = self.platform_class.partition(":")
        return getattr(import_module(f"amaranth_boards.{module}"), name)()


BOARDS = {board.name: board for board in [Board("icestick", "icestick:ICEStickPlatform", 16 * 4096)]}


def find_board(name: str) -> Board:
    if name.lower() not in BOARDS:
        raise BadInput(f"there is no board {name!r}; {suggest(name, BOARDS)}")
    return BOARDS[name.lower()]
