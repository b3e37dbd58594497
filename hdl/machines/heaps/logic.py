"""A rule's expressions as logic."""

from collections.abc import Callable, Mapping

from amaranth import Array, Const, Module, Mux, Signal, Value

from ...errors import BadInput
from ...expressions import ARITHMETIC, COMPARISONS, Algebra, Tree, evaluate
from ...heap_games.arrays import folded

Operation = Callable[[Value, Value], Value]
MOST_POWER_BITS = 256
MOST_LOOKUP_BITS = 10  # Of the operand, where a function is a table of its values.


def logic(m: Module, tree: Tree, values: Mapping[str, Value]) -> Value:
    """Amaranth widens each result to fit, so nothing wraps."""

    def wired(operation: Operation) -> Operation:
        def apply(left: Value, right: Value) -> Value:
            result = operation(left, right)
            wire = Signal(result.shape(), name="term")  # An operand that is used twice is then built once.
            m.d.comb += wire.eq(result)
            return wire

        return apply

    return evaluate(folded(tree), values, {sign: wired(operation) for sign, operation in _LOGIC.items()}, Const)


def _log2(value: Value) -> int | None:
    """The exponent of a constant power of two."""
    is_power = isinstance(value, Const) and value.value > 0 and value.value.bit_count() == 1
    return value.value.bit_length() - 1 if is_power else None


def _quotient(left: Value, right: Value) -> Value:
    shift = _log2(right)
    return left // right if shift is None else left.shift_right(shift)


def _remainder(left: Value, right: Value) -> Value:
    return left % right if _log2(right) is None else left & (right.value - 1)


def _power(base: Value, exponent: Value) -> Value:
    """The solver has made sure that no exponent that matters is negative."""
    if not isinstance(exponent, Const):
        if not isinstance(base, Const):
            raise BadInput("a power on a chip needs a fixed base or a fixed exponent; solve takes this game")
        _check_power_width((abs(base.value) - 1).bit_length() * 2 ** _unsigned_bits(exponent))
        return _looked_up(exponent, lambda number: ("**", base.value, number))
    _check_power_width(len(base) * exponent.value)
    result = Const(1)
    for _ in range(exponent.value):
        result = result * base
    return result


def _check_power_width(bits: int) -> None:
    if bits > MOST_POWER_BITS:
        raise BadInput(f"a power in this game needs {bits:,} bits, and a chip has {MOST_POWER_BITS}; solve takes it")


def _is_prime(operand: Value, _unused: Value) -> Value:
    return (operand > 0) & _looked_up(operand, lambda number: ("prime", number, 0))


def _looked_up(operand: Value, function: Callable[[int], Tree]) -> Value:
    """A function of an operand that is not negative."""
    bits = _unsigned_bits(operand)
    if bits > MOST_LOOKUP_BITS:
        raise BadInput(f"prime or ** has an operand of {bits} bits, and a chip takes only {MOST_LOOKUP_BITS}")
    results = Array(folded(function(number)) for number in range(2**bits))
    return Value.cast(results[operand[:bits]])


def _unsigned_bits(value: Value) -> int:
    return len(value) - int(value.shape().signed)


_LOGIC: Algebra[Value] = {
    **ARITHMETIC,
    **COMPARISONS,
    "//": _quotient,
    "%": _remainder,
    "**": _power,
    "prime": _is_prime,
    "min": lambda left, right: Mux(left < right, left, right),
    "max": lambda left, right: Mux(left < right, right, left),
    "and": lambda left, right: Mux(left, right, left),
    "or": lambda left, right: Mux(left, left, right),
}
