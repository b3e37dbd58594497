"""The `gates` engine beside Verilator, on the same netlist and stimulus."""

import random
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from amaranth import Cat, Module, Signal

from ...boards.catalogue import find_board
from ...boards.toolchain.build import Design
from ...hdl.errors import Failure
from ...hdl.load import load
from ...hdl.machines import CATALOGUE
from ...hdl.panel import Lamp, Machine, Panel
from ...sim.compiler.chip import Event, Log
from ...sim.compiler.ice40 import YosysModule, read_cells
from ...sim.engines.gates import CLOCK, RX, TX
from ...sim.engines.pins import PinChip, PinLine, Pins
from .measure import Rows, cpu_timed, random_keys, timed
from .verilator import VerilatedChip

CLOCK_HZ = 12_000_000
KEYS, KEY_MS, RUN_MS = 10, 100, 20
Script = list[tuple[int, list[Event]]]  # The cycles and the stimulus of each run.


class Rule30(Machine):
    """The worst case: 500 flip-flops, half of which change in every cycle."""

    def declare(self) -> Panel:
        return Panel(title="Rule30", rules="None.", controls={}, indicators={"lamp": Lamp()}, picture="{lamp}")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cells = Signal(500, init=1)
        m.d.sync += cells.eq(cells.rotate_left(1) ^ (cells | cells.rotate_right(1)))
        with m.If(self.tick):
            m.d.sync += self.lamp.eq(Cat(cells[::125]).xor())
        return m


class _Recorder:
    """A chip that only notes what is done to it."""

    def __init__(self) -> None:
        self.inputs, self.outputs = [RX], [TX]
        self.script: Script = []

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        self.script.append((cycles, list(stimulus)))
        return np.empty((0, 3), np.int64)


def _script(machine: Machine, *, printing: bool) -> Script:
    """In play a key comes every 100 ms. To keep the console printing, a meaningless one comes every 20 ms too."""
    recorder = _Recorder()
    line = PinLine(recorder, RX, TX, CLOCK_HZ, machine.baud)
    words = random_keys(machine, random.Random(0), KEYS)
    for key in "".join(words)[:KEYS]:
        line.write(key.encode())
        for _ in range(KEY_MS // RUN_MS):
            if printing:
                line.write(b"\0")
            line.drain(RUN_MS)
    return recorder.script


def _play(chip: Pins, script: Script) -> list[Log]:
    return [chip.run(cycles, stimulus) for cycles, stimulus in script]


def _compile(module: YosysModule) -> PinChip:
    return PinChip(read_cells(module, {CLOCK: CLOCK_HZ}).netlist)


def gates(names: Sequence[str] = (*CATALOGUE, "everything toggles")) -> Rows:
    """Millions of cycles a CPU second: ours, Verilator's, and the ratio"""
    yield "machine", "start (s)", "play", "Verilator", "ratio", "printing", "Verilator", "ratio"
    for name in names:
        machine = load(name) if name in CATALOGUE else Rule30()
        module = Design(machine, find_board("icestick")).netlist()
        start, ours = timed(partial(_compile, module))
        rival = VerilatedChip(module, CLOCK, ours.inputs, ours.outputs, fast=True)
        row = [name, f"{start:.2f}"]
        for printing in (False, True):
            script = _script(machine, printing=printing)
            our_time, our_events = cpu_timed(partial(_play, ours, script))
            rival_time, rival_events = cpu_timed(partial(_play, rival, script))
            if not all(map(np.array_equal, our_events, rival_events)):
                raise Failure(f"the engine and Verilator disagree on {name}")
            bits = machine.baud * KEYS * KEY_MS // 1000
            if printing and sum(map(len, our_events)) < bits // 4:  # A busy line changes at least so often.
                raise Failure(f"the console of {name} pauses")
            millions = sum(cycles for cycles, _ in script) / 1e6
            row += [f"{millions / our_time:.1f}", f"{millions / rival_time:.1f}", f"{rival_time / our_time:.1f}"]
        yield row
