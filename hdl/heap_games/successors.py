"""Makes every move from many positions at once.

The work is laid out as a grid, with a row for each position. A plain move has one column, and a `for` move has a
column for each of its values. Read row by row, the allowed cells are the moves in the order that a graph keeps them.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import BadInput
from ..expressions import join, terms
from ..language import _
from .arrays import SAFE_64, Array, Batch, narrowed
from .conditions import PARAMETER
from .faults import check_defined
from .intervals import between, bounds
from .moves import MOST_VALUES, Move, too_many_values
from .rules import Game

CHUNK = 2**17  # Cells at a time: few enough to stay in the processor's cache.
EXACT_COST = 50  # How many times longer a cell takes in Python's integers.


class Values(NamedTuple):
    """By position: a `for` move's first value, and how many it has."""

    low: Array
    counts: Array


@dataclass(frozen=True)
class Successors:
    """The moves from a run of positions."""

    rows: slice  # Which positions.
    allowed: Array  # The grid.
    landed: Array  # A row for each of the game's `names`, and a column for each allowed cell.
    parameters: list[Array]  # By move: the value in each of its cells.
    cost: int  # The cells of `for` moves, weighted by how long they take.

    @property
    def degrees(self) -> Array:
        """How many moves each position has."""
        # Either way is several times quicker than `sum`. The first counts in one byte.
        if self.allowed.shape[1] < 256:
            counts = np.einsum("ij->i", self.allowed.view(np.uint8))
        else:
            counts = np.bitwise_count(np.packbits(self.allowed, axis=1)).sum(axis=1)
        return np.asarray(counts, np.int32)

    def choices(self) -> tuple[Array, Array]:
        """For each allowed cell: the number of its move, and the value of that move's `for`."""
        widths = [values.shape[1] for values in self.parameters]
        numbers = np.broadcast_to(np.repeat(np.arange(len(widths)), widths), self.allowed.shape)
        blocks = [np.broadcast_to(values, (len(self.allowed), values.shape[1])) for values in self.parameters]
        return numbers[self.allowed], np.concatenate(blocks, axis=1)[self.allowed]


class Expansion:
    """The moves from the positions in `columns`. `values` tells how many the `for` moves have, before any is made."""

    def __init__(self, game: Game, columns: Array) -> None:
        self._game, self._columns = game, columns
        self._values = {
            number: _values(move, Batch(game.names, columns))
            for number, move in enumerate(game.moves)
            if move.span and columns.size
        }
        self.values = sum(int(values.counts.sum()) for values in self._values.values())

    def __iter__(self) -> Iterator[Successors]:
        widths = np.full(self._columns.shape[1], len(self._game.moves))
        for values in self._values.values():
            widths += values.counts
        start = 0
        while start < widths.size:
            rows = max(1, CHUNK // int(widths[start]))
            if self._values:  # The widest row sets the width of the grid.
                widest = np.maximum.accumulate(widths[start : start + rows])
                cells = widest * np.arange(1, widest.size + 1)
                rows = max(1, int(np.searchsorted(cells, CHUNK, "right")))
            yield self._successors(slice(start, min(start + rows, widths.size)))
            start += rows

    def _successors(self, rows: slice) -> Successors:
        names = self._game.names
        columns = self._columns[:, rows, None]
        positions = Batch(names, columns)
        masks, results, parameters = [], [], []
        cost = 0
        for number, move in enumerate(self._game.moves):
            batch, parameter = positions, _NO_PARAMETER
            in_range: Array | bool = True
            if move.span:
                parameter, in_range = _grid(self._values[number], rows)
                batch = Batch((*names, PARAMETER), [*columns, parameter])
            what = _("the move {move}").format(move=move.describe())
            check_defined(batch, ("and", move.when, join("+", move.to)), in_range, what)
            masks.append(_both(batch.test(move.when), in_range))
            results.append([np.broadcast_to(batch.value(tree), batch.shape) for tree in move.to])
            parameters.append(parameter)
            if move.span:
                cost += masks[-1].size * (EXACT_COST if batch.went_exact else 1)

        allowed = _side_by_side(masks)
        landed = np.array([_side_by_side(list(blocks))[allowed] for blocks in zip(*results, strict=True)])
        return Successors(rows, allowed, narrowed(landed), parameters, cost)


_NO_PARAMETER: Array = np.zeros((1, 1), np.int64)


def _both(mask: Array, other: Array | bool) -> Array:
    """NumPy's `&` is many times slower on an operand that is broadcast, so each is laid out in full first."""
    if isinstance(other, bool):
        return mask
    both: Array = np.ascontiguousarray(mask) & other
    return both


def _side_by_side(blocks: list[Array]) -> Array:
    return np.concatenate(blocks, axis=1) if len(blocks) > 1 else np.ascontiguousarray(blocks[0])


def _grid(values: Values, rows: slice) -> tuple[Array, Array | bool]:
    """The value in each cell of a `for` move, and which cells are within their position's range."""
    low, count = values.low[rows, None], values.counts[rows, None]
    steps = np.arange(count.max(), dtype=np.int32)
    if (low == low[0]).all():  # One row serves all, so what depends on the value alone is worked out once.
        low = low[:1]
    return low + steps, True if count.min() == steps.size else steps < count


def _values(move: Move, positions: Batch) -> Values:
    assert move.span
    what = _("the move {move}").format(move=move.describe())
    check_defined(positions, ("+", *move.span), True, what)
    low, high = positions.values(move.span)
    count = high - low + 1
    if count.max() > MOST_VALUES:
        widest = count.argmax()
        heaps = ", ".join(str(array[widest]) for array in list(positions.arrays.values())[: move.heaps])
        message = _("{what} at ({heaps}): {fault}")
        raise BadInput(message.format(what=what, heaps=heaps, fault=too_many_values(int(count[widest]))))
    high = np.minimum(high, _last_allowed(move, positions, int(low.min()), int(high.max())))
    return Values(low, np.maximum(high - low + 1, 0).astype(np.int32))


def _last_allowed(move: Move, positions: Batch, low: int, high: int) -> int:
    """A value past which `when` cannot hold. With `k = 0..a` and `2**k <= a`, it leaves a handful to try."""
    if PARAMETER not in terms(move.when) or high - low >= SAFE_64:
        return high
    box = {name: between(int(array.min()), int(array.max())) for name, array in positions.arrays.items()}

    def none_from(value: int) -> bool:
        return not bounds(move.when, {**box, PARAMETER: between(value, high)}).may_hold

    if not none_from(high):
        return high
    return low + bisect_left(range(low, high), True, key=none_from) - 1
