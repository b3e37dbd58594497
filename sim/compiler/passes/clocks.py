"""Leaves one clock: afterwards everything changes at an edge of the fastest oscillator, or with no edge at all.

A clock from a flip-flop, a gate or a pin gets an edge detector. So `always @(posedge slow) q <= d` becomes

    seen <= slow                          with no edge
    q    <= slow & ~seen ? d : q          with no edge

which costs nothing until `slow` or `d` changes. A slower oscillator becomes a counter of the fastest one's
cycles and an enable, so each of its edges comes with the next edge of the fastest. The gate of a PLL or an internal
oscillator that can be stopped becomes an enable too.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache

from ..logic import FALSE, TRUE, add, and_, const, less, mux, not_, or_
from ..netlist import EVERY_CYCLE, Edge, Netlist, Update, split_gate
from ..nodes import Node, Op, Register, cone
from ..trees import map_leaves

Moment = tuple[Edge | None, Node]  # An edge of the main clock or none, and the condition under which it counts.


def reduce_clocks(netlist: Netlist) -> Netlist:
    read = set(cone(netlist.roots()))
    rates = {source: hz for source, hz in netlist.oscillators.items() if source in read}
    rates = rates or netlist.oscillators or {Register(1): Fraction(1)}
    clocks = _Clocks(rates)
    edges = {_plain(part.edge)[0] for part in netlist.parts if part.edge}
    # What a gated clock samples must not have moved at the very edge that it was made from.
    derived = [edge.clock for edge in edges if edge.clock not in rates]
    is_gated = any(source in rates for source in cone(derived))

    def moments(edge: Edge | None) -> list[Moment]:
        if edge is None:
            return [(None, TRUE)]
        if edge == EVERY_CYCLE:
            return [(Edge(clocks.main), TRUE)]
        edge, runs = _plain(edge)
        found = clocks.detected(edge) if is_gated or edge.clock not in rates else clocks.direct(edge)
        return [(main_edge, and_(runs, enable)) for main_edge, enable in found]

    updates = [
        Update(update.register, mux(enable, update.value, update.register), edge)
        for update in netlist.updates
        for edge, enable in moments(update.edge)
    ]
    writes = [
        replace(write, enable=and_(enable, write.enable), edge=edge)
        for write in netlist.writes
        for edge, enable in moments(write.edge)
    ]
    levels = [update for source in rates for update in clocks.level(source)]  # Pruned, unless it is read as data.
    updates = _merged([*updates, *levels, *clocks.updates])
    # Outputs are read after the falling edge. So a clock that only goes to a pin need not be stepped.
    low: dict[Node, Node] = {source: FALSE for source, hz in rates.items() if hz == clocks.hz}
    outputs = Netlist(outputs=netlist.outputs).substitute(low).outputs
    return replace(netlist, outputs=outputs, oscillators={clocks.main: clocks.hz}, updates=updates, writes=writes)


def _plain(edge: Edge) -> tuple[Edge, Node]:
    """Without an inverter or a gate, and whether the gate lets it through."""
    if edge.clock.op is Op.NOT:
        edge = Edge(edge.clock.args[0], not edge.rising)
    clock, runs = split_gate(edge.clock)
    return Edge(clock, edge.rising), runs


class _Clocks:
    """Says when an edge comes. `updates` are those of the registers that it has had to add."""

    def __init__(self, rates: dict[Register, Fraction]) -> None:
        self.main = Register(1)  # Not the oscillator itself, whose level may be read as data.
        self.hz = Fraction(max(rates.values()))
        self.updates: list[Update] = []
        self._ratios: dict[Node, Fraction] = {source: hz / self.hz for source, hz in rates.items()}
        self._rise, self._fall = Edge(self.main, rising=True), Edge(self.main, rising=False)
        self.detected = cache(self._detected)
        self._phase = cache(self._add_phase)

    def _detected(self, edge: Edge) -> list[Moment]:
        seen = Register(1, init=edge.rising)  # So that power-on is no edge.
        self.updates.append(Update(seen, edge.clock, None))
        return [(None, and_(edge.clock, not_(seen)) if edge.rising else and_(not_(edge.clock), seen))]

    def direct(self, edge: Edge) -> list[Moment]:
        ratio = self._ratios[edge.clock]
        if ratio == 1:
            return [(self._rise if edge.rising else self._fall, TRUE)]
        # Its phase goes round `turn` by `step` in each half cycle. It rises at 0, and falls half way round.
        step, turn = ratio.numerator, 2 * ratio.denominator
        phase, crossing = self._phase(edge.clock), 0 if edge.rising else ratio.denominator
        moments: list[Moment] = [(self._rise, _within(phase, crossing - step, step, turn))]
        moments.append((self._fall, _within(phase, crossing, step, turn)))  # The phase has moved on by then.
        return [moments[crossing % 2]] if step == 1 else moments

    def level(self, source: Register) -> Iterator[Update]:
        for rising in (True, False):
            for edge, enable in self.direct(Edge(source, rising)):
                yield Update(source, mux(enable, TRUE if rising else FALSE, source), edge)

    def _add_phase(self, source: Node) -> Register:
        step, turn = self._ratios[source].numerator, 2 * self._ratios[source].denominator
        width = turn.bit_length()
        phase = Register(width, init=turn - step)
        wraps = not_(less(phase, const(turn - 2 * step, width)))
        advanced = add(phase, const(2 * step, width))
        wrapped = add(phase, const(2 * step - turn, width))
        self.updates.append(Update(phase, mux(wraps, wrapped, advanced), self._rise))
        return phase


def _within(phase: Node, start: int, length: int, turn: int) -> Node:
    """Whether `phase` is one of the `length` values from `start` on, round a circle of `turn`."""
    start, end = start % turn, start % turn + length
    reached = not_(less(phase, const(start, phase.width)))
    if end > turn:
        return or_(reached, less(phase, const(end - turn, phase.width)))
    return and_(reached, less(phase, const(end, phase.width)))


def _merged(updates: list[Update]) -> list[Update]:
    """One update for each register and edge. Where a later one holds the register, the earlier one decides."""
    merged: dict[tuple[Register, Edge | None], Node] = {}
    for update in updates:
        key = update.register, update.edge
        merged[key] = _instead_of_holding(update, merged[key]) if key in merged else update.value
    return [Update(register, value, edge) for (register, edge), value in merged.items()]


def _instead_of_holding(update: Update, fallback: Node) -> Node:
    return map_leaves(update.value, lambda leaf: fallback if leaf is update.register else leaf)
