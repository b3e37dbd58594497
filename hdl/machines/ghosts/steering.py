"""Which way a ghost turns."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...claims import Proof
from .shapes import SIDE_BITS, STEPS, Heading, vector


class Steering(wiring.Component):
    """Chooses the step that comes nearest the target. It is combinational, and squares nothing.

    A step u changes the squared distance by 1 - 2 u.offset, so the best step is the one most along the offset.

    offset: the target less the ghost's tile.
    open: a bit for each heading that may be taken.
    way: the best of those.
    """

    def __init__(self, bits: int = SIDE_BITS) -> None:
        super().__init__(
            {
                "offset": In(vector(bits)),
                "open": In(4),
                "way": Out(Heading),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        x, y = self.offset.x, self.offset.y
        up, left, down, right = self.open
        northwest = Signal()
        m.d.comb += northwest.eq(x + y <= 0)
        # Each way has to be no worse than every open way after it.
        goes_up = up & (~left | (y <= x)) & (~down | (y <= 0)) & (~right | northwest)
        goes_left = left & (~down | northwest) & (~right | (x <= 0))
        goes_down = down & (~right | (x <= y))
        with m.If(goes_up):
            m.d.comb += self.way.eq(Heading.UP)
        with m.Elif(goes_left):
            m.d.comb += self.way.eq(Heading.LEFT)
        with m.Elif(goes_down):
            m.d.comb += self.way.eq(Heading.DOWN)
        with m.Else():
            m.d.comb += self.way.eq(Heading.RIGHT)
        return m


def claim_nearest_way(proof: Proof) -> None:
    proof.m.submodules.steering = steering = Steering()
    for port in steering.offset.as_value(), steering.open:
        proof.m.d.comb += port.eq(proof.anything(len(port)))
    x, y = steering.offset.x, steering.offset.y
    # Each squared distance, less x * x + y * y: multipliers would put the claim beyond the solver.
    distances = [dx * dx + dy * dy - 2 * (x * dx + y * dy) for dx, dy in STEPS]
    best = []
    for way, distance in enumerate(distances):
        beats_earlier = [~steering.open[other] | (distance < distances[other]) for other in range(way)]
        matches_later = [~steering.open[other] | (distance <= distances[other]) for other in range(way + 1, 4)]
        best.append(Cat(steering.open[way], *beats_earlier, *matches_later).all())
    proof.claim(
        "for any target, a ghost takes the open way with the least squared distance, and ties go up, left, down",
        Cat(best).bit_select(steering.way.as_value(), 1),
        when=steering.open.any(),
    )
