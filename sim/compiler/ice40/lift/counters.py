"""Makes one register of the flip-flops of each counter.

The gates that feed the guessed bits are compared with `count + 1` and with `count`, as decision diagrams. That gives
conditions under which the bits are sure to count and to hold, and the update

    count <= counting ? count + 1 : holding ? count : the rest

in which a bit of the rest is a constant if it always is one, and otherwise the gates as they were.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ...logic import FALSE, TRUE, add, bits, concat, const, mux
from ...netlist import Netlist, Update
from ...nodes import WORD, Node, Op, Register
from ...trees import leaves
from .diagrams import ALWAYS, NEVER, Diagrams, Function, TooHard
from .gates import (
    FlipFlops,
    Literal,
    flip_flops_of,
    gate_cone,
    inverted_if,
    is_gate,
    readers_of,
    supports,
    under_common_choices,
)
from .toggles import NARROWEST, guess_counters

MOST_FLAGS = 2  # A flag that follows the count can pass for its top bit, so a guess is tried without them too.
CONTROL = 3  # Bits of the counter that a gate must steer to be a control.
# For each bit: the work on the diagrams, and the tests in a condition. With more, it only looks like a counter.
MOST_STEPS, MOST_TESTS = 500, 6


def lift_counters(netlist: Netlist) -> tuple[Netlist, dict[Node, Node]]:
    """The counted flip-flops lose their updates but are still read. What is to stand for each is returned."""
    flip_flops = flip_flops_of(netlist)
    support = supports(gate_cone(updates[-1].value for updates in flip_flops.values()))
    places: dict[Node, Node] = {}
    lifted: list[Update] = []
    for guess in guess_counters(flip_flops, support, taken=places):
        widths = range(min(len(guess), WORD), NARROWEST - 1, -1)
        for counter in (_Counter(guess[:width], support) for width in widths[: 1 + MOST_FLAGS]):
            with suppress(TooHard):
                updates = counter.updates(flip_flops)
                if counter.counted in leaves(updates[-1].value):
                    lifted += updates
                    places |= counter.places()
                    break
    kept = [update for update in netlist.updates if update.register not in places]
    return replace(netlist, updates=kept + lifted), places


class _Counter:
    def __init__(self, literals: list[Literal], support: dict[Node, int]) -> None:
        self._bits = [bit for bit, _ in literals]
        self._support = support
        levels = [level for _, level in literals[:-1]]  # Nothing says which way up the top bit is.
        self._is_up = 2 * sum(levels) >= len(levels)
        self._inverted = [level != self._is_up for level in levels] + [False]
        init = sum((bit.number ^ self._inverted[index]) << index for index, bit in enumerate(self._bits))
        self._register = Register(len(literals), init, "counter")
        self.counted = add(self._register, const(1 if self._is_up else -1, len(literals)))

    def places(self) -> dict[Node, Node]:
        return {
            bit: inverted_if(self._inverted[index], bits(self._register, index, 1))
            for index, bit in enumerate(self._bits)
        }

    def updates(self, flip_flops: FlipFlops) -> list[Update]:
        updates = []
        for alike in zip(*(flip_flops[bit] for bit in self._bits), strict=True):
            value = under_common_choices([update.value for update in alike], self._next_count)
            updates.append(Update(self._register, value, alike[0].edge))
        return updates

    def _next_count(self, lanes: Sequence[Node]) -> Node:
        width = len(lanes)
        diagrams = Diagrams(MOST_STEPS * width)
        variables = {node: diagrams.variable(node) for node in [*self._other_inputs(lanes), *reversed(self._bits)]}
        now = [variables[bit] for bit in self._bits]
        known = dict(variables)
        coming = [diagrams.of(lane, known) for lane in lanes]

        def when(condition: Function, wanted: list[Function]) -> Function:
            agreements = (diagrams.agree(*pair) for pair in zip(coming, wanted, strict=True))
            exact = diagrams.all_of([condition, *agreements])
            return diagrams.without_rare(exact, self._bits[-1])

        # A reload may happen to equal `count + 1`. That is not worth a test, and bit 0 tells the two apart.
        from_low, from_high = (diagrams.of(lanes[0], variables | {self._bits[0]: level}) for level in (NEVER, ALWAYS))
        counting = when(diagrams.choose(from_high, NEVER, from_low), self._stepped(diagrams, now))
        is_counting = diagrams.gates(counting, MOST_TESTS * width)
        if not self._counts_through_low_bits(is_counting):
            return concat(map(inverted_if, self._inverted, lanes))
        holding = when(diagrams.choose(from_low, NEVER, from_high), now)
        otherwise = diagrams.all_of(map(diagrams.invert, (counting, holding)))

        def rest(lane: Node, function: Function) -> Node:
            if diagrams.choose(otherwise, function, NEVER) == NEVER:
                return FALSE
            return TRUE if diagrams.choose(otherwise, function, ALWAYS) == ALWAYS else lane

        value: Node = self._register
        if otherwise != NEVER:
            value = concat(map(inverted_if, self._inverted, map(rest, lanes, coming)))
        value = mux(diagrams.gates(holding, MOST_TESTS * width), self._register, value)
        return mux(is_counting, self.counted, value)

    def _counts_through_low_bits(self, is_counting: Node) -> bool:
        """If not, they are no part of the counter, but a state that enables it. The controls may read them too."""
        diagrams = Diagrams(MOST_STEPS * len(self._bits))
        low_bits = [diagrams.variable(bit) for bit in self._bits[:-1][:NARROWEST]]
        inputs = [node for node in gate_cone([is_counting]) if not is_gate(node) and node.op is not Op.CONST]
        try:
            counting = diagrams.of(is_counting, {node: diagrams.variable(node) for node in inputs})
            low_values = product(*((bit, diagrams.invert(bit)) for bit in low_bits))
            return all(diagrams.all_of([*levels, counting]) != NEVER for levels in low_values)
        except TooHard:
            return True

    def _stepped(self, diagrams: Diagrams, now: list[Function]) -> list[Function]:
        stepped, carry = [], ALWAYS
        for bit, inverted in zip(now, self._inverted, strict=True):
            stepped.append(diagrams.differ(bit, carry))
            carry = diagrams.all_of([carry, bit if inverted != self._is_up else diagrams.invert(bit)])
        return stepped

    def _other_inputs(self, lanes: Sequence[Node]) -> list[Node]:
        """Where the diagrams stop: at logic that does not read the counter, and at the controls that do."""
        support = self._support
        own, top = sum(support[bit] for bit in self._bits), support[self._bits[-1]]
        nodes = gate_cone(lanes)
        readers = readers_of(lanes, nodes)
        direct: dict[Node, set[Node]] = defaultdict(set)  # The lanes that read it other than through a control.
        for lane in lanes:
            direct[lane].add(lane)

        def is_control(gate: Node) -> bool:
            """No carry reads the top bit, but the comparison with a limit does."""
            if not support[gate] & top or readers[gate].bit_count() == 1:
                return False
            return bool(support[gate] & ~own) or len(direct[gate]) >= CONTROL

        inputs = []
        for node in reversed(nodes):
            if not direct[node] or node.op is Op.CONST or node in self._bits:
                continue
            if node.op is not Op.NOT and (not support[node] & own or is_control(node)):
                inputs.append(node)
            else:
                for arg in node.args:
                    direct[arg] |= direct[node]
        return inputs
