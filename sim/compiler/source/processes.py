"""Lowers each wire that a process assigns to one tree of multiplexers, in the shape of the source's branches.

    assign next count                       MUX(clear, 0,
    switch {up clear}                           MUX(up, CONCAT(sum, SLICE(count, 4)),
      case 2'-1: assign next 0                      count))
      case 2'1-: assign next[3:0] sum

A process from Verilog also says when its results are stored, which makes registers and latches.
"""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ..logic import FALSE, any_of, bits, concat, const, equal, matches
from ..nodes import Node, Op
from .nets import Driver, Reading, Scope, choose
from .rtlil import Assignment, Bits, Chunk, Process, Switch, cut, ones_of

_CARED_FOR = str.maketrans("0-", "10")


class _Store(NamedTuple):
    """An assignment to one wire."""

    low: int
    width: int
    value: Bits


class _Branch(NamedTuple):
    """What a switch does to one wire, by the number of the case."""

    switch: Switch
    bodies: dict[int, list["_Store | _Branch"]]


_Body = list[_Store | _Branch]


class ProcessLowering:
    def __init__(self, scope: Scope, process: Process) -> None:
        self._scope, self._process = scope, process
        self._assigned: dict[str, int] = defaultdict(int)  # A mask for each wire.
        self._conditions: dict[int, list[Node]] = {}  # Of the cases before the default, by the switch's id.

    def drive_wires(self) -> None:
        for wire, body in self._by_wire(self._process.body).items():
            self._drive(wire, body)

    def _by_wire(self, statements: list[Assignment | Switch]) -> dict[str, _Body]:
        bodies: dict[str, _Body] = defaultdict(list)
        for statement in statements:
            if isinstance(statement, Switch):
                branches: dict[str, dict[int, _Body]] = defaultdict(dict)
                for index, case in enumerate(statement.cases):
                    for wire, body in self._by_wire(case.body).items():
                        branches[wire][index] = body
                for wire, cases in branches.items():
                    bodies[wire].append(_Branch(statement, cases))
                continue
            offset = 0
            for chunk in statement.target:
                value = statement.value if len(statement.target) == 1 else cut(statement.value, offset, chunk.width)
                if chunk.wire and chunk.width:
                    bodies[chunk.wire].append(_Store(chunk.low, chunk.width, value))
                    self._assigned[chunk.wire] |= (2**chunk.width - 1) << chunk.low
                offset += chunk.width
        return bodies

    def _drive(self, wire: str, body: _Body) -> None:
        width = self._scope.module.wires[wire].width
        driver = Driver(width, lambda reading: self._run(body, None, width, reading), self._process.attributes)
        low = 0
        for digit, run in groupby(reversed(f"{self._assigned[wire]:b}")):
            length = len(list(run))
            if digit == "1":
                self._scope.drive([Chunk(wire, low, length)], driver, low)
            low += length

    def _run(self, body: _Body, value: Node | None, width: int, reading: Reading) -> Node | None:
        """The wire after `body`, if it was `value` before."""
        for step in body:
            if isinstance(step, _Branch):
                value = self._branch(step, value, width, reading)
                continue
            stored = self._scope.read(step.value, reading)
            if step.width == width:
                value = stored
            elif stored:
                before, high = value or const(0, width), step.low + step.width
                value = concat([bits(before, 0, step.low), stored, bits(before, high, width - high)])
        return value

    def _branch(self, branch: _Branch, before: Node | None, width: int, reading: Reading) -> Node | None:
        conditions = self._conditions_of(branch.switch)
        value = self._run(branch.bodies.get(len(conditions), []), before, width, reading)
        for index in reversed(range(len(conditions))):
            if conditions[index] is not FALSE:
                arm = self._run(branch.bodies[index], before, width, reading) if index in branch.bodies else before
                value = choose(conditions[index], arm, value)
        return value

    def _conditions_of(self, switch: Switch) -> list[Node]:
        if id(switch) not in self._conditions:
            conditions = []
            for case in switch.cases[:-1] if switch.is_full else switch.cases:
                condition = any_of([self._matches(switch.subject, pattern) for pattern in case.patterns])
                if not case.patterns or (condition.op is Op.CONST and condition.number):
                    break
                conditions.append(condition)
            self._conditions[id(switch)] = conditions
        return self._conditions[id(switch)]

    def _matches(self, subject: Bits, pattern: Bits) -> Node:
        if any(chunk.wire for chunk in pattern):  # As in Verilog's `case (1'b1)`.
            return equal(self._scope.value(subject), self._scope.value(pattern))
        digits = "".join(chunk.digits for chunk in reversed(pattern))
        if "x" in digits or "z" in digits:
            return FALSE
        mask = ones_of(digits.translate(_CARED_FOR))
        if mask.bit_count() == 1:  # An `If` or `Elif`, which must not depend on the conditions after it.
            bit = mask.bit_length() - 1
            return equal(self._scope.value(cut(subject, bit, 1)), const(ones_of(digits) >> bit, 1))
        word = self._scope.value(subject)
        if "-" in digits:
            return matches(word, mask, ones_of(digits))
        return equal(word, const(ones_of(digits), word.width))
