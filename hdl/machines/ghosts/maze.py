"""The maze, its dots, and what is drawn on it, all in block RAM."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...parts.tables import block_ram, block_rom
from .layout import SIDE, Layout
from .shapes import SITE, Cell, tile


class Maze(wiring.Component):
    """A cycle after `look` names a tile, `site` describes it and `cell` is what the screen shows there.

    - `eat` takes the dot `at` a tile. `cleared` is high when none is left.
    - `draw` puts `sprite` `at` a tile, and any `target` at `mark`; a sprite of 0 erases both.
      `show_targets` lets those be seen.
    - `refill` puts the dots back and erases everything, a tile a cycle, while `filling` is high.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        inputs = {name: In(tile()) for name in ("look", "at", "mark")} | {"sprite": In(4), "target": In(3)}
        inputs |= {name: In(1) for name in ("eat", "draw", "show_targets", "refill")}
        super().__init__(inputs | {"site": Out(SITE), "cell": Out(Cell), "cleared": Out(1), "filling": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        depth = SIDE * self._layout.height
        sites = block_rom(m, "sites", SITE, self._layout.sites[:depth])
        bite, eaten = block_ram(m, "eaten", 1, depth)
        paint, sprite = block_ram(m, "sprites", 4, depth)
        aim, target = block_ram(m, "targets", 3, depth)
        m.d.comb += [port.addr.eq(self.look) for port in (sites, eaten, sprite, target)]

        left = Signal(range(depth), init=depth - 1)  # Dots to eat, or tiles to fill.
        for port, where, what, now in [
            (bite, self.at, 1, self.eat),
            (paint, self.at, self.sprite, self.draw),
            (aim, self.mark, self.target, self.draw & (self.target[-1] | (self.sprite == 0))),
        ]:
            m.d.comb += port.addr.eq(Mux(self.filling, left, where))
            m.d.comb += [port.data.eq(Mux(self.filling, 0, what)), port.en.eq(self.filling | now)]
        with m.If(self.refill):
            m.d.sync += [self.filling.eq(1), left.eq(left.init)]
        with m.Elif(self.filling & self.cleared):
            m.d.sync += [self.filling.eq(0), left.eq(self._layout.dots)]
        with m.Elif(self.filling | self.eat):
            m.d.sync += left.eq(left - 1)

        m.d.comb += [self.cleared.eq(left == 0), self.site.eq(sites.data)]
        with m.If(eaten.data):
            m.d.comb += self.site.floor.eq(0)
        with m.If(sprite.data[2:].any()):
            m.d.comb += self.cell.eq(Cat(sprite.data, 1))
        with m.Elif(target.data[-1] & self.show_targets):
            m.d.comb += self.cell.eq(Cat(target.data[:2], Const(0b11)))
        with m.Elif(self.site.exits == 0):
            m.d.comb += self.cell.eq(Cell.WALL)
        with m.Else():
            m.d.comb += self.cell.eq(self.site.floor)
        return m
