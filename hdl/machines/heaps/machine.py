"""The heap automaton: one loop over the moves both fills the table and chooses a move from it."""

from dataclasses import dataclass
from math import prod
from pathlib import Path

from amaranth import Cat, Module, Mux, Signal, Value

from ...claims import Proof
from ...errors import BadInput
from ...heap_games.rules import FIRST_GAME, game_of, read_game
from ...heap_games.starts import values_of
from ...panel import Machine, Panel, option
from ...parts.players import Player, player
from ...parts.timer import Timer
from .judge import Judge
from .logic import logic
from .panel import Outlook, heaps_panel
from .plan import Plan

STRIDE = 10  # How far the coarse keys turn an unknown.


class Heaps(Machine):
    """A position is a win if any move leaves a loss, and a loss if all leave wins.

    After power-on it sweeps that recurrence over the table, a total of the heaps at a time and starting
    next to the end, so that every move leads to an entry that is already there.
    """

    @dataclass(frozen=True)
    class Options(Machine.Options):
        game: str = option("", "a .toml file of rules, instead of +1 +3 *2 to 39")
        start: str = option("", "the unknowns at power-on, such as 17; the lowest by default")
        table: str = option("solved", "whether the chip solves the game where it can", ("solved", "stored"))
        pace: int = option(600, "milliseconds before the automaton moves", range(3001))

    def declare(self) -> Panel:
        game = read_game(Path(self.options.game)) if self.options.game else game_of(FIRST_GAME)
        self.plan = plan = Plan(game)
        self._first_start = {name: span[0] for name, span in plan.unknowns.items()}
        self._first_start |= values_of(game, self.options.start) if self.options.start else {}
        for name, span in plan.unknowns.items():
            if self._first_start[name] not in span:
                raise BadInput(f"option start must have {name} from {span[0]} to {span[-1]}")
        self.sweeps = plan.sweep is not None and self.options.table == "solved"
        if plan.sweep and self.sweeps:
            positions = len(plan.sweep) * prod(map(len, plan.live[:-1]))
            cycles_each = 3 * len(plan.game.moves) + 3  # Three states for each move, and three for the position.
            self.longest_busy += positions * cycles_each
        return heaps_panel(plan)

    def elaborate(self, platform: object) -> Module:
        m, plan = Module(), self.plan
        sweeps = self.sweeps and not isinstance(platform, Proof)
        m.submodules.judge = judge = Judge(plan, preloaded=not sweeps)
        m.submodules.pace = pace = Timer(self.options.pace)
        to_start = len(plan.game.moves)
        move = Signal(range(to_start + 1), init=0 if sweeps else to_start)
        sweeping = Signal(init=sweeps)
        weighing = Signal(init=sweeps)  # The move is only being tried.
        best = Signal(plan.entry)  # The class that the best move so far leaves,
        choice = Signal(range(to_start + 1))  # and its number, from 1.
        shown = Signal(plan.entry)  # The class of the position on the panel.
        second = Signal()  # Whose move it is.
        automaton_first = Signal()
        over = Signal()

        begun = Value.cast(self.played).any()
        automatons_turn = ~self.two_players & (second != automaton_first) & ~over
        automaton_moves = pace.done & automatons_turn
        waiting = Signal()
        retuned = self._tune(m, judge, enabled=waiting & ~begun)

        with m.FSM(init="place" if sweeps else "try"):
            if sweeps:
                self._sweep(m, judge)
            with m.State("try"):  # This state and the next wait for the judge's two stages.
                m.next = "look up"
            with m.State("look up"):
                m.next = "weigh"
                with m.If(~weighing):
                    m.next = "make"
            with m.State("weigh"):
                with m.If(judge.allowed & (judge.preference(judge.verdict) >= judge.preference(best))):
                    m.d.sync += [best.eq(judge.verdict), choice.eq(move + 1)]
                m.d.sync += move.eq(move + 1)
                m.next = "try"
                with m.If(move == to_start - 1):
                    m.next = "conclude"
            with m.State("conclude"):
                m.d.comb += judge.store.eq(sweeping)
                m.d.sync += [Value.cast(best).eq(0), weighing.eq(sweeping), move.eq(0)]
                m.d.sync += over.eq(over | (choice == 0))  # With no move allowed, the game is over.
                m.next = "wait"
                if sweeps:
                    with m.If(sweeping):
                        m.next = "advance"
            with m.State("make"):
                m.d.sync += self.foul.eq(~judge.allowed)
                m.next = "wait"
                with m.If(judge.allowed):
                    m.d.sync += [heap.eq(landed) for heap, landed in zip(judge.position, judge.landed, strict=True)]
                    m.d.sync += [shown.eq(judge.verdict), over.eq(judge.ends), second.eq(~second)]
                    m.d.sync += [self.played.eq(move + 1), weighing.eq(1), move.eq(0), choice.eq(0)]
                    with m.If(move == to_start):
                        m.d.sync += Cat(self.played, second, automaton_first).eq(0)
                    m.next = "try"
            with m.State("wait"):
                m.d.comb += waiting.eq(1)
                restart = self.new_game | retuned
                player_moves = self.move.any() & ~over
                chosen = Mux(automatons_turn, choice, self.move) - 1
                with m.If(restart | automaton_moves | player_moves):
                    m.d.sync += move.eq(Mux(restart, to_start, chosen))
                    m.next = "try"
                with m.If(self.button & ~begun):
                    m.d.sync += automaton_first.eq(1)
            if sweeps:
                with m.State("finish"):
                    m.d.sync += [sweeping.eq(0), weighing.eq(0), move.eq(to_start)]
                    m.next = "try"

        drawn = (Value.cast(shown) == plan.drawn) & plan.has_draws
        m.d.comb += [self.port(name).eq(heap) for name, heap in zip(plan.game.heaps, judge.position, strict=False)]
        m.d.comb += [
            judge.move.eq(move),
            # To leave Lk is W(k+1), and to leave Wk at best is Lk.
            judge.stored.loses.eq(~best.loses),
            judge.stored.moves.eq(best.moves + best.loses),
            pace.tick.eq(self.tick),
            pace.run.eq(waiting & automatons_turn),
            self.outlook.eq(Mux(drawn, Outlook.DRAW, shown.loses)),
            self.moves.eq(Mux(drawn, 0, shown.moves)),
            self.turn.eq(player(second, when=~over)),
            self.winner.eq(player(second ^ shown.loses, when=over)),
            self.ready.eq(~self.busy & ~automatons_turn),
        ]
        with m.If(~waiting | automaton_moves):
            m.d.comb += self.busy.eq(1)
        return m

    def _sweep(self, m: Module, judge: Judge) -> None:
        """Two more states. All heaps but the last count through their ranges, and the last makes up the total."""
        totals = self.plan.sweep
        assert totals
        *counters, (last, span) = zip(judge.position, self.plan.live, strict=True)
        total = Signal(range(min(totals), max(totals) + 1), init=totals[0])
        begun = Signal()
        with m.State("place"):
            rest = total - sum(heap for heap, _ in counters)
            m.d.sync += [last.eq(rest), begun.eq(1)]
            with m.If(~begun):
                m.d.sync += [heap.eq(span[0]) for heap, span in counters]
            with m.Elif((rest >= span[0]) & (rest <= span[-1]) if counters else 1):
                m.next = "try"
            with m.Else():
                m.next = "advance"
        with m.State("advance"):
            m.next = "place"
            carry: Value | int = 1
            for heap, span in counters:
                with m.If(carry):
                    m.d.sync += heap.eq(Mux(heap == span[-1], span[0], heap + 1))
                carry &= heap == span[-1]
            with m.If(carry):
                m.d.sync += total.eq(total + totals.step)
                with m.If(total == totals[-1]):
                    m.next = "finish"

    def _tune(self, m: Module, judge: Judge, enabled: Value) -> Signal:
        """Turns the unknowns a step a cycle. Returns a pulse for when one has come to rest."""
        steps = Signal(range(STRIDE + 1))
        upwards = Signal()
        which = Signal()
        retuned = Signal()
        m.d.sync += retuned.eq(steps == 1)
        with m.If(steps.any()):
            m.d.sync += steps.eq(steps - 1)
        with m.If(steps.any() | retuned):
            m.d.comb += self.busy.eq(1)
        for number, (name, span) in enumerate(self.plan.unknowns.items()):
            key = self.port(f"tune{number + 1}")  # 1 to 4: one down, one up, ten down, ten up.
            value = Signal(judge.unknowns[name].shape(), init=self._first_start[name], name=f"unknown{number + 1}")
            at_limit = value == Mux(upwards, span[-1], span[0])
            with m.If(key.any() & enabled):
                m.d.sync += [steps.eq(Mux(key > 2, STRIDE, 1)), upwards.eq(~key[0]), which.eq(number)]
            with m.If(steps.any() & (which == number) & ~at_limit):
                m.d.sync += value.eq(value + Mux(upwards, 1, -1))
            m.d.comb += [judge.unknowns[name].eq(value), self.port(f"start{number + 1}").eq(value)]
        return retuned

    def claims(self, proof: Proof) -> None:
        """With the solver's table preloaded: a sweep is too long to prove, so the tests read its table instead."""
        m, game = proof.m, self.plan.game
        heaps = {name: self.port(name) for name in game.heaps}
        before = {name: proof.past(heap) for name, heap in heaps.items()}
        mover, moves = proof.past(self.turn), proof.past(self.moves)
        moved = (self.turn != mover) & (mover != Player.NONE) & (Value.cast(self.played) != 0)
        shown = Cat(self.played, self.moves, self.outlook, *heaps.values())
        moved &= shown != proof.past(shown)  # The turn also ends when it is found that there is no move.
        legal = []
        for number, move in enumerate(game.moves, 1):
            matches = [heap == logic(m, tree, before) for heap, tree in zip(heaps.values(), move.to, strict=False)]
            legal.append((Value.cast(self.played) == number) & Cat(matches).all())
        proof.claim("every move is one of the game's", Cat(legal).any(), when=moved)
        by_itself = ~proof.since(self.move.any(), until=moved)
        proof.claim(
            "given the solver's table, the automaton turns Wk into L(k-1)",
            (self.outlook == Outlook.LOSES) & (self.moves == moves - 1),
            when=moved & by_itself & (proof.past(self.outlook) == Outlook.WINS),
        )
