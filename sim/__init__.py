"""Running a design: a machine behind a `Bench`, or anything on a `VirtualBoard`."""

from typing import TYPE_CHECKING

from .bench import Bench

if TYPE_CHECKING:
    from .virtual_board import VirtualBoard

__all__ = ["Bench", "VirtualBoard"]


def __getattr__(name: str) -> object:
    """The board brings in the toolchain, which `play` should not wait for."""
    if name != "VirtualBoard":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .virtual_board import VirtualBoard

    return VirtualBoard
