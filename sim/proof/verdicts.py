"""From claims to verdicts."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import ceil
from os import cpu_count
from pathlib import Path

from ...boards.toolchain.tools import Progress, quietly
from ...hdl.checks import refusing_quietly
from ...hdl.claims import Claim, Kind
from ...hdl.errors import BadInput, suggest
from ...hdl.panel import Machine
from ..waves.waveform import VcdFile
from .models import Model, Timing
from .recipes import Recipe, find_recipe
from .replay import Replay, Step
from .search import UNREACHABLE, Search, attempts_for

BUILT_IN_SHARE = 0.1

Answer = list[Step] | None  # A game that reaches a goal, or `UNREACHABLE`, or None if the search gave up.


class Outcome(StrEnum):
    PROVED = "proved"
    FALSE = "false"
    UNDECIDED = "undecided"
    FINDING = "finding"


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
    findings: list[Verdict] = field(default_factory=list)  # What was looked for, and was not ruled out.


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

    def decide(goal: int) -> Answer:
        def reaches(steps: list[Step]) -> bool:
            return Replay(machine, goal, built_in=built_in).reaches(steps)

        return search.decide(goal, attempts_for(model, goal), allowed[goal // 2], reaches)

    def judge(number: int) -> tuple[Answer, Answer]:
        """How the claim is broken, and how its case arises."""
        kind = claims[number].kind
        broken = UNREACHABLE if kind is Kind.POSSIBILITY else decide(2 * number)
        needs_a_case = broken is UNREACHABLE and number in own and kind is not Kind.FINDING
        return broken, decide(2 * number + 1) if needs_a_case else None

    with ThreadPoolExecutor(cpu_count()) as pool:
        answers = list(pool.map(judge, chosen))

    report = Report([])
    for number, (broken, arises) in zip(chosen, answers, strict=True):
        claim = claims[number]
        if broken:
            verdict = _refuted(machine, number, built_in, broken, _unused(folder, claim))
        elif broken is UNREACHABLE and claim.kind is Kind.FINDING:
            continue
        elif arises or (broken is UNREACHABLE and number not in own):  # A built-in one is true even with no case.
            verdict = Verdict(claim.text, Outcome.PROVED)
        elif arises is UNREACHABLE and claim.kind is Kind.POSSIBILITY:
            verdict = Verdict(claim.text, Outcome.FALSE, "no use of the controls gets there")
        elif arises is UNREACHABLE:
            verdict = Verdict(claim.text, Outcome.UNDECIDED, "its case never arises, so it says nothing")
        else:
            question = f"whether {claim.text}" if claim.kind is Kind.FINDING else claim.text
            verdict = Verdict(question, Outcome.UNDECIDED, f"no verdict within {allowed[number]} s")
        listed = report.findings if claim.kind is Kind.FINDING else report.verdicts
        listed.append(replace(verdict, built_in=number not in own))
    return report


def _refuted(machine: Machine, number: int, built_in: bool, steps: list[Step], path: Path) -> Verdict:
    path.parent.mkdir(parents=True, exist_ok=True)
    replay = Replay(machine, 2 * number, [VcdFile(path)], built_in=built_in)
    replay.reaches(steps)
    claim = replay.model.claims[number]
    remark = claim.explain(replay.read) if claim.explain else ""
    outcome, end_ms = Outcome.FALSE, replay.ms
    if claim.kind is Kind.FINDING:  # A bench may need a few rounds of a loop to see what the solver saw in one.
        outcome, end_ms = Outcome.FINDING, 4 * replay.ms
    return Verdict(claim.text, outcome, remark, path, find_recipe(machine, claim.text, replay.moves, end_ms))


def _unused(folder: Path, claim: Claim) -> Path:
    stem = "-".join(re.findall(r"\w+", claim.text.lower())[:6])[:60] or "claim"
    path, number = folder / f"{stem}.vcd", 1
    while path.exists() or path.with_suffix(".py").exists():  # A script to replay it may go beside it.
        path = folder / f"{stem}-{(number := number + 1)}.vcd"
    return path
