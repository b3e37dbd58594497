"""The heap solver beside the memoised recursion that a pupil would write."""

import sys
import tracemalloc
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ...hdl.errors import Failure
from ...hdl.heap_games.answers import solve
from ...hdl.heap_games.rules import game_of
from .measure import Rows, best_of, timed


def _recursion(moves: Callable[..., Any], over: Callable[..., bool], starts: list[tuple[int, ...]]) -> list[int]:
    @cache
    def rank(*heaps: int) -> int:
        if over(*heaps):
            return 1
        ranks = [rank(*after) for after in moves(*heaps)]
        losses = [it for it in ranks if it % 2]
        return 1 + (min(losses) if losses else max(ranks))

    sys.setrecursionlimit(10_000)
    return [rank(*start) for start in reversed(starts)][::-1]  # From the end, to keep the stack short.


def _one(goal: int) -> tuple[Any, ...]:
    rules = {"range": {"S": [1, goal - 1]}, "moves": "+1 +3 *2", "end": f">= {goal}"}
    return rules, lambda a: ((a + 1,), (a + 3,), (a * 2,)), lambda a: a >= goal, [(s,) for s in range(1, goal)]


def _two(goal: int) -> tuple[Any, ...]:
    rules = {"start": "5, S", "range": {"S": [1, goal - 6]}, "moves": "+1 *2", "end": f">= {goal}"}
    starts = [(5, s) for s in range(1, goal - 5)]
    return rules, lambda a, b: ((a + 1, b), (a, b + 1), (a * 2, b), (a, b * 2)), lambda a, b: a + b >= goal, starts


def _three(goal: int) -> tuple[Any, ...]:
    def moves(a: int, b: int, c: int) -> Any:
        return (a + 1, b, c), (a, b + 1, c), (a, b, c + 1), (a * 3, b, c), (a, b * 3, c), (a, b, c * 3)

    rules = {"start": "2, 3, S", "range": {"S": [1, goal - 6]}, "moves": "+1 *3", "end": f">= {goal}"}
    return rules, moves, lambda a, b, c: a + b + c >= goal, [(2, 3, s) for s in range(1, goal - 5)]


def heaps() -> Rows:
    """Seconds to solve a game, and the solver's peak memory"""
    yield "game", "positions", "solver", "recursion", "ratio", "peak (MB)"
    for name, (rules, moves, over, starts) in {
        "two heaps, +1 *2, to 453": _two(453),
        "two heaps, +1 *2, to 1420": _two(1420),
        "three heaps, +1 *3, to 187": _three(187),
        "one heap, +1 +3 *2, to a million": _one(10**6),
    }.items():
        job = partial(solve, game_of(rules))
        tracemalloc.start()
        answers = job()
        peak = tracemalloc.get_traced_memory()[1] // 2**20
        tracemalloc.stop()
        ours, (theirs, ranks) = best_of(2, job), timed(partial(_recursion, moves, over, starts))
        if answers.ranks.tolist() != ranks:
            raise Failure(f"the solver and the recursion disagree on {name}")
        yield name, f"{answers.table.size:,}", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}", peak
