"""Whole processes, as users start them."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ...hdl.errors import Failure
from .measure import Rows

IGROTEKA = [sys.executable, "-P", "-c", "from igroteka.scripts.cli import main; main()"]
COMMANDS = [
    "--help",
    "play knight --keys ''",
    "play knight --keys 'd2 e3 f4 ' --engine gates",
    "build knight",
    "prove knight",
    "export knight knight.v",
]


def measured(command: list[str], folder: Path) -> tuple[float, int]:
    """Seconds, and the megabytes of its largest process."""
    start = time.perf_counter()
    environment = {**os.environ, "IGROTEKA_CACHE": str(folder / "cache")}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise Failure(f"{shlex.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def commands() -> Rows:
    """Each command with an empty Igroteka cache, and then again"""
    yield "igroteka", "first (s)", "again (s)", "ratio", "peak (MB)"
    with TemporaryDirectory() as name:
        folder = Path(name)
        for command in COMMANDS:
            shutil.rmtree(folder / "cache", ignore_errors=True)
            (first, peak), (again, _) = (measured([*IGROTEKA, *shlex.split(command)], folder) for _ in range(2))
            yield f"`{command}`", f"{first:.2f}", f"{again:.2f}", f"{again / first:.2f}", peak
