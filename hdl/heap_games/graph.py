"""Finds the positions that can arise, and the moves between them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import BadInput
from ..expressions import terms
from ..language import _, grouped
from .arrays import Array, Batch, largest
from .faults import check_defined
from .moves import Move
from .positions import FIRST, LOST, WON, Positions
from .rules import Game
from .successors import CHUNK, Expansion

MOST_POSITIONS, MOST_ROUNDS = 3_000_000, 10_000
MOST_NUMBERS = 16_000_000  # Stored for plain moves and positions together.
MOST_EXACT = 300_000  # Positions, once their numbers outgrow 64 bits.
MOST_TRIED, MOST_EDGES = 500_000_000, 60_000_000  # The values of `for` ranges, and the moves that are allowed.
HUGE = 10**300  # No position with a larger heap is played on from.
# Heaps far beyond every number in the rules mean an endless game. It is followed for a while, not to the limit.
SURE_PLIES, FAR_PLIES, FAR_POSITIONS, FAR_TRIED = 8, 100, 30_000, 4_000_000


@dataclass(frozen=True)
class Graph:
    """The moves from position n lead to `targets[first[n] : first[n + 1]]`, in `Expansion`'s order."""

    columns: Array  # The game's `names`, by position.
    heaps: Array  # The first rows of that.
    degrees: Array  # By position: how many moves it has.
    targets: Array
    open: Array  # By position: whether the search stopped before trying its moves.
    starts: Array  # The number of each start.
    overflowed: bool  # Whether it was a limit that stopped the search.
    values_tried: int  # Of `for` ranges.

    @cached_property
    def first(self) -> Array:
        return np.concatenate([[0], np.cumsum(self.degrees)])

    def after(self, position: int) -> Array:
        return self.targets[self.first[position] : self.first[position + 1]]

    def sources(self) -> Array:
        """Where each of the moves in `targets` comes from."""
        return np.repeat(np.arange(self.degrees.size, dtype=np.int32), self.degrees)

    def leads_to(self, marked: Array) -> Array:
        """By position: whether it has a move to one of those that are marked."""
        found = np.zeros(self.degrees.size, bool)
        movers = np.flatnonzero(self.degrees)
        found[movers] = np.logical_or.reduceat(marked[self.targets], self.first[movers])
        return found


def explore(game: Game, starts: Array) -> Graph:
    """Breadth first from `starts`, none of which is over."""
    return _Search(game, starts).run()


class _Search:
    def __init__(self, game: Game, starts: Array) -> None:
        self._game = game
        self._positions = Positions(len(game.names))
        self._starts = self._positions.numbers(starts)
        ending = math.prod(max(1, term) for term in terms(game.end) if isinstance(term, int))
        self._horizon = min(HUGE, 4 * max(largest(starts), ending, *game.constants(), 16))
        self._room = min(MOST_POSITIONS, MOST_NUMBERS // (len(game.moves) + 2 * len(game.names) - 2))

        self._done = FIRST  # The positions before this one have been expanded, or passed over as too far.
        self._plies = 0
        self._tried = self._edges = 0
        self._expanded: list[tuple[Array, Array]] = []  # Positions, and their degrees.
        self._targets: list[Array] = [np.empty(0, np.int32)]

    def run(self) -> Graph:
        positions = self._positions
        while self._done < positions.count and self._has_room() and self._plies < MOST_ROUNDS:
            self._expand_layer()
        overflowed = self._done < positions.count
        if overflowed and self._plies < 4:
            message = _("two moves each lead to more than {count} positions; narrow the range")
            raise BadInput(message.format(count=grouped(positions.count - FIRST)))

        degrees = np.zeros(positions.count, np.int32)
        is_open = np.arange(positions.count) >= FIRST
        for numbers, their_degrees in self._expanded:
            degrees[numbers] = their_degrees
            is_open[numbers] = False
        columns = positions.columns[:, : positions.count]
        heaps = columns[: len(self._game.heaps)]
        targets = np.concatenate(self._targets)
        return Graph(columns, heaps, degrees, targets, is_open, self._starts, overflowed, self._tried)

    def _has_room(self) -> bool:
        is_exact = self._positions.columns.dtype == object
        return self._positions.count <= (MOST_EXACT if is_exact else self._room)

    def _expand_layer(self) -> None:
        """Makes the moves from every position that is waiting, unless room runs out first."""
        layer_end = self._positions.count
        numbers, expansion = self._layer()
        self._check_work(self._tried + expansion.values)
        for successors in expansion:
            if not self._has_room():
                self._done = int(numbers[successors.rows.start])
                return
            self._tried += successors.cost
            self._edges += successors.landed.shape[1]
            self._check_work(self._tried)
            self._expanded.append((numbers[successors.rows], successors.degrees))
            self._targets.append(self._number(successors.landed))

        is_long_and_thin = self._plies > 16 and 0 < numbers.size < 100
        if is_long_and_thin and self._plies % 16 == 15:
            self._run_ahead(self._positions.columns[:, numbers])
        self._done = layer_end
        self._plies += 1

    def _layer(self) -> tuple[Array, Expansion]:
        """The waiting positions that are near enough to play on from, and their moves."""
        columns = self._positions.columns[:, self._done : self._positions.count]
        sizes = abs(columns).max(axis=0)

        def up_to(limit: int) -> tuple[Array, Expansion]:
            near = np.flatnonzero(sizes <= limit)
            return self._done + near, Expansion(self._game, columns.take(near, axis=1))

        is_early = self._plies < FAR_PLIES and self._positions.count < FAR_POSITIONS
        if is_early or self._plies < SURE_PLIES:
            numbers, expansion = up_to(HUGE)
            if self._tried + expansion.values <= FAR_TRIED or sizes.max() <= self._horizon:
                return numbers, expansion
        return up_to(self._horizon)

    def _check_work(self, tried: int) -> None:
        if tried > MOST_TRIED:
            message = _("the for ranges have more than {limit} values over all positions; narrow them, or the range")
            raise BadInput(message.format(limit=grouped(MOST_TRIED)))
        if self._edges > MOST_EDGES:
            message = _("the game has more than {limit} moves over all positions; narrow the range, or a for")
            raise BadInput(message.format(limit=grouped(MOST_EDGES)))

    def _number(self, landed: Array) -> Array:
        """The number of the position that each move lands on.

        Many moves land within a small box. Then each place in the box is looked up once, however many land on it.
        """
        if landed.dtype == object or not landed.size:
            return self._look_up(landed)
        lows, highs = landed.min(axis=1), landed.max(axis=1)
        box = [high - low + 1 for low, high in zip(lows.tolist(), highs.tolist(), strict=True)]
        if 2 * math.prod(box) > landed.shape[1]:
            return self._look_up(landed)

        places: Array = landed[0] - lows[0]
        for row, low, length in zip(landed[1:], lows[1:], box[1:], strict=True):
            places *= length
            places += row - low
        numbers: Array = np.zeros(math.prod(box), np.int32)
        numbers[places] = 1
        reached = np.flatnonzero(numbers)
        numbers[reached] = self._look_up(np.array(np.unravel_index(reached, box)) + lows[:, None])
        return np.take(numbers, places)

    def _look_up(self, columns: Array) -> Array:
        game = self._game
        landed = Batch(game.names, columns)
        check_defined(landed, ("and", game.end, game.mover_wins_if), True, _("the end"))
        numbers = np.where(landed.test(game.mover_wins_if), np.int32(WON), np.int32(LOST))
        going_on = np.flatnonzero(~landed.test(game.end))
        columns = columns.take(going_on, axis=1)
        if columns.dtype == object:  # These are never played on from, so their digits are not worth keeping.
            columns = np.clip(columns, -HUGE - 1, HUGE + 1)
        numbers[going_on] = self._positions.numbers(columns)
        return numbers

    def _run_ahead(self, columns: Array) -> None:
        """In a long thin game, such as +1 up to a million, repeats each move for as long as it adds the same."""
        if not (self._horizon < 2**40 and 0 < largest(columns) <= self._horizon):
            return
        moves = self._plain_moves(columns)
        for move in moves:
            step = Batch(self._game.names, columns).values(move.to) - columns
            if largest(step) <= self._horizon:
                length = CHUNK // len(moves) // columns.shape[1] + 2
                chains = columns[:, :, None] + step[:, :, None] * np.arange(length)
                self._positions.numbers(self._followed(move, chains))

    def _plain_moves(self, columns: Array) -> list[Move]:
        """The game's moves, with each `for` move at the first few values that these positions allow."""
        numbers, values = next(iter(Expansion(self._game, columns))).choices()
        moves: list[Move] = []
        for number, move in enumerate(self._game.moves):
            moves += map(move.at, np.unique(values[numbers == number])[:4].tolist()) if move.span else [move]
        return moves

    def _followed(self, move: Move, chains: Array) -> Array:
        """The positions of each chain, as far as the move really leads from one to the next."""
        game = self._game
        before = Batch(game.names, chains[..., :-1])
        after = chains[..., 1:]
        is_link = before.test(move.when) & (before.values(move.to) == after).all(axis=0)
        is_link &= ~Batch(game.names, after).test(game.end)
        is_link &= abs(after).max(axis=0) <= self._horizon
        return after[:, np.logical_and.accumulate(is_link, axis=1)]
