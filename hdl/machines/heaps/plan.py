"""What the circuit for a game needs: how wide its numbers are, how large its table, and how that is filled."""

import numpy as np
from amaranth import Cat, Value
from amaranth.lib import data

from ...errors import BadInput
from ...heap_games.answers import every_start, solve_nearby
from ...heap_games.arrays import Array, Batch
from ...heap_games.graph import NO_MOVE
from ...heap_games.positions import FIRST
from ...heap_games.ranks import DRAW
from ...heap_games.rules import Game

MOST_ENTRIES, LARGEST_HEAP = 2**16, 10**9 - 1


def _spans(columns: Array) -> list[range]:
    return [range(int(row.min()), int(row.max()) + 1) for row in columns]


class Plan:
    """The table has an entry for each position in the box `live`. `seen` also covers the finished ones."""

    def __init__(self, game: Game) -> None:
        answers = solve_nearby(game)
        if not answers.ranks.size:
            raise BadInput("every start of this game is already over; change its range")
        if answers.graph.open.any():
            raise BadInput("this game has endlessly many positions, or millions; solve takes it, but a chip cannot")
        self.unknowns = dict(zip(game.unknowns, _spans(answers.values), strict=True))
        self.game = game
        self._columns, after = answers.graph.columns[:, FIRST:], answers.graph.after[:, FIRST:]
        self.ranks = answers.table[FIRST:]

        here = Batch(game.names, self._columns)
        landed = [here.values(move.to)[:, row != NO_MOVE] for move, row in zip(game.moves, after, strict=True)]
        self.live = _spans(self._columns)
        self.seen = _spans(np.concatenate([every_start(self.unknowns).values(game.start), *landed], axis=1))
        if max(max(-it.start, it.stop - 1) for it in [*self.seen, *self.unknowns.values()]) > LARGEST_HEAP:
            raise BadInput(f"a heap of this game passes {LARGEST_HEAP:,}; solve takes it, but a chip cannot")
        self._widths = [(len(it) - 1).bit_length() for it in self.live]
        self.depth = max(2, 2 ** sum(self._widths))
        if self.depth > MOST_ENTRIES:
            sizes = " x ".join(str(2**width) for width in self._widths)
            raise BadInput(f"this game needs a table of {sizes} entries, and the limit is {MOST_ENTRIES:,}")

        self.has_draws = bool((self.ranks == DRAW).any())
        self.longest = max(1, int(self.ranks.max()) // 2)
        self.entry = data.StructLayout({"moves": (self.longest + self.has_draws).bit_length(), "loses": 1})
        self.drawn = 2 ** self.entry["moves"].width - 1  # A win that takes for ever.

        totals = np.concatenate([[0] * FIRST, self._columns.sum(axis=0)])
        growth = np.sign(totals[after] - totals[FIRST:])[after >= FIRST]
        directions = set(growth.tolist()) or {-1}
        # The totals in an order in which every move leads to an earlier one, if there is such an order.
        self.sweep: range | None = None
        if game.names == game.heaps and directions in ({1}, {-1}):
            (span,) = _spans(totals[None, FIRST:])
            self.sweep = span[::-1] if directions == {1} else span

    def address(self, position: list[Value]) -> Value:
        """The low bits tell a box's positions apart, wherever it begins."""
        return Cat((value & 2**width - 1)[:width] for value, width in zip(position, self._widths, strict=True))

    def table(self) -> list[dict[str, int]]:
        addresses = np.zeros(self.ranks.size, int)
        for row, width in reversed(list(zip(self._columns, self._widths, strict=True))):
            addresses = addresses << width | row % 2**width
        ranks = np.zeros(self.depth, int)
        ranks[addresses] = np.where(self.ranks == DRAW, 2 * self.drawn, self.ranks)
        return [{"moves": rank // 2, "loses": rank % 2} for rank in ranks.tolist()]
