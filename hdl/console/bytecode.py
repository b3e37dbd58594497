"""The printer's instruction set, and an assembler that shares every common run of code.

A word is one of these, with more operand bits in a wider word:

    0ccccccc            print the character, or for c < 4 do an `Op`
    10tttttt            TEST: the next jump or SHIFT_IN goes by probe bit t
    110aaaaa aaaaaaaa   JUMP, unless a TEST just found 0
    111rrrrr            ROW: point the grids at column 0 of row r
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum


class Op(IntEnum):
    END = 0
    NEXT_COLUMN = 1
    CLEAR_DIGITS = 2
    SHIFT_IN = 3  # Doubles the decimal digits and adds the tested bit.


# A word's kind is its top three bits. The lowest of them belongs to the operand in PLAIN and TEST.
KIND_BITS = 3
PLAIN, TEST, JUMP, ROW = 0b000, 0b100, 0b110, 0b111


@dataclass(eq=False)
class Step:
    """A node of the program's flow graph. One without an `operand` is only a label."""

    kind: int = PLAIN
    operand: int | None = None
    then: "Step | None" = None
    if_set: "Step | None" = None  # Where a TEST that finds 1 goes instead.

    @property
    def prints(self) -> bool:
        return self.kind == PLAIN and self.operand is not None and self.operand > max(Op)


class Assembler:
    """Builds a program from its end backwards. Equal steps with equal futures are made once."""

    def __init__(self) -> None:
        self._made: dict[tuple[int, int, Step | None, Step | None], Step] = {}

    def step(self, kind: int, operand: int, then: Step | None, if_set: Step | None = None) -> Step:
        return self._made.setdefault((kind, operand, then, if_set), Step(kind, operand, then, if_set))

    def do(self, op: Op, then: Step | None = None) -> Step:
        return self.step(PLAIN, op, then)

    def text(self, text: str, then: Step) -> Step:
        for character in reversed(text):
            then = self.step(PLAIN, ord(character), then)
        return then

    def branch(self, probe: int, if_clear: Step, if_set: Step) -> Step:
        shared = ""  # What both ways would print first is printed before the test.
        while if_clear is not if_set and if_clear.prints and if_set.prints and if_clear.operand == if_set.operand:
            assert if_clear.operand and if_clear.then and if_set.then
            shared += chr(if_clear.operand)
            if_clear, if_set = if_clear.then, if_set.then
        rest = if_set if if_clear is if_set else self.step(TEST, probe, if_clear, if_set)
        return self.text(shared, rest)

    def choose(self, probes: Sequence[int], cases: Mapping[int, Step]) -> Step:
        """A decision diagram on the value of `probes`, low bit first. Other values go anywhere."""
        if len(set(cases.values())) == 1:
            return next(iter(cases.values()))
        *low, top = probes
        top_bit = 1 << len(low)
        if_clear = {raw: step for raw, step in cases.items() if not raw & top_bit}
        if_set = {raw: step for raw, step in cases.items() if raw & top_bit}
        if not (if_clear and if_set):
            return self.choose(low, cases)
        return self.branch(top, self.choose(low, if_clear), self.choose(low, if_set))


def link(entries: Sequence[Step], width: int) -> list[int]:
    """The program as words of `width` bits. Entry n starts at address 2n."""
    words: list[int] = []
    address: dict[Step, int] = {}
    jumps: dict[int, Step] = {}  # By their own addresses. They are filled in last.
    waiting = list(entries)

    def encode(kind: int, operand: int) -> int:
        return (kind << (width - KIND_BITS)) | operand

    def jump(target: Step) -> None:
        jumps[len(words)] = target
        words.extend([0, 0])

    for entry in entries:
        jump(entry)
    while waiting:
        step: Step | None = waiting.pop()
        if step in address:
            continue
        while step and step not in address:
            address[step] = len(words)
            if step.operand is not None:
                words.append(encode(step.kind, step.operand))
            if step.if_set:
                jump(step.if_set)
                waiting.append(step.if_set)
            step = step.then
        if step:  # The rest is laid out already.
            jump(step)
    for place, target in jumps.items():
        high, low = divmod(address[target], 2**width)
        words[place : place + 2] = [encode(JUMP, high), low]
    return words
