"""Whole processes, as users start them."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .measure import Rows

IGROTEKA = [sys.executable, "-P", "-c", "from igroteka.scripts.cli import main; main()"]
COMMANDS = [
    "--help",
    "solve --start '7, S' --range 1..69 --moves '+1 *2' --end '>=77'",
    "play knight --keys ''",
    "play knight --keys 'd2 e3 f4 ' --engine gates",
    "build knight",
    "prove knight",
    "export knight knight.v",
    "export knight knight.html",
    "play ghosts --keys a --gap 5000",
    "build ghosts",
]


# A child inherits its parent's peak memory, so a small parent stands between.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(command: list[str], folder: Path) -> tuple[float, int]:
    """Seconds, and the megabytes of its largest process."""
    environment = {**os.environ, "IGROTEKA_CACHE": str(folder / "cache")}
    output = subprocess.check_output([sys.executable, "-c", STOPWATCH, *command], cwd=folder, env=environment)
    seconds, memory = output.split()
    megabyte = 2**20 if sys.platform == "darwin" else 2**10  # macOS counts bytes, and Linux kilobytes.
    return float(seconds), int(memory) // megabyte


def commands() -> Rows:
    """Each command with an empty Igroteka cache, and then again"""
    yield "igroteka", "first (s)", "again (s)", "ratio", "peak (MB)"
    with TemporaryDirectory() as name:
        folder = Path(name)
        for command in COMMANDS:
            shutil.rmtree(folder / "cache", ignore_errors=True)
            words = [*IGROTEKA, *shlex.split(command)]
            first, peak = measured(words, folder)
            again, _ = measured(words, folder)
            yield f"`{command}`", f"{first:.2f}", f"{again:.2f}", f"{again / first:.2f}", peak
