"""Names the elements behind a short or a dim lamp, given the state of the contacts."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable

from .circuit import MINUS, PLUS, RAILS, Branch, Load, directions, is_ideal, resistance
from .logic import Budget
from .ohm import Resistor, solve


def short_circuit(closed: list[Branch]) -> str:
    """`closed` is all the branches but the open contacts."""
    return f"+ meets - through {_listed(_path(filter(is_ideal, closed), PLUS, MINUS))}"


def sneak_path(closed: list[Branch], lamp: Load) -> str:
    """The way of the current from rail to rail through `lamp`."""
    resistors = [Resistor(*branch.ends, resistance(branch)) for branch in closed if not is_ideal(branch)]
    arcs = {way for branch in closed if is_ideal(branch) for way in directions(branch)}
    voltages = solve(resistors, arcs, Budget(sys.maxsize))

    def is_downhill(branch: Branch, start: str, end: str) -> bool:
        if resistance(branch):
            return voltages[start] > voltages[end]
        return voltages[start] == voltages[end] or (not is_ideal(branch) and voltages[start] > voltages[end])

    low, high = sorted(lamp.ends, key=voltages.__getitem__)
    path = [*_path(closed, PLUS, high, is_downhill), lamp, *_path(closed, low, MINUS, is_downhill)]
    return f"current passes {_listed(path)}"


def _listed(path: list[Branch]) -> str:
    return ", ".join(map(str, path))


def _path(
    branches: Iterable[Branch], source: str, goal: str, allows: Callable[[Branch, str, str], bool] = lambda *_: True
) -> list[Branch]:
    """A shortest one that passes no rail on its way."""
    leaving = defaultdict(list)
    for branch in branches:
        for start, end in directions(branch):
            if allows(branch, start, end) and (end == goal or end not in RAILS):
                leaving[start].append((branch, end))
    ways: dict[str, list[Branch]] = {source: []}
    queue = [source]
    for node in queue:  # It grows, nearest first.
        for branch, end in leaving[node]:
            if end not in ways:
                ways[end] = [*ways[node], branch]
                queue.append(end)
    return ways.get(goal, [])
