"""The answers to a game: each start's class, and the sets that exam tasks ask for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from itertools import chain

import numpy as np

from ..errors import BadInput
from ..expressions import Tree, terms
from ..language import _, grouped
from .arrays import Array, Batch, narrowed
from .faults import check_defined
from .graph import MOST_POSITIONS, explore
from .horizon import Horizon
from .positions import LOST
from .ranks import DRAW, UNKNOWN, Solver, Trait, label
from .rules import COUNTINGS, Game

Ranges = Mapping[str, range]
W1, L1, W2, L2 = ASKED = range(2, 6)  # The ranks that every task asks about.
DEEPEST = 11  # L5: the last class that is listed by itself.
MOST_WIDENED = 150_000  # Starts, when it is only to see whether a set goes on.
MOST_WIDENED_VALUES = 500_000  # Likewise, the values of `for` ranges.
TRAITS = {
    **{label(rank): Trait(rank) for rank in range(1, DEEPEST + 1)},
    **dict.fromkeys(["W, any depth", "L, any depth", "draw", "unknown"], Trait()),
    "unlucky": Trait(unlucky=True),
    "unlucky, W1": Trait(W1, unlucky=True),
    "unlucky, L2": Trait(L2, unlucky=True),
    "unlucky, any W": Trait(unlucky=True),
}


def every_start(ranges: Ranges) -> Batch:
    count = count_starts(ranges)
    if count > MOST_POSITIONS:
        message = _("range: it has {count} starts, and the limit is {limit}")
        raise BadInput(message.format(count=grouped(count), limit=grouped(MOST_POSITIONS)))
    offsets = np.indices([len(span) for span in ranges.values()]).reshape(len(ranges), count)
    lows = narrowed(np.array([span.start for span in ranges.values()], object))
    return Batch(list(ranges), offsets + lows[:, None])


class Answers:
    """For the starts in `ranges` that are not over and satisfy `where`. `values` has a row for each unknown."""

    def __init__(self, game: Game, ranges: Ranges, where: Tree = 1) -> None:
        self.game, self.ranges, self.where = game, ranges, where
        unknowns = every_start(ranges)
        check_defined(unknowns, where, True, "--where")
        chosen = unknowns.test(where)
        for tree in game.start:
            check_defined(unknowns, tree, chosen, _("the start"))
        columns = unknowns.values(game.start)
        starts = Batch(game.names, columns)
        check_defined(starts, game.end, chosen, _("the end"))
        chosen = chosen & ~starts.test(game.end)

        self.values = unknowns.values(list(ranges))[:, chosen]
        self.graph = explore(game, columns[:, chosen])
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
        if (self.graph.targets == LOST).any():
            (other,) = set(COUNTINGS) - set(found)
            ranks = self._solver.ranks(other)[self.graph.starts]
            if (ranks != self.ranks).any():
                found[other] = ranks
        return found

    def sets(self, counting: str) -> dict[str, Array]:
        """The sets that have members, by name. Those that every task asks for come first, and even when empty."""
        asked = [label(rank) for rank in ASKED]
        sets = {name: self.members(name, counting) for name in dict.fromkeys([*asked, *TRAITS])}
        return {name: members for name, members in sets.items() if name in asked or members.any()}

    def members(self, name: str, counting: str) -> Array:
        """Which starts are in the set that has this name in TRAITS."""
        ranks = self.countings.get(counting, self.ranks)
        trait = TRAITS[name]
        members: Array
        if trait.rank is not None:
            members = ranks == trait.rank
        elif name in ("W, any depth", "unlucky, any W"):
            members = (ranks >= 0) & (ranks % 2 == 0)
        elif name == "L, any depth":
            members = (ranks >= 0) & (ranks % 2 == 1)
        elif name == "unlucky":
            members = self.unlucky
        else:
            members = ranks == (DRAW if name == "draw" else UNKNOWN)
        return members & self.unlucky if trait.unlucky else members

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

    def short_wins(self) -> int:
        """How many starts the tasks could ask about, over both ways of counting."""
        count = 0
        for ranks in self.countings.values():
            is_short = (ranks > 0) & (ranks <= L2)
            count += int((is_short | self.unlucky).sum())
        return count


def solve(game: Game, where: Tree = 1) -> Answers:
    """An unknown with no upper end is widened to take in the starts that are unlucky or won within two moves."""
    answers = solve_nearby(game, where)
    return _to_horizon(answers, game.endless) if game.endless else answers


def solve_nearby(game: Game, where: Tree = 1) -> Answers:
    """As `solve`, but it stops widening at the first long gap, which keeps a chip's table small."""
    constants = [*game.constants(), *(term for term in terms(where) if isinstance(term, int))]
    affordable = int(MOST_POSITIONS ** (1 / max(1, len(game.unknowns)))) // 2
    length = min(max([16, *constants]), affordable)  # What happens in a game happens near its constants.
    ranges = {}
    for name, (low, high) in game.unknowns.items():
        last = max(low, 0) + length if high is None else high
        ranges[name] = range(low, last + 1)
    answers = Answers(game, ranges, where)
    if answers.graph.overflowed and (answers.ranks == UNKNOWN).all():
        message = _("no start is decided within the limit of the search, after {count} positions")
        raise BadInput(message.format(count=grouped(answers.table.size)))
    return _while_growing(answers, game.endless, 64 * length) if game.endless else answers


def _while_growing(answers: Answers, endless: set[str], far: int) -> Answers:
    """Widens step by step while that finds short wins. This also serves sets that have no bound."""
    with suppress(BadInput):  # A wider range is past a limit.
        while answers.graph.values_tried <= MOST_WIDENED_VALUES:
            ranges = _widened(answers.ranges, endless, _reach(answers.game))
            is_far = any(answers.ranges[name].stop > far for name in endless)
            if is_far and count_starts(ranges) > MOST_WIDENED:
                break
            wider = Answers(answers.game, ranges, answers.where)
            found = answers.short_wins()
            no_more_starts = wider.ranks.size == answers.ranks.size > 0
            if wider.short_wins() == found and (found or no_more_starts):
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
    divisors = [1]
    for move in game.moves:
        for term in chain.from_iterable(map(terms, move.to)):
            match term:
                case ("//", _dividend, int(divisor)):
                    divisors.append(divisor)
    return max(divisors) + 1


def _widened(ranges: Ranges, names: set[str], factor: int) -> Ranges:
    widened = dict(ranges)
    for name in names:
        span = ranges[name]
        length = span.stop - min(span.start, 0)
        widened[name] = range(span.start, span.stop + (factor - 1) * length)
    return widened


def union(first: Ranges, second: Ranges) -> Ranges:
    return {
        name: range(min(span.start, second[name].start), max(span.stop, second[name].stop))
        for name, span in first.items()
    }


def count_starts(ranges: Ranges) -> int:
    return math.prod(span.stop - span.start for span in ranges.values())
