"""Bachet's game by plain search, with no remainders: the oracle for all three machines."""

from functools import cache


@cache
def mover_wins(left, max_take, last):
    if left == 0:
        return last == "loses"
    return any(not mover_wins(left - take, max_take, last) for take in range(1, min(max_take, left) + 1))


def best_takes(left, max_take, last):
    """The winning takes, or else one: the machines play for time."""
    takes = range(1, min(max_take, left) + 1)
    return [take for take in takes if not mover_wins(left - take, max_take, last)] or [1]
