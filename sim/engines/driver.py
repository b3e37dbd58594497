"""Drives a console over a serial line, real or emulated, and reads its screens back into values."""

import re
from collections.abc import Callable
from typing import Protocol

from ...hdl.console.protocol import (
    FRAME_END,
    FRAME_START,
    QUEUE_DEPTH,
    RESTART,
    SETTLED,
    TICKED,
    Command,
)
from ...hdl.errors import Failure
from ...hdl.panel import Machine, Raw
from ...hdl.parts.timer import CYCLES_PER_MS

SILENCE_MS = 2000  # A console that is working says something sooner than this.
BATCH = QUEUE_DEPTH // 2  # Commands that are sent at a time.
MOST_UNREAD = 2**16  # Bytes. No screen is longer, so the rest is noise.
_START, _END = FRAME_START.encode(), FRAME_END.encode()
_CODES = re.compile(r"\x1b\[[0-9?]*[A-Za-z]|\r")


class Line(Protocol):
    name: str

    def write(self, data: bytes) -> None: ...

    def read(self) -> bytes:
        """What arrives in the next moment."""

    def drain(self, ms: int) -> bytes:
        """What has arrived, once `ms` of live play have passed."""

    def clock_ms(self) -> float: ...

    def close(self) -> None: ...


class ConsoleEngine:
    def __init__(self, machine: Machine, line: Line) -> None:
        self._picture, self._line = machine.panel.picture, line
        self._silence_ms = SILENCE_MS + machine.longest_busy // CYCLES_PER_MS
        self.now = 0
        self._longest_ms = 4 * machine.patience_ms + self._silence_ms  # For any one request.
        self._settled = False
        self._raws: dict[str, Raw] | None = None  # The screen, if it is still true.
        self._unread = b""
        self._asked_at: float | None = None  # In live play, when a screen fell due.
        self._has_answered = False  # If so, silence is no sign of a wrong port.
        self._live = False
        self._owed = 0  # Ticks that are asked for and counted in `now`, whose marks have yet to arrive.

    def restart(self) -> None:
        self._settled = False
        self._line.write(RESTART)
        self.now, self._raws = 0, None

    def press(self, key: bytes) -> None:
        self._line.write(key)
        self._settled, self._raws = False, None

    def await_turn(self) -> None:
        if not self._settled:
            self._ask(bytes([Command.SETTLE]), lambda answer: SETTLED in answer)
            self._raws = None

    def settle(self, ms: int) -> bool:
        batch = 4  # It grows: a nudge that is not needed still takes its time on the line.
        while ms and not self._settled:
            batch = min(ms, 2 * batch, BATCH)
            self._settled = SETTLED in self._repeat(Command.NUDGE, batch)
            ms -= batch
        return self._settled

    def wait(self, ms: int) -> None:
        while ms:
            batch = min(ms, BATCH)
            self._repeat(Command.TICK, batch)
            self._settled = False
            ms -= batch

    def raw(self, name: str) -> Raw:
        self._raws = self._raws or self._read(self._frame())
        return self._raws[name]

    def run(self, keys: bytes, ms: int) -> dict[str, Raw] | None:
        if not self._live:
            self._live = True
            keys = bytes([Command.FREE, Command.SHOW]) + keys
        if keys:
            self._line.write(keys)
            self._expect_screen()
        self.now += ms
        frames, found, self._unread = (self._unread + self._line.drain(ms)).rpartition(_END)
        self._unread = self._unread[-MOST_UNREAD:]
        if found:
            try:
                raws = self._read(frames)
            except Failure:  # Torn by a change while it was printed, so another follows.
                self._expect_screen()
                if self._overdue_ms() > self._silence_ms / 2:
                    raise
                self._line.write(bytes([Command.SHOW]))
            else:
                self._asked_at, self._has_answered = None, True
                return raws
        if self._overdue_ms() > self._silence_ms:
            raise self._no_answer()
        return None

    def close(self) -> None:
        self._line.close()

    def _expect_screen(self) -> None:
        if self._asked_at is None:
            self._asked_at = self._line.clock_ms()

    def _overdue_ms(self) -> float:
        return 0 if self._asked_at is None else self._line.clock_ms() - self._asked_at

    def _repeat(self, command: Command, times: int) -> bytes:
        """For a command that is answered by one mark."""

        def is_complete(answer: bytes) -> bool:
            return answer.count(TICKED) + answer.count(SETTLED) >= times

        self._raws = None
        return self._ask(bytes([command]) * times, is_complete)

    def _frame(self) -> bytes:
        return self._ask(bytes([Command.SHOW]), lambda answer: answer.endswith(_END)).removesuffix(_END)

    def _ask(self, request: bytes, complete: Callable[[bytes], bool]) -> bytes:
        if self._owed:
            owed, self._owed = self._owed, 0
            marks = self._exchange(b"", lambda answer: answer.count(TICKED) >= owed)
            self.now += marks.count(TICKED) - owed
        answer = self._exchange(request, complete)
        self.now += answer.count(TICKED)
        return answer

    def _exchange(self, request: bytes, complete: Callable[[bytes], bool]) -> bytes:
        self._line.write(request)
        answer = b""
        asked = heard = self._line.clock_ms()
        while not complete(answer):
            more, now = self._line.read(), self._line.clock_ms()
            if more:
                answer += more
                heard = now
            if now - heard > self._silence_ms or now - asked > self._longest_ms:
                raise self._no_answer()
        self._has_answered = True
        return answer

    def _read(self, frames: bytes) -> dict[str, Raw]:
        text = frames.rpartition(_START)[2].decode("ascii", "replace")
        try:
            return self._picture.read(_CODES.sub("", text))
        except ValueError:
            raise Failure(
                f"{self._line.name} shows another screen than this machine's; "
                "flash it with the same machine and options"
            ) from None

    def _no_answer(self) -> Failure:
        port = self._line.name
        if self._has_answered:
            return Failure(f"the console on {port} has stopped answering; has the machine hung, or lost power?")
        return Failure(f"no console answers on {port}; is it the right port, and is the board flashed?")
