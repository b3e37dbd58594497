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


TEST, JUMP, ROW = 0b100, 0b110, 0b111  # The top three bits; TEST's lowest belongs to its operand.


@dataclass(eq=False)
class Step:
    """A node of the program's flow graph. One without a `kind` or `operand` is only a label."""

    kind: int = 0
    operand: int | None = None
    then: "Step | None" = None
    if_set: "Step | None" = None  # Where a TEST that finds 1 goes instead.

    @property
    def prints(self) -> bool:
        return self.kind == 0 and self.operand is not None and self.operand > max(Op)


class Assembler:
    """Builds a program from its end backwards. Equal steps with equal futures are made once."""

    def __init__(self) -> None:
        self._made: dict[tuple[int, int, Step | None, Step | None], Step] = {}

    def step(self, kind: int, operand: int, then: Step | None, if_set: Step | None = None) -> Step:
        return self._made.setdefault((kind, operand, then, if_set), Step(kind, operand, then, if_set))

    def do(self, op: Op, then: Step | None = None) -> Step:
        return self.step(0, op, then)

    def text(self, text: str, then: Step) -> Step:
        for character in reversed(text):
            then = self.step(0, ord(character), then)
        return then

    def branch(self, probe: int, if_clear: Step, if_set: Step) -> Step:
        shared = ""  # What both ways would print first is printed before the test.
        while if_clear is not if_set and if_clear.prints and if_set.prints and if_clear.operand == if_set.operand:
            assert if_clear.operand and if_clear.then and if_set.then
            shared += chr(if_clear.operand)
            if_clear, if_set = if_clear.then, if_set.then
        return self.text(shared, if_set if if_clear is if_set else self.step(TEST, probe, if_clear, if_set))

    def choose(self, probes: Sequence[int], cases: Mapping[int, Step]) -> Step:
        """A decision diagram on the value of `probes`, low bit first. Other values go anywhere."""
        if len(set(cases.values())) == 1:
            return next(iter(cases.values()))
        *low, top = probes
        halves = [{raw: step for raw, step in cases.items() if raw >> len(low) & 1 == bit} for bit in (0, 1)]
        if not all(halves):
            return self.choose(low, cases)
        return self.branch(top, *(self.choose(low, half) for half in halves))


def link(entries: Sequence[Step], width: int) -> list[int]:
    """The program as words of `width` bits. Entry n starts at address 2n."""
    words: list[int] = []
    address: dict[Step, int] = {}
    jumps: dict[int, Step] = {}
    waiting = list(entries)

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
                words.append(step.kind << width - 3 | step.operand)
            if step.if_set:
                jump(step.if_set)
                waiting.append(step.if_set)
            step = step.then
        if step:
            jump(step)
    for at, target in jumps.items():
        high, low = divmod(address[target], 2**width)
        words[at : at + 2] = [JUMP << width - 3 | high, low]
    return words
