"""What `run --ms` prints at the end: the serial output and the pins."""

import json

import pyte

from ...sim import VirtualBoard
from .describe import print_table
from .messages import printable

SCREEN_COLUMNS, SCREEN_LINES = 80, 100


def as_json(board: VirtualBoard) -> str:
    pins = {name: {"level": level, "edges": board.edges(name)} for name, level in board.items()}
    return json.dumps({"uart": board.uart.decode("latin-1"), "pins": pins})


def print_outcome(board: VirtualBoard) -> None:
    if board.uart:
        print(serial_text(board.uart), end="\n\n")
    print_table(["pin", "level", "edges"], ((name, level, board.edges(name)) for name, level in board.items()))


def serial_text(output: bytes) -> str:
    """Plain text as it came. Text with terminal codes in it as the screen that it leaves."""
    if b"\x1b[" not in output:
        return printable("\n".join(output.decode(errors="replace").expandtabs().splitlines()))
    screen = pyte.Screen(SCREEN_COLUMNS, SCREEN_LINES)
    pyte.ByteStream(screen).feed(output)
    return printable("\n".join(line.rstrip() for line in screen.display).rstrip())
