"""Decides whether a goal can be reached in true time, by trying models and solvers in turn."""

import json
import threading
import time
from collections.abc import Iterator
from functools import cached_property

from ...boards.toolchain.cache import digest, store, stored
from ...boards.toolchain.tools import Progress, tool_version
from ...hdl.claims import Kind
from ...hdl.panel import Machine
from .built_in import PATIENCE_CLAIM
from .checker import BOUNDED, DIAGRAMS, INDUCTION, NEVER, PDR, THOROUGH_PDR, Checker, Play
from .models import Goal, Model, Timing
from .replay import Replay, Step, in_true_time

Answer = list[Step] | None  # A game that reaches a goal, or `UNREACHABLE`, or None if the search gave up.
UNREACHABLE: list[Step] = []

Attempt = tuple[Timing, str, int]
# No one attempt suits every goal, so they take turns, and each round is four times as long as the last.
# Each has its seconds in the first round.
ATTEMPTS = [
    (Timing.LOOSE, PDR, 2),
    (Timing.LOOSE, DIAGRAMS, 3),
    (Timing.STRIDING, BOUNDED, 1),
    (Timing.LOOSE, THOROUGH_PDR, 25),
    (Timing.PATIENT, PDR, 2),
    (Timing.PATIENT, DIAGRAMS, 4),
    (Timing.STRIDING, PDR, 5),
    (Timing.HASTY, DIAGRAMS, 4),
    (Timing.TRUE, DIAGRAMS, 4),
]
# A claim's case is expected to arise, so it is worth looking for a play for longer.
ATTEMPTS_TO_REACH = [*ATTEMPTS[:2], (Timing.STRIDING, BOUNDED, 6), *ATTEMPTS[5:]]
# The other built-in claims mostly follow from the last cycle or two, however much state there is behind those.
ATTEMPTS_ON_BUILT_IN = [ATTEMPTS[0], (Timing.LOOSE, INDUCTION, 2), *ATTEMPTS[1:]]
# A claim about the cabinet's patience depends on how long the delays are, which the loose model does not know.
ATTEMPTS_ON_PATIENCE = [(Timing.PATIENT, PDR, 3), (Timing.STRIDING, BOUNDED, 1), *ATTEMPTS[5:]]
ROUNDS = 9


class Search:
    """Decides a machine's goals, and keeps the answers in the cache. Threads may share one."""

    def __init__(self, machine: Machine, built_in: bool, progress: Progress) -> None:
        self._machine, self._built_in, self._progress = machine, built_in, progress
        self._checkers: dict[Timing, Checker] = {}
        self._elaborating = threading.Lock()  # Also held while the one replay is in use.
        self._loose = self._checker(Timing.LOOSE)

    def decide(self, goal: Goal, seconds: int) -> Answer:
        """Gives up after about `seconds`. A game has been replayed in true time, even one from the cache."""
        if (answer := self._recall(goal)) is not None:
            return answer
        misleading: set[Timing] = set()  # Models that have given a play which true time does not allow.
        for timing, solver, turn in _take_turns(self._attempts_for(goal), seconds, misleading):
            checker = self._checker(timing)
            play = checker.search(goal, solver, turn)
            if play is None:
                continue
            if (answer := self._confirm(goal, checker.model, play)) is not None:
                self._remember(goal, checker, play)
                return answer
            misleading.add(timing)
        return None

    def _attempts_for(self, goal: Goal) -> list[Attempt]:
        if goal.is_case:
            return ATTEMPTS_TO_REACH
        model = self._loose.model  # Every model has the same claims.
        if goal.claim < model.own_claims:
            return ATTEMPTS
        is_on_patience = model.claims[goal.claim].text.startswith(PATIENCE_CLAIM)
        return ATTEMPTS_ON_PATIENCE if is_on_patience else ATTEMPTS_ON_BUILT_IN

    def _confirm(self, goal: Goal, model: Model, play: Play) -> Answer:
        """What a solver's answer for `model` says of the true machine."""
        if play == NEVER:
            return UNREACHABLE
        is_finding = model.claims[goal.claim].kind is Kind.FINDING
        for steps in in_true_time(model, play, lingers=is_finding):
            with self._elaborating:
                if self._replay.reaches(goal, steps):
                    return steps
        return None

    def _remember(self, goal: Goal, checker: Checker, play: Play) -> None:
        answer = {"timing": checker.model.timing.name, "model": checker.digest, "play": play}
        store(self._key(goal), {"answer.json": json.dumps(answer).encode()})

    def _recall(self, goal: Goal) -> Answer:
        """A stored answer counts only if the model that gave it is still the same, bit for bit."""
        files = stored(self._key(goal))
        if files is None:
            return None
        answer = json.loads(files["answer.json"])
        checker = self._checker(Timing[answer["timing"]])
        return self._confirm(goal, checker.model, answer["play"]) if checker.digest == answer["model"] else None

    def _key(self, goal: Goal) -> str:
        """By the loose model, which nearly every search needs, so that no other is elaborated just for a look."""
        return digest(["proof", tool_version("igroteka"), self._loose.digest, str(goal.bit)])

    def _checker(self, timing: Timing) -> Checker:
        with self._elaborating:
            if timing not in self._checkers:
                self._checkers[timing] = Checker(Model(self._machine, timing, self._built_in), self._progress)
            return self._checkers[timing]

    @cached_property
    def _replay(self) -> Replay:
        return Replay(self._machine, built_in=self._built_in)


def _take_turns(attempts: list[Attempt], total_seconds: int, misleading: set[Timing]) -> Iterator[Attempt]:
    deadline = time.monotonic() + total_seconds
    for round_number in range(ROUNDS):
        for timing, solver, first_seconds in attempts:
            seconds_left = deadline - time.monotonic()
            if seconds_left <= 0:
                return
            if timing not in misleading:
                seconds = min(first_seconds * 4**round_number, int(seconds_left))
                yield timing, solver, max(1, seconds)
