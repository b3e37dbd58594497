"""The turns of a Bachet game in which objects go one at a time."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .players import Player, player


class Referee(wiring.Component):
    """Counts what each side takes, and runs the automaton, which plays second, on to the next stop.

    In: `took` (one object has gone), `button` (the human is done), `two_players`, `on_stop` (the
    strategy would stop here), `all_gone`, and `clear`, which holds it at the start of a game.

    Out: `turn`, `winner`; `full` (this turn has had `max_take`); `empty_handed` (the button came with
    nothing taken); `automaton` (it wants another object); `busy` (it is handing the turn back).
    """

    def __init__(self, *, max_take: int, last_wins: bool) -> None:
        self._max_take, self._last_wins = max_take, last_wins
        inputs = ("took", "button", "two_players", "on_stop", "all_gone", "clear")
        outputs = ("full", "empty_handed", "automaton", "busy")
        super().__init__(
            {name: In(1) for name in inputs}
            | {name: Out(1) for name in outputs}
            | {"turn": Out(Player), "winner": Out(Player)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        second = Signal()
        taken = Signal(range(self._max_take + 1))
        outplayed = Signal()  # The turn began on a stop, so the automaton plays for time: one object.

        playing = ~self.all_gone & ~self.clear
        its_turn = playing & second & ~self.two_players
        enough = taken.any() & (self.on_stop | outplayed | self.full)
        m.d.comb += [
            self.full.eq(taken == self._max_take),
            self.empty_handed.eq(self.button & playing & ~taken.any()),
            self.automaton.eq(its_turn & ~enough),
            self.busy.eq(its_turn & enough),
            self.turn.eq(player(second, when=playing)),
            self.winner.eq(player(second == self._last_wins, when=self.all_gone & ~self.clear)),
        ]
        with m.If(~taken.any()):
            m.d.sync += outplayed.eq(self.on_stop)
        with m.If(self.clear):
            m.d.sync += [second.eq(0), taken.eq(0)]
        with m.Elif(self.busy | self.button & playing & taken.any()):
            m.d.sync += [second.eq(~second), taken.eq(0)]
        with m.Elif(self.took & ~self.full):
            m.d.sync += taken.eq(taken + 1)
        return m
