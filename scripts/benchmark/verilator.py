"""A netlist of iCE40 cells under Verilator, on Yosys's own cell models: the rival, and the tests' oracle."""

import ctypes
import json
import platform
import subprocess
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...boards.toolchain.cache import Files, cached, digest
from ...boards.toolchain.tools import quietly, run_tool, workshop
from ...hdl.errors import Failure
from ...sim.compiler.chip import Event, Log
from ...sim.engines.pins import WORD

LOG_SIZE = 2**20
# Flattened, optimised by ABC and with no cell models left, this is Verilator at its fastest.
FLATTEN = """
    read_verilog -defer -DNO_ICE40_DEFAULT_ASSIGNMENTS +/ice40/cells_sim.v
    read_verilog -noblackbox design.v bench.v; read_json design.json
    hierarchy -top bench; proc; flatten; delete t:$specify* t:$specrule; tribuf -logic; deminout
    memory -nomap; setundef -undriven -zero; opt -full
    techmap; opt; abc -g AND,OR,XOR,MUX; opt_clean -purge; splitnets; opt_clean -purge
    rename -hide; write_verilog -noattr flat.v
"""
HARNESS = """
#include "Vbench.h"
extern "C" Vbench *make() { auto chip = new Vbench(new VerilatedContext); chip->eval(); return chip; }
extern "C" uint32_t run(Vbench *chip, uint32_t cycles, const uint32_t *event, uint32_t *log, uint32_t *seen) {
    uint32_t *in = (uint32_t *)&chip->in, *out = (uint32_t *)&chip->out, logged = 0;
    for (uint32_t cycle = 0; cycle < cycles; cycle++) {
        for (; event[0] == cycle; event += 3) in[event[1]] = event[2];
        chip->clk ^= 1;
        chip->eval();
        for (uint32_t word = 0; word < sizeof chip->out / 4; word++)
            if (out[word] != seen[word]) {
                if (logged == 3 * LOG_SIZE) return -1;
                log[logged++] = cycle, log[logged++] = word, log[logged++] = seen[word] = out[word];
            }
    }
    return logged;
}
""".replace("LOG_SIZE", str(LOG_SIZE))


def pack(events: Iterable[Event]) -> bytes:
    return array("I", [number for event in events for number in event]).tobytes()


def unpack(events: bytes) -> Log:
    return np.frombuffer(events, np.uint32).reshape(-1, 3).astype(np.int64)


class VerilatedChip:
    """The module `top` of some Verilog, or a module of Yosys's JSON, as a `Chip`. `fast` compiles slowly."""

    def __init__(
        self, design: Any, clock: str, inputs: Sequence[str], outputs: Sequence[str], *, fast: bool = False
    ) -> None:
        self.inputs, self.outputs = list(inputs), list(outputs)
        verilog, modules = (design, {}) if isinstance(design, str) else ("", {"top": design})
        sources = {"design.v": verilog, "design.json": json.dumps({"modules": modules})}
        sources |= {"bench.v": _bench(clock, inputs, outputs), "harness.cpp": HARNESS}
        flags = "-O3 -march=native" if fast else "-O1"
        version = subprocess.run(["verilator", "--version"], capture_output=True, check=True).stdout
        key = digest([*sources.values(), FLATTEN, flags, version, platform.node() if fast else ""])
        with workshop(cached(key, lambda: _compile(sources, flags))) as folder:
            self._library = ctypes.CDLL(str(folder / "chip.so"))
        self._library.make.restype = ctypes.c_void_p
        self._chip = ctypes.c_void_p(self._library.make())
        self._log = (ctypes.c_uint32 * (3 * LOG_SIZE))()
        self._seen = (ctypes.c_uint32 * (len(outputs) // WORD + 1))()

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        events = pack([*stimulus, (cycles, 0, 0)])
        logged = self._library.run(self._chip, cycles, events, self._log, self._seen)
        if logged < 0:
            raise Failure("too many output changes for one run")
        return unpack(ctypes.string_at(self._log, 4 * logged))


def _bench(clock: str, inputs: Sequence[str], outputs: Sequence[str]) -> str:
    """Gathers the pins into two vectors of whole words."""
    pins = {clock: "clk"}
    for vector, names in (("in", inputs), ("out", outputs)):
        pins |= {name: f"{vector}[{number}]" for number, name in enumerate(names)}
    top_in, top_out = (len(names) // WORD * WORD + WORD - 1 for names in (inputs, outputs))
    connections = ", ".join(f".\\{name} ({wire})" for name, wire in pins.items())
    return (
        f"module bench(input clk, input [{top_in}:0] in, output [{top_out}:0] out); top top({connections}); endmodule"
    )


def _compile(sources: dict[str, str], flags: str) -> Files:
    with workshop({**sources, "flatten.ys": FLATTEN}) as folder:
        run_tool(["yosys", "-q", "-l", "log", "flatten.ys"], folder, quietly, "")
        flat = Path(folder, "flat.v")
        flat.write_text(flat.read_text().replace("posedge clk", "edge clk"))  # One `eval` to a cycle.
        command = [
            "verilator",
            "--cc",
            "--exe",
            "--build",
            "-O3",
            "--x-assign",
            "fast",
            "--x-initial",
            "fast",
        ]
        command += [
            "-Wno-fatal",
            "-Wno-lint",
            "--top-module",
            "bench",
            "flat.v",
            "harness.cpp",
            "-o",
            "chip.so",
        ]
        command += [
            "-CFLAGS",
            "-fPIC",
            "-LDFLAGS",
            "-shared",
            "-MAKEFLAGS",
            f"OPT_FAST='{flags}' OPT_GLOBAL=-O0",
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"verilator failed: {done.stderr}")
        return {"chip.so": (folder / "obj_dir" / "chip.so").read_bytes()}
