"""The four personalities."""

from amaranth import Cat, Module, Mux, Signal, Value, signed
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...parts.tables import block_rom
from .shapes import Ghost, Heading, tile, vector

NEAR_BITS = 5  # Clyde's circle fits offsets from -16 to 15.


class Targeting(wiring.Component):
    """Where a ghost aims, on a `width` by `height` grid. `rules` is `arcade` or `article`.

    who, at: the ghost, and its tile.
    scatter: it makes for its corner.
    player, facing: the player's tile and heading.
    blinky: Blinky's tile, which Inky goes by.
    target: the answer, a cycle after the inputs have settled. It may lie outside the grid.
    """

    def __init__(self, width: int, height: int, rules: str = "arcade") -> None:
        if rules not in ("arcade", "article"):
            raise ValueError(f"rules must be arcade or article, not {rules!r}")
        self._arcade = rules == "arcade"
        right, bottom = width - 1, height - 1
        self._corners = {"x": [right, 0, right, 0], "y": [0, 0, bottom, bottom]}  # By ghost.
        self._bits = bits = max(NEAR_BITS, max(right, bottom).bit_length())
        super().__init__(
            {
                "who": In(Ghost),
                "at": In(tile(bits)),
                "scatter": In(1),
                "player": In(tile(bits)),
                "facing": In(Heading),
                "blinky": In(tile(bits)),
                "target": Out(vector(bits)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        inky = self.who == Ghost.INKY
        clyde = self.who == Ghost.CLYDE
        # Inky measures from Blinky to the player, and Clyde from himself, so they share a subtractor.
        gaps = {axis: Signal(signed(self._bits + 1), name=f"gap_{axis}") for axis in "xy"}
        for axis, gap in gaps.items():
            origin = Mux(clyde, self.at[axis], self.blinky[axis])
            m.d.comb += gap.eq(self.player[axis] - origin)
        shy = clyde & self._within_circle(m, gaps["x"], gaps["y"])

        # Pinky aims four tiles ahead. Inky doubles the way from Blinky to two ahead, which comes to four as well.
        leads = inky | (self.who == Ghost.PINKY)
        up = self.facing == Heading.UP
        overflow = up & (self._arcade | ~inky)  # The arcade's famous bug: ahead, facing up, is also to the left.
        backwards = {"x": (self.facing == Heading.LEFT) | overflow, "y": up}
        forwards = {"x": self.facing == Heading.RIGHT, "y": self.facing == Heading.DOWN}
        for axis, corners in self._corners.items():
            is_nonzero = leads & (forwards[axis] | backwards[axis])
            is_negative = leads & backwards[axis]
            direction = Cat(is_nonzero, is_negative).as_signed()  # -1, 0 or 1.
            chased = Signal(self.target[axis].shape(), name=f"chased_{axis}")
            m.d.sync += chased.eq(self.player[axis] + direction * 4 + Mux(inky, gaps[axis], 0))

            far_ghosts = [ghost for ghost, coordinate in enumerate(corners) if coordinate]
            corner_is_far = Value.cast(self.who).matches(*far_ghosts)
            if not self._arcade and axis == "x":
                corner_is_far |= clyde & ~self.scatter  # The article has him retreat to the bottom right.
            corner = Mux(corner_is_far, max(corners), 0)
            m.d.comb += self.target[axis].eq(Mux(self.scatter | shy, corner, chased))
        return m

    def _within_circle(self, m: Module, gap_x: Value, gap_y: Value) -> Value:
        """Whether the player is too near for Clyde, a cycle later. A table takes the place of two multipliers."""
        half = 2 ** (NEAR_BITS - 1)
        offsets = [*range(half), *range(-half, 0)]  # In the order of their two's complements.
        least_to_chase = 8**2 if self._arcade else 9**2 + 1
        is_inside = [x * x + y * y < least_to_chase for y in offsets for x in offsets]
        circle = block_rom(m, "circle", 1, is_inside)
        m.d.comb += circle.addr.eq(Cat(gap_x[:NEAR_BITS], gap_y[:NEAR_BITS]))
        fits_table = [gap.shift_right(NEAR_BITS - 1).matches(0, -1) for gap in (gap_x, gap_y)]
        return circle.data & Cat(fits_table).all()
