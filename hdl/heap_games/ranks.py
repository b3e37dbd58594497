"""Solves a graph backwards from its ends.

A position's rank is 2k if the side to move wins in k moves (Wk), and 2k + 1 if the other side does (Lk).
So a position ranks one above its lowest odd successor, or if all are even, one above the highest.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .graph import MOST_ROUNDS, NO_MOVE, Graph
from .positions import FIRST, LOST, WON

DRAW, UNKNOWN = -1, -2
THIN = 24  # For fewer positions than this, a call to NumPy costs more than a loop.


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
        self._graph, self._size = graph, graph.after.shape[1]
        self._choices = (graph.after != NO_MOVE).sum(axis=0, dtype=np.int32)
        self._stuck = (self._choices == 0) & ~graph.open
        self._stuck[:FIRST] = False
        # Every move between unfinished positions as one number, destination first, so that sorting groups them.
        edges = np.concatenate(
            [row[(at := np.flatnonzero(row >= FIRST))].astype(np.int64) << 32 | at for row in graph.after]
        )
        edges.sort()
        self._sources = edges.astype(np.int32)
        edges >>= 32
        self._first = np.concatenate([[0], np.cumsum(np.bincount(edges, minlength=self._size))])

    def ranks(self, counting: str) -> Array:
        after = self._graph.after
        ranks = np.full(self._size, DRAW, np.int32)
        ranks[[WON, LOST]] = 1, rank_of_lost(counting)
        ranks[self._stuck] = 1
        left = self._choices.copy()  # The moves that are not yet known to lose.
        layer = np.empty(0, np.int32)
        for rank in range(3):
            ends = [np.nonzero(after == end)[1] for end in (WON, LOST) if ranks[end] == rank]
            layer = np.concatenate([layer, np.flatnonzero(self._stuck)]) if rank == 1 else layer
            layer = _step(np.concatenate([self._before(layer), *ends]), rank, ranks, left)
        rank = 3
        while layer.size:
            if layer.size < THIN:
                layer, rank = self._walk(layer, rank, ranks, left)
            else:
                layer, rank = _step(self._before(layer), rank, ranks, left), rank + 1
        if self._graph.open.any():  # A quicker win, or any win, might lie beyond the search.
            ranks[np.where(ranks == DRAW, self.margins < self._size, ranks > self.margins + 1)] = UNKNOWN
        return ranks

    def unlucky(self, starts: Array) -> Array:
        """Whether some first move that does not end the game lets the other side end it and win."""
        ending = np.append(self._stuck, False)  # The extra place is NO_MOVE's.
        ending[WON] = True
        exposed = np.append(ending[self._graph.after].any(axis=0), False)
        return np.asarray(exposed[self._graph.after[:, starts]].any(axis=0))

    def _before(self, layer: Array) -> Array:
        """The position that each move into `layer` comes from."""
        first = self._first[layer]
        counts = self._first[layer + 1] - first
        return self._sources[np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())]  # type: ignore[no-any-return]

    def _walk(self, start: Array, rank: int, all_ranks: Array, all_left: Array) -> tuple[Array, int]:
        """`_step` a position at a time, for as long as the layers are thin."""
        first, sources, ranks, left = (it.data for it in (self._first, self._sources, all_ranks, all_left))
        layer = start.tolist()
        while 0 < len(layer) < THIN:
            lost, rank, previous, layer = rank & 1, rank + 1, layer, []
            for position in previous:
                for source in sources[first[position] : first[position + 1]]:
                    if ranks[source] == DRAW:
                        if lost or left[source] == 1:
                            ranks[source] = rank
                            layer.append(source)
                        else:
                            left[source] -= 1
        return np.array(layer, np.int32), rank

    @cached_property
    def margins(self) -> Array:
        """How many plies each position is from one that the search left open; with none in reach, the graph's size."""
        margins = np.full(self._size, self._size, np.int32)
        layer = np.flatnonzero(self._graph.open)
        for plies in range(MOST_ROUNDS):
            margins[layer] = plies
            layer = np.unique(before[margins[before] == self._size]) if (before := self._before(layer)).size else before
            if not layer.size:
                return margins
        return np.minimum(margins, MOST_ROUNDS)


def _step(sources: Array, rank: int, ranks: Array, left: Array) -> Array:
    """Given where the moves into a rank come from, finds the positions of the next rank."""
    sources = sources[ranks[sources] == DRAW]
    if rank % 2 == 0:
        np.subtract.at(left, sources, np.int32(1))
        sources = sources[left[sources] == 0]
    places = np.arange(sources.size, dtype=np.int32)
    ranks[sources] = places  # Of a position that is there twice, one place wins.
    sources = sources[ranks[sources] == places]
    ranks[sources] = rank + 1
    return np.asarray(sources)
