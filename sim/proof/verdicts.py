"""From claims to verdicts."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from os import cpu_count
from pathlib import Path

from ...boards.toolchain.tools import Progress, quietly
from ...hdl.checks import refusing_quietly
from ...hdl.claims import Claim
from ...hdl.errors import BadInput, suggest
from ...hdl.panel import Machine
from ..waves.waveform import VcdFile
from .models import Model, Timing
from .replay import Replay, Step
from .search import UNREACHABLE, Search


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


@refusing_quietly()
def prove(machine: Machine, folder: Path, *, only: str = "", seconds: int = 60, progress: Progress = quietly) -> Report:
    """Decides each claim that has `only` in its text, within about `seconds`. Counterexamples go to `folder`."""
    claims = Model(machine, Timing.TRUE).claims
    if not claims:
        raise BadInput(f"{type(machine).__name__} claims nothing; give it a claims(self, proof) method")
    chosen = [number for number, claim in enumerate(claims) if only in claim.text]
    if not chosen:
        raise BadInput(f"no claim has {only!r} in it; {suggest(only, (claim.text for claim in claims))}")
    search = Search(machine, seconds, progress)

    def decide(goal: int) -> list[Step] | None:
        return search.decide(goal, lambda steps: Replay(machine, goal).reaches(steps))

    with ThreadPoolExecutor(cpu_count()) as pool:
        broken = dict(zip(chosen, pool.map(decide, [2 * number for number in chosen]), strict=True))
        holding = [number for number in chosen if broken[number] is UNREACHABLE]
        arises = dict(zip(holding, pool.map(decide, [2 * number + 1 for number in holding]), strict=True))

    verdicts = []
    for number in chosen:
        text = claims[number].text
        if counterexample := broken[number]:
            verdicts.append(_refuted(machine, number, counterexample, _unused(folder, claims[number])))
        elif arises.get(number):
            verdicts.append(Verdict(text, Outcome.PROVED))
        elif arises.get(number) is UNREACHABLE:
            verdicts.append(Verdict(text, Outcome.UNDECIDED, "its case never arises, so it says nothing"))
        else:
            verdicts.append(Verdict(text, Outcome.UNDECIDED, f"no verdict within {seconds} s"))
    return Report(verdicts)


def _refuted(machine: Machine, number: int, steps: list[Step], path: Path) -> Verdict:
    path.parent.mkdir(parents=True, exist_ok=True)
    replay = Replay(machine, 2 * number, [VcdFile(path)])
    replay.reaches(steps)
    claim = replay.model.claims[number]
    return Verdict(claim.text, Outcome.FALSE, claim.explain(replay.read) if claim.explain else "", path)


def _unused(folder: Path, claim: Claim) -> Path:
    stem = "-".join(re.findall(r"\w+", claim.text.lower())[:6])[:60] or "claim"
    path, number = folder / f"{stem}.vcd", 1
    while path.exists():
        path = folder / f"{stem}-{(number := number + 1)}.vcd"
    return path
