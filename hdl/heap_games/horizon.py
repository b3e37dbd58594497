"""Bounds where a set's members can be, by playing the game on intervals (abstract interpretation).

With the moves -3 and //4 and the end a <= 30, every move from [124, inf) lands in [31, inf), where the game is not
over. So W1 has no member from 124 on. Each `may` here errs only towards yes, so a no is a proof.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Mapping
from functools import cache
from itertools import product

from ..expressions import Tree, substitute, terms
from .conditions import PARAMETER
from .graph import MOST_POSITIONS
from .intervals import Interval, between, bounds, hull
from .linear import tight_bounds
from .moves import Move
from .ranks import Trait
from .rules import Game

Box = tuple[Interval, ...]  # For each of the game's `names`.
MOST_STEPS = 300_000  # Terms evaluated. After that, anything may be.
MOST_CASES = 64


class Horizon:
    """For the starts that satisfy `where`."""

    def __init__(self, game: Game, where: Tree) -> None:
        self._game, self._where = game, where
        # One safe move is enough to rule a loss out, so a `for` move is tried at the two ends of its range.
        self._sample_moves = [sample for move in game.moves for sample in _samples(move)]
        self._cases = _cases([move.when for move in self._sample_moves])
        self._steps = 0
        self._steps_per_box = sum(
            len(list(terms(tree)))
            for move in self._sample_moves
            for tree in (*move.to, game.end, *[move.when] * len(self._cases))
        )
        self._may_rank = cache(self._search_rank)

    def enclosing(
        self, ranges: Mapping[str, range], trait: Trait, endless: Container[str] | None = None
    ) -> dict[str, range] | None:
        """`ranges`, widened to hold every start with the trait, or None if no bound is found.

        An unknown counts from 1, or from the start of its range if that is lower, and has no upper end.
        If `endless` is given, only those unknowns leave their ranges, and only upwards.
        """
        floors = {name: min(span.start, 1) if endless is None else span.start for name, span in ranges.items()}
        open_ended = ranges if endless is None else endless
        tops = {name: math.inf if name in open_ended else span[-1] for name, span in ranges.items()}
        everywhere = {name: between(floors[name], tops[name]) for name in ranges}

        def is_clear(name: str, low: int, high: float) -> bool:
            return low > high or not self._may_have({**everywhere, name: between(low, high)}, trait)

        def first_clear(name: str, stop: int) -> int | None:
            if is_clear(name, stop, tops[name]):
                return stop
            stops = [stop + 2**power for power in range(4, MOST_POSITIONS.bit_length())]
            found = bisect_left(stops, True, key=lambda low: is_clear(name, low, tops[name]))
            return stops[found] if found < len(stops) else None

        widened = {}
        for name, span in ranges.items():
            stop = first_clear(name, span.stop)
            if stop is None:
                return None
            start = span.start if is_clear(name, floors[name], span.start - 1) else floors[name]
            widened[name] = range(start, stop)
        return widened

    def _may_have(self, unknowns: Mapping[str, Interval], trait: Trait) -> bool:
        box = tuple(bounds(tree, unknowns) for tree in self._game.start)
        if not bounds(self._where, unknowns).may_hold or not self._may_go_on(box):
            return False
        if trait.unlucky:
            replies = (after for after in self._successors(box) if self._may_go_on(after))
            if not any(self._may_rank(after, 2) for after in replies):
                return False
        return trait.rank is None or self._may_rank(box, trait.rank)

    def _search_rank(self, box: Box, rank: int) -> bool:
        """Whether an unfinished position in `box` may have this rank, or a lower one for the same winner."""
        if rank == 0:
            return False
        self._steps += self._steps_per_box
        if self._steps > MOST_STEPS:
            return True
        if rank % 2 == 0:
            return any(self._may_land(after, rank - 1) for after in self._successors(box))

        # The side to move is safe if, in every case, a move that it surely has is safe.
        position = self._named(box)

        @cache
        def may_lose(number: int) -> bool:
            after = tuple(tight_bounds(tree, position) for tree in self._sample_moves[number].to)
            return self._may_land(after, rank - 1)

        def all_may_lose(conditions: list[Tree]) -> bool:
            return all(bounds(when, position).may_fail or may_lose(number) for number, when in enumerate(conditions))

        return any(map(all_may_lose, self._cases))

    def _may_land(self, box: Box, rank: int) -> bool:
        """The same for where a move lands, which may be the end. It covers both ways of counting."""
        position = self._named(box)
        over = bounds(self._game.end, position)
        if over.may_hold:
            mover_wins = bounds(self._game.mover_wins_if, position)
            if mover_wins.may_hold if rank % 2 else mover_wins.may_fail:
                return True
        return over.may_fail and self._may_rank(box, rank)

    def _successors(self, box: Box) -> list[Box]:
        """Boxes that cover every move: one for each state of what `once` and `no_repeat` remember."""
        position = self._named(box)
        by_memory: dict[Box, list[Box]] = defaultdict(list)
        for move in self._game.moves:
            if after := _landing(move, position):
                by_memory[after[len(self._game.heaps) :]].append(after)
        return [tuple(map(hull, zip(*boxes, strict=True))) for boxes in by_memory.values()]

    def _may_go_on(self, box: Box) -> bool:
        return bounds(self._game.end, self._named(box)).may_fail

    def _named(self, box: Box) -> dict[str, Interval]:
        return dict(zip(self._game.names, box, strict=True))


def _samples(move: Move) -> list[Move]:
    return [move.at(end) for end in move.span] if move.span else [move]


def _landing(move: Move, position: Mapping[str, Interval]) -> Box | None:
    """A box that holds everywhere that the move leads, or None if it is never allowed."""
    if move.span:
        low, high = (tight_bounds(end, position) for end in move.span)
        if low.low > high.high:
            return None
        position = {**position, PARAMETER: Interval(low.low, high.high)}
    if not bounds(move.when, position).may_hold:
        return None

    box = []
    for tree in move.to:
        found = tight_bounds(tree, position)
        if move.span and _is_monotonic(tree):
            # With k = 1..a//2, intervals alone would let a - k take half of the largest heap from the smallest.
            ends = hull(tight_bounds(substitute(tree, {PARAMETER: end}), position) for end in move.span)
            found = Interval(max(found.low, ends.low), min(found.high, ends.high))
        if found.low > found.high:
            return None
        box.append(found)
    return tuple(box)


def _is_monotonic(tree: Tree) -> bool:
    """Whether at any one position the value only rises, or only falls, as the `for` variable grows."""
    if not isinstance(tree, tuple):
        return tree == PARAMETER
    sign, left, right = tree
    if PARAMETER not in terms(right):
        return sign in ("+", "-", "*", "//", "min", "max") and _is_monotonic(left)
    return PARAMETER not in terms(left) and sign in ("+", "-", "*", "min", "max") and _is_monotonic(right)


def _cases(conditions: list[Tree]) -> list[list[Tree]]:
    """The conditions for each value of the remainders in them: intervals cannot see that a heap is even or odd."""
    moduli: dict[Tree, int] = {}
    for condition in conditions:
        for term in terms(condition):
            match term:
                case ("%", _, int(modulus)) if 0 < modulus * math.prod(moduli.values()) <= MOST_CASES:
                    moduli[term] = modulus
    choices = (dict(zip(moduli, values, strict=True)) for values in product(*map(range, moduli.values())))
    return [[substitute(condition, remainders) for condition in conditions] for remainders in choices]
