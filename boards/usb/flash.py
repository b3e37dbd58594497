"""Programming a board with the system's own programmer."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ...hdl.errors import Failure
from ..catalogue import Board
from .command import Command, cad_suite_setup, command_for
from .devices import choose_device, find_devices
from .doctor import examine
from .programmers import complaints

TIMEOUT_S = 300
DLL_NOT_FOUND = 0xC0000135  # The exit status of a Windows program that could not start.


class Programmer:
    """Made before the build, so that a missing tool or an unclear choice of board is found at once."""

    def __init__(self, board: Board, chosen: str | None = None) -> None:
        self._board, self._chosen = board, chosen
        self._command()

    def flash(self, bitstream: bytes) -> None:
        """Returns only if the programmer says that it worked."""
        command = self._command()  # Again, since boards may have come and gone during the build.
        with TemporaryDirectory(prefix="igroteka-") as folder:
            path = Path(folder, self._board.family.bitstream)
            path.write_bytes(bitstream)
            done = _run(command, path)
        if done.returncode == 0 and command.tool.confirms(done.stdout):
            return
        problems = [finding.text for finding in examine(self._board, self._chosen) if not finding.fine]
        cure = problems[0] if problems else "plug it in again and retry"
        if done.returncode == DLL_NOT_FOUND:
            cure = f"{command.tool.name} lacks its libraries; {cad_suite_setup()}"
        raise Failure(f"the board was not programmed ({_reason(command, done)}): {cure}")

    def _command(self) -> Command:
        devices = find_devices([self._board.usb])
        device = choose_device(devices, self._board.name, self._chosen)
        return command_for(self._board, device, devices)


def _run(command: Command, bitstream: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [*command.words, str(bitstream)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"the programmer hung for {TIMEOUT_S} s; plug the board in again and retry") from None
    except OSError as error:
        raise Failure(f"cannot run {command.words[0]}: {error.strerror}; install it again") from None


def _reason(command: Command, done: subprocess.CompletedProcess[str]) -> str:
    """In the programmer's own words, where it has any."""
    last_lines = [line.strip() for line in done.stdout.splitlines() if line.strip()][-2:]
    first_complaints = complaints(done.stdout)[:3]
    if done.returncode:
        lines = dict.fromkeys(first_complaints + last_lines)  # Each once.
        return "; ".join(lines) or f"exit status {done.returncode}"
    if first_complaints:
        return "; ".join(first_complaints)
    return "; ".join([f"{command.tool.name} ended without confirming the write", *last_lines])
