"""Tries a move by the game's rules, and looks its result up in the table of classes."""

from collections.abc import Mapping, Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...expressions import Tree
from ...heap_games.ranks import rank_of_lost
from ...parts.tables import block_ram, block_rom
from .logic import logic
from .plan import Plan


class Judge(wiring.Component):
    """A pipeline of two cycles, which never stalls. With `preloaded`, its table is a ROM of the solver's classes.

    Inputs:
        position: a signal for each of the game's `names`.
        unknowns: a signal for each unknown.
        move: the move to try. The number after the game's last goes to the start that `unknowns` give.
        store: makes `stored` the class of `position`.

    Outputs, a cycle later:
        allowed: whether the rules allow the move.
        landed: the position that it leads to.

    Outputs, two cycles later:
        ends: whether the game is over there.
        verdict: the class there, for whoever moves next.
    """

    def __init__(self, plan: Plan, *, preloaded: bool) -> None:
        self._plan, self._preloaded = plan, preloaded
        names = [name.replace(" ", "_") for name in plan.game.names]
        self.position = [Signal(span, name=name) for name, span in zip(names, plan.seen, strict=True)]
        self.landed = [Signal.like(signal, name=f"next_{signal.name}") for signal in self.position]
        self.unknowns = {name: Signal(range(min(0, span.start), span.stop)) for name, span in plan.unknowns.items()}
        super().__init__(
            {
                "move": In(range(len(plan.game.moves) + 1)),
                "store": In(1),
                "stored": In(plan.entry),
                "allowed": Out(1),
                "ends": Out(1),
                "verdict": Out(plan.entry),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._make_move(m)
        self._classify(m)
        return m

    def _make_move(self, m: Module) -> None:
        game = self._plan.game

        def effect(when: Tree, to: Sequence[Tree], values: Mapping[str, Value]) -> list[object]:
            allowed = self.allowed.eq(logic(m, ("!=", when, 0), values))
            return [allowed, *(signal.eq(logic(m, tree, values)) for signal, tree in zip(self.landed, to, strict=True))]

        here = dict(zip(game.names, self.position, strict=True))
        moves = [effect(move.when, move.to, here) for move in game.moves]
        to_start = effect(1, game.start, self.unknowns)
        with m.Switch(self.move):
            for number, assignments in enumerate(moves):
                with m.Case(number):
                    m.d.sync += assignments
            with m.Default():
                m.d.sync += to_start

    def _classify(self, m: Module) -> None:
        plan, game = self._plan, self._plan.game
        if self._preloaded:
            read = block_rom(m, "table", plan.entry, plan.table())
        else:
            write, read = block_ram(m, "table", plan.entry, plan.depth)
            m.d.comb += [
                write.addr.eq(plan.address(self.position)),
                write.data.eq(self.stored),
                write.en.eq(self.store),
            ]
        m.d.comb += read.addr.eq(plan.address(self.landed))

        there = dict(zip(game.names, self.landed, strict=True))
        mover_wins = Signal()
        m.d.sync += self.ends.eq(logic(m, game.end, there).bool())
        m.d.sync += mover_wins.eq(logic(m, game.mover_wins_if, there).bool())
        won = plan.entry.const({"loses": 1})
        lost = plan.entry.const({"moves": rank_of_lost(game.counting) // 2})
        finished = Mux(mover_wins, won, lost)
        m.d.comb += Value.cast(self.verdict).eq(Mux(self.ends, finished, read.data))

    def preference(self, verdict: Value) -> Value:
        """How much a mover likes to leave this class: a quick loss most, and a quick win least."""
        entry = self._plan.entry(verdict)
        moves_inverted_if_lost = entry.moves ^ entry.loses.replicate(len(entry.moves))
        return Cat(moves_inverted_if_lost, entry.loses)
