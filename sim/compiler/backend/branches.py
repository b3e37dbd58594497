"""Turns the multiplexers at the top of a task's registers back into `if` statements, which they share.

    a <= go ? x : a                         if go:  a = x
    b <= go ? (up ? y : b) : 0                      if up:  b = y
                                            else:   b = 0

A leaf that keeps a register's value makes no statement at all.
"""

from collections import Counter as Tally
from dataclasses import dataclass, field

from ..logic import FALSE, and_, mux, not_
from ..netlist import Update, Write
from ..nodes import Node, Op
from ..passes.counters import Counter
from ..passes.tasks import Sink, roots_of

LARGEST_COPY = 6  # Multiplexers. A larger part of a tree that hangs in two places is a value, not more branches.

Assignment = tuple[Sink, Node]
Facts = dict[Node, Node | bool]  # Inside a branch: the level of a condition, or the constant that a word equals.


@dataclass(eq=False)
class Block:
    """It works out its `shared` nodes, then goes through its `branches`, then makes its `assignments`."""

    parent: "Block | None" = None
    shared: list[Node] = field(default_factory=list)
    branches: list["Branch"] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.depth: int = self.parent.depth + 1 if self.parent else 0


@dataclass
class Branch:
    condition: Node
    if_set: Block
    if_clear: Block


def branches_of(sinks: list[Sink], cached: set[Node]) -> Block:
    """It does not look inside `cached` nodes."""
    trees = _Trees(cached)
    assignments = [(sink, trees.tidy(roots_of(sink)[0])) for sink in sinks]
    for sink, tree in assignments:
        trees.close_repeats(tree, _idle_leaf(sink))
    return trees.block(assignments, {}, None)


def _idle_leaf(sink: Sink) -> Node | None:
    """The value for which a sink does nothing."""
    if isinstance(sink, Update):
        return sink.register
    return FALSE if isinstance(sink, Write | Counter) else None


class _Trees:
    def __init__(self, cached: set[Node]) -> None:
        self._cached = cached
        self._closed: set[Node] = set()
        self._tidied: dict[Node, Node] = {}
        self._idles: set[tuple[Node, Node | None]] = set()  # Each tree that has this idle leaf.

    def _is_open(self, node: Node) -> bool:
        return node.op is Op.MUX and node not in self._cached and node not in self._closed

    def tidy(self, tree: Node) -> Node:
        """`a ? (b ? x : rest) : rest` as `a & b ? x : rest`, so that a large rest hangs in one place."""
        if not self._is_open(tree):
            return tree
        if tree not in self._tidied:
            condition = tree.args[0]
            if_set, if_clear = map(self.tidy, tree.args[1:])
            self._tidied[tree] = mux(condition, if_set, if_clear)
            for outer, inner, rest in (condition, if_set, if_clear), (not_(condition), if_clear, if_set):
                if self._is_open(rest) and self._is_open(inner) and rest in inner.args[1:]:
                    test, first, second = inner.args
                    taken, value = (test, first) if second is rest else (not_(test), second)
                    self._tidied[tree] = mux(and_(outer, taken), value, rest)
        return self._tidied[tree]

    def close_repeats(self, tree: Node, idle: Node | None) -> None:
        """Keeps a tree from growing exponentially as it is written out."""
        uses: Tally[Node] = Tally()
        order: list[Node] = []

        def visit(node: Node) -> None:
            uses[node] += 1
            if uses[node] == 1:
                for arm in node.args[1:] if self._is_open(node) else ():
                    visit(arm)
                order.append(node)

        visit(tree)
        sizes: dict[Node, int] = {}
        for node in order:
            sizes[node] = 1 + sum(sizes[arm] for arm in node.args[1:]) if self._is_open(node) else 0
            if uses[node] > 1 and sizes[node] > LARGEST_COPY:
                self._closed.add(node)
                sizes[node] = 0
            if node is idle or (self._is_open(node) and any((arm, idle) in self._idles for arm in node.args[1:])):
                self._idles.add((node, idle))

    def block(self, assignments: list[Assignment], facts: Facts, parent: Block | None) -> Block:
        block = Block(parent)
        groups: dict[Node, list[Assignment]] = {}
        for sink, tree in assignments:
            tree = self._follow(tree, facts)
            if tree is _idle_leaf(sink):
                continue
            if self._is_open(tree):
                groups.setdefault(_selector(tree.args[0]), []).append((sink, tree))
            elif isinstance(sink, Write) and tree.op is not Op.CONST:
                groups.setdefault(_selector(tree), []).append((sink, tree))
            else:
                block.assignments.append((sink, tree))
        for group in groups.values():
            sink, tree = group[0]
            if len(group) == 1 and not isinstance(sink, Write) and (tree, _idle_leaf(sink)) not in self._idles:
                block.assignments += group
            else:
                block.branches.append(self._branch(group, facts, block))
        return block

    def _branch(self, group: list[Assignment], facts: Facts, parent: Block) -> Branch:
        tests = Tally(tree.args[0] if self._is_open(tree) else tree for _, tree in group)
        condition = tests.most_common(1)[0][0]
        if_set: Facts = {**facts, condition: True}
        if _selector(condition) is not condition:
            if_set[_selector(condition)] = condition.args[1]
        return Branch(
            condition, self.block(group, if_set, parent), self.block(group, {**facts, condition: False}, parent)
        )

    def _follow(self, tree: Node, facts: Facts) -> Node:
        """What is left of a tree, given the branches that have been taken."""
        while self._is_open(tree) and (level := _level(tree.args[0], facts)) is not None:
            tree = tree.args[1 if level else 2]
        level = _level(tree, facts) if tree.width == 1 else None
        return tree if level is None else not_(FALSE) if level else FALSE


def _selector(condition: Node) -> Node:
    """The word that a `case` statement tests, or else the condition itself."""
    is_case = condition.op is Op.EQ and condition.args[1].op is Op.CONST
    return condition.args[0] if is_case else condition


def _level(condition: Node, facts: Facts) -> bool | None:
    if condition in facts:
        return bool(facts[condition])
    selector = _selector(condition)
    return facts[selector] is condition.args[1] if selector in facts else None
