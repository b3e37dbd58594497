"""A truth table of four inputs as a cheap formula.

For example, 0xF888 splits into two functions with no input in common, and becomes `(a & b) | (c & d)`.
What does not split is expanded about one input: 0xCACA is `c ? b : a`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ..logic import and_, const, mux, not_, or_, xor
from ..nodes import Node, Op

# Bit n of a table is the output when the inputs, first one lowest, spell n.
ALWAYS = 0xFFFF
INPUTS = (0xAAAA, 0xCCCC, 0xF0F0, 0xFF00)  # The table of each input itself.


class Formula(NamedTuple):
    cost: int
    make: Callable[..., Node]
    operands: tuple[int, ...]  # Their tables.


def look_up(table: int, inputs: Sequence[Node]) -> Node:
    """The table applied to each bit of the inputs. It does not read an input that makes no difference."""
    for index, node in enumerate(inputs):
        if node.op is Op.CONST and node.number in (0, node.ones):
            table = cofactors(table, index)[bool(node.number)]

    def build(table: int) -> Node:
        if table in INPUTS:
            return inputs[INPUTS.index(table)]
        if table in (0, ALWAYS):
            return const(-bool(table), inputs[0].width)
        formula = _cheapest(table)
        return formula.make(*map(build, formula.operands))

    return build(table)


def cofactors(table: int, index: int) -> tuple[int, int]:
    """The table with one input held low, and held high."""
    distance = 1 << index
    low, high = table & ~INPUTS[index], table & INPUTS[index]
    return low | low << distance, high | high >> distance


def _cost(table: int) -> int:
    return 0 if table in INPUTS else _cheapest(table).cost


@cache
def _cheapest(table: int) -> Formula:
    inverse = table ^ ALWAYS
    if inverse in INPUTS:
        return Formula(1, not_, (inverse,))
    direct, inverted = _cheapest_split(table), _cheapest_split(inverse)
    return direct if direct.cost <= inverted.cost + 1 else Formula(inverted.cost + 1, not_, (inverse,))


@cache
def _cheapest_split(table: int) -> Formula:
    used = [index for index in range(len(INPUTS)) if _depends_on(table, index)]
    formulas = list(_disjoint_splits(table, used)) or _expansions(table, used)
    return min(formulas, key=lambda formula: formula.cost)


def _depends_on(table: int, index: int) -> bool:
    low, high = cofactors(table, index)
    return low != high


def _formula(cost: int, make: Callable[..., Node], *operands: int) -> Formula:
    return Formula(cost + sum(map(_cost, operands)), make, operands)


def _disjoint_splits(table: int, used: list[int]) -> Iterator[Formula]:
    for size in range(1, len(used) // 2 + 1):
        for some in combinations(used, size):
            first = _restrictions(table, some)
            second = _restrictions(table, [index for index in used if index not in some])
            if len(first) != 2 or len(second) != 2:
                continue
            if 0 in first and 0 in second:
                yield _formula(1, and_, max(first), max(second))
            elif ALWAYS in first and ALWAYS in second:
                yield _formula(1, or_, min(first), min(second))
            elif min(first) ^ max(first) == ALWAYS:
                yield from (_formula(1, xor, part, part ^ table) for part in sorted(first))


def _restrictions(table: int, held: Sequence[int]) -> set[int]:
    """The functions that are left for the different levels of the `held` inputs."""
    tables = {table}
    for index in held:
        tables = {half for whole in tables for half in cofactors(whole, index)}
    return tables


def _expansions(table: int, used: list[int]) -> Iterator[Formula]:
    for index in used:
        low, high = cofactors(table, index)
        yield _formula(2, mux, INPUTS[index], high, low)
    for pair in combinations(used, 2):  # Two inputs may act only through one function of them.
        halves = _restrictions(table, pair)
        if len(halves) == 2 and len(used) == 4:
            low, high = sorted(halves)
            for condition in _restrictions(table, [index for index in used if index not in pair]):
                if condition & high | ~condition & low == table:
                    yield _formula(2, mux, condition, high, low)
