"""A flashed board on a serial port."""

import errno
import queue
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import serial

from ...boards.usb.devices import console_port, find_devices
from ...boards.usb.doctor import permission_cure
from ...hdl.console.protocol import HOLD_MS, Command
from ...hdl.errors import Failure
from ...hdl.panel import Machine
from .driver import ConsoleEngine


class SerialLine:
    """A thread reads all the time: one screen can be more than the system buffers, which on macOS is about 1 KB."""

    def __init__(self, device: str, baud: int) -> None:
        self.name = device
        try:
            self._port = serial.Serial(device, baud, timeout=0.005, write_timeout=2, exclusive=True)
        except (OSError, ValueError) as error:
            raise Failure(f"cannot open {device}: {_why(device, error)}") from None
        self._received: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._reader = threading.Thread(target=self._receive, daemon=True)
        self._reader.start()

    def write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError:
            raise self._gone() from None

    def read(self) -> bytes:
        try:
            return self._received.get(timeout=0.02)
        except queue.Empty:
            return self.drain(0)

    def drain(self, ms: int) -> bytes:
        data = b"".join(self._received.get() for _ in range(self._received.qsize()))
        if not data and not self._reader.is_alive():
            raise self._gone()
        return data

    def clock_ms(self) -> float:
        return time.monotonic() * 1000

    def close(self) -> None:
        with suppress(Failure):
            self.write(bytes([Command.FREE]))
        self._closing.set()
        self._reader.join()
        self._port.close()

    def _receive(self) -> None:
        """Not pyserial's ReaderThread, which dies with a traceback when `in_waiting` meets a pulled cable."""
        with suppress(OSError):  # `drain` reports it.
            while not self._closing.is_set():
                if data := self._port.read(4096):
                    self._received.put(data)

    def _gone(self) -> Failure:
        return Failure(f"{self.name} has gone; plug the board back in and start again")


def _why(device: str, error: Exception) -> str:
    code = _error_code(error)
    if code in (errno.EBUSY, errno.EAGAIN):
        return "it is busy; close the other program that has it open"
    if code == errno.EACCES:
        rules = [permission_cure(board.usb) for board in find_devices() if device in board.ports]
        return ", or ".join(["no permission; join the group that owns it (often dialout)", *rules])
    if code == errno.ENOENT:
        return "there is no such port; plug the board in, or try --port auto"
    return f"it is not a usable serial port ({error})"


def _error_code(error: Exception) -> int | None:
    """On Windows pyserial sets no errno, but quotes the cause: `PermissionError(13, 'localised text', None, 5)`."""
    if quoted := re.search(r"Error\((\d+), ", str(error)):
        code = int(quoted[1])
        return errno.EBUSY if code == errno.EACCES else code  # Windows denies access to a port that is in use.
    return getattr(error, "errno", None)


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
            self.await_turn()  # Its answer marks the end of what the board was printing before.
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
