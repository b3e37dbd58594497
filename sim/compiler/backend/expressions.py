"""Writes a task's nodes as expressions, each in the deepest block that holds all its uses.

    if go:  a = sel ? x * y : 0             the product is worked out only when go and sel are high
            b = x + y                       and the sum only when go is

A multiplexer with costly arms is an `if`, and any other a `select`. So is one whose condition comes from gates:
in a netlist that is mostly data, on which the host's processor would guess wrong. A node that is cheap is repeated
in each block that uses it, rather than worked out before them whether it is needed or not.
"""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from ..netlist import Write
from ..nodes import Node, Op, cone
from ..trials import GATES
from .branches import Block
from .layout import SLOT, Layout
from .wat import convert, get, number, op, tee, truncate, type_of

CHEAP, COSTLY = 3, 4  # In operations: a node that may be repeated, and arms that are worth a branch.
MOST_HELD = 3  # A block's shared nodes stay in locals if they are so few.

_BITWISE = {Op.AND: "and", Op.OR: "or", Op.XOR: "xor"}
_ARITHMETIC = {Op.ADD: "add", Op.SUB: "sub", Op.MUL: "mul"}
_MASKED = {Op.SLICE, Op.SEXT, Op.NOT, Op.OR, Op.XOR, *_ARITHMETIC}  # Those that may save by being loose.
_TESTS = {Op.EQ: "eq", Op.LT: "lt_u"}


class Expressions:
    """For the blocks under `top`. `reads` gathers the registers, memories and `cached` nodes that are loaded."""

    def __init__(self, top: Block, cached: set[Node], layout: Layout) -> None:
        self.reads: set[Node] = set()
        self.locals: set[str] = set()
        self._cached, self._layout = cached, layout
        self._kept: dict[Node, str] = {}  # How to read each value that is sure to be set at this point.
        self._arms: dict[tuple[Node, Block], tuple[Block, Block]] = {}  # Of each multiplexer that is an `if`.
        self._uses: Tally[Node] = Tally()
        self._place(top)

    def _is_loaded(self, node: Node) -> bool:
        return not node.args or node in self._cached

    def _place(self, top: Block) -> None:
        users: dict[Node, dict[Block, None]] = defaultdict(dict)
        for node, block in _roots(top):
            users[node][block] = None
            self._uses[node] += 1
        nodes = [node for node in cone(users, stop=self._is_loaded) if not self._is_loaded(node)]
        self._uses.update(arg for node in nodes for arg in node.args)

        size: Tally[Node] = Tally()  # Of its whole expression,
        own: Tally[Node] = Tally()  # and of the part that nothing else needs.
        for node in nodes:
            operations = max(1, len(node.args) - 1)
            below = sum(size[arg] for arg in node.args)
            size[node] = min(operations + below, CHEAP + 1)  # Only whether it is cheap matters.
            own[node] = len(node.args) + sum(own[arg] for arg in node.args if self._uses[arg] == 1)

        for node in reversed(nodes):
            blocks = list(users[node])
            if len(blocks) > 1 and size[node] > CHEAP:
                blocks = [reduce(_common_block, blocks)]
                blocks[0].shared.append(node)
            is_choice = node.op is Op.MUX and node.args[0].op not in GATES
            is_lazy = is_choice and sum(own[arm] for arm in node.args[1:] if self._uses[arm] == 1) >= COSTLY
            for block in blocks:
                places = [block] * len(node.args)
                if is_lazy:
                    places[1:] = self._arms[node, block] = Block(block), Block(block)
                for arg, place in zip(node.args, places, strict=True):
                    users[arg][place] = None

    def enter(self, block: Block) -> tuple[str, int]:
        """The statements for a block's shared nodes, and what to give `leave` at its end."""
        mark = len(self._kept)
        nodes = [node for node in reversed(block.shared) if node not in self._kept]
        if len(nodes) > MOST_HELD:
            return "".join(self._set_aside(node, block) for node in nodes), mark
        return "".join(f"(drop {self.value(node, block)})\n" for node in nodes), mark

    def _set_aside(self, node: Node, block: Block) -> str:
        """In memory. Many live locals run no faster, and thousands take wasmtime minutes to compile."""
        value = self._operation(node, block, loose=False)
        address = number(self._layout.address(("aside", len(self._kept))))
        self._kept[node] = op("load", node.width, address)
        return op("store", node.width, address, value) + "\n"

    def leave(self, mark: int) -> None:
        while len(self._kept) > mark:
            self._kept.popitem()

    def value(self, node: Node, block: Block, *, loose: bool = False) -> str:
        """If it may be `loose`, the bits above its width are not cleared.

        The expressions that this returns must run in the order in which they were asked for.
        """
        if node.op is Op.CONST:
            return number(node.number, node.width)
        if node in self._kept:
            return self._kept[node]
        if self._is_loaded(node):
            self.reads.add(node)
            return op("load", node.width, number(self._layout.address(node)))
        if self._uses[node] < 2:
            return self._operation(node, block, loose)
        expression = self._operation(node, block, loose=False)
        local = self._local(node.width, len(self._kept))
        self._kept[node] = get(local)
        return tee(local, expression)

    def word_address(self, memory: Node, address: Node, block: Block) -> str:
        self.reads.add(memory)
        offset = op("mul", 32, convert(self.value(address, block), address.width, 32), number(SLOT))
        return op("add", 32, offset, number(self._layout.address(memory)))

    def _local(self, width: int, index: object) -> str:
        self.locals.add(name := f"${type_of(width)}_{index}")
        return name

    def _operation(self, node: Node, block: Block, loose: bool) -> str:
        kind, width = node.op, node.width

        def exact(value: str) -> str:
            return value if loose else truncate(value, width)

        if kind is Op.READ:
            return op("load", width, self.word_address(node.args[0], node.args[1], block))
        if kind is Op.MUX:
            return self._mux(node, block)
        if kind is Op.CONCAT:
            return self._concat(node, block)
        leeway = self._leeway(node, loose)
        values = [self.value(arg, block, loose=free) for arg, free in zip(node.args, leeway, strict=True)]
        operand_width = node.args[0].width
        if kind in _BITWISE:
            return op(_BITWISE[kind], width, *values)
        if kind in _ARITHMETIC:
            return exact(op(_ARITHMETIC[kind], width, *values))
        if kind in _TESTS:
            return op(_TESTS[kind], operand_width, *values)
        if kind is Op.NOT and node.args[0].op in _TESTS:
            return op("eqz", 1, *values)  # This folds into the test.
        if kind is Op.NOT:
            return op("xor", width, *values, number(node.ones, width))
        if kind is Op.SLICE:
            shifted = op("shr_u", operand_width, *values, number(node.number, operand_width))
            shifted = convert(shifted if node.number else values[0], operand_width, width)
            return shifted if node.number + width == operand_width else exact(shifted)
        if kind is Op.SEXT:
            spare = number((32 if width <= 32 else 64) - operand_width, width)
            at_the_top = op("shl", width, convert(values[0], operand_width, width), spare)
            return exact(op("shr_s", width, at_the_top, spare))
        if kind is Op.PARITY:
            return truncate(convert(op("popcnt", operand_width, *values), operand_width, 1), 1)
        return self._guarded(node, *values)

    def _leeway(self, node: Node, loose: bool) -> list[bool]:
        """Which operands may be loose. An AND needs only one that is exact, so that is the one that costs less so."""
        if node.op is Op.AND and not loose:
            exact = min(node.args, key=lambda arg: arg.op in _MASKED and self._uses[arg] < 2)
            return [arg is not exact for arg in node.args]
        if node.op is Op.SLICE:
            return [loose or node.number + node.width < node.args[0].width]
        may_be = node.op in _ARITHMETIC or node.op is Op.SEXT or (loose and (node.op in _BITWISE or node.op is Op.NOT))
        return [may_be] * len(node.args)

    def _guarded(self, node: Node, a: str, b: str) -> str:
        """WebAssembly traps on a division by 0, and takes a shift's amount modulo the size. Both must give 0."""
        width, b_width = node.width, node.args[1].width
        kept = self._local(b_width, "operand")
        b, zero = tee(kept, b), number(0, width)
        if node.op in (Op.SHL, Op.SHR):
            result = op("shl" if node.op is Op.SHL else "shr_u", width, a, convert(b, b_width, width))
            result = truncate(result, width) if node.op is Op.SHL else result
            if 1 << b_width <= (32 if width <= 32 else 64):
                return result
            return f"(select {result} {zero} {op('lt_u', b_width, get(kept), number(width, b_width))})"
        is_zero = op("eqz", width, get(kept))
        divisor = op("or", width, b, convert(is_zero, 1, width))
        return f"(select {zero} {op('div_u' if node.op is Op.DIV else 'rem_u', width, a, divisor)} {is_zero})"

    def _mux(self, node: Node, block: Block) -> str:
        condition, if_set, if_clear = node.args
        if (node, block) not in self._arms:
            return f"(select {' '.join(self.value(arg, block) for arg in (if_set, if_clear, condition))})"
        test, arms = self.value(condition, block), []
        for arm, inner in zip((if_set, if_clear), self._arms[node, block], strict=True):
            shared, mark = self.enter(inner)
            arms.append(shared + self.value(arm, inner))
            self.leave(mark)
        return f"(if (result {type_of(node.width)}) {test} (then {arms[0]}) (else {arms[1]}))"

    def _concat(self, node: Node, block: Block) -> str:
        terms, constant, offset = [], 0, 0
        for part in node.args:
            if part.op is Op.CONST:
                constant |= part.number << offset
            else:
                term = convert(self.value(part, block), part.width, node.width)
                terms.append(op("shl", node.width, term, number(offset, node.width)) if offset else term)
            offset += part.width
        terms += [number(constant, node.width)] if constant else []
        return reduce(lambda a, b: op("or", node.width, a, b), terms)


def _roots(block: Block) -> Iterator[tuple[Node, Block]]:
    for branch in block.branches:
        yield branch.condition, block
        yield from _roots(branch.if_set)
        yield from _roots(branch.if_clear)
    for sink, value in block.assignments:
        for node in [sink.address, sink.data, sink.mask] if isinstance(sink, Write) else [value]:
            yield node, block


def _common_block(a: Block, b: Block) -> Block:
    while a is not b:
        a, b = (a, b) if a.depth > b.depth else (b, a)
        assert a.parent
        a = a.parent
    return a
