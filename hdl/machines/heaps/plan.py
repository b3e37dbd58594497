"""What the circuit for a game needs: how wide its numbers are, how large its table, and how that is filled."""

from dataclasses import replace

import numpy as np
from amaranth import Cat, Value
from amaranth.lib import data

from ...errors import BadInput
from ...heap_games.answers import every_start, solve_nearby
from ...heap_games.arrays import Array
from ...heap_games.graph import Graph
from ...heap_games.moves import Move
from ...heap_games.positions import FIRST
from ...heap_games.ranks import DRAW
from ...heap_games.rules import Game
from ...heap_games.successors import Expansion

MOST_ENTRIES, LARGEST_HEAP = 2**16, 10**9 - 1
MOST_MOVES = 33  # Each has its own logic, and its own key.


class Plan:
    """The table has an entry for each position in the box `live`. `seen` also covers the finished ones.

    `game` has no `for` moves: each has become a plain move for every value that some position allows.
    """

    def __init__(self, game: Game) -> None:
        answers = solve_nearby(game)
        if not answers.ranks.size:
            raise BadInput("every start of this game is already over; change its range")
        if answers.graph.open.any():
            raise BadInput("this game has endlessly many positions, or millions; solve takes it, but a chip cannot")
        self.unknowns = dict(zip(game.unknowns, _spans(answers.values), strict=True))
        self._columns = answers.graph.columns[:, FIRST:]
        self.ranks = answers.table[FIRST:]

        self.live = _spans(self._columns)
        self._widths = [(span.stop - span.start - 1).bit_length() for span in self.live]
        self.depth = max(2, 2 ** sum(self._widths))
        if self.depth > MOST_ENTRIES:
            sizes = " x ".join(str(2**width) for width in self._widths)
            raise BadInput(f"this game needs a table of {sizes} entries, and the limit is {MOST_ENTRIES:,}")

        self.game = replace(game, moves=_unrolled(game, self._columns))
        starts = every_start(self.unknowns).values(game.start)
        landed = [successors.landed for successors in Expansion(game, self._columns)]
        self.seen = _spans(np.concatenate([starts, *landed], axis=1))
        spans = [*self.seen, *self.unknowns.values()]
        largest = max(max(-span[0], span[-1]) for span in spans)
        if largest > LARGEST_HEAP:
            raise BadInput(f"a heap of this game passes {LARGEST_HEAP:,}; solve takes it, but a chip cannot")

        self.has_draws = bool((self.ranks == DRAW).any())
        self.longest = max(1, int(self.ranks.max()) // 2)
        move_bits = (self.longest + self.has_draws).bit_length()
        self.entry = data.StructLayout({"moves": move_bits, "loses": 1})
        self.drawn = 2**move_bits - 1  # A win that takes for ever.
        self.sweep = _sweep(answers.graph) if game.names == game.heaps else None

    def address(self, position: list[Value]) -> Value:
        """The low bits tell a box's positions apart, wherever it begins."""
        fields = []
        for value, width in zip(position, self._widths, strict=True):
            extended = value & (2**width - 1)  # At least `width` bits wide, whatever the value's own shape.
            fields.append(extended[:width])
        return Cat(fields)

    def table(self) -> list[dict[str, int]]:
        addresses = np.zeros(self.ranks.size, int)
        for row, width in zip(self._columns[::-1], self._widths[::-1], strict=True):
            addresses = (addresses << width) | (row % 2**width)
        ranks = np.zeros(self.depth, int)
        ranks[addresses] = np.where(self.ranks == DRAW, 2 * self.drawn, self.ranks)
        return [{"moves": rank // 2, "loses": rank % 2} for rank in ranks.tolist()]


def _spans(columns: Array) -> list[range]:
    return [range(int(row.min()), int(row.max()) + 1) for row in columns]


def _unrolled(game: Game, columns: Array) -> tuple[Move, ...]:
    """The game's moves, with each `for` move at every value that one of these positions allows."""
    allowed: dict[int, set[int]] = {number: set() for number, move in enumerate(game.moves) if move.span}
    if not allowed:
        return game.moves
    for successors in Expansion(game, columns):
        numbers, values = successors.choices()
        for number, found in allowed.items():
            found.update(np.unique(values[numbers == number]).tolist())

    count = len(game.moves) - len(allowed) + sum(map(len, allowed.values()))
    if not count:
        raise BadInput("no position of this game allows a move; check its for and when")
    if count > MOST_MOVES:
        raise BadInput(
            f"this game has {count:,} moves, one for each value of a for, and a chip has room for {MOST_MOVES}; "
            "solve takes it"
        )
    moves: list[Move] = []
    for number, move in enumerate(game.moves):
        moves += map(move.at, sorted(allowed[number])) if move.span else [move]
    return tuple(moves)


def _sweep(graph: Graph) -> range | None:
    """The totals of the heaps in an order in which every move leads to an earlier one, if there is such an order."""
    totals = graph.heaps.sum(axis=0)
    changes = totals[graph.targets] - totals[graph.sources()]
    changes = changes[graph.targets >= FIRST]  # A finished game needs no entry.
    (span,) = _spans(totals[None, FIRST:])
    if (changes < 0).all():
        return span
    return span[::-1] if (changes > 0).all() else None
