"""The four personalities."""

from amaranth import Cat, Module, Mux, Signal, Value, signed
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...parts.tables import block_rom
from .shapes import Ghost, Heading, tile, vector

NEAR_BITS = 5  # Clyde's circle fits offsets from -16 to 15.


class Targeting(wiring.Component):
    """Gives the `target` of ghost `who`, standing `at` a tile, a cycle after the inputs have settled.

    `player` and `facing` are the player's; `blinky` is Blinky's tile. While `scatter` is high the target
    is the ghost's corner of a `width` by `height` grid. `rules` is `arcade` or `article`.
    """

    def __init__(self, width: int, height: int, rules: str = "arcade") -> None:
        if rules not in ("arcade", "article"):
            raise ValueError(f"rules must be arcade or article, not {rules!r}")
        self._arcade = rules == "arcade"
        right, bottom = width - 1, height - 1
        self._corners = {"x": [right, 0, right, 0], "y": [0, 0, bottom, bottom]}
        self._bits = bits = max(NEAR_BITS, max(right, bottom).bit_length())
        tiles = {name: In(tile(bits)) for name in ("at", "player", "blinky")}
        super().__init__(
            {"who": In(Ghost), "scatter": In(1), "facing": In(Heading), **tiles, "target": Out(vector(bits))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        inky, clyde = self.who == Ghost.INKY, self.who == Ghost.CLYDE
        # Inky measures from Blinky to the player, and Clyde from himself, so they share a subtractor.
        gap = {axis: Signal(signed(self._bits + 1), name=f"gap_{axis}") for axis in "xy"}
        m.d.comb += [
            it.eq(self.player[axis] - Mux(clyde, self.at[axis], self.blinky[axis])) for axis, it in gap.items()
        ]

        offsets = [*range(2 ** (NEAR_BITS - 1)), *range(-(2 ** (NEAR_BITS - 1)), 0)]
        nearest_chase = 64 if self._arcade else 82
        circle = block_rom(m, "circle", 1, [x * x + y * y < nearest_chase for y in offsets for x in offsets])
        m.d.comb += circle.addr.eq(Cat(it[:NEAR_BITS] for it in gap.values()))
        shy = clyde & circle.data & Cat(it.shift_right(NEAR_BITS - 1).matches(0, -1) for it in gap.values()).all()

        # Pinky aims four tiles ahead. Inky doubles the way from Blinky to two ahead, which comes to four as well.
        leads = inky | (self.who == Ghost.PINKY)
        up = self.facing == Heading.UP
        overflow = up & (self._arcade | ~inky)  # The arcade's famous bug: ahead, facing up, is also to the left.
        backwards = {"x": (self.facing == Heading.LEFT) | overflow, "y": up}
        forwards = {"x": self.facing == Heading.RIGHT, "y": self.facing == Heading.DOWN}
        for axis, corners in self._corners.items():
            lead = Cat(leads & (forwards[axis] | backwards[axis]), leads & backwards[axis]).as_signed() * 4
            corner = Value.cast(self.who).matches(*(who for who, far in enumerate(corners) if far))
            if not self._arcade and axis == "x":
                corner |= clyde & ~self.scatter  # The article has him retreat to the bottom right.
            chased = Signal(self.target[axis].shape(), name=f"chased_{axis}")
            m.d.sync += chased.eq(self.player[axis] + lead + Mux(inky, gap[axis], 0))
            m.d.comb += self.target[axis].eq(Mux(self.scatter | shy, Mux(corner, max(corners), 0), chased))
        return m
