"""Programming a board with the system's own programmer."""

import subprocess
from pathlib import Path

from ...hdl.errors import Failure
from ..catalogue import Board
from ..toolchain.tools import workshop
from .devices import Device
from .doctor import devices_of, examine, find_programmer, the_only, usb_id

TIMEOUT_S = 300


class Programmer:
    """Made before the build, so that a missing tool or an unclear choice of board is found at once."""

    def __init__(self, board: Board, chosen: str | None = None) -> None:
        self._board, self._chosen, self._command = board, chosen, find_programmer(board)
        if devices := devices_of(board, chosen):  # With none, it may still be there without a serial driver.
            device = the_only(devices, usb_id(board.usb), "--device")
            if len(devices_of(board, None)) > 1:
                self._command += _singling_out(Path(self._command[0]).stem, device)

    def flash(self, bitstream: bytes) -> None:
        name = self._board.family.bitstream
        with workshop({name: bitstream}) as folder:
            try:
                done = subprocess.run(
                    [*self._command, str(folder / name)],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                    errors="replace",
                    timeout=TIMEOUT_S,
                )
            except subprocess.TimeoutExpired:
                raise Failure(f"the programmer hung for {TIMEOUT_S} s; plug the board in again and retry") from None
        if done.returncode:
            said = " ".join(done.stdout.strip().splitlines()[-2:]) or f"exit status {done.returncode}"
            causes = [it.text for it in examine(self._board, self._chosen) if not it.fine]
            raise Failure(f"the board was not programmed ({said}): {(causes or ['plug it in again and retry'])[0]}")


def _singling_out(programmer: str, device: Device) -> list[str]:
    bus, number = device.node.parts[-2:] if device.node else ("", "")
    if programmer == "iceprog" and (bus or device.serial_number):
        return [
            "-d",
            f"d:{bus}/{number}" if bus else f"s:{device.usb[0]:#06x}:{device.usb[1]:#06x}:{device.serial_number}",
        ]
    if programmer == "openFPGALoader" and (bus or device.serial_number):
        return ["--busdev-num", f"{int(bus)}:{int(number)}"] if bus else ["--ftdi-serial", device.serial_number]
    raise Failure(f"{programmer} cannot tell this board from the others here; unplug those")
