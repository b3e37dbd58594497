"""Bounds for moves such as `a - a // 3`, where plain intervals forget that the two `a` are one number."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from ..expressions import Tree, terms
from .intervals import Interval, between, bounds


@dataclass(frozen=True)
class _Linear:
    """The sum of each name times its slope, plus something from `low` to `high`."""

    slopes: Mapping[str, Fraction]
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(0)

    def plus(self, other: "_Linear") -> "_Linear":
        names = {*self.slopes, *other.slopes}
        slopes = {name: Fraction(self.slopes.get(name, 0) + other.slopes.get(name, 0)) for name in names}
        return _Linear(slopes, self.low + other.low, self.high + other.high)

    def times(self, factor: Fraction) -> "_Linear":
        low, high = sorted((self.low * factor, self.high * factor))
        return _Linear({name: slope * factor for name, slope in self.slopes.items()}, low, high)

    def least(self, box: Mapping[str, Interval]) -> float:
        total = self.low
        for name, slope in self.slopes.items():
            if slope:
                end = box[name].low if slope > 0 else box[name].high
                if abs(end) == math.inf:
                    return -math.inf
                total += slope * int(end)
        return math.ceil(total)


def tight_bounds(tree: Tree, box: Mapping[str, Interval]) -> Interval:
    """As `bounds`, and narrower where the expression is linear but for rounding."""
    loose = bounds(tree, box)
    form = _worth_trying(tree)
    if form is None:
        return loose
    least = form.least(box)
    most = -form.times(Fraction(-1)).least(box)
    return between(max(loose.low, least), min(loose.high, most))


@lru_cache(maxsize=4096)
def _worth_trying(tree: Tree) -> _Linear | None:
    """Plain intervals lose nothing unless a name comes twice."""
    names = [term for term in terms(tree) if isinstance(term, str)]
    return _linear(tree) if len(set(names)) < len(names) else None


def _linear(tree: Tree) -> _Linear | None:
    if isinstance(tree, str):
        return _Linear({tree: Fraction(1)})
    if isinstance(tree, int):
        return _Linear({}, Fraction(tree), Fraction(tree))
    sign = tree[0]
    left, right = _linear(tree[1]), _linear(tree[2])
    if left is None or right is None:
        return None
    if sign in ("+", "-"):
        return left.plus(right if sign == "+" else right.times(Fraction(-1)))
    if sign == "*" and right.slopes:
        left, right = right, left
    if right.slopes or right.low != right.high:
        return None
    if sign == "*":
        return left.times(right.low)
    if sign == "//" and right.low > 0:
        rounding = _Linear({}, low=1 / right.low - 1)  # Rounding down takes off up to (n - 1) / n.
        return left.times(1 / right.low).plus(rounding)
    return None
