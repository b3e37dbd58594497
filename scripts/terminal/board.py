"""`run`, live: a virtual board in the wall clock's time."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stderr, suppress

from ...hdl.errors import BadInput
from ...sim import VirtualBoard
from ...sim.virtual_board.monitor import Monitor
from .board_buttons import Buttons
from .board_serial import PseudoTerminal, SerialTerminal
from .board_view import BoardView, Notes
from .messages import complain, printable, say
from .pacing import frames
from .screen import Canvas, full_screen, has_terminal

DRAW_S = 1 / 20  # Long enough to even out an LED's PWM.
BUSIEST_S = 0.08  # The longest that the board runs before the keys are read again.
SLICE_S = 0.01
SHORTEST_SLICE_MS, LONGEST_SLICE_MS = 0.01, 4
SPEED_WINDOW_S = 1
KEEPING_UP = 0.9
WAKING_MS = 10  # What is typed before this waits, as with --send: many designs begin in reset.


def live(board: VirtualBoard, *, pty: bool, monitor: Monitor | None) -> None:
    """Until Ctrl-C, or until the design ends the run. With `pty`, it needs no terminal.

    Without a `monitor`, one is attached if the pins have the usual names.
    """
    if pty and not board.has_serial:
        raise BadInput("--pty has nothing to connect: the design does not use the board's serial pins")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts a background job with it ignored.
    with ExitStack() as stack, suppress(KeyboardInterrupt, EOFError):
        port = stack.enter_context(closing(PseudoTerminal())) if pty else None
        if port:
            say(port.path)
        if port and not has_terminal():
            _serve(_Runner(board), port)
        else:
            _show(_Runner(board), port, monitor or Monitor.find(board))


class _Runner:
    """Runs the board in slices, so that a slow design cannot freeze the keys, and knows how well it keeps up."""

    def __init__(self, board: VirtualBoard) -> None:
        self.board = board
        self.lag = ""  # In words, while the board is behind.
        self._slice_ms = 0.05
        self._window = (time.monotonic(), board.now)
        self._unsent = b""

    def run(self, ms: int, sent: bytes) -> bytes:
        """Lets up to `ms` pass, and returns what came back on the serial line."""
        board = self.board
        self._unsent += sent
        if self._unsent and board.now >= WAKING_MS:
            board.send(self._unsent)
            self._unsent = b""
        deadline = time.monotonic() + BUSIEST_S
        left = float(ms)
        while left > 0 and not board.ended and time.monotonic() < deadline:
            slice_ms = min(left, self._slice_ms)
            self._run_slice(slice_ms)
            left -= slice_ms
        self._measure()
        return board.read()

    def _run_slice(self, ms: float) -> None:
        """The next slice is longer or shorter, so that it takes about `SLICE_S`."""
        started = time.monotonic()
        self.board.wait(ms)
        if time.monotonic() - started < SLICE_S:
            self._slice_ms = min(self._slice_ms * 2, LONGEST_SLICE_MS)
        else:
            self._slice_ms = max(ms / 2, SHORTEST_SLICE_MS)

    def _measure(self) -> None:
        started, board_started = self._window
        seconds = time.monotonic() - started
        if seconds >= SPEED_WINDOW_S:
            speed = (self.board.now - board_started) / 1000 / seconds
            self.lag = "" if speed >= KEEPING_UP else f"falling behind: {speed * 100:.2g}% of real time"
            self._window = (time.monotonic(), self.board.now)


def _serve(runner: _Runner, port: PseudoTerminal) -> None:
    """With nothing to draw on."""

    def sleep(seconds: float) -> bytes:
        time.sleep(seconds)
        return b""

    has_complained = False
    for ms, _ in frames(sleep):
        port.feed(runner.run(ms, port.read()))
        if runner.lag and not has_complained:
            complain(runner.lag)
            has_complained = True
        if runner.board.ended:
            return


def _show(runner: _Runner, port: PseudoTerminal | None, monitor: Monitor | None) -> None:
    board = runner.board
    terminal = SerialTerminal(board.send) if board.has_serial and not port else None
    buttons = Buttons(board, plain_digits=terminal is None)
    canvas = Canvas()
    drawn_at = 0.0
    with _notes(board) as notes, full_screen() as read_keys:
        view = BoardView(board, buttons, notes, monitor=monitor, terminal=terminal, port=port.path if port else None)
        for ms, typed in frames(read_keys):
            text = buttons.sift(typed)
            if port:
                port.feed(runner.run(ms, port.read()))
            elif terminal:
                terminal.feed(runner.run(ms, text))
            else:
                runner.run(ms, b"")
            if board.ended:
                return
            if time.monotonic() - drawn_at >= DRAW_S:
                drawn_at = time.monotonic()
                canvas.draw(view.lines(canvas.measure(), runner.lag))


@contextmanager
def _notes(board: VirtualBoard) -> Iterator[Notes]:
    """Keeps standard error off the screen, and prints its last lines afterwards. One that goes to a file is left."""
    notes = Notes()
    notes.lines.extend(board.notices)
    if not (sys.stderr and sys.stderr.isatty()):
        yield notes
        return
    try:
        with redirect_stderr(notes):
            yield notes
    finally:
        with suppress(OSError):  # The terminal may have gone.
            for line in notes.lines:
                if line not in board.notices:
                    print(printable(line), file=sys.stderr)
