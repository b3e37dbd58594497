"""Sets of tasks. A set is an integer here, with a bit for each task, and the locals `$awake0`... in the module."""

from collections.abc import Iterator, Sequence
from math import ceil

from .wat import get, let, number, op, when

FLAGS = 32  # In a local.
ALL = 2**FLAGS - 1
FAN = 8  # So many are tested together first.


def words(tasks: int) -> Iterator[tuple[int, int]]:
    """The number of each local that has some of them, and their mask there."""
    for word in range(ceil(tasks.bit_length() / FLAGS)):
        if mask := (tasks >> FLAGS * word) & ALL:
            yield word, mask


def awake(word: int) -> str:
    return f"$awake{word}"


def wake(tasks: int) -> str:
    return "".join(_set(awake(word), mask) for word, mask in words(tasks))


def _set(local: str, mask: int) -> str:
    return let(local, op("or", 32, get(local), number(mask)))


def any_awake(tasks: int) -> str:
    test = number(0)
    for word, mask in words(tasks):
        test = op("or", 32, test, op("and", 32, get(awake(word)), number(mask)))
    return test


def clear(local: str, mask: int) -> str:
    return let(local, op("and", 32, get(local), number(mask ^ ALL)))


def dispatch(local: str, code: dict[int, str]) -> str:
    """Runs the code of each bit that is set in `local`."""

    def test(bits: Sequence[int], text: str) -> str:
        mask = sum(1 << bit for bit in bits)
        return when(op("and", 32, get(local), number(mask)), text)

    bits = list(code)
    groups = [bits[start : start + FAN] for start in range(0, len(bits), FAN)]
    texts = ["".join(test([bit], code[bit]) for bit in group) for group in groups]
    if len(bits) <= FAN // 2:
        return "".join(texts)
    if len(groups) == 1:
        return test(bits, texts[0])
    return test(bits, "".join(map(test, groups, texts)))
