"""A machine of your own. Play it with: igroteka play examples/traffic_light.py:Crossing"""

from amaranth import Module

from igroteka.hdl.claims import Proof
from igroteka.hdl.panel import SPACE, Button, Lamp, Machine, Panel
from igroteka.hdl.parts.relay import Relay


class Crossing(Machine):
    def declare(self) -> Panel:
        return Panel(
            title="A PEDESTRIAN CROSSING",
            rules="Press the button, wait a second, and cross while you may.",
            controls={"button": Button(SPACE, "ask to cross")},
            indicators={"asked": Lamp(), "walk": Lamp("WALK", "wait", "green")},
            picture="{asked} asked    {walk}",
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.relay = relay = Relay(pick=1000, drop=3000)
        m.d.sync += self.asked.eq((self.asked | self.button) & ~relay.armature)
        m.d.comb += [relay.tick.eq(self.tick), relay.coil.eq(self.asked)]
        m.d.comb += [self.walk.eq(relay.armature), self.ready.eq(~relay.moving & ~self.asked)]
        return m

    def claims(self, proof: Proof) -> None:
        proof.claim("WALK comes only when asked for", proof.past(self.asked), when=self.walk & ~proof.past(self.walk))
