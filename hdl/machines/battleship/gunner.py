"""The automaton's aim. It is wired to the chart alone, so it cannot peek."""

import random
from itertools import product

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...claims import Proof
from ...parts.tables import block_rom
from .sea import CHART, SIDE, SQUARE

PLANS, PLAN_LENGTH = 4, 128


def hunting_order(plan: int) -> list[dict[str, int]]:
    """Every third diagonal first, which finds all the long ships; inner squares first, as they clear more."""
    chance = random.Random(plan)

    def priority(square: tuple[int, ...]) -> tuple[int, int, float]:
        x, y = square
        diagonal = x + y if plan % 2 else x - y
        if plan >= 2:
            diagonal = -diagonal
        edges = sum(coordinate in (0, SIDE - 1) for coordinate in square)
        return diagonal % 3, edges, chance.random()

    order = [{"x": x, "y": y} for x, y in sorted(product(range(SIDE), repeat=2), key=priority)]
    return (order * 2)[:PLAN_LENGTH]  # Padded to a power of two.


class Gunner(wiring.Component):
    """Goes through the squares in a hunting order, three cycles to each, and stops at the first that is worth a shot.

    run: high for as long as it is to search.
    plan: which order.
    wounded: a ship is hit but afloat, so only a square beside a hit will do.
    at: the square under consideration.
    chart: what is known of that square, a cycle later.
    found: high for a cycle when `at` is the one.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "run": In(1),
                "plan": In(range(PLANS)),
                "wounded": In(1),
                "at": Out(SQUARE),
                "chart": In(CHART),
                "found": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        squares = [square for plan in range(PLANS) for square in hunting_order(plan)]
        order = block_rom(m, "order", SQUARE, squares)
        index = Signal(range(PLAN_LENGTH))
        waited = Signal(2)  # For the order, and then for the chart.
        unknown = ~self.chart.shot & ~self.chart.clear
        is_charted = waited[1]
        will_do = unknown & (self.chart.lead | ~self.wounded)
        m.d.comb += [
            order.addr.eq(Cat(index, self.plan)),
            self.at.eq(order.data),
            self.found.eq(is_charted & will_do),
        ]
        with m.If(~self.run | self.found):
            m.d.sync += [index.eq(0), waited.eq(0)]
        with m.Elif(is_charted):
            m.d.sync += [index.eq(index + 1), waited.eq(0)]
        with m.Else():
            m.d.sync += waited.eq(waited + 1)
        return m


def claim_sensible_aim(proof: Proof) -> None:
    proof.m.submodules.gunner = gunner = Gunner()
    chart = gunner.chart
    for port in gunner.run, gunner.wounded, gunner.plan, chart.as_value():
        proof.m.d.comb += port.eq(proof.anything(len(port)))
    proof.claim(
        "for any chart, it aims on the board, and never at a square that is shot or known to be clear",
        (gunner.at.x < SIDE) & (gunner.at.y < SIDE) & ~chart.shot & ~chart.clear,
        when=gunner.found,
    )
    proof.claim("while a ship is wounded, it aims only beside a hit", chart.lead, when=gunner.found & gunner.wounded)
