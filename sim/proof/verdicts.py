"""From claims to verdicts. Every trace that the solver finds is replayed in Amaranth's simulator."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from amaranth import Fragment, Signal

from ...boards.toolchain.tools import Progress, quietly
from ...hdl.claims import Claim, Proof
from ...hdl.errors import BadInput, Failure, suggest
from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS
from ..engines.rtl import nanoseconds
from ..stepping import Simulation
from ..waves.traces import Tracer
from ..waves.waveform import Recorder, VcdFile
from .checker import NEVER, Trace, search
from .harness import Harness


class Outcome(StrEnum):
    PROVED = "proved"
    FALSE = "false"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Verdict:
    claim: str
    outcome: Outcome
    remark: str = ""
    vcd: Path | None = None


@dataclass(frozen=True)
class Report:
    verdicts: list[Verdict]
    shortened: dict[int, int]  # The ticks that stood for each delay, by its milliseconds.


def prove(machine: Machine, folder: Path, *, only: str = "", seconds: int = 60, progress: Progress = quietly) -> Report:
    """Decides each claim that has `only` in its text, within about `seconds`. Counterexamples go to `folder`."""
    delays = [] if machine.exact_delays else sorted(_prepare(machine, {})[1].delays)
    shorter = {ms: rank for rank, ms in enumerate(delays, 1) if rank < ms}
    harness, proof, design = _prepare(machine, shorter)
    if not proof.claims:
        raise BadInput(f"{type(machine).__name__} claims nothing; give it a claims(self, proof) method")
    chosen = {number: claim for number, claim in enumerate(proof.claims) if only in claim.text}
    if not chosen:
        raise BadInput(f"no claim has {only!r} in it; {suggest(only, (it.text for it in proof.claims))}")
    goals = [goal for claim in chosen.values() for goal in (claim.broken, claim.arises)]
    traces = search(design, harness.free, goals, seconds, progress)

    verdicts = []
    for (number, claim), broken, arises in zip(chosen.items(), traces[::2], traces[1::2], strict=True):
        if broken:
            verdicts.append(_refuted(machine, shorter, number, broken, folder))
        elif broken is NEVER and arises:
            fresh = _prepare(machine, shorter)
            _replay(*fresh[::2], fresh[1].claims[number].arises, arises, [])
            verdicts.append(Verdict(claim.text, Outcome.PROVED))
        elif arises is NEVER:
            verdicts.append(Verdict(claim.text, Outcome.UNDECIDED, "its case never arises, so it says nothing"))
        else:
            verdicts.append(Verdict(claim.text, Outcome.UNDECIDED, f"no verdict within {seconds} s"))
    return Report(verdicts, shorter)


def _prepare(machine: Machine, shorter: dict[int, int]) -> tuple[Harness, Proof, Fragment]:
    proof = Proof(shorter)
    machine.claims(proof)
    harness = Harness(machine, proof)
    return harness, proof, Fragment.get(harness, proof)


def _refuted(machine: Machine, shorter: dict[int, int], number: int, trace: Trace, folder: Path) -> Verdict:
    harness, proof, design = _prepare(machine, shorter)
    claim = proof.claims[number]
    folder.mkdir(parents=True, exist_ok=True)
    path = _unused(folder, claim)
    simulation = _replay(harness, design, claim.broken, trace, [VcdFile(path)])
    remark = claim.explain(lambda signal: simulation.wire(signal).value) if claim.explain else ""
    return Verdict(claim.text, Outcome.FALSE, remark, path)


def _unused(folder: Path, claim: Claim) -> Path:
    stem = "-".join(re.findall(r"\w+", claim.text.lower())[:6])[:60] or "claim"
    path, number = folder / f"{stem}.vcd", 1
    while path.exists():
        path = folder / f"{stem}-{(number := number + 1)}.vcd"
    return path


def _replay(
    harness: Harness, design: Fragment, goal: Signal, trace: Trace, recorders: Sequence[Recorder]
) -> Simulation:
    simulation = Simulation(design)
    tracer = Tracer(harness.machine, simulation, recorders, grids=False, first={"claim_broken": goal})
    free, tick = simulation.wire(harness.free), simulation.wire(harness.machine.tick)
    cycle = 0
    for number, wishes in enumerate(trace):
        if number:
            simulation.cycle()
        tracer.signals(nanoseconds(cycle))
        free.set(wishes)
        simulation.propagate()
        cycle += -cycle % CYCLES_PER_MS if tick.value else 0
        tracer.signals(nanoseconds(cycle))
        cycle += 1
        if simulation.wire(goal).value:
            break
    tracer.close(nanoseconds(cycle + CYCLES_PER_MS))
    if not simulation.wire(goal).value:
        raise Failure("the solver and the simulator disagree about this machine, so nothing is proved")
    return simulation
