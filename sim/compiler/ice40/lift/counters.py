"""Makes one register of the flip-flops of each counter.

The gates that feed the guessed bits are compared with `count + 1` and with `count`, as decision diagrams. That gives
the exact conditions under which the bits count and hold, and the update

    count <= counting ? count + 1 : holding ? count : the rest

in which the rest is a constant if it always is one, and otherwise the gates as they were.
"""

from collections import Counter as Tally
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...logic import FALSE, TRUE, add, bits, concat, const, mux
from ...netlist import Netlist, Update
from ...nodes import WORD, Node, Op, Register, cone
from .diagrams import ALWAYS, NEVER, Diagrams, Function, TooHard
from .gates import flip_flops_of, gate_cone, inverted_if, is_gate, supports, under_common_choices
from .toggles import Literal, guess_counters

MOST_TESTS = 24  # In a condition, beside one for each bit. With more, the bits only look like a counter.


def lift_counters(netlist: Netlist) -> tuple[Netlist, dict[Node, Node]]:
    """The counted flip-flops lose their updates but are still read. What is to stand for each is returned."""
    flip_flops = flip_flops_of(netlist)
    support = supports(gate_cone(updates[-1].value for updates in flip_flops.values()))
    places: dict[Node, Node] = {}
    lifted: list[Update] = []
    for literals in guess_counters(flip_flops, support):
        counter = _Counter(literals[:WORD], support)
        try:
            lifted += [
                counter.update(updates) for updates in zip(*map(flip_flops.__getitem__, counter.bits), strict=True)
            ]
        except TooHard:
            continue
        places |= counter.places()
    kept = [update for update in netlist.updates if update.register not in places]
    return replace(netlist, updates=kept + lifted), places


class _Counter:
    def __init__(self, literals: list[Literal], support: dict[Node, int]) -> None:
        self.bits = [bit for bit, _ in literals]
        self._support = support
        self._own = sum(support[bit] for bit in self.bits)
        levels = [level for _, level in literals[:-1]]  # Nothing says which way up the top bit is.
        self._is_up = 2 * sum(levels) >= len(levels)
        self._inverted = [level != self._is_up for level in levels] + [False]
        init = sum((bit.number ^ self._inverted[index]) << index for index, bit in enumerate(self.bits))
        self._register = Register(len(self.bits), init, "counter")

    def places(self) -> dict[Node, Node]:
        return {
            bit: inverted_if(self._inverted[index], bits(self._register, index, 1))
            for index, bit in enumerate(self.bits)
        }

    def update(self, updates: Sequence[Update]) -> Update:
        value = under_common_choices([update.value for update in updates], self._next_count)
        return Update(self._register, value, updates[0].edge)

    def _word(self, lanes: Sequence[Node]) -> Node:
        return concat(map(inverted_if, self._inverted, lanes))

    def _next_count(self, lanes: Sequence[Node]) -> Node:
        if list(lanes) == self.bits:
            return self._register
        diagrams = Diagrams()
        is_variable = self._variables(lanes)
        for node in reversed(cone(lanes, stop=is_variable)):  # The counter's own bits come last, the top one first.
            if is_variable(node) and node not in self.bits:
                diagrams.variable(node)
        now = [diagrams.variable(bit) for bit in reversed(self.bits)][::-1]
        known: dict[Node, Function] = {}
        coming = [diagrams.of(lane, known, is_variable) for lane in lanes]

        # A reload may happen to equal `count + 1`. That is not worth a test, and bit 0 tells the two apart.
        from_low, from_high = (diagrams.of(lanes[0], {self.bits[0]: level}, is_variable) for level in (NEVER, ALWAYS))
        inverts, keeps = diagrams.choose(from_high, NEVER, from_low), diagrams.choose(from_low, NEVER, from_high)

        def when(condition: Function, wanted: list[Function]) -> Function:
            agreements = (diagrams.invert(diagrams.differ(*pair)) for pair in zip(coming, wanted, strict=True))
            return diagrams.without_rare(diagrams.all_of([condition, *agreements]), self.bits[-1])

        counting, holding = when(inverts, self._stepped(diagrams, now)), when(keeps, now)
        otherwise = diagrams.all_of(map(diagrams.invert, (counting, holding)))

        def rest(lane: Node, function: Function) -> Node:
            if diagrams.choose(otherwise, function, NEVER) == NEVER:
                return FALSE
            return TRUE if diagrams.choose(otherwise, function, ALWAYS) == ALWAYS else lane

        register, most = self._register, MOST_TESTS + len(lanes)
        value = register if otherwise == NEVER else self._word(list(map(rest, lanes, coming)))
        value = mux(diagrams.gates(holding, most), register, value)
        counted = add(register, const(1 if self._is_up else -1, register.width))
        return mux(diagrams.gates(counting, most), counted, value)

    def _stepped(self, diagrams: Diagrams, now: list[Function]) -> list[Function]:
        stepped, carry = [], ALWAYS
        for bit, inverted in zip(now, self._inverted, strict=True):
            stepped.append(diagrams.differ(bit, carry))
            carry = diagrams.all_of([carry, bit if inverted != self._is_up else diagrams.invert(bit)])
        return stepped

    def _variables(self, lanes: Sequence[Node]) -> Callable[[Node], bool]:
        """Where the diagrams stop: at logic that does not read the counter, and at shared logic that reads its
        top bit. That is no carry but a control, such as the comparison with its limit.
        """
        support, top = self._support, self._support[self.bits[-1]]

        def is_apart(node: Node) -> bool:
            return not is_gate(node) or not support[node] & self._own

        users = Tally(node for lane in lanes for node in cone([lane], stop=is_apart))

        def is_variable(node: Node) -> bool:
            if node.op in (Op.NOT, Op.CONST):
                return False
            return is_apart(node) or (users[node] > 1 and support[node] & top != 0)

        return is_variable
