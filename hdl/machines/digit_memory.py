"""Remember the order of the digits."""

from dataclasses import dataclass

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import enum

from ..claims import Proof
from ..panel import (
    SPACE,
    Button,
    Cell,
    Fitting,
    Grid,
    Group,
    Keypad,
    Lamp,
    Layout,
    Look,
    Machine,
    Number,
    Panel,
    Phrase,
    Stack,
    State,
    option,
)
from ..parts.chance import Die, seed_option
from ..parts.tables import block_ram
from ..parts.timer import Timer

LONGEST = 20
DIGITS = "0123456789"
HIDDEN, BLANK = 10, 11  # What a cell shows in place of a digit.


class Phase(enum.Enum, shape=3):  # type: ignore[call-arg]
    IDLE = 0
    SHOWING = 1
    TYPING = 2
    WRONG = 3
    COMPLETE = 4


class DigitMemory(Machine):
    @dataclass(frozen=True)
    class Options(Machine.Options):
        pace: int = option(500, "milliseconds to look at each digit", range(50, 3001))
        seed: int = seed_option()

    def __init__(self, **settings: object) -> None:
        super().__init__(**settings)
        self._expected = Signal(4, name="expected")

    def declare(self) -> Panel:
        digits = {digit: Look(digit, "yellow") for digit in DIGITS}
        digits |= {"hidden": Look("?", "grey"), "blank": Look(" ", "grey", words="·")}
        phases = {
            Phase.IDLE: Look("Press space to begin.", words=Phrase("Press “begin”.")),
            Phase.SHOWING: Look(Phrase("Remember them..."), "yellow"),
            Phase.TYPING: Look(Phrase("Type them in order."), "green"),
            Phase.WRONG: Look("Wrong. Space tries again.", "red", words=Phrase("Wrong digit. Begin again.")),
            Phase.COMPLETE: Look(Phrase("That is all it can hold!"), "green"),
        }
        places = [Stack([Cell("digits", 0, place), Cell("cursor", 0, place)]) for place in range(LONGEST)]
        return Panel(
            title=Phrase("REMEMBER THE ORDER OF THE DIGITS"),
            rules=[
                Phrase("Repeat a row of digits that grows by one each time, up to {longest}.", longest=LONGEST),
                Phrase(
                    "The row is hidden after a while, or at your first digit. Your best length lasts until power-off."
                ),
            ],
            controls={"digit": Keypad(DIGITS, Phrase("a digit")), "start": Button(SPACE, Phrase("begin"))},
            indicators={
                "digits": Grid(1, LONGEST, State(list(digits), digits)),
                "cursor": Grid(1, LONGEST, Lamp("^", " ", "cyan", fitting=Fitting.POINTER)),
                "phase": State(Phase, phases),
                "length": Number(LONGEST),
                "best": Number(LONGEST),
            },
            picture=f"""
                +{"-" * (2 * LONGEST + 1)}+
                | {{digits}} |
                | {{cursor}} |
                +{"-" * (2 * LONGEST + 1)}+

                length {{length}}    best {{best}}    {{phase}}
            """,
            layout=Layout(status=["phase"], main=[Group(places, across=10)], side=[Group(["length", "best"])]),
            labels={"length": Phrase("length"), "best": Phrase("best")},
            leds=["phase=showing", "phase=typing", "phase=wrong", "phase=complete"],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.die = die = Die(len(DIGITS), self.options.seed)
        m.submodules.pace = pace = Timer(self.options.pace)
        append, recall = block_ram(m, "row", 4, 32)
        typed = Signal(range(LONGEST + 1))  # Digits that were right in this round.
        looked = Signal(range(LONGEST + 3))  # The row shows for a `pace` a digit, and two more.
        key = Signal.like(self.digit)  # The digit to check plus 1, or 0 for none.
        checking = Signal()
        showing = self.phase == Phase.SHOWING
        playing = showing | (self.phase == Phase.TYPING)

        with m.If(showing & pace.done):
            m.d.sync += looked.eq(looked + 1)
            with m.If(looked > self.length):
                m.d.sync += self.phase.eq(Phase.TYPING)
        with m.If(self.digit.any() & playing):
            m.d.sync += [key.eq(self.digit), self.phase.eq(Phase.TYPING)]
        with m.If(key.any()):  # The row is read in one cycle, and compared in the next.
            m.d.sync += checking.eq(~checking)
        with m.If(checking):
            m.d.sync += key.eq(0)
            with m.If(key != self._expected + 1):
                m.d.sync += self.phase.eq(Phase.WRONG)
            with m.Elif(typed + 1 != self.length):
                m.d.sync += typed.eq(typed + 1)
            with m.Else():
                m.d.sync += self.best.eq(Mux(self.length > self.best, self.length, self.best))
                m.d.sync += self.phase.eq(Phase.COMPLETE)  # Unless a new digit comes, before `busy` falls.
                m.d.comb += die.throw.eq(self.length != LONGEST)
        with m.If((self.start & ~playing) | self.new_game):
            m.d.sync += Cat(self.length, typed, self.phase).eq(0)
            m.d.comb += die.throw.eq(self.start)
        with m.If(die.done):
            m.d.sync += [
                self.length.eq(self.length + 1),
                typed.eq(0),
                looked.eq(0),
                self.phase.eq(Phase.SHOWING),
            ]

        m.d.comb += [
            append.addr.eq(self.length),
            append.data.eq(die.value),
            append.en.eq(die.done),
            recall.addr.eq(Mux(self.busy, typed, self.digits.column)),  # The screen has the port between checks.
            self._expected.eq(recall.data),
            die.tick.eq(self.tick),
            pace.tick.eq(self.tick),
            pace.run.eq(showing & ~pace.done),
            self.busy.eq(die.busy | key.any() | (showing & pace.done)),
            self.ready.eq(~self.busy),
        ]

        cover = Signal(4)  # What hides the cell's digit, if anything. It comes a cycle late, as the digit does.
        with m.If(self.digits.column >= self.length):
            m.d.sync += cover.eq(BLANK)
        with m.Elif((self.phase == Phase.TYPING) & (self.digits.column >= typed)):
            m.d.sync += cover.eq(HIDDEN)
        with m.Else():
            m.d.sync += cover.eq(0)
        m.d.comb += self.digits.cell.eq(Mux(cover, cover, recall.data))
        has_cursor = playing | (self.phase == Phase.WRONG)
        m.d.sync += self.cursor.cell.eq(has_cursor & (self.cursor.column == typed))
        return m

    def claims(self, proof: Proof) -> None:
        proof.claim("the best length never falls", self.best >= proof.past(self.best), witness=self.best == 1)
        key = proof.past(proof.past(proof.past(self.digit)))  # It is noted, looked up and compared.
        was_checked = key.any() & proof.past(self.phase == Phase.TYPING)
        differs = key != proof.past(self._expected) + 1
        proof.claim(
            "a digit that differs from the stored one ends the game",
            self.phase == Phase.WRONG,
            when=was_checked & differs,
        )
