"""A truth table as a short WebAssembly expression. Only the lowest bit of any value counts."""

from collections.abc import Iterator
from functools import cache

from .netlist import cofactors


@cache
def formula(table: int, inputs: tuple[int, ...]) -> str:
    """The cheapest expansion found, with `{n}` standing for input n."""
    if table in (0, 2**2 ** len(inputs) - 1):
        return f"(i32.const {table & 1})"
    return min(_expansions(table, inputs), key=lambda text: text.count("(") + text.count("{") - text.count("const"))


def _expansions(table: int, inputs: tuple[int, ...]) -> Iterator[str]:
    ones = 2**2 ** (len(inputs) - 1) - 1
    for at, number in enumerate(inputs):
        rest = inputs[:at] + inputs[at + 1 :]
        low, high = cofactors(table, len(inputs), at)
        x, not_x = f"{{{number}}}", f"(i32.xor {{{number}}} (i32.const -1))"
        if low == high:
            yield formula(low, rest)
        elif {low, high} == {0, ones}:
            yield x if high else not_x
        elif low ^ high == ones:
            yield f"(i32.xor {x} {formula(low, rest)})"
        elif 0 in (low, high):
            yield f"(i32.and {x if high else not_x} {formula(low | high, rest)})"
        elif ones in (low, high):
            yield f"(i32.or {x if high == ones else not_x} {formula(low & high, rest)})"
        else:
            yield f"(i32.or (i32.and {x} {formula(high, rest)}) (i32.and {not_x} {formula(low, rest)}))"
            yield f"(i32.xor {formula(low, rest)} (i32.and {x} {formula(low ^ high, rest)}))"
            yield f"(i32.xor {formula(high, rest)} (i32.and {not_x} {formula(low ^ high, rest)}))"
