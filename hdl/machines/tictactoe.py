"""Tic-tac-toe on a turning ring."""

from collections.abc import Sequence
from dataclasses import dataclass

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import enum

from ..claims import Proof
from ..panel import Board, Caption, Grid, Keypad, Lamp, Layout, Look, Machine, Panel, Phrase, State, art, option
from ..parts.players import AUTOMATON_WINS, YOU_WIN, YOUR_MOVE, foul, no_foul

RING = [1, 2, 3, 6, 9, 8, 7, 4]  # The keys of the outer squares, clockwise from a corner.
ON_RING, CENTRE, OFF_BOARD = 8, 4, 1  # Flags in a key's value. A square of the ring adds its place.
MIDDLE = 8  # The centre's bit in a side's marks, after the ring's.
EDGES = [(corner, corner + 1, (corner + 2) % 8) for corner in (0, 2, 4, 6)]
LINES = EDGES + [(place, MIDDLE, place + 4) for place in range(4)]


class Mark(enum.Enum, shape=2):  # type: ignore[call-arg]
    EMPTY = 0
    X = 1
    O = 2  # noqa: E741


class Result(enum.Enum, shape=2):  # type: ignore[call-arg]
    NONE = 0
    FIRST = 1
    SECOND = 2
    DRAW = 3


class Rule(enum.Enum, shape=3):  # type: ignore[call-arg]
    """One revolution for each, in this order."""

    HUMAN = 0  # Put the human's mark on its square.
    BEATEN = 1  # See whether that made a line.
    CENTRE = 2
    WIN = 3
    BLOCK = 4
    FLANK = 5  # The square two on from one of its own.
    SHADOW = 6  # The square after one of the human's, if the one opposite is free.
    ANY = 7


class TicTacToe(Machine):
    """The eight outer squares turn past a single copy of the rules, which looks only at place 0.

    After the centre, a win and a block, two short rules are enough never to miss or allow a fork. They
    come from a search over such rules, and the tests walk every game to confirm them.
    """

    @dataclass(frozen=True)
    class Options(Machine.Options):
        first: str = option("human", "who begins, with x", ("human", "automaton"))
        level: str = option("perfect", "whether it knows about forks", ("perfect", "beatable"))

    def __init__(self, **settings: object) -> None:
        super().__init__(**settings)
        self._mine = Signal(9, name="mine")  # The ring, then the centre.
        self._theirs = Signal(9, name="theirs")

    def declare(self) -> Panel:
        marks = {
            Mark.EMPTY: Look(" ", "grey"),
            Mark.X: Look("X", "green", art.CROSS),
            Mark.O: Look("O", "magenta", art.RING),
        }
        results = {
            Result.NONE: Look("-", "grey"),
            Result.FIRST: Look("X", "green"),
            Result.SECOND: Look("O", "magenta"),
        }
        keys = {"5": CENTRE, "0": OFF_BOARD}
        keys |= {str(key): ON_RING + place for place, key in enumerate(RING)}
        your_side, your_mark = ("first", "X") if self.options.first == "human" else ("second", "O")
        outcomes = {"none": YOUR_MOVE, your_side: YOU_WIN, "draw": Look(Phrase("A draw"), "yellow")}
        not_free = foul(Phrase("that is not an empty square"))
        reminder = no_foul(Phrase("You play {mark}.", mark=your_mark))
        return Panel(
            title=Phrase("TIC-TAC-TOE"),
            rules=[
                Phrase("Three in a row, against a ring of eight squares that turns past six rules."),
                Phrase("The squares are numbered 1 to 9 in reading order. X begins."),
            ],
            controls={"square": Keypad(keys, Phrase("mark a square"), hint="1-9")},
            indicators={
                "cells": Grid(3, 3, State(Mark, marks), gap=" | ", keys=lambda row, column: str(3 * row + column + 1)),
                "foul": Lamp(colour="red"),
                "winner": State(Result, results),
            },
            captions={
                "status": Caption(["winner"], lambda winner: outcomes.get(winner, AUTOMATON_WINS)),
                "why": Caption(["foul"], lambda is_foul: not_free if is_foul else reminder),
            },
            picture=f"""
                 {{cells}}       1 2 3     you are {your_mark}    {{status}}
                ---+---+---
                 {{cells}}       4 5 6     winner  {{winner}}
                ---+---+---
                 {{cells}}       7 8 9     {{foul}} foul     {{why}}
            """,
            layout=Layout(status=["status", "why"], main=[Board("cells")]),
            leds=["foul", "winner=first", "winner=second", "winner=draw"],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        mine, theirs = self._mine, self._theirs
        begins = self.options.first == "automaton"
        perfect = self.options.level == "perfect"
        count = Signal(6)  # The cycles of a turn: eight places for each of eight rules.
        place, rule = count[:3], Rule(count[3:])
        key = Signal.like(self.square)
        done = Signal()  # This turn needs no more rules.
        won = Signal()
        beaten = Signal()
        taken = mine | theirs
        if begins:  # It always opens in the centre.
            m.d.comb += mine[MIDDLE].eq(1)

        # The marks that this rule is about. Without BEATEN, one bit tells WIN from BLOCK.
        side = Signal(9)
        about_mine = count[3] if perfect else rule == Rule.WIN
        m.d.comb += side.eq(Mux(about_mine, mine, theirs))
        line = _completes_line(side, on_edge=place[0])
        conditions = {Rule.WIN: line, Rule.BLOCK: line, Rule.ANY: 1}
        if perfect:
            conditions |= {Rule.FLANK: mine[6], Rule.SHADOW: theirs[7] & ~taken[4]}
        rule_applies = Cat((rule == named) & condition for named, condition in conditions.items()).any()

        free = ~done & ~taken[0]
        key_is_here = key == Cat(place, 1)  # That 1 is ON_RING.
        human_marks = free & (rule == Rule.HUMAN) & key_is_here
        automaton_marks = free & rule_applies & ~self.foul

        with m.If(self.busy):
            m.d.sync += [
                count.eq(count + 1),
                self.busy.eq(~count.all()),
                mine[:MIDDLE].eq(Cat(mine[1:MIDDLE], mine[0] | automaton_marks)),
                theirs[:MIDDLE].eq(Cat(theirs[1:MIDDLE], theirs[0] | human_marks)),
            ]
            with m.If(human_marks):
                m.d.sync += self.foul.eq(0)
            with m.If(automaton_marks):
                m.d.sync += [done.eq(1), won.eq(rule == Rule.WIN)]
            if not begins:
                key_is_centre = key[2:] == CENTRE >> 2
                with m.If(~taken[MIDDLE] & key_is_centre):
                    m.d.sync += [theirs[MIDDLE].eq(1), self.foul.eq(0)]
                with m.If(~taken[MIDDLE] & (rule == Rule.CENTRE) & ~self.foul):
                    m.d.sync += [mine[MIDDLE].eq(1), done.eq(1)]
            if not perfect:
                with m.If((rule == Rule.BEATEN) & theirs[0] & line):
                    m.d.sync += [beaten.eq(1), done.eq(1)]
        with m.Else():
            m.d.sync += [key.eq(self.square), done.eq(0)]
            with m.If(self.square.any() & (self.winner == Result.NONE)):
                m.d.sync += [self.busy.eq(1), self.foul.eq(1)]  # A key is a foul until it has made its mark.
        with m.If(self.new_game):
            my_moves = mine[:MIDDLE] if begins else mine
            m.d.sync += Cat(my_moves, theirs, won, beaten, self.foul).eq(0)

        drawn = taken.all() & ~won & ~beaten
        first, second = (won, beaten) if begins else (beaten, won)
        m.d.comb += self.winner.eq(Cat(first | drawn, second | drawn))
        m.d.comb += self.ready.eq(~self.busy)

        crosses, noughts = (mine, theirs) if begins else (theirs, mine)
        in_reading_order = [[*RING, 5].index(square) for square in range(1, 10)]
        cells = [Cat(crosses[bit], noughts[bit]) for bit in in_reading_order]
        rows = [_one_of_three(cells[start : start + 3], self.cells.column) for start in (0, 3, 6)]
        m.d.sync += self.cells.cell.eq(_one_of_three(rows, self.cells.row))
        return m

    def claims(self, proof: Proof) -> None:
        mine, theirs = self._mine, self._theirs

        def has_line(side: Value) -> Value:
            return Cat(side[a] & side[b] & side[c] for a, b, c in LINES).any()

        proof.claim("no square is marked twice", ~(mine & theirs).any(), witness=(mine | theirs).all())
        its_win = self.winner == (Result.FIRST if self.options.first == "automaton" else Result.SECOND)
        proof.claim(
            "it says it has won exactly when it has", its_win == has_line(mine), when=self.ready, witness=its_win
        )
        if self.options.level == "perfect":
            proof.claim("it never loses", ~has_line(theirs), when=self.ready, witness=self.winner == Result.DRAW)


def _completes_line(side: Value, *, on_edge: Value) -> Value:
    """Whether a mark on place 0 would give `side` a line. That place is a corner, or else the middle of an edge."""
    through_centre = side[MIDDLE] & side[4]
    from_edge = side[1] & side[7]
    from_corner = (side[1] & side[2]) | (side[7] & side[6])
    return through_centre | Mux(on_edge, from_edge, from_corner)


def _one_of_three(choices: Sequence[Value], index: Value) -> Value:
    """Unlike an `Array`, it spends no logic on an index of 3."""
    return Mux(index[1], choices[2], Mux(index[0], choices[1], choices[0]))
