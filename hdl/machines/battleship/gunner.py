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
        diagonal = (x + y if plan % 2 else x - y) * (1 if plan < 2 else -1)
        return diagonal % 3, sum(it in (0, SIDE - 1) for it in square), chance.random()

    order = [{"x": x, "y": y} for x, y in sorted(product(range(SIDE), repeat=2), key=priority)]
    return (order * 2)[:PLAN_LENGTH]


class Gunner(wiring.Component):
    """While `run` is high, goes through the squares in the order of `plan`, reading the `chart` `at` each.

    It stops, with `found`, on the first unknown square beside a hit if a ship is `wounded`, and
    otherwise on the first unknown square of all.
    """

    def __init__(self) -> None:
        inputs = {"run": In(1), "wounded": In(1), "plan": In(range(PLANS)), "chart": In(CHART)}
        super().__init__(inputs | {"at": Out(SQUARE), "found": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order = block_rom(m, "order", SQUARE, [it for plan in range(PLANS) for it in hunting_order(plan)])
        index = Signal(range(PLAN_LENGTH))
        waited = Signal(2)  # For the order, and then for the chart.
        unknown = ~self.chart.shot & ~self.chart.clear
        m.d.comb += [order.addr.eq(Cat(index, self.plan)), self.at.eq(order.data)]
        m.d.comb += self.found.eq(waited[1] & unknown & (self.chart.lead | ~self.wounded))
        with m.If(~self.run | self.found):
            m.d.sync += [index.eq(0), waited.eq(0)]
        with m.Elif(waited[1]):
            m.d.sync += [index.eq(index + 1), waited.eq(0)]
        with m.Else():
            m.d.sync += waited.eq(waited + 1)
        return m


def claim_sensible_aim(proof: Proof) -> None:
    proof.m.submodules.gunner = gunner = Gunner()
    chart = gunner.chart
    proof.m.d.comb += [it.eq(proof.anything(len(Cat(it)))) for it in (gunner.run, gunner.wounded, gunner.plan, chart)]
    proof.claim(
        "for any chart, it aims on the board, and never at a square that is shot or known to be clear",
        (gunner.at.x < SIDE) & (gunner.at.y < SIDE) & ~chart.shot & ~chart.clear,
        when=gunner.found,
    )
    proof.claim("while a ship is wounded, it aims only beside a hit", chart.lead, when=gunner.found & gunner.wounded)
