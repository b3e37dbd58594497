"""Interval arithmetic: bounds on an expression over a whole box of positions, which may be endless."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ..expressions import Algebra, Tree, evaluate

LARGEST = 10**150  # Bounds are loosened to this, so that a product of two can still be added to a float's infinity.


class Interval(NamedTuple):
    """Inclusive. Each end is an exact `int`, or infinite."""

    low: float
    high: float

    @property
    def may_hold(self) -> bool:
        return self != FALSE

    @property
    def may_fail(self) -> bool:
        return self.low <= 0 <= self.high


FALSE, TRUE, EITHER = Interval(0, 0), Interval(1, 1), Interval(0, 1)
ANYTHING = Interval(-math.inf, math.inf)


def between(low: float, high: float) -> Interval:
    return Interval(
        -math.inf if low < -LARGEST else min(low, LARGEST),
        math.inf if high > LARGEST else max(high, -LARGEST),
    )


def hull(intervals: Iterable[Interval]) -> Interval:
    lows, highs = zip(*intervals, strict=True)
    return Interval(min(lows), max(highs))


def bounds(tree: Tree, box: Mapping[str, Interval]) -> Interval:
    """Holds the expression's value at every position in `box` where it has one."""
    return evaluate(tree, box, _INTERVALS, lambda number: between(number, number))


def _at_corners(function: Callable[[float, float], float], left: Interval, right: Interval) -> Interval:
    corners = [function(x, y) for x in left for y in right]
    return between(min(corners), max(corners))


def _product(x: float, y: float) -> float:
    return x * y if x and y else 0  # Infinity times zero would be NaN.


def _quotient(x: float, y: float) -> float:
    if abs(x) == math.inf:
        return x if y > 0 else -x
    if abs(y) == math.inf:
        return -1 if _product(x, y) < 0 else 0
    return x // y


def _divide(left: Interval, right: Interval) -> Interval:
    return ANYTHING if right.may_fail else _at_corners(_quotient, left, right)


def _remainder(left: Interval, right: Interval) -> Interval:
    quotient = _divide(left, right)
    any_remainder = Interval(min(0, right.low + 1), max(0, right.high - 1))
    if quotient.low == quotient.high and right.low == right.high:  # The interval does not wrap round.
        return _subtract(left, _at_corners(_product, quotient, right))
    return any_remainder


def _capped_power(base: float, exponent: float) -> float:
    """For operands that are not negative. What is past LARGEST is not worked out."""
    if exponent == 0 or base <= 1:
        return base if exponent else 1
    if exponent * math.log10(base) > math.log10(LARGEST) + 1:
        return math.inf
    return int(int(base) ** int(exponent))


def _power(base: Interval, exponent: Interval) -> Interval:
    exponent = Interval(max(exponent.low, 0), max(exponent.high, 0))  # A negative one gives no value.
    if base.low >= 0:
        return _at_corners(_capped_power, base, exponent)
    size = _capped_power(max(-base.low, base.high), exponent.high)
    return between(-size, size)


def _subtract(left: Interval, right: Interval) -> Interval:
    return between(left.low - right.high, left.high - right.low)


def _less(left: Interval, right: Interval) -> Interval:
    if left.high < right.low:
        return TRUE
    return FALSE if left.low >= right.high else EITHER


def _equal(left: Interval, right: Interval) -> Interval:
    if left.high < right.low or right.high < left.low:
        return FALSE
    return TRUE if left.low == left.high == right.low == right.high else EITHER


def _not(truth: Interval) -> Interval:
    return Interval(1 - truth.high, 1 - truth.low)


def _and(left: Interval, right: Interval) -> Interval:
    if not left.may_hold:
        return FALSE
    return hull([FALSE, right]) if left.may_fail else right


def _or(left: Interval, right: Interval) -> Interval:
    if not left.may_fail:
        return left
    if not left.may_hold:
        return right
    return hull([TRUE if left == EITHER else left, right])


_INTERVALS: Algebra[Interval] = {
    "+": lambda left, right: between(left.low + right.low, left.high + right.high),
    "-": _subtract,
    "*": lambda left, right: _at_corners(_product, left, right),
    "//": _divide,
    "%": _remainder,
    "**": _power,
    "prime": lambda number, _unused: EITHER,
    "<": _less,
    ">": lambda left, right: _less(right, left),
    "<=": lambda left, right: _not(_less(right, left)),
    ">=": lambda left, right: _not(_less(left, right)),
    "==": _equal,
    "!=": lambda left, right: _not(_equal(left, right)),
    "min": lambda left, right: Interval(min(left.low, right.low), min(left.high, right.high)),
    "max": lambda left, right: Interval(max(left.low, right.low), max(left.high, right.high)),
    "and": _and,
    "or": _or,
}
