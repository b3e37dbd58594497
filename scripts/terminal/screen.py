"""The terminal as a front panel: keys as they are typed, and everything put back afterwards."""

import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest

ReadKeys = Callable[[float], bytes]  # Waits up to so many seconds. EOFError when the terminal has gone.

if sys.platform == "win32":
    import msvcrt

    _ARROWS = {"H": "\x1b[A", "P": "\x1b[B", "M": "\x1b[C", "K": "\x1b[D"}
    _F1_TO_F8 = ["\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~", "\x1b[17~", "\x1b[18~", "\x1b[19~"]
    _SPECIAL_KEYS = _ARROWS | dict(zip(";<=>?@AB", _F1_TO_F8, strict=True))

    @contextmanager
    def _keyboard() -> Iterator[ReadKeys]:
        def read(seconds: float) -> bytes:
            time.sleep(seconds)
            typed = ""
            while msvcrt.kbhit():
                key = msvcrt.getwch()
                typed += _SPECIAL_KEYS.get(msvcrt.getwch(), "") if key in "\0\xe0" else key
            return typed.encode(errors="replace")

        os.system("")  # Has the side effect of turning on escape sequences.
        yield read

else:
    import select
    import termios
    import tty

    @contextmanager
    def _keyboard() -> Iterator[ReadKeys]:
        keyboard = sys.stdin.fileno()

        def read(seconds: float) -> bytes:
            if not select.select([keyboard], [], [], seconds)[0]:
                return b""
            with suppress(OSError):
                if typed := os.read(keyboard, 4096):
                    return typed
            raise EOFError

        saved = termios.tcgetattr(keyboard)
        try:
            tty.setcbreak(keyboard, termios.TCSANOW)
            mode = termios.tcgetattr(keyboard)
            mode[tty.IFLAG] &= ~(termios.IXON | termios.ICRNL)
            # Ctrl-C is the one way out: the others would leave the screen as it is.
            mode[tty.CC][termios.VSUSP] = mode[tty.CC][termios.VQUIT] = os.fpathconf(keyboard, "PC_VDISABLE")
            termios.tcsetattr(keyboard, termios.TCSANOW, mode)
            yield read
        finally:
            with suppress(termios.error):
                termios.tcsetattr(keyboard, termios.TCSAFLUSH, saved)


def show(text: str) -> None:
    encoding = sys.stdout.encoding
    sys.stdout.write(text.encode(encoding, "replace").decode(encoding))
    sys.stdout.flush()


@contextmanager
def full_screen() -> Iterator[ReadKeys]:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Even if the parent ignored it.
    with _keyboard() as read:
        try:
            show("\x1b[?1049h\x1b[?25l\x1b[?7l")  # The spare screen, no cursor, no wrapping.
            yield read
        finally:
            with suppress(OSError):
                show("\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l")


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR")


class Canvas:
    """Redraws only the lines that differ from those on the screen."""

    def __init__(self) -> None:
        self._size: os.terminal_size | None = None
        self._drawn: Sequence[str] = []

    def measure(self) -> os.terminal_size:
        """The terminal's size. When it has changed, the next drawing starts from a blank screen."""
        size = shutil.get_terminal_size()
        if size != self._size:
            show("\x1b[2J")
            self._size, self._drawn = size, []
        return size

    def draw(self, lines: Sequence[str]) -> None:
        # A line is erased first: afterwards, the cursor may still be on the last column's character.
        rows = enumerate(zip_longest(lines, self._drawn, fillvalue=""), start=1)
        changes = [f"\x1b[{row}H\x1b[K{line}" for row, (line, drawn) in rows if line != drawn]
        if changes:
            show("".join(changes))
        self._drawn = lines


def has_terminal() -> bool:
    """Whether there is one to read keys from and to draw on."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
