"""Which sets are not proved to be complete."""

from contextlib import suppress

from ..errors import BadInput
from .answers import MOST_WIDENED, TRAITS, Answers, Ranges, count_starts, every_start, union
from .graph import MOST_POSITIONS
from .horizon import Horizon


class Completeness:
    """A set is complete if `Horizon` bounds it, and solving every start within that bound finds no more members."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._widest = answers  # The widest ranges solved so far.
        self._horizon = Horizon(answers.game, answers.where)

    def doubtful(self, counting: str) -> set[str]:
        """The names of the sets that have more members than are listed, or may have."""
        return {name for name in self._answers.sets(counting) if not self.is_complete(name, counting)}

    def is_complete(self, name: str, counting: str) -> bool:
        count = int(self._answers.members(name, counting).sum())
        if not self._agrees(name, counting, count):
            return False
        needed = self._horizon.enclosing(self._answers.ranges, TRAITS[name])
        if needed is None:
            return False
        ranges = union(needed, self._widest.ranges)
        if ranges == self._widest.ranges:
            return True
        with suppress(BadInput):  # The wider game is past a limit, or divides by zero.
            if self._is_affordable(ranges):
                self._widest = Answers(self._answers.game, ranges, self._answers.where)
                return self._agrees(name, counting, count)
        return False

    def _agrees(self, name: str, counting: str, count: int) -> bool:
        members = self._widest.members(name, counting)
        return bool(members.sum() == count) and self._widest.decides(name, counting)

    def _is_affordable(self, ranges: Ranges) -> bool:
        if count_starts(ranges) > MOST_POSITIONS:
            return False
        chosen = every_start(ranges).test(self._answers.where).sum()
        return bool(chosen <= MOST_WIDENED + 2 * self._answers.ranks.size)
