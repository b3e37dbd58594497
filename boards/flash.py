"""Programming a board with the system's own programmer."""

import shutil
import subprocess

from ..hdl.errors import Failure
from .tools import workshop

PROGRAMMERS = {"iceprog": [], "openFPGALoader": ["-b", "ice40_generic"]}
TIMEOUT_S = 300


def find_programmer() -> list[str]:
    """The command that takes a bitstream's name as its last argument."""
    for name, arguments in PROGRAMMERS.items():
        if path := shutil.which(name):
            return [path, *arguments]
    raise Failure(
        "no programmer found; install iceprog (Debian and Ubuntu: sudo apt install fpga-icestorm) or openFPGALoader"
    )


def flash(programmer: list[str], bitstream: bytes) -> None:
    with workshop({"top.bin": bitstream}) as folder:
        try:
            done = subprocess.run(
                [*programmer, str(folder / "top.bin")],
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
        raise Failure(f"the board was not programmed ({said}); check that it is plugged in and that you may use it")
