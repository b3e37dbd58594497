"""The bytes on the line that are not keys or text. A driver uses them to own the passing of time."""

from collections.abc import Iterable
from enum import IntEnum

RESTART = b"\x10\x12\x10"  # As at power-on, with time held. Three bytes long, so that noise cannot send it.


class Command(IntEnum):
    """Their two low bits tell them apart, and bit 3 a nudge from a tick."""

    TICK = 0x1C  # Let one millisecond pass.
    NUDGE = 0x14  # The same, unless the machine has settled: then answer SETTLED.
    SETTLE = 0x1D  # Let time pass until a key can act, then answer SETTLED.
    SHOW = 0x1E  # Print the screen.
    FREE = 0x1F  # Let time run free again.


COMMAND_PATTERN = "0001-1--"  # The console takes any such byte for a command.

# Before the keys of a control: put a finger on it, or take the finger off.
HOLD, RELEASE = "\t", "\x18"

TICKED = b"\x16"  # Sent for each millisecond that passes while time is held.
SETTLED = b"\x06"

TAP_MS = 100  # How long a key presses a live button: as long as a finger does.
QUIET_MS = 128  # The silence that ends an overflow.
HOLD_MS = 4096  # The silence after which held time runs free.
QUEUE_DEPTH = 512

# Drawn over the last screen, never cleared first, so nothing flickers.
FRAME_START = "\x1b[?25l\x1b[H"
LINE_END = "\x1b[K\r\n"
FRAME_END = "\x1b[39m\x1b[J\x1b[?25h"

# The restart's first byte, and all that match COMMAND_PATTERN.
_NOT_KEYS = bytes([RESTART[0], *range(0x14, 0x18), *range(0x1C, 0x20)])
_AS_NUL = bytes.maketrans(_NOT_KEYS, bytes(len(_NOT_KEYS)))


def as_keys(typed: bytes) -> bytes:
    """What a user typed, with any driver's byte turned into a key that means nothing."""
    return typed.translate(_AS_NUL)


def frame(lines: Iterable[str]) -> str:
    return FRAME_START + LINE_END.join(lines) + FRAME_END
