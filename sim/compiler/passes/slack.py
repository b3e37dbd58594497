"""Builds the logic that says for how long a counter can run before anything notices.

The slack of a node is a number of further steps of the counter in which the node is sure to keep its value.
Say `count` goes up by 1, and the design reads it only in `enable & (count == limit)`:

    count            0
    count == limit   0 if it is equal, otherwise limit - count - 1
    enable & ...     for ever if enable is 0, otherwise that of the comparison

Each counter's slack supposes that the others stand still. The least of them holds with all running, because
every rule follows operands chosen by their present values alone, and `steady` stops two counters from
being added or compared while both run.
"""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from ..logic import add, any_of, bits, const, div, equal, is_const, less, mux, not_, resize, sub
from ..netlist import Netlist, Update, Write
from ..nodes import WORD, Node, Op, Register, by_serial, cone

Bounds = frozenset[Node]  # The slack is the least of these, so with none it is for ever.
Gap = Callable[[Node, bool], Node]  # For a word and whether it goes up: how far it can go unnoticed.
ZERO = const(0, WORD)
FOREVER: Bounds = frozenset()
NONE: Bounds = frozenset([ZERO])


class Counting(NamedTuple):
    register: Register
    step: int
    when: Node


class Readers:
    """For each node, the counters that it `depends` on, and those whose count it `carries`, as sets of bits."""

    def __init__(self, netlist: Netlist, countings: list[Counting]) -> None:
        self.netlist, self.countings = netlist, countings
        self.bit: dict[Node, int] = {counting.register: 1 << index for index, counting in enumerate(countings)}
        self.depends: dict[Node, int] = {}
        self.carries: dict[Node, int] = {}
        for node in cone(netlist.roots()) if countings else ():
            depends = carries = self.bit.get(node, 0)
            for arg in node.args:
                depends |= self.depends[arg]
            for arg in node.args[1:] if node.op is Op.MUX else _carried(node):
                carries |= self.carries[arg]
            self.depends[node], self.carries[node] = depends, carries

    def count(self, register: Register) -> int:
        bit = self.bit[register]
        return sum(1 for depends in self.depends.values() if depends & bit)


def _carried(node: Node) -> tuple[Node, ...]:
    """The operands whose counting makes this node count too."""
    if node.op in (Op.ADD, Op.SUB):
        return node.args
    if node.op in (Op.NOT, Op.CONCAT, Op.SEXT) or (node.op is Op.SLICE and node.number == 0):
        return node.args[:1]
    return ()


def slack_of(counting: Counting, readers: Readers) -> Node:
    """For how many further steps no output, write or update, the counter's own included, would do anything else."""
    slack, netlist = _Slack(counting, readers), readers.netlist
    bounds = [*map(slack.of, netlist.outputs.values()), *map(slack.of_update, netlist.updates)]
    return _least(FOREVER.union(*bounds, *map(slack.of_write, netlist.writes)))


class _Motion(NamedTuple):
    """A node gains `step` with each of the counter's, within `bounds`."""

    step: int
    bounds: Bounds


class _Slack:
    def __init__(self, counting: Counting, readers: Readers) -> None:
        self._counting, self._readers = counting, readers
        self._bit = readers.bit[counting.register]
        self._known: dict[Node, Bounds] = {}

    def of_update(self, update: Update) -> Bounds:
        register = self._counting.register
        if update.register is not register:
            return self.of(update.value)
        counted = add(register, const(self._counting.step, register.width))
        return self._of_tree(update.value, lambda leaf: FOREVER if leaf in (register, counted) else self.of(leaf))

    def of_write(self, write: Write) -> Bounds:
        operands = self.of(write.address) | self.of(write.data) | self.of(write.mask)
        return self.of(write.enable) | _choose(write.enable, operands, FOREVER)

    def of(self, node: Node) -> Bounds:
        if not self._readers.depends[node] & self._bit:
            return FOREVER
        if node not in self._known:
            bounds = self._find(node)
            self._known[node] = NONE if ZERO in bounds else bounds
        return self._known[node]

    def _find(self, node: Node) -> Bounds:
        if node.op is Op.STATE:
            return NONE
        if node.op is Op.MUX:
            condition, if_set, if_clear = node.args
            return self.of(condition) | _choose(condition, self.of(if_set), self.of(if_clear))
        if node.op in (Op.AND, Op.OR) and node.width == 1:
            return self._of_gate(node)
        if node.op is Op.SLICE and node.number > 0:
            return self._watch(node.args[0], lambda word, up: _to_the_end(bits(word, 0, node.number), up))
        if node.op is Op.EQ:
            return self._of_equal(*node.args)
        if node.op is Op.LT:
            return self._of_less(*node.args)
        return FOREVER.union(*map(self.of, node.args))

    def _of_gate(self, gate: Node) -> Bounds:
        """While one operand decides, the other does not matter. That with fewer counters in it is asked first."""
        first, second = sorted(gate.args, key=lambda arg: self._readers.depends[arg].bit_count())
        first_decides, second_decides = (arg if gate.op is Op.OR else not_(arg) for arg in (first, second))
        if not self.of(first):
            return _choose(first_decides, FOREVER, self.of(second))
        otherwise = self.of(second) | _choose(second_decides, FOREVER, self.of(first))
        return _choose(first_decides, self.of(first), otherwise)

    def _of_equal(self, a: Node, b: Node) -> Bounds:
        if b.op is Op.CONST and a.op is Op.AND and a.args[1].op is Op.CONST:
            return self._watch(a.args[0], lambda word, up: _to_a_match(word, up, a.args[1].number, b.number))
        if b.op is Op.CONST and a.op is Op.SLICE and a.number > 0:
            mask, value = a.ones << a.number, b.number << a.number
            top = a.number + a.width
            return self._watch(a.args[0], lambda word, up: _to_a_match(bits(word, 0, top), up, mask, value))
        moving, other = (a, b) if self._carries(a) else (b, a)

        def gap(word: Node, up: bool) -> Node:
            distance = sub(other, word) if up else sub(word, other)
            return mux(equal(word, other), const(0, word.width), add(distance, const(-1, word.width)))

        return self._watch(moving, gap) | self._steady(other, beside=moving)

    def _of_less(self, a: Node, b: Node) -> Bounds:
        moving, other = (a, b) if self._carries(a) else (b, a)

        def gap(word: Node, up: bool) -> Node:
            low, high = (word, other) if moving is a else (other, word)
            if up == (moving is a):  # They are closing in while low < high, and then parting until the word wraps.
                return mux(less(low, high), add(sub(high, low), const(-1, word.width)), _to_the_end(word, up))
            return mux(less(low, high), _to_the_end(word, up), sub(low, high))

        return self._watch(moving, gap) | self._steady(other, beside=moving)

    def _watch(self, word: Node, gap: Gap) -> Bounds:
        """The slack of a reader of `word` that notices nothing within `gap`."""

        def of_leaf(leaf: Node) -> Bounds:
            motion = self._motion(leaf)
            return motion.bounds | _steps(gap(leaf, motion.step > 0), motion.step) if motion else self.of(leaf)

        return self._of_tree(word, of_leaf) if self._carries(word) else self.of(word)

    def _of_tree(self, tree: Node, of_leaf: Callable[[Node], Bounds]) -> Bounds:
        known: dict[Node, Bounds] = {}

        def visit(node: Node) -> Bounds:
            if node not in known and node.op is Op.MUX:
                condition, if_set, if_clear = node.args
                known[node] = self.of(condition) | _choose(condition, visit(if_set), visit(if_clear))
            elif node not in known:
                known[node] = of_leaf(node)
            return known[node]

        return visit(tree)

    def _motion(self, node: Node) -> _Motion | None:
        if node.op is Op.STATE:
            return _Motion(self._counting.step, FOREVER) if self._carries(node) else None
        moving = next(filter(self._carries, _carried(node)), None)
        if moving is None or not (motion := self._motion(moving)):
            return None
        others = list(node.args)
        others.remove(moving)
        bounds = motion.bounds.union(*(self._steady(other, beside=moving) for other in others))
        up = motion.step > 0
        if node.op is Op.CONCAT:
            bounds |= _steps(_to_the_end(moving, up), motion.step)
        if node.op is Op.SEXT:
            bounds |= _steps(_to_the_end(bits(moving, 0, moving.width - 1), up), motion.step)
        turns_round = node.op is Op.NOT or (node.op is Op.SUB and moving is not node.args[0])
        return _Motion(-motion.step if turns_round else motion.step, bounds)

    def _steady(self, node: Node, *, beside: Node) -> Bounds:
        """The slack of an operand that must not count, for this counter or another, while the one `beside` it does."""
        if not self._carries(beside):
            return self.of(node)
        carried = self._readers.carries[node] & ~self._bit
        rivals = (other.when for other in self._readers.countings if carried & self._readers.bit[other.register])
        return self.of(node) | _choose(any_of(rivals), NONE, FOREVER)

    def _carries(self, node: Node) -> bool:
        return bool(self._readers.carries[node] & self._bit)


def _to_the_end(word: Node, up: bool) -> Node:
    """How far it can go without wrapping."""
    return not_(word) if up else word


def _to_a_match(word: Node, up: bool, mask: int, value: int) -> Node:
    """The gap of `word & mask == value`. All that match lie between `value` and `value | ~mask`."""
    if not up:
        word, value = not_(word), ~value & mask
    first, last = const(value, word.width), const(value | ~mask, word.width)
    unmasked = resize(not_(bits(word, 0, (mask & -mask).bit_length() - 1)), word.width)
    past = mux(less(last, word), not_(word), unmasked)
    return mux(less(word, first), sub(const(value - 1, word.width), word), past)


def _steps(gap: Node, step: int) -> Bounds:
    return frozenset([div(resize(gap, WORD), const(abs(step), WORD))])


def _choose(condition: Node, if_set: Bounds, if_clear: Bounds) -> Bounds:
    common = if_set & if_clear
    if if_set == if_clear:
        return common
    chosen = mux(condition, _least(if_set - common), _least(if_clear - common))
    return common if is_const(chosen, chosen.ones) else common | {chosen}


def _least(bounds: Bounds) -> Node:
    if not bounds or ZERO in bounds:
        return ZERO if bounds else const(-1, WORD)
    return reduce(lambda a, b: mux(less(a, b), a, b), sorted(bounds, key=by_serial))
