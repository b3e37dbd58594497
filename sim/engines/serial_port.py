"""A flashed board on a serial port."""

import errno
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import serial

from ...boards.usb.doctor import console_port, permission_cure
from ...hdl.console.protocol import HOLD_MS, Command
from ...hdl.errors import Failure
from ...hdl.panel import Machine
from .driver import ConsoleEngine


class SerialLine:
    def __init__(self, device: str, baud: int) -> None:
        self.name = device
        try:
            self._port = serial.Serial(device, baud, timeout=0.02, write_timeout=2, exclusive=True)
        except (OSError, ValueError) as error:
            raise Failure(f"cannot open {device}: {_why(error)}") from None

    def write(self, data: bytes) -> None:
        with self._connected():
            self._port.write(data)

    def read(self) -> bytes:
        with self._connected():
            return bytes(self._port.read(max(1, self._port.in_waiting)))

    def drain(self, ms: int) -> bytes:
        with self._connected():
            return bytes(self._port.read(self._port.in_waiting))

    def clock_ms(self) -> float:
        return time.monotonic() * 1000

    def close(self) -> None:
        with suppress(Failure):
            self.write(bytes([Command.FREE]))
        self._port.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except OSError:
            raise Failure(f"{self.name} has gone; plug the board back in and start again") from None


def _why(error: Exception) -> str:
    code = getattr(error, "errno", None)
    if code in (errno.EBUSY, errno.EAGAIN) or "Access is denied" in str(error):
        return "it is busy; close the other program that has it open"
    if code == errno.EACCES:
        return f"no permission; join the group that owns it (often dialout), or {permission_cure()}"
    if code == errno.ENOENT:
        return "there is no such port; plug the board in, or try --port auto"
    return f"it is not a usable serial port ({error})"


class SerialEngine(ConsoleEngine):
    """While a script pauses, a thread keeps asking for the screen, or the board would let time run."""

    def __init__(self, machine: Machine, device: str) -> None:
        super().__init__(machine, SerialLine(console_port() if device == "auto" else device, machine.baud))
        self._talking = threading.RLock()
        self._closed = threading.Event()
        self._keeper = threading.Thread(target=self._keep_time_held, daemon=True)

    def restart(self) -> None:
        with self._talking:
            super().restart()
            self.settle()  # Its answer marks the end of what the board was printing before.
        if not self._keeper.ident:
            self._keeper.start()

    def press(self, key: bytes) -> None:
        with self._talking:
            super().press(key)

    def close(self) -> None:
        self._closed.set()
        with self._talking:
            super().close()

    def _ask(self, request: bytes, complete: Callable[[bytes], bool]) -> bytes:
        with self._talking:
            return super()._ask(request, complete)

    def _keep_time_held(self) -> None:
        with suppress(Failure):  # The script's next call meets the same failure, and reports it.
            while not self._closed.wait(HOLD_MS / 4000):
                with self._talking:
                    if not self._closed.is_set():
                        self._frame()
