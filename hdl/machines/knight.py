"""The knight automaton (Yuny Tekhnik, 1977, no. 8): five self-holding relays."""

from collections.abc import Iterable

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import enum

from ..claims import Proof
from ..panel import (
    SPACE,
    Armature,
    Board,
    Button,
    Caption,
    Choice,
    Grid,
    Group,
    Lamp,
    Layout,
    Look,
    Machine,
    Panel,
    Phrase,
    State,
    art,
)
from ..parts.relay import Relay
from ..relays import Schematic, claim_true_to_machine, draw
from . import circuits

SQUARES = [file + rank for file in "abcdefgh" for rank in "12345678"]
# The squares that have contacts, wired in three parallel groups, and the automaton's answer to each.
GROUPS = [("b4", "d2"), ("c5", "c7", "e3", "g3"), ("d6", "d8", "f4", "h4")]
WIRED = [square for group in GROUPS for square in group]
ANSWERS = ["f6", "g7", "h8"]
CHAIN = ["p1", "p3", "p2", "p5", "p4"]  # Each relay is fed through the one before it.
HORSE = "M2.4 9h5.8C8.4 5.5 8 2.2 5 1.7L4.6 .6L3.9 1.7L1.4 4.9l.9 1L4.7 4.8C4.6 6.2 2.6 6.8 2.4 9z"
PLUS = "M4.4 2.6h1.2v1.8h1.8v1.2H5.6v1.8H4.4V5.6H2.6V4.4h1.8z"


class Square(enum.Enum, shape=2):  # type: ignore[call-arg]
    EMPTY = 0
    OPEN = 1  # The plug may go here.
    ANSWER = 2
    PLUG = 3


def among(square: Value, names: Iterable[str]) -> Value:
    return square.matches(*map(SQUARES.index, names))


def advise(plug: str, *answered: int) -> Look:
    """What to do next. `answered` has the button's relay of each round."""
    if all(answered):
        return Look("", "red", words=Phrase("You lost"))
    turn = answered.index(0)
    if plug in GROUPS[turn]:
        return Look(Phrase("Now press the button."), "yellow")
    if plug in (GROUPS[turn - 1] if turn else ["a1"]):
        return Look(Phrase("Your move: choose a +."), "green")
    return Look(Phrase("You cannot go there. Choose a +."), "red")


class Knight(Machine):
    """The plug closes a group's contact; relays remember the round; their contacts light the answer.

    - `plug`, in: the index in `SQUARES` of the knight's square.
    - `button`, in: asks for the automaton's move, while it is held.
    - `b4` and the other squares, out: the lamps of the human's moves and of the answers. `lost` lights with `h8`.
    - `p1` to `p5`, out: the armatures.
    - `board`: the chessboard, for the screen alone.
    """

    live_controls = True

    def __init__(self, **settings: object) -> None:
        super().__init__(**settings)
        self._power = Signal(init=1, name="power")
        self._coils = {name: Signal(name="") for name in CHAIN}

    def declare(self) -> Panel:
        looks = {
            Square.EMPTY: Look(" . ", "grey", "M0 0", words=Phrase("empty")),
            Square.OPEN: Look(" + ", "green", PLUS, words=Phrase("you may move here")),
            Square.ANSWER: Look("(N)", "yellow", HORSE, words=Phrase("the automaton's answer")),
            Square.PLUG: Look("[N]", "cyan", art.BLOCK + HORSE, words=Phrase("the plug")),
        }
        return Panel(
            title=Phrase("THE KNIGHT: five relays"),
            rules=[
                Phrase("Race five relays to h8 with a knight; they always get there first."),
                Phrase(
                    "The knight starts on a1. Plug it into a square marked +, then press the button, and the "
                    "automaton lights its answer. Move on from there. Whoever brings the knight to h8 wins."
                ),
            ],
            controls={
                "plug": Choice(SQUARES, Phrase("move the plug"), wired=WIRED),
                "button": Button(SPACE, Phrase("automaton's move"), held=True),
            },
            indicators={
                **{name: Lamp(colour="cyan") for name in WIRED},
                **{name: Lamp() for name in ANSWERS},
                "lost": Lamp(Phrase("You lost"), "", "red", beside="h8"),
                **{name: Armature() for name in sorted(CHAIN)},
                "board": Grid(
                    8,
                    8,
                    State(Square, looks),
                    gap="",
                    wired=False,
                    keys=lambda row, column: SQUARES[8 * column + 7 - row],
                ),
            },
            captions={"advice": Caption(["plug", "p1", "p2", "p4"], advise)},
            picture="""
                  +------------------------+     your move                      answer
                8 |{board}|  1  {b4} b4 {d2} d2                  {f6} f6
                7 |{board}|  2  {c5} c5 {c7} c7 {e3} e3 {g3} g3    {g7} g7
                6 |{board}|  3  {d6} d6 {d8} d8 {f4} f4 {h4} h4    {h8} h8
                5 |{board}|
                4 |{board}|     {p1} P1 {p3} P3 {p2} P2 {p5} P5 {p4} P4
                3 |{board}|
                2 |{board}|     plug on {plug}                     {lost}
                1 |{board}|     Whoever reaches h8 wins.
                  +------------------------+     {advice}
                    a  b  c  d  e  f  g  h       Type a square, then space.
            """,
            layout=Layout(
                status=["advice"],
                main=[Board("board", rows="87654321", columns="abcdefgh")],
                side=[Group(CHAIN)],
                more=[
                    Group(WIRED, Phrase("lamps of your moves"), across=5),
                    Group(ANSWERS, Phrase("lamps of its answers")),
                ],
            ),
            labels={name: name.upper() for name in CHAIN},
            leds=CHAIN,
        )

    def schematic(self) -> Schematic:
        return draw(
            self,
            circuits.knight(SQUARES, GROUPS),
            controls={"X": "plug", "SB1": "button", "SB2": "new_game"},
            worked={"SB2": ~self._power, **{name.upper(): self.port(name) for name in CHAIN}},
            fed={
                **{name.upper(): coil for name, coil in self._coils.items()},
                **{name: self.port(name) for name in WIRED + ANSWERS},
                "HL14": self.lost,
            },
            notes=[
                Phrase("X is the plug, and SB1 asks for the automaton's move. SB2 starts a new game."),
                Phrase("Each lamp has the name of its square, and HL14 lights the sign “You lost”."),
                Phrase(
                    "Reconstructed from the text in Yuny Tekhnik, 1977, no. 8, which describes contacts 1 and 2 of "
                    "each relay. The third contacts, the diodes and SB2 are additions."
                ),
            ],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._add_relays(m)
        self._light_lamps(m)
        self._draw_board(m)
        return m

    def _add_relays(self, m: Module) -> None:
        power = self._power
        b1, b2, b3 = (among(self.plug, group) for group in GROUPS)
        feeds = {
            "p1": b1 & self.button,
            "p3": self.p1 & b2,
            "p2": self.p3 & b2 & self.button,
            "p5": self.p2 & b3,
            "p4": self.p5 & b3 & self.button,
        }
        relays = {name: Relay() for name in CHAIN}
        for name, relay in relays.items():
            m.submodules[f"relay_{name}"] = relay
            m.d.comb += [
                relay.tick.eq(self.tick),
                self._coils[name].eq(power & (feeds[name] | relay.armature)),  # It holds itself.
                relay.coil.eq(self._coils[name]),
                self.port(name).eq(relay.armature),
            ]
        any_in = Cat(relay.armature for relay in relays.values()).any()
        any_moving = Cat(relay.moving for relay in relays.values()).any()

        # A new game cuts the power for as long as the relays need to drop out.
        m.d.sync += power.eq(~self.new_game & (power | ~any_in))
        m.d.comb += self.ready.eq(power & ~any_moving)

    def _light_lamps(self, m: Module) -> None:
        for group, answered in zip(GROUPS, (self.p1, self.p2, self.p4), strict=True):
            m.d.comb += [self.port(name).eq(among(self.plug, [name]) & ~answered) for name in group]
        m.d.comb += [
            self.f6.eq(self.p1 & ~self.p3),
            self.g7.eq(self.p2 & ~self.p5),
            self.h8.eq(self.p4),
            self.lost.eq(self.p4),
        ]

    def _draw_board(self, m: Module) -> None:
        square = Cat(~self.board.row, self.board.column)  # The top row is the eighth rank.
        rounds = (~self.p1, self.p1 & ~self.p2, self.p2 & ~self.p4)
        is_answer = Cat(among(square, [name]) & self.port(name) for name in ANSWERS).any()
        is_open = Cat(among(square, group) & now for group, now in zip(GROUPS, rounds, strict=True)).any()
        with m.If(is_answer):
            m.d.sync += self.board.cell.eq(Square.ANSWER)
        with m.Elif(square == self.plug):
            m.d.sync += self.board.cell.eq(Square.PLUG)
        with m.Elif(is_open):
            m.d.sync += self.board.cell.eq(Square.OPEN)
        with m.Else():
            m.d.sync += self.board.cell.eq(Square.EMPTY)

    def claims(self, proof: Proof) -> None:
        relays = Cat(self.port(name) for name in CHAIN)
        before = proof.past(relays)
        proof.claim(
            "the relays latch one at a time, in the order P1 P3 P2 P5 P4",
            relays == (before << 1 | 1),
            when=relays & ~before,
            witness=relays.all(),
        )
        proof.claim("no relay drops without r", proof.since(self.new_game, until=self.ready), when=before & ~relays)
        proof.claim("lost lights only with all five relays in", relays.all(), when=self.lost)
        claim_true_to_machine(proof, self.schematic())
