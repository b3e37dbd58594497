"""Finds the positions that can arise, and the moves between them."""

import math
from dataclasses import dataclass

import numpy as np

from ..errors import BadInput
from ..expressions import Tree, divides_by_zero, terms
from .arrays import Array, Batch, largest
from .positions import FIRST, LOST, WON, Positions
from .rules import Game, Move

NO_MOVE = -1
MOST_POSITIONS, MOST_EDGES, MOST_ROUNDS = 3_000_000, 16_000_000, 10_000
MOST_EXACT = 300_000  # Positions, once their numbers outgrow 64 bits.
HUGE = 10**300  # No position with a larger heap is played on from.
CHUNK = 2**17  # Moves made at a time.
# Heaps far beyond every number in the rules mean an endless game. It is followed for a while, not to the limit.
SURE_PLIES, FAR_PLIES, FAR_POSITIONS = 8, 100, 30_000


@dataclass(frozen=True)
class Graph:
    columns: Array  # The heaps, and the rest of the game's `names`, by position.
    after: Array  # By move and position: where it leads, or NO_MOVE.
    open: Array  # By position: whether the search stopped before trying its moves.
    starts: Array  # The number of each start.
    overflowed: bool  # Whether it was a limit that stopped the search.


def explore(game: Game, starts: Array) -> Graph:
    """Breadth first from `starts`, none of which is over."""
    positions = Positions(len(game.names))
    numbers = positions.numbers(starts)
    ending = math.prod(max(1, it) for it in terms(game.end) if isinstance(it, int))
    horizon = min(HUGE, 4 * max(largest(starts), ending, *game.constants(), 16))
    room = min(MOST_POSITIONS, MOST_EDGES // (len(game.moves) + 2 * len(game.names) - 2))

    tables, tried = [np.full((len(game.moves), FIRST), NO_MOVE, np.int32)], [np.ones(FIRST, bool)]
    done, layer_end, plies = FIRST, positions.count, 0
    while done < positions.count <= (MOST_EXACT if positions.columns.dtype == object else room) and plies < MOST_ROUNDS:
        columns = positions.columns[:, done : min(layer_end, done + CHUNK // len(game.moves))]
        patient = plies < SURE_PLIES or (plies < FAR_PLIES and positions.count < FAR_POSITIONS)
        near = abs(columns).max(axis=0) <= (HUGE if patient else horizon)
        tables.append(_expand(game, Batch(game.names, columns), near, positions))
        tried.append(near)
        if plies % 16 == 15 and plies > 16 and layer_end - done < 100:
            _run_ahead(game, Batch(game.names, columns[:, near]), horizon, positions)
        done += near.size
        if done == layer_end:
            layer_end, plies = positions.count, plies + 1
    if done < positions.count and plies < 4:
        raise BadInput(f"two moves each lead to more than {positions.count - FIRST:,} positions; narrow the range")

    left = positions.count - done
    after = np.concatenate([*tables, np.full((len(game.moves), left), NO_MOVE, np.int32)], axis=1)
    unopened = ~np.concatenate([*tried, np.zeros(left, bool)])
    return Graph(positions.columns[:, : positions.count], after, unopened, numbers, left > 0)


def _expand(game: Game, batch: Batch, near: Array, positions: Positions) -> Array:
    for move in game.moves:
        check_defined(batch, ("and", move.when, _all(move.to)), near, f"the move {move.text}")
    allowed = np.concatenate([batch.test(move.when) & near for move in game.moves])
    landed = Batch(game.names, np.concatenate([batch.values(move.to) for move in game.moves], axis=1))
    check_defined(landed, ("and", game.end, game.mover_wins_if), allowed, "the end")
    over = landed.test(game.end)
    table = np.where(allowed, np.where(landed.test(game.mover_wins_if), WON, LOST), NO_MOVE).astype(np.int32)
    going_on = np.flatnonzero(allowed & ~over)
    table[going_on] = positions.numbers(landed.columns.take(going_on, axis=1))
    return table.reshape(len(game.moves), -1)


def _all(trees: tuple[Tree, ...]) -> Tree:
    return ("+", trees[0], _all(trees[1:])) if trees else 0


def check_defined(batch: Batch, tree: Tree, among: Array | bool, what: str) -> None:
    if (risk := divides_by_zero(tree)) and (faulty := np.flatnonzero(batch.test(risk) & among)).size:
        where = ", ".join(map(str, batch.columns[:3, faulty[0]]))
        raise BadInput(f"{what} divides by zero at ({where}); guard it with a condition")


def _run_ahead(game: Game, batch: Batch, horizon: int, positions: Positions) -> None:
    """In a long thin game, such as +1 up to a million, repeats each move for as long as it adds the same."""
    if horizon < 2**40 and 0 < largest(batch.columns) <= horizon:
        for move in game.moves:
            step = batch.values(move.to) - batch.columns
            if largest(step) <= horizon:
                positions.numbers(_repeated(game, move, batch.columns, step, horizon))


def _repeated(game: Game, move: Move, columns: Array, step: Array, horizon: int) -> Array:
    times = np.arange(CHUNK // len(game.moves) // columns.shape[1] + 2)
    chain = columns[:, :, None] + step[:, :, None] * times
    before, after = (Batch(game.names, it.reshape(len(columns), -1)) for it in (chain[..., :-1], chain[..., 1:]))
    true = before.test(move.when) & (before.values(move.to) == after.columns).all(axis=0) & ~after.test(game.end)
    true &= abs(after.columns).max(axis=0) <= horizon
    unbroken = np.logical_and.accumulate(true.reshape(columns.shape[1], -1), axis=1)
    return after.columns[:, unbroken.ravel()]
