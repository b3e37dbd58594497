"""The terminal as a front panel: keys as they are typed, and everything put back afterwards."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

ReadKeys = Callable[[float], bytes]  # Waits up to so many seconds. EOFError when the terminal has gone.

if sys.platform == "win32":
    import msvcrt

    _ARROWS = {"H": "\x1b[A", "P": "\x1b[B", "M": "\x1b[C", "K": "\x1b[D"}

    @contextmanager
    def _keyboard() -> Iterator[ReadKeys]:
        def read(seconds: float) -> bytes:
            time.sleep(seconds)
            typed = ""
            while msvcrt.kbhit():
                key = msvcrt.getwch()
                typed += _ARROWS.get(msvcrt.getwch(), "") if key in "\0\xe0" else key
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
    sys.stdout.write(text)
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
