"""Decides whether a goal can be reached in true time, by trying models and solvers in turn."""

import threading
import time
from collections.abc import Callable, Iterator

from ...boards.toolchain.tools import Progress
from ...hdl.claims import Kind
from ...hdl.panel import Machine
from .built_in import PATIENCE_CLAIM
from .checker import BOUNDED, DIAGRAMS, NEVER, PDR, THOROUGH_PDR, Checker
from .models import Model, Timing
from .replay import Step, in_true_time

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
# A claim about the cabinet's patience depends on how long the delays are, which the loose model does not know.
ATTEMPTS_ON_PATIENCE = [(Timing.PATIENT, PDR, 3), (Timing.STRIDING, BOUNDED, 1), *ATTEMPTS[5:]]
ROUNDS = 9
UNREACHABLE: list[Step] = []


def attempts_for(model: Model, goal: int) -> list[Attempt]:
    if goal % 2:
        return ATTEMPTS_TO_REACH
    number = goal // 2
    is_on_patience = number >= model.own_claims and model.claims[number].text.startswith(PATIENCE_CLAIM)
    return ATTEMPTS_ON_PATIENCE if is_on_patience else ATTEMPTS


class Search:
    """Decides a machine's goals. Threads may share one."""

    def __init__(self, machine: Machine, built_in: bool, progress: Progress) -> None:
        self._machine, self._built_in, self._progress = machine, built_in, progress
        self._checkers: dict[Timing, Checker] = {}
        self._elaborating = threading.Lock()

    def decide(
        self, goal: int, attempts: list[Attempt], seconds: int, reaches: Callable[[list[Step]], bool]
    ) -> list[Step] | None:
        """Steps in true time that `reaches` has confirmed, or `UNREACHABLE`, or None after about `seconds`."""
        misleading: set[Timing] = set()  # Models that have given a play which true time does not allow.
        for timing, solver, turn in self._take_turns(attempts, seconds, misleading):
            checker = self._checker(timing)
            play = checker.search(goal, solver, turn)
            if play is NEVER:
                return UNREACHABLE
            if play:
                is_finding = checker.model.claims[goal // 2].kind is Kind.FINDING
                for steps in in_true_time(checker.model, play, lingers=is_finding):
                    with self._elaborating:
                        if reaches(steps):
                            return steps
                misleading.add(timing)
        return None

    def _take_turns(self, attempts: list[Attempt], total: int, misleading: set[Timing]) -> Iterator[Attempt]:
        deadline = time.monotonic() + total
        for round_number in range(ROUNDS):
            for timing, solver, seconds in attempts:
                left = deadline - time.monotonic()
                if left <= 0:
                    return
                if timing not in misleading:
                    yield timing, solver, max(1, min(int(left), seconds * 4**round_number))

    def _checker(self, timing: Timing) -> Checker:
        with self._elaborating:
            if timing not in self._checkers:
                model = Model(self._machine, timing, self._built_in)
                self._checkers[timing] = Checker(model, model.goals, self._progress)
            return self._checkers[timing]
