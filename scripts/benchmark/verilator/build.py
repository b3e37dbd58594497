"""From Verilog with a module `bench` to a library that Python has loaded."""

import ctypes
import platform
import re
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ....boards.toolchain.cache import Files, cached, digest
from ....boards.toolchain.tools import scratch_folder
from ....hdl.errors import Failure

LOG_SIZE = 2**20
VERILATE = [
    *("verilator", "--cc", "-O3", "--x-assign", "fast", "--x-initial", "fast", "--no-timing"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-ASSIGNIN", "-Wno-BLKANDNBLK", "-Wno-PROCASSWIRE"),
    *("--top-module", "bench", "--prefix", "Vbench", "-Mdir", "."),
]
FAST = ["-O3", "-march=native"]
QUICK = ["-O1"]
# The last two spare a library the indirect calls that a program would not have. Models run on one thread.
COMPILE = ["c++", "-std=c++17", "-w", "-shared", "-fPIC", "-Dthread_local=", "-fno-semantic-interposition"]
BOTH_EDGES = "chip->bench_clock = 1; chip->eval(); chip->bench_clock = 0; chip->eval();"
# Where Verilator keeps the clock's last level. Its name varies with the version.
LAST_LEVEL = re.compile(r"__Vtrig\w*TOP__bench_clock\w*")


def run_command(command: Sequence[str], folder: Path | None = None) -> str:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    except FileNotFoundError:
        raise Failure(f"the benchmark needs {command[0]}, which is not installed") from None
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if "error" in line.lower()]
        raise Failure(f"{command[0]} failed: {errors[0] if errors else done.stderr}")
    return done.stdout


def read_resource(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def load_model(verilog: Mapping[str, str], *, rising_only: bool, fast: bool) -> ctypes.CDLL:
    """With `rising_only`, a cycle takes one `eval`, and the clock never falls."""
    _load_runtime()
    flags = FAST if fast else QUICK
    harness = read_resource("harness.cpp")

    def build() -> Files:
        with scratch_folder(verilog) as folder:
            run_command([*VERILATE, *verilog], folder)
            # One unit, so that the compiler can inline the model into the loop.
            lines = [f'#include "{file.name}"' for file in sorted(folder.glob("Vbench*.cpp"))]
            lines.append(f"#define CYCLE {_rising_edge(folder) if rising_only else BOTH_EDGES}")
            lines.append(f"#define LOG_SIZE {LOG_SIZE}")
            return _compile("\n".join([*lines, harness]), [*flags, "-fvisibility=hidden"], folder)

    key = _key([*verilog.values(), harness, str(rising_only), *VERILATE, *flags])
    return _load(cached(key, build), ctypes.RTLD_LOCAL)


def _rising_edge(folder: Path) -> str:
    """The clock stays high, and Verilator is told that it was low. So the source needs no editing."""
    levels = set(LAST_LEVEL.findall((folder / "Vbench___024root.h").read_text(encoding="utf-8")))
    forget = "".join(f"chip->rootp->{level} = 0; " for level in sorted(levels))
    return f"chip->bench_clock = 1; {forget}chip->eval();"


@cache
def _load_runtime() -> ctypes.CDLL:
    """All models share it: it takes longer to compile than most of them."""
    source = read_resource("runtime.cpp")

    def build() -> Files:
        with scratch_folder({}) as folder:
            return _compile(source, [*FAST, "-pthread"], folder)

    return _load(cached(_key([source, *FAST]), build), ctypes.RTLD_GLOBAL)


def _compile(source: str, flags: Sequence[str], folder: Path) -> Files:
    include = Path(run_command(["verilator", "--getenv", "VERILATOR_ROOT"]).strip(), "include")
    (folder / "library.cpp").write_text(source, encoding="utf-8")
    command = [*COMPILE, *flags, f"-I{include}", f"-I{include / 'vltstd'}", "library.cpp", "-o", "library.so"]
    run_command(command, folder)
    return {"library.so": (folder / "library.so").read_bytes()}


def _load(files: Files, mode: int) -> ctypes.CDLL:
    with scratch_folder(files) as folder:
        return ctypes.CDLL(str(folder / "library.so"), mode)


def _key(parts: Sequence[str]) -> str:
    """Code for `-march=native` is good on this computer only."""
    return digest([*parts, *COMPILE, _version(), platform.node()])


@cache
def _version() -> str:
    return run_command(["verilator", "--version"])
