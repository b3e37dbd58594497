"""Asks whether a signal can ever be high, of the model checkers in the ABC inside Yosys."""

import re
import subprocess
import threading
from pathlib import Path
from typing import NamedTuple

from amaranth import Cat, Module, Signal

from ...boards.toolchain.cache import digest
from ...boards.toolchain.netlist import without_reset
from ...boards.toolchain.tools import Progress, ToolFailure, run_tool, scratch_folder, tool_version
from ...boards.toolchain.verilog import read_commands
from .models import Goal, Model

Play = list[int]  # The model's inputs in each cycle, up to the one in which the signal is high.
NEVER: Play = []

PDR = "pdr"
THOROUGH_PDR = "pdr -nc"  # It works harder on each lemma, which pays on tables.
BOUNDED = "bmc3"
INDUCTION = "dprove -b -r -u -F 2"  # Over two cycles, with no bounded search, retiming or diagrams.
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


class Graph(NamedTuple):
    """A model as an and-inverter graph, with an output for each goal."""

    aiger: bytes
    bit_of_column: dict[int, int]  # Which bit of the model's inputs each of the graph's inputs is.


class Checker:
    """Searches one model. Its `digest` covers all that an answer depends on. Threads may share one."""

    def __init__(self, model: Model, progress: Progress) -> None:
        self.model, self._progress = model, progress
        script = f"read_rtlil design.il; {read_commands(model.extra_files)}{TO_AIGER}"
        self._files = {**model.extra_files, "design.il": _as_rtlil(model), "aiger.ys": script}
        self.digest = digest([tool_version("yosys"), SEARCH, *self._files.keys(), *self._files.values()])
        self._graph: Graph | None = None  # Made for the first search, since a stored answer needs none.
        self._converting = threading.Lock()

    def search(self, goal: Goal, solver: str, seconds: int) -> Play | None:
        """A play that reaches `goal`, or `NEVER`, or None if the solver gives up or traps."""
        with self._converting:
            graph = self._graph = self._graph or self._convert()
        script = SEARCH.format(goal=goal.bit, solver=solver, seconds=seconds)
        with scratch_folder({"design.aig": graph.aiger, "logic.v": SOME_LOGIC, "search": script}) as folder:
            command = ["yosys", "-q", "-l", "log", "-p", "read_verilog logic.v; techmap; abc -script search"]
            try:
                run_tool(command, folder, self._progress, "Proving", seconds + GRACE_S)
            except (ToolFailure, subprocess.TimeoutExpired):
                return None
            return _read_answer(folder / "answer", graph)

    def _convert(self) -> Graph:
        with scratch_folder(self._files) as folder:
            run_tool(["yosys", "-q", "-l", "log", "aiger.ys"], folder, self._progress, "Proving")
            places = re.findall(r"^input (\d+) (\d+) free$", (folder / "design.map").read_text(), re.MULTILINE)
            return Graph((folder / "design.aig").read_bytes(), {int(column): int(bit) for column, bit in places})


def _as_rtlil(model: Model) -> str:
    """With its inputs in the port `free`, and its goals in `reached`."""
    m = Module()
    m.submodules.design = model.design
    free = Signal(len(Cat(model.inputs)))
    reached = Signal(len(model.goals))
    m.d.comb += Cat(model.inputs).eq(free)
    # A cycle late, because the solver gives no verdict on a constant.
    m.d.sync += reached.eq(Cat(goal & model.fair for goal in model.goals))
    return without_reset(m, [free, reached])


def _read_answer(path: Path, graph: Graph) -> Play | None:
    """ABC's status file: a verdict with the last cycle's number, the first state, and all the inputs."""
    if not path.exists():
        return None
    heading, *lines = path.read_text().splitlines()
    if heading.startswith("snl_UNSAT"):
        return NEVER
    if not heading.startswith("snl_SAT") or not lines or lines[-1] == "NULL":  # A verdict may come with no play.
        return None
    last_cycle = int(heading.split()[-1])  # It is left out, since `reached` is a cycle late.
    digits = lines[-1]
    width = len(digits) // (last_cycle + 1)

    def inputs_in(cycle: int) -> int:
        return sum(int(digits[cycle * width + column]) << bit for column, bit in graph.bit_of_column.items())

    return [inputs_in(cycle) for cycle in range(last_cycle)]
