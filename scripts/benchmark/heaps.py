"""The heap solver beside the memoised recursion that a pupil would write."""

import sys
import tracemalloc
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from math import isqrt
from typing import NamedTuple

from ...hdl.errors import Failure
from ...hdl.heap_games.answers import solve
from ...hdl.heap_games.rules import game_of
from .measure import Rows, cpu_timed

Heaps = tuple[int, ...]


class Contest(NamedTuple):
    """One game, as rules for the solver and as Python for the recursion. With one heap, a position is a number."""

    rules: Mapping[str, object]
    moves: Callable[..., Iterable[int | Heaps]]
    over: Callable[..., bool]
    starts: Iterable[int | Heaps]  # Nearest to the end first, which keeps the stack short.


def _recursion(contest: Contest) -> list[int]:
    """The starts' ranks, lowest start first."""
    moves, over = contest.moves, contest.over

    @cache
    def rank(position: int | Heaps) -> int:
        if over(position):
            return 1
        ranks = [rank(after) for after in moves(position)]
        losses = [found for found in ranks if found % 2]
        return 1 + (min(losses) if losses else max(ranks, default=0))

    sys.setrecursionlimit(10_000)
    ranks = {start: rank(start) for start in contest.starts}
    return [ranks[start] for start in sorted(ranks)]


def _one(goal: int) -> Contest:
    rules = {"range": {"S": [1, goal - 1]}, "moves": "+1 +3 *2", "end": f">= {goal}"}
    return Contest(rules, lambda a: (a + 1, a + 3, a * 2), lambda a: a >= goal, range(goal - 1, 0, -1))


def _two(goal: int) -> Contest:
    def moves(heaps: Heaps) -> Iterable[Heaps]:
        a, b = heaps
        return (a + 1, b), (a, b + 1), (a * 2, b), (a, b * 2)

    rules = {"start": "5, S", "range": {"S": [1, goal - 6]}, "moves": "+1 *2", "end": f">= {goal}"}
    return Contest(rules, moves, lambda heaps: sum(heaps) >= goal, [(5, size) for size in range(goal - 6, 0, -1)])


def _three(goal: int) -> Contest:
    def moves(heaps: Heaps) -> Iterable[Heaps]:
        a, b, c = heaps
        return (a + 1, b, c), (a, b + 1, c), (a, b, c + 1), (a * 3, b, c), (a, b * 3, c), (a, b, c * 3)

    rules = {"start": "2, 3, S", "range": {"S": [1, goal - 6]}, "moves": "+1 *3", "end": f">= {goal}"}
    return Contest(rules, moves, lambda heaps: sum(heaps) >= goal, [(2, 3, size) for size in range(goal - 6, 0, -1)])


def _taking(move: dict[str, str], moves: Callable[[int], Iterable[int]], largest: int = 10_000) -> Contest:
    rules = {"range": {"S": [1, largest]}, "moves": [move], "end": "a <= 0"}
    return Contest(rules, moves, lambda a: a <= 0, range(1, largest + 1))


def _wythoff(largest: int) -> Contest:
    def moves(heaps: Heaps) -> Iterable[Heaps]:
        a, b = heaps
        from_one = [(rest, b) for rest in range(a)] + [(a, rest) for rest in range(b)]
        return from_one + [(a - k, b - k) for k in range(1, min(a, b) + 1)]

    rules = {
        "range": {"K": [1, largest], "S": [1, largest]},
        "moves": [
            {"to": "a - k, b", "for": "k = 1..a"},
            {"to": "a, b - k", "for": "k = 1..b"},
            {"to": "a - k, b - k", "for": "k = 1..min(a, b)"},
        ],
        "end": "a + b == 0",
    }
    sizes = range(1, largest + 1)
    return Contest(rules, moves, lambda heaps: heaps == (0, 0), [(a, b) for a in sizes for b in sizes])


def _contests() -> dict[str, Contest]:
    return {
        "two heaps, +1 *2, to 453": _two(453),
        "two heaps, +1 *2, to 1420": _two(1420),
        "three heaps, +1 *3, to 187": _three(187),
        "one heap, +1 +3 *2, to a million": _one(10**6),
        "take 1 to 1,000": _taking(
            {"to": "a - k", "for": "k = 1..min(a, 1000)"},
            lambda a: range(max(0, a - 1000), a),
        ),
        "take up to a tenth, rounded up": _taking(
            {"to": "a - k", "for": "k = 1..a /^ 10"},
            lambda a: range(a - (a + 9) // 10, a),
        ),
        "take a divisor up to 1,000": _taking(
            {"to": "a - k", "for": "k = 1..min(a, 1000)", "when": "a % k == 0"},
            lambda a: [a - k for k in range(1, min(a, 1000) + 1) if a % k == 0],
        ),
        "take a square": _taking(
            {"to": "a - k**2", "for": "k = 1..a", "when": "k**2 <= a"},
            lambda a: [a - k * k for k in range(1, isqrt(a) + 1)],
        ),
        "Wythoff's game, to 100": _wythoff(100),
    }


def heaps() -> Rows:
    """CPU seconds to solve a game, at best, and the solver's peak memory"""
    yield "game", "positions", "moves", "solver", "recursion", "ratio", "peak (MB)"
    for name, contest in _contests().items():
        job = partial(solve, game_of(contest.rules))
        tracemalloc.start()
        answers = job()
        peak = tracemalloc.get_traced_memory()[1] // 2**20
        tracemalloc.stop()
        ours = min(cpu_timed(job)[0] for _ in range(3))
        theirs, ranks = min(cpu_timed(partial(_recursion, contest)) for _ in range(2))
        if answers.ranks.tolist() != ranks:
            raise Failure(f"the solver and the recursion disagree on {name}")
        sizes = f"{answers.table.size:,}", f"{answers.graph.targets.size:,}"
        yield name, *sizes, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}", peak
