"""Draws a relay circuit as a ladder diagram.

flow (which way each branch points) -> rungs (what is wired, what is labelled) -> grid (rows and columns, by way of
graph and buses) -> captions -> placement and columns (coordinates) -> sheet (the result) -> svg (with its symbols)
"""

from ..circuit import Circuit
from .columns import lay_out
from .sheet import Sheet
from .svg import render

__all__ = ["Sheet", "lay_out", "render", "to_svg"]


def to_svg(circuit: Circuit, title: str) -> str:
    """A sheet that prints in black and white, with the circuit at rest."""
    return render(lay_out(circuit, title))
