"""The answers to a game: each start's class, and the sets that exam tasks ask for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

import numpy as np

from ..errors import BadInput
from .arrays import Array, Batch, narrowed
from .expressions import Tree, terms
from .graph import MOST_POSITIONS, check_defined, explore
from .positions import LOST
from .ranks import DRAW, UNKNOWN, Solver, label
from .rules import COUNTINGS, Game

Ranges = Mapping[str, range]
ASKED = [2, 3, 4, 5]  # W1, L1, W2 and L2.
DEEPEST = 11  # L5: the last class that is listed by itself.
MOST_WIDENED = 150_000  # Starts, when it is only to see whether a set goes on.


def every_start(ranges: Ranges) -> Batch:
    if _count(ranges) > MOST_POSITIONS:
        raise BadInput(f"range: it has {_count(ranges):,} starts, and the limit is {MOST_POSITIONS:,}")
    offsets = np.indices([len(it) for it in ranges.values()]).reshape(len(ranges), _count(ranges))
    lows = narrowed(np.array([it.start for it in ranges.values()], object))
    return Batch(list(ranges), offsets + lows[:, None])


class Answers:
    """For the starts in `ranges` that are not over and satisfy `where`. `values` has a row for each unknown."""

    def __init__(self, game: Game, ranges: Ranges, where: Tree = 1) -> None:
        self.game, self.ranges, self.where = game, ranges, where
        self.is_whole = True  # False if an endless range was given up while its sets still grew.
        unknowns = every_start(ranges)
        check_defined(unknowns, where, True, "--where")
        chosen = unknowns.test(where)
        for tree in game.start:
            check_defined(unknowns, tree, chosen, "the start")
        starts = Batch(game.names, unknowns.values(game.start))
        check_defined(starts, game.end, chosen, "the end")
        chosen &= ~starts.test(game.end)

        self.values = unknowns.columns[:, chosen]
        self.graph = explore(game, starts.columns[:, chosen])
        self._solver = Solver(self.graph)
        self.table = self._solver.ranks(game.counting)  # By position.
        self.ranks = self.table[self.graph.starts]

    @cached_property
    def unlucky(self) -> Array:
        return self._solver.unlucky(self.graph.starts)

    @cached_property
    def countings(self) -> dict[str, Array]:
        """The starts' ranks as the game counts moves, and the other way too if that differs."""
        found = {self.game.counting: self.ranks}
        if (self.graph.after == LOST).any():
            (other,) = set(COUNTINGS) - set(found)
            if ((ranks := self._solver.ranks(other)[self.graph.starts]) != self.ranks).any():
                found[other] = ranks
        return found

    def sets(self, counting: str) -> dict[str, Array]:
        """Which starts are in each set. Those that every task asks for come first, and even when empty."""
        ranks = self.countings.get(counting, self.ranks)
        first, second = ((ranks >= 0) & (ranks % 2 == side) for side in (0, 1))
        more = {
            **{label(rank): ranks == rank for rank in (1, *range(ASKED[-1] + 1, DEEPEST + 1))},
            "W, any depth": first,
            "L, any depth": second,
            "draw": ranks == DRAW,
            "unknown": ranks == UNKNOWN,
            "unlucky": self.unlucky,
            "unlucky, W1": self.unlucky & (ranks == 2),
            "unlucky, L2": self.unlucky & (ranks == 5),
            "unlucky, any W": self.unlucky & first,
        }
        return {label(rank): ranks == rank for rank in ASKED} | {name: it for name, it in more.items() if it.any()}

    @cached_property
    def beyond(self) -> "Answers | None":
        """The answers for a wider range, to show which sets this one cuts off."""
        factor = _reach(self.game)
        while factor > 1 and _count(wider := _widened(self.ranges, set(self.ranges), factor)) > MOST_WIDENED:
            factor //= 2
        with suppress(BadInput):
            return Answers(self.game, wider, self.where) if factor > 1 and self.ranges else None
        return None

    def cut_off(self, counting: str) -> set[str]:
        if not self.beyond:
            return set()
        ours, theirs = self.sets(counting), self.beyond.sets(counting)
        return {name for name, it in ours.items() if name in theirs and theirs[name].sum() > it.sum()}

    def short_wins(self) -> int:
        return sum(int(((ranks > 0) & (ranks <= ASKED[-1]) | self.unlucky).sum()) for ranks in self.countings.values())


def solve(game: Game, where: Tree = 1) -> Answers:
    """An unknown with no upper end is widened until no more starts are unlucky or won within two moves."""
    endless = {name for name, (_, high) in game.unknowns.items() if high is None}
    span = max(16, *game.constants(), *(it for it in terms(where) if isinstance(it, int)))
    span = min(span, int(MOST_POSITIONS ** (1 / max(1, len(game.unknowns)))) // 2)
    ranges: Ranges = {
        name: range(low, max(low, 0) + span + 1 if high is None else high + 1)
        for name, (low, high) in game.unknowns.items()
    }
    answers = Answers(game, ranges, where)
    if answers.graph.overflowed and (answers.ranks == UNKNOWN).all():
        raise BadInput(f"no start is decided within the limit of the search, after {answers.table.size:,} positions")
    answers.is_whole = not endless
    with suppress(BadInput):  # A wider range is past a limit.
        while not answers.is_whole:
            ranges = _widened(answers.ranges, endless, _reach(game))
            if _count(ranges) > MOST_WIDENED and answers.ranges[next(iter(endless))].stop > 64 * span:
                break
            wider = Answers(game, ranges, where)
            if wider.short_wins() == answers.short_wins() and (
                answers.short_wins() or wider.ranks.size == answers.ranks.size > 0
            ):
                answers.is_whole = True
            else:
                answers, wider.is_whole = wider, False
    return answers


def _reach(game: Game) -> int:
    """How many times larger than every member so far a set's next one can be: one move divides by that much."""
    divisions = (it for move in game.moves for tree in move.to for it in terms(tree) if isinstance(it, tuple))
    return max([1, *(it[2] for it in divisions if it[0] == "//" and isinstance(it[2], int))]) + 1


def _widened(ranges: Ranges, names: set[str], factor: int) -> Ranges:
    return {
        name: range(it.start, it.stop + (factor - 1) * max(it.stop, it.stop - it.start)) if name in names else it
        for name, it in ranges.items()
    }


def _count(ranges: Ranges) -> int:
    return math.prod(it.stop - it.start for it in ranges.values())
