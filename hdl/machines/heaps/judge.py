"""The rules as logic, and the table of classes."""

from collections.abc import Mapping
from operator import floordiv, mod

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...expressions import ARITHMETIC, COMPARISONS, Algebra, Tree, evaluate
from ...heap_games.ranks import rank_of_lost
from ...parts.tables import block_ram, block_rom
from .plan import Plan

_LOGIC: Algebra = {
    **ARITHMETIC,
    **COMPARISONS,
    "//": lambda left, right: floordiv(left, right) if _power(right) is None else left.shift_right(_power(right)),
    "%": lambda left, right: mod(left, right) if _power(right) is None else left & right.value - 1,
    "min": lambda left, right: Mux(left < right, left, right),
    "max": lambda left, right: Mux(left < right, right, left),
    "and": lambda left, right: Mux(left, right, left),
    "or": lambda left, right: Mux(left, left, right),
}


def _power(value: Value) -> int | None:
    """The exponent of a constant power of two."""
    is_power = isinstance(value, Const) and value.value > 0 and value.value.bit_count() == 1
    return value.value.bit_length() - 1 if is_power else None


def logic(m: Module, tree: Tree, values: Mapping[str, Value]) -> Value:
    """Amaranth widens each result to fit, so nothing wraps."""

    def named(sign: str) -> object:
        def apply(left: Value, right: Value) -> Signal:
            result = _LOGIC[sign](left, right)
            wire = Signal(result.shape(), name="term")  # An operand that is used twice is then built once.
            m.d.comb += wire.eq(result)
            return wire

        return apply

    return evaluate(tree, values, {sign: named(sign) for sign in _LOGIC}, Const)  # type: ignore[misc]


class Judge(wiring.Component):
    """Tries `move` on `position`. The move after the game's last goes to the start that `unknowns` give.

    A cycle later, `allowed` and the position `landed` on are known. After another, so are `ends` and
    `verdict`, the class for whoever moves next. `store` makes `stored` the class of `position`.
    """

    def __init__(self, plan: Plan, *, preloaded: bool) -> None:
        self._plan, self._preloaded = plan, preloaded
        names = [name.replace(" ", "_") for name in plan.game.names]
        self.position = [Signal(span, name=name) for name, span in zip(names, plan.seen, strict=True)]
        self.landed = [Signal.like(it, name=f"next_{it.name}") for it in self.position]
        self.unknowns = {name: Signal(range(min(0, it.start), it.stop)) for name, it in plan.unknowns.items()}
        inputs = {"move": In(range(len(plan.game.moves) + 1)), "store": In(1), "stored": In(plan.entry)}
        super().__init__(inputs | {"allowed": Out(1), "ends": Out(1), "verdict": Out(plan.entry)})

    def elaborate(self, platform: object) -> Module:
        m, plan, game = Module(), self._plan, self._plan.game
        here, there = (dict(zip(game.names, it, strict=True)) for it in (self.position, self.landed))
        ways = [(move.when, move.to, here) for move in game.moves] + [(1, game.start, self.unknowns)]
        results = [[logic(m, tree, values) for tree in (("!=", when, 0), *to)] for when, to, values in ways]
        with m.Switch(self.move):
            for number, values in enumerate(results):
                with m.Case(number) if number < len(game.moves) else m.Default():
                    m.d.sync += [it.eq(value) for it, value in zip([self.allowed, *self.landed], values, strict=True)]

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

        mover_wins = Signal()
        m.d.sync += self.ends.eq(logic(m, game.end, there).bool())
        m.d.sync += mover_wins.eq(logic(m, game.mover_wins_if, there).bool())
        won, lost = plan.entry.const({"loses": 1}), plan.entry.const({"moves": rank_of_lost(game.counting) // 2})
        m.d.comb += Value.cast(self.verdict).eq(Mux(self.ends, Mux(mover_wins, won, lost), read.data))
        return m

    def appeal(self, verdict: Value) -> Value:
        """How much a mover likes to leave this class: a quick loss most, and a quick win least."""
        entry = self._plan.entry(verdict)
        return Cat(entry.moves ^ entry.loses.replicate(len(entry.moves)), entry.loses)
