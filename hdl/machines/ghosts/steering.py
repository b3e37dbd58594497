"""Which way a ghost turns."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...claims import Proof
from .shapes import SIDE_BITS, STEPS, Heading, vector


class Steering(wiring.Component):
    """Of the ways that are `open`, a bit for each heading, `way` is the one that comes nearest the target.

    `offset` is the target less the ghost's tile. It is combinational, and squares nothing: a step u
    changes the squared distance by 1 - 2 u.offset, so the best step is the one most along the offset.
    """

    def __init__(self, bits: int = SIDE_BITS) -> None:
        super().__init__({"offset": In(vector(bits)), "open": In(4), "way": Out(Heading)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        x, y = self.offset.x, self.offset.y
        up, left, down, right = self.open
        northwest = Signal()
        m.d.comb += northwest.eq(x + y <= 0)
        goes_up = up & (~left | (y <= x)) & (~down | (y <= 0)) & (~right | northwest)
        goes_left = left & (~down | northwest) & (~right | (x <= 0))
        goes_down = down & (~right | (x <= y))
        m.d.comb += self.way.eq(
            Mux(goes_up, Heading.UP, Mux(goes_left, Heading.LEFT, Mux(goes_down, Heading.DOWN, Heading.RIGHT)))
        )
        return m


def claim_nearest_way(proof: Proof) -> None:
    proof.m.submodules.steering = steering = Steering()
    proof.m.d.comb += [it.eq(proof.anything(len(Cat(it)))) for it in (steering.offset, steering.open)]
    x, y = steering.offset.x, steering.offset.y
    # Each squared distance, less x * x + y * y: multipliers would put the claim beyond the solver.
    distances = [dx * dx + dy * dy - 2 * (x * dx + y * dy) for dx, dy in STEPS]
    best = [
        steering.open[way]
        & Cat(
            ~steering.open[it] | (far > distances[way] - (it > way)) for it, far in enumerate(distances) if it != way
        ).all()
        for way in range(4)
    ]
    proof.claim(
        "for any target, a ghost takes the open way with the least squared distance, and ties go up, left, down",
        Cat(best).bit_select(steering.way.as_value(), 1),
        when=steering.open.any(),
    )
