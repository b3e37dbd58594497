"""Asks whether a signal can ever be high, of the model checkers in the ABC inside Yosys."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from amaranth import Cat, Module, Signal, Value

from ...boards.toolchain.netlist import without_reset
from ...boards.toolchain.tools import Progress, ToolFailure, run_tool, scratch_folder
from ...boards.toolchain.verilog import read_commands
from .models import Model

Play = list[int]  # The model's inputs in each cycle, up to the one in which the signal is high.
NEVER: Play = []

PDR = "pdr"
THOROUGH_PDR = "pdr -nc"  # It works harder on each lemma, which pays on tables.
BOUNDED = "bmc3"
DIAGRAMS = "reach -F 10000000 -B 500000"  # Decision diagrams do well on few flip-flops and long games.

TO_AIGER = """
    hierarchy -top top; proc; delete t:$check t:$print; flatten
    setundef -undriven -zero; opt_clean; memory -nordff; setundef -zero -init
    opt -noff; techmap; dffunmap; aigmap; opt_clean
    write_aiger -zinit -map design.map design.aig
"""
# YoWASP has no ABC to call, only a pass that runs a script of its on some logic and wants logic back.
SOME_LOGIC = "module top(input a, b, output y); assign y = a & b; endmodule"
SEARCH = """
    strash; map; write_blif logic.blif
    read_aiger design.aig; cone -a -O {goal}; scleanup -c; dc2; {solver} -T {seconds}; write_status answer
    read_blif logic.blif
"""
GRACE_S = 20  # A solver may overrun its time, and is then stopped.


class Checker:
    """One model as an and-inverter graph, with an output for each of `goals`."""

    def __init__(self, model: Model, goals: Sequence[Value], progress: Progress) -> None:
        self.model, self._progress = model, progress
        m = Module()
        m.submodules.design = model.design
        free, reached = Signal(len(Cat(model.inputs)), name="free"), Signal(len(goals))
        m.d.comb += Cat(model.inputs).eq(free)
        # A cycle late, because the solver gives no verdict on a constant.
        m.d.sync += reached.eq(Cat(goal & model.fair for goal in goals))
        script = f"read_rtlil design.il; {read_commands(model.extra_files)}{TO_AIGER}"
        files = {**model.extra_files, "design.il": without_reset(m, [free, reached]), "aiger.ys": script}
        with scratch_folder(files) as folder:
            run_tool(["yosys", "-q", "-l", "log", "aiger.ys"], folder, progress, "Proving")
            self._graph = (folder / "design.aig").read_bytes()
            places = re.findall(r"^input (\d+) (\d+) free$", (folder / "design.map").read_text(), re.MULTILINE)
        self._bit_of_column = {int(column): int(bit) for column, bit in places}

    def search(self, goal: int, solver: str, seconds: int) -> Play | None:
        """A play that reaches goal number `goal`, or `NEVER`, or None if the solver gives up or traps."""
        script = SEARCH.format(goal=goal, solver=solver, seconds=seconds)
        with scratch_folder({"design.aig": self._graph, "logic.v": SOME_LOGIC, "search": script}) as folder:
            command = ["yosys", "-q", "-l", "log", "-p", "read_verilog logic.v; techmap; abc -script search"]
            try:
                run_tool(command, folder, self._progress, "Proving", seconds + GRACE_S)
            except (ToolFailure, subprocess.TimeoutExpired):
                return None
            return self._read_answer(folder / "answer")

    def _read_answer(self, path: Path) -> Play | None:
        """ABC's status file: a verdict with the last cycle's number, the first state, and all the inputs."""
        if not path.exists():
            return None
        heading, *lines = path.read_text().splitlines()
        if heading.startswith("snl_UNSAT"):
            return NEVER
        if not heading.startswith("snl_SAT") or not lines:
            return None
        bits = lines[-1]
        width = len(bits) // (int(heading.split()[-1]) + 1)
        cycles = [bits[start : start + width] for start in range(0, len(bits) - width, width)]
        return [sum(int(cycle[column]) << bit for column, bit in self._bit_of_column.items()) for cycle in cycles]
