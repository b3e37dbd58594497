"""Orlyonok-1 (Yuny Tekhnik, 1968, no. 9): a machine of chance events."""

from dataclasses import dataclass

from amaranth import Cat, Module, Mux
from amaranth.lib import enum

from ..claims import Proof
from ..panel import SPACE, Button, Caption, Group, Layout, Look, Machine, Number, Panel, Phrase, State, art, option
from ..parts.chance import Die, seed_option
from ..parts.timer import Timer

MOST = 9999
FACE = art.disc(4.6) + art.disc(4.1) + art.disc(3.9)
EDGE = "M.4 5a4.6 .9 0 1 0 9.2 0a4.6 .9 0 1 0 -9.2 0z"


class Side(enum.Enum, shape=2):  # type: ignore[call-arg]
    NONE = 0
    SPINNING = 1
    HEADS = 2
    TAILS = 3


class Coin(Machine):
    @dataclass(frozen=True)
    class Options(Machine.Options):
        pace: int = option(300, "milliseconds in the air", range(3001))
        seed: int = seed_option()

    def declare(self) -> Panel:
        looks = {
            Side.NONE: Look("", "grey", art.disc(4.6) + art.disc(4.3), words=Phrase("Toss the coin")),
            Side.SPINNING: Look(" -+- ", "grey", EDGE, words=Phrase("In the air...")),
            Side.HEADS: Look("HEADS", "yellow", FACE, Phrase("H"), words=Phrase("Heads")),
            Side.TAILS: Look("TAILS", "cyan", FACE, Phrase("T"), words=Phrase("Tails")),
        }

        coin = State(Side, looks)

        def outcome(side: str) -> Look:
            look = coin.look_of(side)
            return Look(look.words, look.colour)

        return Panel(
            title=Phrase("ORLYONOK-1: heads or tails"),
            rules=[
                Phrase("Toss a coin, and watch the tallies draw level."),
                Phrase("The millisecond in which you press decides. It stops when a tally reaches {most}.", most=MOST),
            ],
            controls={"toss": Button(SPACE, Phrase("toss"))},
            indicators={
                "side": coin,
                "heads": Number(MOST, colour="yellow"),
                "tails": Number(MOST),
            },
            picture="""
                +-----------+
                |           |    heads {heads}
                |   {side}   |
                |           |    tails {tails}
                +-----------+
            """,
            captions={"outcome": Caption(["side"], outcome)},
            layout=Layout(status=["outcome"], main=["side"], side=[Group(["heads", "tails"])]),
            labels={"side": "", "heads": Phrase("heads"), "tails": Phrase("tails")},
            leds=["side=heads", "side=tails", "side=spinning"],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.die = die = Die(2, self.options.seed)
        m.submodules.flight = flight = Timer(self.options.pace)
        spinning = self.side == Side.SPINNING
        has_room = (self.heads != MOST) & (self.tails != MOST)
        with m.If(self.toss & has_room):
            m.d.sync += self.side.eq(Side.SPINNING)
        with m.If(die.done):
            m.d.sync += [
                self.side.eq(Mux(die.value, Side.TAILS, Side.HEADS)),
                self.heads.eq(self.heads + ~die.value),
                self.tails.eq(self.tails + die.value),
            ]
        with m.If(self.new_game):
            m.d.sync += Cat(self.side, self.heads, self.tails).eq(0)
        m.d.comb += [
            die.tick.eq(self.tick),
            flight.tick.eq(self.tick),
            flight.run.eq(spinning),
            self.busy.eq(spinning & flight.done),
            die.throw.eq(self.busy & ~die.busy),
            self.ready.eq(~spinning),
        ]
        return m

    def claims(self, proof: Proof) -> None:
        lands = (proof.past(self.side) == Side.SPINNING) & (self.side != Side.SPINNING)
        counted = []
        for tally, side in (self.heads, Side.HEADS), (self.tails, Side.TAILS):
            expected = proof.past(tally) + (lands & (self.side == side))
            counted.append(tally == expected[: len(tally)])
        proof.claim(
            "each toss is tallied once, on its own side",
            Cat(counted).all(),
            when=~proof.past(self.new_game),
            witness=lands,
        )
