"""The maze, its dots, and what is drawn on it, all in block RAM."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.hdl import ValueLike
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...parts.tables import block_ram, block_rom
from .layout import SIDE, Layout
from .shapes import SITE, Cell, tile


class Maze(wiring.Component):
    """One port reads all four tables, and one writes the three that change.

    look: a tile to read.
    site: what is there, a cycle later.
    cell: the same, as the screen shows it.
    show_targets: lets targets into `cell`.

    at: a tile to change.
    eat: takes its dot.
    cleared: no dot is left.
    draw: puts `sprite` there, and any `target` on `mark`. A sprite of 0 erases both.
    sprite: the low bits of an actor's `Cell`.
    target: a ghost's number, under a bit that says that there is one.
    mark: the target's tile.

    refill: a pulse puts the dots back and erases everything, a tile a cycle.
    filling: high until that is done, as it is at power-on.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        super().__init__(
            {
                "look": In(tile()),
                "site": Out(SITE),
                "cell": Out(Cell),
                "show_targets": In(1),
                "at": In(tile()),
                "eat": In(1),
                "cleared": Out(1),
                "draw": In(1),
                "sprite": In(4),
                "target": In(3),
                "mark": In(tile()),
                "refill": In(1),
                "filling": Out(1, init=1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        depth = SIDE * self._layout.height
        sites = block_rom(m, "sites", SITE, self._layout.sites[:depth])
        left = Signal(range(depth), init=depth - 1)  # Dots to eat, or tiles to fill.
        m.d.comb += sites.addr.eq(self.look)

        def layer(name: str, address: ValueLike, value: Value, *, when: Value) -> Value:
            """A table that a refill clears. Returns what it holds for `look`."""
            write, read = block_ram(m, name, len(value), depth)
            m.d.comb += [
                write.addr.eq(Mux(self.filling, left, address)),
                write.data.eq(Mux(self.filling, 0, value)),
                write.en.eq(self.filling | when),
                read.addr.eq(self.look),
            ]
            return read.data

        marks_or_erases = self.target[-1] | (self.sprite == 0)
        eaten = layer("eaten", self.at, Const(1), when=self.eat)
        sprite = layer("sprites", self.at, self.sprite, when=self.draw)
        target = layer("targets", self.mark, self.target, when=self.draw & marks_or_erases)

        with m.If(self.refill):
            m.d.sync += [self.filling.eq(1), left.eq(left.init)]
        with m.Elif(self.filling & self.cleared):
            m.d.sync += [self.filling.eq(0), left.eq(self._layout.dots)]
        with m.Elif(self.filling | self.eat):
            m.d.sync += left.eq(left - 1)

        m.d.comb += [self.cleared.eq(left == 0), self.site.eq(sites.data)]
        with m.If(eaten):
            m.d.comb += self.site.floor.eq(0)
        with m.If(sprite[2:].any()):  # Every actor's sprite is 4 or more.
            m.d.comb += self.cell.eq(Cat(sprite, 1))
        with m.Elif(target[-1] & self.show_targets):
            m.d.comb += self.cell.eq(Cell.BLINKY_TARGET | target[:2])
        with m.Elif(self.site.exits == 0):
            m.d.comb += self.cell.eq(Cell.WALL)
        with m.Else():
            m.d.comb += self.cell.eq(self.site.floor)
        return m
