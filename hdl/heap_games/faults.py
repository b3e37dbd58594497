"""Finds where an expression has no value, such as at a division by zero, and refuses the game there."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..errors import BadInput
from ..expressions import MOST_POWER_DIGITS, Tree, join
from ..language import _, grouped
from .arrays import MOST_PRIME, Array, Batch

# For an operator and its operands: a condition that holds where the operation has no value, or 0 if it always has.
Hazard = Callable[[str, Tree, Tree], Tree]


def _zero_divisor(sign: str, left: Tree, right: Tree) -> Tree:
    is_safe = isinstance(right, int) and right != 0
    return ("==", right, 0) if sign in ("//", "%") and not is_safe else 0


def _negative_exponent(sign: str, left: Tree, right: Tree) -> Tree:
    return ("<", right, 0) if sign == "**" else 0


def _huge_power(sign: str, left: Tree, right: Tree) -> Tree:
    return ("huge power", left, right) if sign == "**" else 0


def _huge_prime(sign: str, left: Tree, right: Tree) -> Tree:
    return (">", left, MOST_PRIME) if sign == "prime" else 0


def _risk(tree: Tree, hazard: Hazard) -> Tree:
    """A condition that holds where the hazard strikes anywhere in `tree`. `and` and `or` guard their right sides."""
    if not isinstance(tree, tuple):
        return 0
    sign, left, right = tree
    right_risk = _risk(right, hazard)
    if sign in ("and", "or") and right_risk:
        is_reached = ("!=" if sign == "and" else "==", left, 0)
        right_risk = "and", is_reached, right_risk
    risks = [risk for risk in (_risk(left, hazard), right_risk, hazard(sign, left, right)) if risk]
    return join("or", risks) if risks else 0


@lru_cache(maxsize=4096)
def _risks(tree: Tree) -> dict[Hazard, Tree]:
    hazards = (_huge_power, _negative_exponent, _huge_prime, _zero_divisor)  # The first three can cause the last.
    return {hazard: risk for hazard in hazards if (risk := _risk(tree, hazard))}


def divides_by_zero(tree: Tree) -> bool:
    """Whether it might."""
    return _zero_divisor in _risks(tree)


def check_defined(batch: Batch, tree: Tree, among: Array | bool, what: str) -> None:
    """Refuses the first place in `batch`, of those that `among` picks, where `tree` has no value."""
    for hazard, risk in _risks(tree).items():
        at_risk = batch.value(risk).astype(bool)  # Often one row for the whole grid, and quick to rule out.
        if not at_risk.any():
            continue
        faulty = np.broadcast_to(at_risk & among, batch.shape)
        if faulty.any():
            place = np.unravel_index(faulty.argmax(), batch.shape)
            # What `once`, `no_repeat` and `for` add to a position has names that no user could write.
            shown = [array for name, array in batch.arrays.items() if " " not in name and name != "for"]
            numbers = [str(np.broadcast_to(array, batch.shape)[place]) for array in shown]
            raise BadInput(_complaint(hazard, what, ", ".join(numbers)))


def _complaint(hazard: Hazard, what: str, heaps: str) -> str:
    faults: dict[Hazard, str] = {
        _zero_divisor: _("divides by zero"),
        _negative_exponent: _("has a negative exponent"),
        _huge_power: _("has a power of more than {limit} digits").format(limit=grouped(MOST_POWER_DIGITS)),
        _huge_prime: _("asks whether a number above {limit} is prime").format(limit=grouped(MOST_PRIME)),
    }
    message = _("{what} {fault} at ({heaps}); guard it with a condition")
    return message.format(what=what, fault=faults[hazard], heaps=heaps)
