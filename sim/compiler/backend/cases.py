"""Writes a task once for each level of a condition that it tests in several places, such as a reset or a state.

    a <= state == 2 & go ? x : a                if state == 2:  a <= go ? x : a     b <= y + 2
    b <= state == 2 ? y + state : 0             else:           a <= a              b <= 0

This is Shannon's expansion. One test stands for many, and each case folds to the logic that it alone needs.
Logic that both cases need is written twice, so a task is split only where there is little of that.
"""

from collections import Counter as Tally
from dataclasses import dataclass

from ..logic import FALSE, TRUE
from ..nodes import Node, Op, cone
from ..passes.tasks import Sink, roots_of, with_roots
from ..trees import substituted

GROWTH = 2  # The operations that may be added for each test that is saved.
SMALLEST_SHARE = 0.004  # Of a task's operations, that must test a condition for it to be worth trying.
CANDIDATES, DEEPEST = 3, 12  # These two bound the time of the search.


@dataclass
class Fork:
    condition: Node
    if_set: "Cases"
    if_clear: "Cases"


Cases = list[Fork | list[Sink]]  # They run one after another.


def cases_of(sinks: list[Sink], cached: set[Node]) -> Cases:
    """It does not look inside `cached` nodes. The code grows to twice its size at most."""
    return _Expansion(sinks, cached).cases(sinks, DEEPEST)


class _Expansion:
    def __init__(self, sinks: list[Sink], cached: set[Node]) -> None:
        self._cached = cached
        self._room = self._size(sinks)

    def cases(self, sinks: list[Sink], depth: int) -> Cases:
        nodes = self._nodes(sinks)
        operations = [node for node in nodes if self._is_operation(node)]
        tests = Tally(arg for node in operations for arg in node.args if self._is_flag(arg))
        for condition, count in tests.most_common(CANDIDATES if depth else 0):
            if count < max(2, SMALLEST_SHARE * len(operations)):
                break
            untouched, if_set, if_clear = self._split(sinks, nodes, condition)
            growth = self._size(untouched) + self._size(if_set) + self._size(if_clear) - len(operations)
            if growth <= min(GROWTH * count, self._room):
                self._room -= growth
                fork = Fork(condition, self.cases(if_set, depth - 1), self.cases(if_clear, depth - 1))
                return [*self.cases(untouched, depth - 1), fork]
        return [sinks]

    def _split(self, sinks: list[Sink], nodes: list[Node], condition: Node) -> tuple[list[Sink], ...]:
        """The sinks that do not depend on the condition, and the rest as they are when it is 1 and when it is 0."""
        kept = {node: node for node in nodes if node in self._cached}
        facts = {condition: TRUE}
        if self._is_operation(condition):
            register, value = condition.args
            facts[register] = value
        set_nodes = substituted(nodes, kept | facts)
        clear_nodes = substituted(nodes, kept | {condition: FALSE})

        untouched, if_set, if_clear = [], [], []
        for sink in sinks:
            roots = roots_of(sink)
            if all(set_nodes[root] is root for root in roots):
                untouched.append(sink)
            else:
                if_set.append(with_roots(sink, [set_nodes[root] for root in roots]))
                if_clear.append(with_roots(sink, [clear_nodes[root] for root in roots]))
        return untouched, if_set, if_clear

    def _nodes(self, sinks: list[Sink]) -> list[Node]:
        return cone((root for sink in sinks for root in roots_of(sink)), stop=self._cached.__contains__)

    def _size(self, sinks: list[Sink]) -> int:
        return sum(map(self._is_operation, self._nodes(sinks)))

    def _is_operation(self, node: Node) -> bool:
        return bool(node.args) and node not in self._cached

    def _is_flag(self, node: Node) -> bool:
        """Whether it is a bit in memory, or compares a register with a constant."""
        if self._is_operation(node):
            return node.op is Op.EQ and node.args[0].op is Op.STATE and node.args[1].op is Op.CONST
        return node.width == 1 and node.op is not Op.CONST and node.op is not Op.MEMORY
