"""The number guesser: seven cards, one for each binary digit."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import enum

from ..claims import Proof
from ..panel import Board, Button, Grid, Group, Layout, Look, Machine, Note, Number, Panel, Phrase, State

MOST, CARDS = 99, 7


class Verdict(enum.Enum, shape=2):  # type: ignore[call-arg]
    ASKING = 0
    NAMED = 1
    IMPOSSIBLE = 2


class NumberGuesser(Machine):
    def declare(self) -> Panel:
        verdicts = {
            Verdict.ASKING: Look(Phrase("Is it on this card?"), "yellow"),
            Verdict.NAMED: Look(Phrase("I know it!"), "green"),
            Verdict.IMPOSSIBLE: Look(Phrase("No number fits those answers."), "red"),
        }
        task = Phrase("Think of a number from 1 to 99.")
        beside = [task, "", "card {card} of 7", "", "{verdict}", "", "your number {guess}"]
        frame = f"+{'-' * 31}+"
        return Panel(
            title=Phrase("THE NUMBER GUESSER"),
            rules=[
                Phrase("Think of a number from 1 to 99, and it names it after seven cards."),
                Phrase("Say of each card whether your number is on it."),
            ],
            controls={"yes": Button("y", Phrase("it is here")), "no": Button("n", Phrase("it is not"))},
            indicators={
                "numbers": Grid(10, 10, Number(MOST, zero=".", colour="white")),
                "card": Number(CARDS, least=1),
                "verdict": State(Verdict, verdicts),
                "guess": Number(MOST, zero="?"),
            },
            picture="\n".join([frame, *(f"| {{numbers}} |   {text}" for text in [*beside, "", "", ""]), frame]),
            layout=Layout(status=["verdict", Note(task)], main=[Board("numbers")], side=[Group(["card", "guess"])]),
            labels={"card": Phrase("card, of 7"), "guess": Phrase("your number")},
            leds=["verdict=asking", "verdict=named", "verdict=impossible"],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        answered = Signal(range(CARDS + 1))
        total = Signal(CARDS)  # Each answer is shifted in from the top, so it needs no clearing.
        asking = answered != CARDS
        with m.If((self.yes | self.no) & asking):
            m.d.sync += [answered.eq(answered + 1), total.eq(Cat(total[1:], self.yes))]
        with m.If(self.new_game):
            m.d.sync += answered.eq(0)

        named = ~asking & total.any() & (total <= MOST)
        m.d.comb += self.card.eq(answered + asking)  # The last card stays.
        m.d.comb += self.guess.eq(Mux(named, total, 0))
        with m.If(asking):
            m.d.comb += self.verdict.eq(Verdict.ASKING)
        with m.Else():
            m.d.comb += self.verdict.eq(Mux(named, Verdict.NAMED, Verdict.IMPOSSIBLE))

        number = Signal(CARDS)  # The one whose cell is being read.
        m.d.comb += number.eq(10 * self.numbers.row + self.numbers.column)
        is_on_card = number.bit_select(answered, 1)
        is_shown = Mux(asking, is_on_card, number == self.guess)
        m.d.sync += self.numbers.cell.eq(Mux(is_shown, number, 0))
        return m

    def claims(self, proof: Proof) -> None:
        """The player holds a number in mind, and is honest if each answer agrees with the card on show."""
        m = proof.m
        secret = Signal(CARDS)
        chosen = proof.past(1)  # Low in the first cycle alone.
        with m.If(~chosen):
            m.d.sync += secret.eq(proof.anything(CARDS))
        looked_up = proof.past(10 * self.numbers.row + self.numbers.column == secret) & proof.past(chosen)
        card_stood = ~proof.past(self.yes | self.no | self.new_game)
        honest = looked_up & card_stood & (self.yes == (self.numbers.cell == secret))
        lied = proof.since((self.yes | self.no) & ~honest, until=self.new_game)
        proof.claim(
            "it names any number from 1 to 99 after honest answers",
            (self.verdict == Verdict.NAMED) & (self.guess == secret),
            when=(self.verdict != Verdict.ASKING) & ~lied & secret.any(),
        )
