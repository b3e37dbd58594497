"""From claims to verdicts."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import StrEnum
from math import ceil
from os import cpu_count
from pathlib import Path

from ...boards.toolchain.tools import Progress, quietly
from ...hdl.checks import refusing_quietly
from ...hdl.claims import Claim
from ...hdl.errors import BadInput, suggest
from ...hdl.panel import Machine
from ..waves.waveform import VcdFile
from .models import Model, Timing
from .recipes import Recipe, find_recipe
from .replay import Replay, Step
from .search import UNREACHABLE, Search, attempts_for

BUILT_IN_SHARE = 0.1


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
    recipe: Recipe | None = None
    built_in: bool = False


@dataclass(frozen=True)
class Report:
    verdicts: list[Verdict]


@refusing_quietly()
def prove(
    machine: Machine,
    folder: Path,
    *,
    only: str = "",
    seconds: int = 60,
    built_in: bool = False,
    progress: Progress = quietly,
) -> Report:
    """Decides each claim that has `only` in its text, within about `seconds`. Counterexamples go to `folder`.

    The `built_in` claims get a share of that time, unless `only` asks for them.
    """
    model = Model(machine, Timing.TRUE, built_in)
    claims = model.claims
    if not claims:
        raise BadInput(f"{type(machine).__name__} claims nothing; give it a claims(self, proof) method")
    chosen = [number for number, claim in enumerate(claims) if only in claim.text]
    if not chosen:
        raise BadInput(f"no claim has {only!r} in it; {suggest(only, (claim.text for claim in claims))}")
    own = range(model.own_claims)
    allowed = {number: seconds if only or number in own else ceil(seconds * BUILT_IN_SHARE) for number in chosen}
    search = Search(machine, built_in, progress)

    def decide(goal: int) -> list[Step] | None:
        def reaches(steps: list[Step]) -> bool:
            return Replay(machine, goal, built_in=built_in).reaches(steps)

        return search.decide(goal, attempts_for(model, goal), allowed[goal // 2], reaches)

    with ThreadPoolExecutor(cpu_count()) as pool:
        broken = dict(zip(chosen, pool.map(decide, [2 * number for number in chosen]), strict=True))
        holding = [number for number in chosen if broken[number] is UNREACHABLE and number in own]
        arises = dict(zip(holding, pool.map(decide, [2 * number + 1 for number in holding]), strict=True))

    verdicts = []
    for number in chosen:
        text = claims[number].text
        holds_as_built_in = number not in own and broken[number] is UNREACHABLE  # It is true even with no case.
        if counterexample := broken[number]:
            verdict = _refuted(machine, number, built_in, counterexample, _unused(folder, claims[number]))
        elif arises.get(number) or holds_as_built_in:
            verdict = Verdict(text, Outcome.PROVED)
        elif arises.get(number) is UNREACHABLE:
            verdict = Verdict(text, Outcome.UNDECIDED, "its case never arises, so it says nothing")
        else:
            verdict = Verdict(text, Outcome.UNDECIDED, f"no verdict within {allowed[number]} s")
        verdicts.append(replace(verdict, built_in=number not in own))
    return Report(verdicts)


def _refuted(machine: Machine, number: int, built_in: bool, steps: list[Step], path: Path) -> Verdict:
    path.parent.mkdir(parents=True, exist_ok=True)
    replay = Replay(machine, 2 * number, [VcdFile(path)], built_in=built_in)
    replay.reaches(steps)
    claim = replay.model.claims[number]
    remark = claim.explain(replay.read) if claim.explain else ""
    return Verdict(claim.text, Outcome.FALSE, remark, path, find_recipe(machine, claim.text, replay.moves, replay.ms))


def _unused(folder: Path, claim: Claim) -> Path:
    stem = "-".join(re.findall(r"\w+", claim.text.lower())[:6])[:60] or "claim"
    path, number = folder / f"{stem}.vcd", 1
    while path.exists() or path.with_suffix(".py").exists():  # A script to replay it may go beside it.
        path = folder / f"{stem}-{(number := number + 1)}.vcd"
    return path
