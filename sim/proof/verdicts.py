"""From claims to verdicts."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import ceil
from os import cpu_count
from pathlib import Path
from typing import NamedTuple

from ...boards.toolchain.tools import Progress, quietly
from ...hdl.checks import refusing_quietly
from ...hdl.claims import Claim, Kind
from ...hdl.errors import BadInput, suggest
from ...hdl.panel import Machine
from ..waves.waveform import VcdFile
from .models import Goal, Model, Timing
from .recipes import Recipe, find_recipe
from .replay import Replay, Step
from .search import UNREACHABLE, Answer, Search

BUILT_IN_SHARE = 0.1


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


class _Answers(NamedTuple):
    """How a claim is broken, and how its case arises, if that had to be asked."""

    broken: Answer
    arises: Answer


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
    chosen = _choose(machine, model.claims, only)
    own = range(model.own_claims)
    allowed = {number: seconds if only or number in own else ceil(seconds * BUILT_IN_SHARE) for number in chosen}
    search = Search(machine, built_in, progress)

    def decide(number: int) -> _Answers:
        kind = model.claims[number].kind
        broken = UNREACHABLE if kind is Kind.POSSIBILITY else search.decide(Goal(number), allowed[number])
        needs_a_case = broken is UNREACHABLE and number in own and kind is not Kind.FINDING
        arises = search.decide(Goal(number, is_case=True), allowed[number]) if needs_a_case else None
        return _Answers(broken, arises)

    with ThreadPoolExecutor(cpu_count()) as pool:
        all_answers = list(pool.map(decide, chosen))

    report = Report([])
    for number, answers in zip(chosen, all_answers, strict=True):
        claim = model.claims[number]
        if answers.broken:
            verdict = _refuted(machine, number, built_in, answers.broken, _unused_path(folder, claim))
        elif answers.broken is UNREACHABLE and claim.kind is Kind.FINDING:
            continue
        elif answers.broken is UNREACHABLE and number not in own:  # A built-in one is true even with no case.
            verdict = Verdict(claim.text, Outcome.PROVED)
        else:
            verdict = _unrefuted(claim, answers.arises, allowed[number])
        listed = report.findings if claim.kind is Kind.FINDING else report.verdicts
        listed.append(replace(verdict, built_in=number not in own))
    return report


def _choose(machine: Machine, claims: list[Claim], words: str) -> list[int]:
    """The numbers of the claims that have these words."""
    if not claims:
        raise BadInput(f"{type(machine).__name__} claims nothing; give it a claims(self, proof) method")
    chosen = [number for number, claim in enumerate(claims) if words in claim.text]
    if not chosen:
        raise BadInput(f"no claim has {words!r} in it; {suggest(words, (claim.text for claim in claims))}")
    return chosen


def _unrefuted(claim: Claim, arises: Answer, seconds: int) -> Verdict:
    if arises is None:
        question = f"whether {claim.text}" if claim.kind is Kind.FINDING else claim.text
        return Verdict(question, Outcome.UNDECIDED, f"no verdict within {seconds} s")
    if arises is not UNREACHABLE:
        return Verdict(claim.text, Outcome.PROVED)
    if claim.kind is Kind.POSSIBILITY:
        return Verdict(claim.text, Outcome.FALSE, "no use of the controls gets there")
    return Verdict(claim.text, Outcome.UNDECIDED, "its case never arises, so it says nothing")


def _refuted(machine: Machine, number: int, built_in: bool, steps: list[Step], path: Path) -> Verdict:
    """Writes the counterexample's waveform to `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    replay = Replay(machine, [VcdFile(path)], built_in=built_in)
    replay.reaches(Goal(number), steps)
    claim = replay.model.claims[number]
    remark = claim.explain(replay.read) if claim.explain else ""
    outcome, end_ms = Outcome.FALSE, replay.ms
    if claim.kind is Kind.FINDING:  # A bench may need a few rounds of a loop to see what the solver saw in one.
        outcome, end_ms = Outcome.FINDING, 4 * replay.ms
    recipe = find_recipe(machine, claim.text, replay.moves, end_ms)
    return Verdict(claim.text, outcome, remark, path, recipe)


def _unused_path(folder: Path, claim: Claim) -> Path:
    first_words = re.findall(r"\w+", claim.text.lower())[:6]
    stem = "-".join(first_words)[:60] or "claim"
    path, number = folder / f"{stem}.vcd", 1
    while path.exists() or path.with_suffix(".py").exists():  # A script to replay it may go beside it.
        number += 1
        path = folder / f"{stem}-{number}.vcd"
    return path
