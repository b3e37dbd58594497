"""The turns of a Bachet game in which objects go one at a time."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .players import Player, player


class Referee(wiring.Component):
    """Counts what each side takes, and runs the automaton, which plays second, on to the next stop.

    took: one object has gone.
    button: the human is done.
    two_players: the automaton stays out of it.
    on_stop: the strategy would stop here.
    all_gone: no object is left.
    clear: holds it at the start of a game.

    full: this turn has had `max_take`.
    empty_handed: the button came with nothing taken.
    automaton: the automaton wants another object.
    busy: the automaton is handing the turn back.
    turn, winner: NONE while there is none.
    """

    def __init__(self, *, max_take: int, last_wins: bool) -> None:
        self._max_take, self._last_wins = max_take, last_wins
        super().__init__(
            {
                "took": In(1),
                "button": In(1),
                "two_players": In(1),
                "on_stop": In(1),
                "all_gone": In(1),
                "clear": In(1),
                "full": Out(1),
                "empty_handed": Out(1),
                "automaton": Out(1),
                "busy": Out(1),
                "turn": Out(Player),
                "winner": Out(Player),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        second = Signal()  # Whose turn it is.
        taken = Signal(range(self._max_take + 1))
        outplayed = Signal()  # The turn began on a stop, so the automaton plays for time: one object.

        playing = ~self.all_gone & ~self.clear
        automatons_turn = playing & second & ~self.two_players
        passes_turn = self.button & playing & taken.any()
        enough = taken.any() & (self.on_stop | outplayed | self.full)
        m.d.comb += [
            self.full.eq(taken == self._max_take),
            self.empty_handed.eq(self.button & playing & ~taken.any()),
            self.automaton.eq(automatons_turn & ~enough),
            self.busy.eq(automatons_turn & enough),
            self.turn.eq(player(second, when=playing)),
            self.winner.eq(player(second == self._last_wins, when=self.all_gone & ~self.clear)),
        ]
        with m.If(~taken.any()):
            m.d.sync += outplayed.eq(self.on_stop)
        with m.If(self.clear):
            m.d.sync += [second.eq(0), taken.eq(0)]
        with m.Elif(self.busy | passes_turn):
            m.d.sync += [second.eq(~second), taken.eq(0)]
        with m.Elif(self.took & ~self.full):
            m.d.sync += taken.eq(taken + 1)
        return m
