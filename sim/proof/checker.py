"""Asks whether signals can ever be high, of the model checkers in the ABC inside Yosys."""

import re
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf
from os import cpu_count
from pathlib import Path

from amaranth import Cat, Fragment, Module, Signal

from ...boards.toolchain.netlist import without_reset
from ...boards.toolchain.tools import Progress, run_tool, workshop

Trace = list[int]  # The free input in each cycle, up to the one in which the signal is high.
NEVER: Trace = []

TO_AIGER = """
    read_rtlil design.il; hierarchy -top top; proc; delete t:$check t:$print; flatten
    setundef -undriven -zero; opt_clean; memory -nordff; setundef -zero -init
    opt -noff; techmap; dffunmap; aigmap; opt_clean
    write_aiger -zinit -map design.map design.aig
"""
# YoWASP has no ABC to call, only a pass that runs a script of its on some logic and wants logic back.
SOME_LOGIC = "module top(input a, b, output y); assign y = a & b; endmodule"
# Tried in turn, each for its seconds at most. Decision diagrams do well on few flip-flops and long games.
SOLVERS = {"pdr": 2, "reach -F 1000000 -B 300000": 8, "pdr -nc": inf}
SEARCH = """
    strash; map; write_blif logic{n}.blif
    read_aiger design.aig; cone -a -O {n}; scleanup -c; dc2; {solver} -T {seconds}; write_status answer{n}
    read_blif logic{n}.blif
"""


def search(
    design: Fragment, free: Signal, goals: Sequence[Signal], seconds: int, progress: Progress
) -> list[Trace | None]:
    """For each goal a trace that reaches it, or `NEVER`, or None if `seconds` did not decide it."""
    m = Module()
    m.submodules.design = design
    goal = Signal(len(goals))
    m.d.sync += goal.eq(Cat(goals))  # A cycle late, because the solver gives no verdict on a constant.
    source = without_reset(m, [free, goal])
    with workshop({"design.il": source, "aiger.ys": TO_AIGER, "logic.v": SOME_LOGIC}) as folder:
        run_tool(["yosys", "-q", "-l", "log", "aiger.ys"], folder, progress, "Proving")
        inputs = re.findall(r"^input (\d+) (\d+) free$", (folder / "design.map").read_text(), re.MULTILINE)
        places = {int(column): int(bit) for column, bit in inputs}

        def decide(number: int) -> Trace | None:
            left = seconds
            for solver, most in SOLVERS.items():
                limit = max(1, int(min(most, left)))
                left -= limit
                (folder / f"search{number}").write_text(SEARCH.format(n=number, solver=solver, seconds=limit))
                script = f"read_verilog logic.v; techmap; abc -script search{number}"
                with suppress(subprocess.TimeoutExpired):
                    run_tool(
                        ["yosys", "-q", "-l", f"log{number}", "-p", script], folder, progress, "Proving", limit + 20
                    )
                    if (answer := _answer(folder / f"answer{number}", places)) is not None:
                        return answer
            return None

        with ThreadPoolExecutor(cpu_count()) as pool:
            return list(pool.map(decide, range(len(goals))))


def _answer(path: Path, places: dict[int, int]) -> Trace | None:
    """ABC's status file: a verdict with the last cycle's number, the first state, and all the inputs."""
    heading, *lines = path.read_text().splitlines()
    if not heading.startswith("snl_SAT"):
        return NEVER if heading.startswith("snl_UNSAT") else None
    bits = lines[-1]
    width = len(bits) // (int(heading.split()[-1]) + 1)
    starts = range(0, len(bits) - width, width)
    return [sum(int(bits[start + column]) << bit for column, bit in places.items()) for start in starts]
