"""Spots a count that waits for a one-cycle pulse. It never runs twice in a row, so there is nothing to skip.

Given `tick <= due & ~tick`, the condition `tick & running` needs `tick` high, and `tick` can only become high
from low. So a timer under that condition is left as a plain register.
"""

from collections import defaultdict

from ..netlist import Update
from ..nodes import Node, Op

Literal = tuple[Node, bool]
Needs = frozenset[Literal] | None


class Pulses:
    def __init__(self, updates: list[Update]) -> None:
        self._values: dict[Node, list[Node]] = defaultdict(list)
        for update in updates:
            self._values[update.register].append(update.value)
        self._known: dict[Literal, Needs] = {}

    def gate(self, condition: Node) -> bool:
        """Whether the condition never holds in two cycles running."""
        needed = self._needs(condition, True)
        return needed is None or any(self._always_leaves(*literal) for literal in needed)

    def _always_leaves(self, register: Node, level: bool) -> bool:
        """Whether it can only come to this level from the other."""
        needs = [self._needs(value, level) for value in self._values[register]]
        if not needs:  # An input can stay at any level.
            return False
        return all(needed is None or (register, not level) in needed for needed in needs)

    def _needs(self, node: Node, level: bool) -> Needs:
        """The levels of one-bit registers without which `node` cannot have this one. None if it never can."""
        if (node, level) not in self._known:
            self._known[node, level] = self._find_needs(node, level)
        return self._known[node, level]

    def _find_needs(self, node: Node, level: bool) -> Needs:
        if node.op is Op.CONST:
            return frozenset() if node.number == level else None
        if node.op is Op.STATE:
            return frozenset([(node, level)])
        if node.op is Op.NOT:
            return self._needs(node.args[0], not level)
        if node.op in (Op.AND, Op.OR):
            combine = _both if (node.op is Op.AND) == level else _either
            return combine(*(self._needs(arg, level) for arg in node.args))
        if node.op is Op.MUX:
            condition, if_set, if_clear = node.args
            by_set = _both(self._needs(condition, True), self._needs(if_set, level))
            return _either(by_set, _both(self._needs(condition, False), self._needs(if_clear, level)))
        return frozenset()


def _both(a: Needs, b: Needs) -> Needs:
    return None if a is None or b is None else a | b


def _either(a: Needs, b: Needs) -> Needs:
    if a is None:
        return b
    return a if b is None else a & b
