"""The answers to a game: each start's class, and the sets that exam tasks ask for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

import numpy as np

from ..errors import BadInput
from ..expressions import Tree, terms
from .arrays import Array, Batch, narrowed
from .graph import MOST_POSITIONS, check_defined, explore
from .horizon import Horizon
from .positions import LOST
from .ranks import DRAW, UNKNOWN, Solver, Trait, label
from .rules import COUNTINGS, Game, Move

Ranges = Mapping[str, range]
ASKED = [2, 3, 4, 5]  # W1, L1, W2 and L2.
DEEPEST = 11  # L5: the last class that is listed by itself.
MOST_WIDENED = 150_000  # Starts, when it is only to see whether a set goes on.
TRAITS = {
    **{label(rank): Trait(rank) for rank in range(1, DEEPEST + 1)},
    **dict.fromkeys(["W, any depth", "L, any depth", "draw", "unknown"], Trait()),
    "unlucky": Trait(unlucky=True),
    "unlucky, W1": Trait(2, unlucky=True),
    "unlucky, L2": Trait(5, unlucky=True),
    "unlucky, any W": Trait(unlucky=True),
}


def every_start(ranges: Ranges) -> Batch:
    if count_starts(ranges) > MOST_POSITIONS:
        raise BadInput(f"range: it has {count_starts(ranges):,} starts, and the limit is {MOST_POSITIONS:,}")
    offsets = np.indices([len(it) for it in ranges.values()]).reshape(len(ranges), count_starts(ranges))
    lows = narrowed(np.array([it.start for it in ranges.values()], object))
    return Batch(list(ranges), offsets + lows[:, None])


class Answers:
    """For the starts in `ranges` that are not over and satisfy `where`. `values` has a row for each unknown."""

    def __init__(self, game: Game, ranges: Ranges, where: Tree = 1) -> None:
        self.game, self.ranges, self.where = game, ranges, where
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

    def decides(self, name: str, counting: str) -> bool:
        """Whether the search went deep enough to say of every start if it is in this set."""
        if name == "unknown" or not self.graph.open.any():
            return True
        trait = TRAITS[name]
        margins = self._solver.margins[self.graph.starts]
        if trait.unlucky and (margins < 3).any():  # Two moves, and then a look for a third.
            return False
        undecided = self.countings.get(counting, self.ranks) == UNKNOWN
        if trait.unlucky:
            undecided &= self.unlucky
        if trait.rank is not None:
            undecided &= margins < trait.rank
        return name == "unlucky" or not undecided.any()

    def idle_moves(self) -> dict[Move, list[int]]:
        """The moves that keep a draw going by changing nothing, each with heaps at which it does."""
        drawn = np.flatnonzero(self.table == DRAW)
        found = {}
        for move, after in zip(self.game.moves, self.graph.after, strict=True):
            idle = drawn[after[drawn] == drawn]
            if idle.size:
                found[move] = self.graph.columns[: len(self.game.heaps), idle[0]].tolist()
        return found

    def short_wins(self) -> int:
        return sum(int(((ranks > 0) & (ranks <= ASKED[-1]) | self.unlucky).sum()) for ranks in self.countings.values())


def solve(game: Game, where: Tree = 1) -> Answers:
    """An unknown with no upper end is widened to take in the starts that are unlucky or won within two moves."""
    answers = solve_nearby(game, where)
    return _to_horizon(answers, game.endless) if game.endless else answers


def solve_nearby(game: Game, where: Tree = 1) -> Answers:
    """As `solve`, but it stops widening at the first long gap, which keeps a chip's table small."""
    span = max(16, *game.constants(), *(it for it in terms(where) if isinstance(it, int)))
    span = min(span, int(MOST_POSITIONS ** (1 / max(1, len(game.unknowns)))) // 2)
    ranges: Ranges = {
        name: range(low, max(low, 0) + span + 1 if high is None else high + 1)
        for name, (low, high) in game.unknowns.items()
    }
    answers = Answers(game, ranges, where)
    if answers.graph.overflowed and (answers.ranks == UNKNOWN).all():
        raise BadInput(f"no start is decided within the limit of the search, after {answers.table.size:,} positions")
    return _while_growing(answers, game.endless, 64 * span) if game.endless else answers


def _while_growing(answers: Answers, endless: set[str], far: int) -> Answers:
    """Widens step by step while that finds short wins. This also serves sets that have no bound."""
    with suppress(BadInput):  # A wider range is past a limit.
        while True:
            ranges = _widened(answers.ranges, endless, _reach(answers.game))
            if count_starts(ranges) > MOST_WIDENED and any(answers.ranges[name].stop > far for name in endless):
                break
            wider = Answers(answers.game, ranges, answers.where)
            no_more_starts = wider.ranks.size == answers.ranks.size > 0
            if wider.short_wins() == answers.short_wins() and (answers.short_wins() or no_more_starts):
                break
            answers = wider
    return answers


def _to_horizon(answers: Answers, endless: set[str]) -> Answers:
    """Widens across any gap, to where the short wins are proved to stop."""
    horizon = Horizon(answers.game, answers.where)
    ranges = answers.ranges
    for trait in [*map(Trait, ASKED), Trait(unlucky=True)]:
        needed = horizon.enclosing(answers.ranges, trait, endless)
        if needed and count_starts(union(ranges, needed)) <= MOST_POSITIONS:
            ranges = union(ranges, needed)
    if ranges != answers.ranges:
        with suppress(BadInput):
            wider = Answers(answers.game, ranges, answers.where)
            if wider.short_wins() > answers.short_wins():
                return wider
    return answers


def _reach(game: Game) -> int:
    """How many times wider to look next: a move that divides spreads a set's members by that much."""
    divisions = (it for move in game.moves for tree in move.to for it in terms(tree) if isinstance(it, tuple))
    return max([1, *(it[2] for it in divisions if it[0] == "//" and isinstance(it[2], int))]) + 1


def _widened(ranges: Ranges, names: set[str], factor: int) -> Ranges:
    return {
        name: range(it.start, it.stop + (factor - 1) * max(it.stop, it.stop - it.start)) if name in names else it
        for name, it in ranges.items()
    }


def union(first: Ranges, second: Ranges) -> Ranges:
    return {
        name: range(min(span.start, second[name].start), max(span.stop, second[name].stop))
        for name, span in first.items()
    }


def count_starts(ranges: Ranges) -> int:
    return math.prod(it.stop - it.start for it in ranges.values())
