"""Prints text together with Rich's tables and trees."""

from collections.abc import Iterable

import click
from rich.console import Console, RenderableType

from .messages import printable

FILE_WIDTH = 10_000  # In a file no row is wrapped, so that it can be searched for whole.


def show(parts: Iterable[RenderableType]) -> None:
    """A part that is a string is plain text, and may be a user's. Nothing is printed if making a part fails."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = FILE_WIDTH
    lines = []
    for part in parts:
        if isinstance(part, str):
            lines.append(printable(part))
        else:
            with console.capture() as capture:
                console.print(part)
            lines += [line.rstrip() for line in capture.get().splitlines()]
    click.echo("\n".join(lines))
