"""Replaces each wire by what drives it.

A front end meets `y = x + 1` before `x = a & b`, and so makes ADD(wire x, 1). This pass makes that
ADD(AND(a, b), 1).

A word may depend on itself though none of its bits does. In `carry = {a[2:0] & carry[2:0], cin}` all four bits
need the low three, those need the low two, and so on down to `cin`. So inside a loop each node is asked for only
the bits that are needed. If those lead back to the very same bits, it is a combinational loop. That is refused,
unless `latches` is set: then it is cut there, and handed to `loops`.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ....hdl.errors import BadInput
from ..logic import bits, concat, const, mux, rebuild, sign_extend
from ..netlist import Netlist
from ..nodes import Node, Op, Register, Wire, compiling
from .loops import Cut, close_loop


def connect_wires(netlist: Netlist, *, latches: bool = False) -> Netlist:
    added = Netlist(notices=list(netlist.notices))
    with compiling():
        connected = netlist.map_roots(_Connector(added if latches else None).resolve)
    return replace(connected, updates=connected.updates + added.updates, notices=added.notices)


def resolve(node: Node) -> Node:
    """To see whether a node is a constant or a certain register. The result is not for use in a netlist."""
    with compiling():
        return _Connector(Netlist()).resolve(node)


def _operands(node: Node) -> Sequence[Node]:
    return [node.driver or const(0, node.width)] if isinstance(node, Wire) else node.args


class _Connector:
    """Finds the loops with Tarjan's algorithm for strongly connected components."""

    def __init__(self, latches: Netlist | None) -> None:
        self._latches = latches  # Where their registers go, if they are allowed.
        self._resolved: dict[Node, Node] = {}
        self._open: dict[Node, int] = {}  # The nodes that are met but not resolved, numbered in order.

    def resolve(self, node: Node) -> Node:
        if node not in self._resolved:
            self._visit(node)
        return self._resolved[node]

    def _visit(self, node: Node) -> int:
        """Returns the number of the first open node that this one leads to, or more than its own if there is none."""
        number = self._open[node] = len(self._open)
        first = number + 1
        operands = _operands(node)
        for operand in operands:
            if operand not in self._resolved:
                first = min(first, self._open[operand] if operand in self._open else self._visit(operand))
        if first > number:
            del self._open[node]
            new = [self._resolved[operand] for operand in operands]
            self._resolved[node] = new[0] if isinstance(node, Wire) else rebuild(node, new)
        elif first == number:
            members = [self._open.popitem()[0] for _ in range(len(self._open) - number)]
            loop = _Loop(self._resolved, may_cut=self._latches is not None)
            found = {member: loop.part(member, 0, member.width) for member in members}
            self._resolved |= close_loop(self._latches, loop.cuts, found) if self._latches and loop.cuts else found
            return number + 1
        return first


class _Loop:
    """Resolves the nodes of one loop. All else that they read is `resolved` already."""

    def __init__(self, resolved: dict[Node, Node], *, may_cut: bool) -> None:
        self._resolved, self._may_cut = resolved, may_cut
        self._stand_ins: dict[tuple[Node, int, int], tuple[Node, str]] = {}
        self._parts: dict[tuple[Node, int, int], Node] = {}
        self._path: dict[tuple[Node, int, int], None] = {}

    @property
    def cuts(self) -> list[Cut]:
        return [Cut(stand_in, self._parts[key], place) for key, (stand_in, place) in self._stand_ins.items()]

    def part(self, node: Node, low: int, width: int) -> Node:
        if node in self._resolved:
            return bits(self._resolved[node], low, width)
        key = node, low, width
        if key in self._path:
            return self._cut(node, low, width)
        if key not in self._parts:
            self._path[key] = None
            self._parts[key] = self._compute(node, low, width)
            del self._path[key]
        return self._parts[key]

    def _cut(self, node: Node, low: int, width: int) -> Node:
        key, path = (node, low, width), list(self._path)
        places = [step.place for step, _, _ in path[path.index(key) :] if isinstance(step, Wire) and step.place]
        if not self._may_cut:
            through = ", ".join(list(dict.fromkeys(places))[:4])
            raise BadInput(f"there is a combinational loop (through {through}); put a register in it")
        if width > 1:
            return concat([self.part(node, bit, 1) for bit in range(low, low + width)])
        return self._stand_ins.setdefault(key, (Register(1), min(places, default="the design")))[0]

    def _whole(self, node: Node) -> Node:
        return self.part(node, 0, node.width)

    def _compute(self, node: Node, low: int, width: int) -> Node:
        args, high = _operands(node), low + width
        match node.op:
            case Op.WIRE | Op.SLICE:
                return self.part(args[0], node.number + low, width)
            case Op.CONCAT:
                return self._of_parts(args, low, high)
            case Op.SEXT:
                start = min(low, args[0].width - 1)
                return sign_extend(self.part(args[0], start, min(high, args[0].width) - start), width)
            case Op.AND | Op.OR if args[1].op is Op.CONST:
                return self._masked(node, low, width)
            case Op.NOT | Op.AND | Op.OR | Op.XOR:
                return rebuild(node, [self.part(arg, low, width) for arg in args])
            case Op.MUX:
                condition = self._whole(args[0])
                if condition.op is Op.CONST:
                    return self.part(args[1] if condition.number else args[2], low, width)
                return mux(condition, self.part(args[1], low, width), self.part(args[2], low, width))
            case Op.ADD | Op.SUB | Op.MUL:
                return bits(rebuild(node, [self.part(arg, 0, high) for arg in args]), low, width)
            case Op.SHL:
                return bits(rebuild(node, [self.part(args[0], 0, high), self._whole(args[1])]), low, width)
            case Op.SHR:
                return bits(rebuild(node, [self.part(args[0], low, node.width - low), self._whole(args[1])]), 0, width)
        return bits(rebuild(node, [self._whole(arg) for arg in args]), low, width)

    def _of_parts(self, parts: Sequence[Node], low: int, high: int) -> Node:
        found = []
        for part in parts:
            start, stop = max(low, 0), min(high, part.width)
            if start < stop:
                found.append(self.part(part, start, stop - start))
            low, high = low - part.width, high - part.width
        return concat(found)

    def _masked(self, node: Node, low: int, width: int) -> Node:
        """The bits that a constant decides do not depend on the other operand."""
        word, mask = node.args
        deciding = int(node.op is Op.OR)
        found = []
        for bit, run in groupby(mask.number >> place & 1 for place in range(low, low + width)):
            length = len(list(run))
            found.append(const(-bit, length) if bit == deciding else self.part(word, low, length))
            low += length
        return concat(found)
