"""What the live view of a virtual board shows: LEDs, buttons and status, then picture, serial terminal and notes."""

import io
import math
import os
import textwrap
from collections import deque

from rich.cells import cell_len

from ...sim import VirtualBoard
from ...sim.virtual_board.monitor import Monitor
from .board_buttons import Buttons
from .board_serial import SerialTerminal
from .messages import printable
from .paint import blocks, paint

Piece = tuple[str, str]  # Text, and its style in rich's words.

LEVELS = " ▁▂▃▄▅▆▇█"
NOTE_ROWS = 4
NOTES_KEPT = 200
LONGEST_NOTE = 1000
_LED_STYLES = {"red": "bright_red", "green": "bright_green", "blue": "bright_blue", "yellow": "bright_yellow"}


class Notes(io.TextIOBase):
    """Stands in for standard error, and keeps its last lines."""

    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=NOTES_KEPT)
        self._is_line_open = False

    def write(self, text: str) -> int:
        unfinished = self.lines.pop() if self._is_line_open else ""
        lines = (unfinished + text).split("\n")
        self._is_line_open = bool(lines[-1])
        if not self._is_line_open:
            lines.pop()
        self.lines.extend(line[:LONGEST_NOTE] for line in lines)
        return len(text)


class BoardView:
    """`port` is the device that has the serial line, if `terminal` does not."""

    def __init__(
        self,
        board: VirtualBoard,
        buttons: Buttons,
        notes: Notes,
        *,
        monitor: Monitor | None,
        terminal: SerialTerminal | None,
        port: str | None,
    ) -> None:
        self._board, self._buttons, self._notes = board, buttons, notes
        self._monitor, self._terminal, self._port = monitor, terminal, port

    def lines(self, size: os.terminal_size, lag: str) -> list[str]:
        """The whole screen. It reads the LEDs, so each call shows their light since the last."""
        head = _flowed([*self._leds(), *self._button_states(), *self._status(lag)], size.columns)
        rows = max(0, size.lines - len(head))
        note_rows = min(NOTE_ROWS, rows // 4) if self._monitor or self._terminal else rows
        notes = self._last_notes(size.columns, note_rows)
        rows -= len(notes)
        body = self._body(size.columns, rows)
        return [*head, *body, *[""] * (rows - len(body)), *notes][: size.lines]

    def _leds(self) -> list[list[Piece]]:
        brightness = self._board.brightness()
        return [
            [("[", ""), (led_level(brightness[name]), _LED_STYLES.get(colour, "")), (f"] {name}", "")]
            for name, colour in self._board.leds.items()
        ]

    def _button_states(self) -> list[list[Piece]]:
        states = []
        for name in self._buttons.names:
            mark = "(*)" if self._buttons.is_down(name) else "( )"
            tap, _ = self._buttons.keys(name)
            states.append([(f"{mark} {name} ", ""), (tap, "bright_green")])
        return states

    def _status(self, lag: str) -> list[list[Piece]]:
        items = [[("Ctrl-C", "bright_green"), (" quit", "bright_black")]]
        if self._buttons.names:
            holds = " ".join(self._buttons.keys(name)[1] for name in self._buttons.names)
            items.append([(holds, "bright_green"), (" hold", "bright_black")])
        if self._port:
            items.append([("serial line on ", "bright_black"), (self._port, "")])
        items.append([(f"{self._board.now / 1000:.2f} s", "bright_black")])
        if lag:
            items.append([(lag, "bright_yellow")])
        return items

    def _last_notes(self, columns: int, rows: int) -> list[str]:
        if not rows:
            return []
        last = list(self._notes.lines)[-rows:]
        wrapped = [row for note in last for row in textwrap.wrap(printable(note), columns)]
        return [paint(row, "yellow") for row in wrapped[-rows:]]

    def _body(self, columns: int, rows: int) -> list[str]:
        """Beside a picture, the serial terminal gets room only once the design has said something."""
        lines = []
        if self._monitor and rows:
            is_shared = self._terminal and self._terminal.is_used
            picture_rows = math.ceil(rows * 2 / 3) if is_shared else rows
            picture = self._monitor.frame()
            lines = ["No picture yet."] if picture is None else blocks(picture, columns, picture_rows)
            if not is_shared:
                return lines
        if self._terminal:
            self._terminal.resize(columns, rows)
            lines += self._terminal.lines(rows - len(lines))
        return lines


def led_level(share: float) -> str:
    """A bar as tall as the light. Only a dark LED has none, and only a steady one is full."""
    if share > 0.999:
        return LEVELS[-1]
    return LEVELS[math.ceil(share * (len(LEVELS) - 2))]


def _flowed(items: list[list[Piece]], columns: int) -> list[str]:
    """Items side by side, on as many lines as they need."""
    lines: list[list[str]] = []
    used = 0
    for item in items:
        pieces = [(printable(text), style) for text, style in item]
        width = sum(cell_len(text) for text, _ in pieces)
        if not lines or used + width > columns:
            lines.append([])
            used = 0
        lines[-1].append("".join(paint(text, style) for text, style in pieces))
        used += width + 2
    return ["  ".join(line) for line in lines]
