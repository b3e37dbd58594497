"""The two things that can be on the far end of a virtual board's serial line: a terminal, or a pseudo-terminal."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

import pyte
from pyte.screens import Char
from rich.color import Color
from rich.style import Style

from ...hdl.errors import BadInput
from .paint import paint

VT100_SIZE = (24, 80)
_ANSI_COLOURS = ["black", "red", "green", "brown", "blue", "magenta", "cyan", "white"]  # As pyte calls them.


class _Screen(pyte.Screen):
    def __init__(self, answer: Callable[[bytes], None]) -> None:
        self._answer = answer
        super().__init__(VT100_SIZE[1], VT100_SIZE[0])

    def linefeed(self) -> None:
        super().linefeed()
        self.carriage_return()  # Many designs end a line with LF alone.

    def draw(self, data: str) -> None:
        super().draw("".join(filter(str.isprintable, data)))  # pyte would drop the text after an unknown code.

    def write_process_input(self, data: str) -> None:
        self._answer(data.encode())


class SerialTerminal:
    """A VT100 in memory. Only its characters and their colours come out, so a design cannot command the real one.

    `answer` takes its replies, such as to a request for the cursor's position.
    """

    def __init__(self, answer: Callable[[bytes], None]) -> None:
        self._screen = _Screen(answer)
        self._stream = pyte.ByteStream(self._screen)
        self._followed_row = 0
        self.is_used = False

    def feed(self, received: bytes) -> None:
        self.is_used |= bool(received)
        for piece in re.split(b"(?=\x1b)", received):
            with suppress(TypeError, ValueError, UnboundLocalError):  # How pyte meets a malformed sequence.
                self._stream.feed(piece)

    def resize(self, columns: int, rows: int) -> None:
        """It never gets shorter, which would lose text: `lines` shows a part of it instead."""
        self._screen.resize(max(rows, self._screen.lines), columns)

    def lines(self, rows: int) -> list[str]:
        """The first so many rows, or those that end at the cursor."""
        if not self._screen.cursor.hidden:  # It is hidden while a whole screen is being redrawn.
            self._followed_row = self._screen.cursor.y
        top = max(0, self._followed_row + 1 - rows)
        return [self._line(row) for row in range(top, min(top + rows, self._screen.lines))]

    def _line(self, row: int) -> str:
        screen, cursor = self._screen, self._screen.cursor
        cells = [screen.buffer[row][column] for column in range(screen.columns)]
        if row == cursor.y and not cursor.hidden:
            column = min(cursor.x, screen.columns - 1)
            cells[column] = cells[column]._replace(reverse=not cells[column].reverse)
        return _painted(tuple(cells))


@lru_cache(maxsize=256)
def _painted(cells: tuple[Char, ...]) -> str:
    pieces = []
    for look, run in groupby(cells, key=lambda cell: cell._replace(data="")):
        text = "".join(map(_text, run))
        pieces.append(paint(text, _style(look)))
    return "".join(pieces).rstrip(" ")


def _text(cell: Char) -> str:
    """Another character set can turn a letter into something unprintable."""
    return cell.data if cell.data.isprintable() else " "


def _style(cell: Char) -> Style:
    return Style(
        color=_colour(cell.fg),
        bgcolor=_colour(cell.bg),
        bold=cell.bold,
        italic=cell.italics,
        underline=cell.underscore,
        strike=cell.strikethrough,
        reverse=cell.reverse,
    )


def _colour(name: str) -> Color | None:
    """pyte gives a name, or six hexadecimal digits."""
    for number, plain in enumerate(_ANSI_COLOURS):
        if name.endswith(plain):
            return Color.from_ansi(number if name == plain else number + 8)
    return Color.parse(f"#{name}") if re.fullmatch("[0-9a-f]{6}", name) else None


class PseudoTerminal:
    """A serial port for other programs to open, at `path`. Whatever rate they set, bytes go at the board's."""

    path: str

    def __init__(self) -> None:
        if sys.platform == "win32":
            raise BadInput("--pty needs pseudo-terminals, which Windows does not have")
        import tty

        # Our own hold on the device keeps it there while programs come and go.
        self._master, self._device = os.openpty()
        tty.setraw(self._device)
        os.set_blocking(self._master, False)
        self.path = os.ttyname(self._device)

    def read(self) -> bytes:
        with suppress(BlockingIOError):
            return os.read(self._master, 4096)
        return b""

    def feed(self, received: bytes) -> None:
        """As on a real port, what nobody reads is lost once the system's buffer is full."""
        with suppress(BlockingIOError):
            while received:
                received = received[os.write(self._master, received) :]

    def close(self) -> None:
        os.close(self._master)
        os.close(self._device)
