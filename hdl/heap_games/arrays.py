"""Expressions over many positions at once, in 32 or 64 bits where those are sure to do and exactly otherwise."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..expressions import ARITHMETIC, COMPARISONS, MOST_POWER_DIGITS, Algebra, Tree, evaluate, is_huge_power

Array = NDArray[Any]  # Of truth values, machine integers or Python's own, as the numbers require.
Operation = Callable[[Array, Array], Array]
SAFE_32, SAFE_64 = 2**30, 2**62
MOST_PRIME = 10**7  # The largest number that `prime` tests.


def _numeric(value: Array) -> Array:
    """NumPy would add truth values as `or`."""
    return value.astype(int) if value.dtype == np.bool_ else value


def _on_numbers(function: Operation) -> Operation:
    return lambda left, right: function(_numeric(left), _numeric(right))


def _and(left: Array, right: Array) -> Array:
    return left & right if left.dtype == right.dtype == np.bool_ else np.where(left != 0, right, left)


def _or(left: Array, right: Array) -> Array:
    return left | right if left.dtype == right.dtype == np.bool_ else np.where(left != 0, left, right)


def _exact_power(base: int, exponent: int) -> int:
    return 0 if exponent < 0 or is_huge_power(base, exponent) else int(base**exponent)


def _is_huge_power(base: Array, exponent: Array) -> Array:
    digits: Array = exponent * np.log10(np.maximum(abs(base), 1))
    return digits >= MOST_POWER_DIGITS


@cache
def _sieve(bits: int) -> Array:
    is_prime = np.ones(2**bits, bool)
    is_prime[:2] = False
    for factor in range(2, math.isqrt(is_prime.size) + 1):
        if is_prime[factor]:
            is_prime[factor * factor :: factor] = False
    return is_prime


def _is_prime(numbers: Array, _unused: Array) -> Array:
    indices = np.where(numbers > MOST_PRIME, 0, np.maximum(numbers, 0)).astype(np.int64)
    return _sieve(largest(indices).bit_length())[indices]


# Where an operation has no value, it gives any number. `faults` finds those places.
_MACHINE: Algebra[Array] = {
    **{sign: _on_numbers(function) for sign, function in ARITHMETIC.items()},
    **COMPARISONS,
    "//": _on_numbers(lambda left, right: left // (right + (right == 0))),
    "%": _on_numbers(lambda left, right: left % (right + (right == 0))),
    "**": _on_numbers(lambda base, exponent: base ** np.maximum(exponent, 0)),
    "huge power": _on_numbers(_is_huge_power),
    "prime": _on_numbers(_is_prime),
    "min": np.minimum,
    "max": np.maximum,
    "and": _and,
    "or": _or,
}
_EXACT: Algebra[Array] = {
    **_MACHINE,
    "**": np.frompyfunc(_exact_power, 2, 1),
    "huge power": np.frompyfunc(is_huge_power, 2, 1),
}
# A bound on the size of a result, and of everything on the way to it. Each operand's bound is at least 1.
_MAGNITUDES: Algebra[int] = {
    **dict.fromkeys(_MACHINE, max),
    "+": operator.add,
    "-": operator.add,
    "*": operator.mul,
    "**": lambda base, exponent: min(max(base, 2), SAFE_64) ** min(exponent, 64),
}


def narrowed(array: Array) -> Array:
    """In 64 bits, if the numbers fit."""
    fits = array.dtype != object or largest(array) < SAFE_64
    return array.astype(np.int64, copy=False) if fits else array


def largest(array: Array) -> int:
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


class Batch:
    """An array of values for each of `names`. The arrays broadcast together, to `shape`."""

    def __init__(self, names: Sequence[str], arrays: Iterable[Array]) -> None:
        self.arrays = dict(zip(names, arrays, strict=True))
        self.shape = np.broadcast_shapes((1,), *(array.shape for array in self.arrays.values()))
        self.went_exact = False  # Whether anything needed Python's integers, which are slow.
        self._magnitudes = {name: max(1, largest(array)) for name, array in self.arrays.items()}
        self._converted: dict[type, dict[str, Array]] = {}

    def value(self, tree: Tree) -> Array:
        """An array that broadcasts to `shape`."""
        magnitude = evaluate(tree, self._magnitudes, _MAGNITUDES, lambda number: max(1, abs(number)))
        kind: type = np.int32 if magnitude < SAFE_32 else np.int64 if magnitude < SAFE_64 else object
        self.went_exact |= kind is object
        algebra = _EXACT if kind is object else _MACHINE
        return evaluate(tree, self._as(kind), algebra, lambda number: np.array([number], kind))

    def test(self, tree: Tree) -> Array:
        return np.broadcast_to(self.value(tree).astype(bool, copy=False), self.shape)

    def values(self, trees: Sequence[Tree]) -> Array:
        """A row for each tree."""
        rows = [np.broadcast_to(self.value(tree), self.shape) for tree in trees]
        return narrowed(np.array(rows).reshape(len(trees), *self.shape))

    def _as(self, kind: type) -> dict[str, Array]:
        """The arrays that fit this kind of integer. No expression that is worked out in it uses the others."""
        if kind not in self._converted:
            limit = math.inf if kind is object else SAFE_64 if kind is np.int64 else SAFE_32
            fitting = [name for name, magnitude in self._magnitudes.items() if magnitude < limit]
            self._converted[kind] = {name: self.arrays[name].astype(kind, copy=False) for name in fitting}
        return self._converted[kind]


def folded(tree: Tree) -> Tree:
    """With every part that has no name in it worked out."""
    if not isinstance(tree, tuple):
        return tree
    sign, left, right = tree[0], folded(tree[1]), folded(tree[2])
    if isinstance(left, int) and isinstance(right, int):
        return int(_EXACT[sign](np.array([left], object), np.array([right], object))[0])
    return sign, left, right
