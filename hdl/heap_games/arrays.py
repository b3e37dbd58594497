"""Expressions over many positions at once, in 64 bits where those are sure to do and exactly otherwise."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..expressions import ARITHMETIC, COMPARISONS, Algebra, Tree, evaluate

Array = NDArray[Any]
SAFE_BITS = 62


def _numeric(value: Any) -> Any:
    """NumPy would add truth values as `or`."""
    return value.astype(int) if getattr(value, "dtype", None) == np.bool_ else value


def _choose(condition: Any, if_true: Any, if_false: Any) -> Any:
    return np.where(condition, if_true, if_false)


def _counting(function: Any) -> Any:
    return lambda left, right: function(_numeric(left), _numeric(right))


_ARRAYS: Algebra = {
    **{sign: _counting(function) for sign, function in ARITHMETIC.items()},
    **COMPARISONS,
    "//": _counting(lambda left, right: left // (right + (right == 0))),  # The callers look out for zero.
    "%": _counting(lambda left, right: left % (right + (right == 0))),
    "min": np.minimum,
    "max": np.maximum,
    "and": lambda left, right: _choose(left != 0, right, left),
    "or": lambda left, right: _choose(left != 0, left, right),
}
# The most bits that a result, or anything on the way to it, can need.
_BITS: Algebra = {sign: lambda left, right: max(left, right) + 1 for sign in _ARRAYS} | {"*": operator.add}


@lru_cache(maxsize=4096)
def _is_safe(tree: Tree, names: tuple[str, ...], bits: int) -> bool:
    return bool(evaluate(tree, dict.fromkeys(names, bits), _BITS, lambda it: max(1, it.bit_length())) <= SAFE_BITS)


def narrowed(array: Array) -> Array:
    return array.astype(np.int64) if array.dtype == object and largest(array) < 2**SAFE_BITS else array


def largest(array: Array) -> int:
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


class Batch:
    """Positions, with a row of `columns` for each of `names`."""

    def __init__(self, names: Sequence[str], columns: Array) -> None:
        self._names, self.columns = tuple(names), columns
        self._bits = max(1, largest(columns).bit_length())

    def value(self, tree: Tree) -> Array:
        if _is_safe(tree, self._names, self._bits):
            result = evaluate(tree, dict(zip(self._names, self.columns, strict=True)), _ARRAYS)
        else:
            exact = dict(zip(self._names, self.columns.astype(object), strict=True))
            result = evaluate(tree, exact, _ARRAYS, lambda number: np.array([number], object))
        return np.broadcast_to(result, self.columns.shape[1:])

    def test(self, tree: Tree) -> Array:
        return self.value(tree).astype(bool)

    def values(self, trees: Sequence[Tree]) -> Array:
        return narrowed(np.stack([_numeric(self.value(tree)) for tree in trees]))
