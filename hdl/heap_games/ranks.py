"""Solves a graph backwards from its ends.

A position's rank is 2k if the side to move wins in k moves (Wk), and 2k + 1 if the other side does (Lk).
So a position ranks one above its lowest odd successor, or if all are even, one above the highest.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .graph import MOST_ROUNDS, Graph
from .positions import FIRST, LOST, WON

DRAW, UNKNOWN = -1, -2
THIN = 24  # For fewer positions than this, a call to NumPy costs more than a loop.
# With this many moves from the average position, a call to NumPy for each position pays:
MOVES_TO_SWEEP, MOVES_TO_STEP = 24, 400


class Trait(NamedTuple):
    """What all the members of a set have in common, as far as a few moves can show it."""

    rank: int | None = None
    unlucky: bool = False


def label(rank: int) -> str:
    return {DRAW: "draw", UNKNOWN: "unknown"}.get(rank, f"{'WL'[rank % 2]}{rank // 2}")


def rank_of_lost(counting: str) -> int:
    """A move that loses the game leaves the other side a win in one credited move, or in none of its own."""
    return 2 if counting == "credited" else 0


class Solver:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._size = graph, graph.open.size
        self._stuck = (graph.degrees == 0) & ~graph.open
        self._stuck[:FIRST] = False
        self._mean_degree = graph.targets.size / self._size

    def ranks(self, counting: str) -> Array:
        """By position."""
        ranks = np.full(self._size, DRAW, np.int32)
        ranks[[WON, LOST]] = 1, rank_of_lost(counting)
        ranks[self._stuck] = 1
        if self._mean_degree < MOVES_TO_SWEEP or not _sweep(self._graph, ranks):
            self._retrograde(ranks)
        if self._graph.open.any():  # A quicker win, or any win, might lie beyond the search.
            reaches_open = self.margins < self._size
            is_deeper = ranks > self.margins + 1
            ranks[np.where(ranks == DRAW, reaches_open, is_deeper)] = UNKNOWN
        return ranks

    def unlucky(self, starts: Array) -> Array:
        """Whether some first move that does not end the game lets the other side end it and win."""
        beaten = self._stuck.copy()
        beaten[WON] = True
        wins_at_once = self._graph.leads_to(beaten)
        return np.take(self._graph.leads_to(wins_at_once), starts)

    @cached_property
    def margins(self) -> Array:
        """How many plies each position is from one that the search left open; with none in reach, the graph's size."""
        margins = np.full(self._size, self._size, np.int32)
        layer: Array = np.flatnonzero(self._graph.open)
        for plies in range(MOST_ROUNDS):
            margins[layer] = plies
            before = self._before(layer)
            layer = np.unique(before[margins[before] == self._size])
            if not layer.size:
                return margins
        return np.minimum(margins, MOST_ROUNDS)

    def _retrograde(self, ranks: Array) -> None:
        """Retrograde analysis: the positions of each rank give those of the next. What is never reached is a draw."""
        left = self._graph.degrees.copy()  # The moves that are not yet known to lose.
        ends = [np.flatnonzero(ranks == rank) for rank in range(3)]
        layer: Array = np.empty(0, np.int32)
        for rank, ended in enumerate(ends):
            layer = _step(self._before(np.concatenate([layer, ended])), rank, ranks, left)
        rank = len(ends)
        while layer.size:
            if layer.size < THIN and self._mean_degree < MOVES_TO_STEP:
                layer, rank = self._walk(layer, rank, ranks, left)
            else:
                layer = _step(self._before(layer), rank, ranks, left)
                rank += 1

    @cached_property
    def _reversed(self) -> tuple[Array, Array]:
        """The moves into position n come from `sources[first[n] : first[n + 1]]`. Returns `first` and `sources`."""
        # Each move as one number, target first, so that sorting groups them. That is far quicker than `argsort`.
        edges = self._graph.targets.astype(np.int64)
        first = np.concatenate([[0], np.cumsum(np.bincount(edges, minlength=self._size))])
        edges <<= 32
        edges |= self._graph.sources()
        edges.sort()
        return first, edges.astype(np.int32)

    def _before(self, layer: Array) -> Array:
        """The position that each move into `layer` comes from."""
        first, sources = self._reversed
        starts = first[layer]
        counts = first[layer + 1] - starts
        starts_in_result = np.cumsum(counts) - counts
        indices = np.repeat(starts - starts_in_result, counts)
        indices += np.arange(indices.size)
        return np.take(sources, indices)

    def _walk(self, start: Array, rank: int, all_ranks: Array, all_left: Array) -> tuple[Array, int]:
        """`_step` a position at a time, for as long as the layers are thin."""
        # A memoryview reads one element much faster than an array does.
        first, sources, ranks, left = (array.data for array in (*self._reversed, all_ranks, all_left))
        layer = start.tolist()
        while 0 < len(layer) < THIN:
            is_lost = rank & 1
            rank += 1
            previous, layer = layer, []
            for position in previous:
                for source in sources[first[position] : first[position + 1]]:
                    if ranks[source] == DRAW:
                        if is_lost or left[source] == 1:
                            ranks[source] = rank
                            layer.append(source)
                        else:
                            left[source] -= 1
        return np.array(layer, np.int32), rank


def _step(sources: Array, rank: int, ranks: Array, left: Array) -> Array:
    """Given where the moves into a rank come from, finds the positions of the next rank."""
    sources = sources[ranks[sources] == DRAW]
    if rank % 2 == 0:
        np.subtract.at(left, sources, np.int32(1))
        sources = sources[left[sources] == 0]
    # This drops repeats without sorting: of several writes to one position, one stays.
    places = np.arange(sources.size, dtype=np.int32)
    ranks[sources] = places
    layer: Array = sources[ranks[sources] == places]
    ranks[layer] = rank + 1
    return layer


def _sweep(graph: Graph, ranks: Array) -> bool:
    """Ranks the positions one by one in order of their totals, if every move leads to an earlier one.

    That needs no reversed graph, which is what costs most when there are many moves. Returns whether it worked.
    """
    # A score says how much the mover likes to land on a position: a quick loss, a slow one, a draw, a slow win...
    # It is `top - rank` for a loss and `rank - top` for a win, so the best score alone gives the mover's own.
    top = 2**30
    unranked = top + 1
    initial = np.select([graph.open, ranks == DRAW, ranks % 2 == 1], [0, unranked, top - ranks], ranks - top)
    pending = np.flatnonzero(initial == unranked)
    rising = pending[np.argsort(graph.heaps[:, pending].sum(axis=0))].tolist()
    first, targets = graph.first.tolist(), graph.targets

    for order in (rising, rising[::-1]):
        scores = initial.astype(np.int32)
        for position in order:
            options = scores.take(targets[first[position] : first[position + 1]])
            best = options.item(options.argmax())  # Several times quicker than `max` on a short array.
            if best == unranked:
                break
            scores[position] = -best + (best > 0) - (best < 0)
        else:
            ranks[:] = np.where(scores == 0, DRAW, top - abs(scores))
            return True
    return False
