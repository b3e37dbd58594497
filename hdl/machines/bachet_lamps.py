"""The toggle panel: Bachet's game on sixteen lamps."""

from string import ascii_lowercase

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import enum

from ..claims import Proof
from ..panel import (
    SPACE,
    Button,
    Caption,
    Fitting,
    Group,
    Lamp,
    Layout,
    Look,
    Machine,
    Note,
    Number,
    Panel,
    Phrase,
    Stack,
    State,
    Toggle,
)
from ..parts.bachet_claims import claim_fair_and_perfect
from ..parts.players import PLAYER, TURN_LEDS, automaton_plays, foul, no_foul
from ..parts.referee import Referee
from ..parts.timer import Timer
from ..relays import Schematic, claim_true_to_machine, draw
from . import circuits

LAMPS = range(1, 17)
GROUP = 4
PACE_MS = 127  # For each lamp that the automaton lights.


class Mistake(enum.Enum, shape=2):  # type: ignore[call-arg]
    """Why `foul` is lit, while it is."""

    NONE_LIT = 0
    TURNED_OFF = 1
    TOO_MANY = 2
    OUT_OF_ORDER = 3


RULE = Phrase("Light 1 to 3 lamps in order, then press the button. The last lamp wins.")
REASONS = {
    "none_lit": Phrase("light a lamp before you press the button"),
    "turned_off": Phrase("a lit lamp's toggle must stay on, so put it back"),
    "too_many": Phrase("a move lights at most three, so put that toggle back"),
    "out_of_order": Phrase("that toggle is not the next, so put it back"),
}


class BachetLamps(Machine):
    """A chain of lamps, each fed through the one before it. The automaton completes the group of four.

    - `toggle1` to `toggle16`, in: each lights its lamp, if that is the next.
    - `button`, in: ends the turn. `two_players`, in: the automaton stays out.
    - `lamp1` to `lamp16`, out; and `lit`, how many of them are on.
    - `foul`, out: a rule is broken, and `mistake` says which.
    - `turn` and `winner`, out: each a `Player`.
    """

    def __init__(self, **settings: object) -> None:
        super().__init__(**settings)
        self._next_lamps = Signal(len(LAMPS), name="")  # Each lamp's flip-flop is a relay, and these are the coils.
        self._by_hand = Signal(name="")
        self._by_automaton = Signal(name="")

    @property
    def _lamps(self) -> Value:
        return Cat(self.port(f"lamp{n}") for n in LAMPS)

    def declare(self) -> Panel:
        def row(cell: str) -> str:
            cells = [cell.format(n=n, key=ascii_lowercase[n - 1]) for n in LAMPS]
            groups = [cells[start : start + GROUP] for start in range(0, len(cells), GROUP)]
            return " | ".join(map(" ".join, groups))

        def group(first: int) -> Group:
            numbers = range(first, first + GROUP)
            return Group([Stack([Note(str(n)), f"lamp{n}", f"toggle{n}"]) for n in numbers], across=GROUP)

        def why(is_foul: int, mistake: str) -> Look:
            return foul(REASONS[mistake]) if is_foul else no_foul(RULE)

        lever = Lamp("[^]", "[_]", "green", fitting=Fitting.LEVER)
        flip = Phrase("flip a toggle")
        broken_rule = foul("light 1 to 3 in order; put a wrong toggle back")
        return Panel(
            title=Phrase("BACHET'S GAME: the toggle panel"),
            rules=[
                Phrase("Light sixteen lamps in turn against an automaton that always lights the last."),
                Phrase(
                    "Light one to three lamps with their toggles, in order, then press the button. "
                    "Whoever lights the last lamp wins. A wrong toggle is a foul until you put it back."
                ),
            ],
            controls={
                **{f"toggle{n}": Toggle(ascii_lowercase[n - 1], flip, shown=lever) for n in LAMPS},
                "button": Button(SPACE, Phrase("automaton's move")),
                "two_players": Toggle("t", Phrase("automaton off"), kept=True),
            },
            indicators={
                "lit": Number(len(LAMPS)),
                **{f"lamp{n}": Lamp() for n in LAMPS},
                "foul": Lamp(colour="red"),
                "turn": PLAYER,
                "winner": PLAYER,
            },
            inner={"mistake": State(Mistake)},
            captions={
                **automaton_plays("second").captions(),
                "broken_rule": Caption(["foul"], lambda is_foul: broken_rule if is_foul else ""),
                "why": Caption(["foul", "mistake"], why),
            },
            picture=f"""
                Light 1 to 3 lamps in order, then press space. The last lamp wins.

                {row("{n:2} ")}
                {row("{{lamp{n}}}")}
                {row("{{toggle{n}}}")}
                {row(" {key} ")}

                lit {{lit}}               to move {{mover}}   winner {{victor}}
                {{two_players}} automaton off    {{foul}} foul  {{broken_rule}}
            """,
            layout=Layout(
                status=["status", "why"],
                main=[Group([group(first) for first in LAMPS[::GROUP]], across=2)],
                side=["lit"],
            ),
            labels={"lit": Phrase("lamps lit"), **{f"toggle{n}": Phrase("toggle {n}", n=n) for n in LAMPS}},
            leds=TURN_LEDS,
        )

    def schematic(self) -> Schematic:
        lamps = dict(zip(LAMPS, self._lamps, strict=True))
        coils = dict(zip(LAMPS, self._next_lamps, strict=True))
        return draw(
            self,
            circuits.toggle_panel(LAMPS),
            controls={"SB1": "new_game", **{f"SA{n}": f"toggle{n}" for n in LAMPS}},
            worked={"KH": self._by_hand, "KA": self._by_automaton, **{f"K{n}": lamps[n] for n in LAMPS}},
            fed={**{f"K{n}": coils[n] for n in LAMPS}, **{f"HL{n}": lamps[n] for n in LAMPS}},
            notes=[
                Phrase("SA1 to SA16 are the toggles, and SB1 starts a new game. Each relay keeps its lamp lit."),
                Phrase(
                    "The referee is logic, and is not on this sheet. For just as long as one relay takes to pull in, "
                    "it closes KH if the next toggle is a fair move, or KA for each lamp of the automaton's."
                ),
                Phrase("A reconstruction from a club lesson, which tells what the panel does but gives no circuit."),
            ],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.referee = referee = Referee(max_take=GROUP - 1, last_wins=True)
        m.submodules.pace = pace = Timer(PACE_MS)
        lamps, next_lamps = self._lamps, self._next_lamps
        toggles = Cat(self.port(f"toggle{n}") for n in LAMPS)

        accepted = Signal(len(LAMPS))  # The toggles that lit their lamps. Any other that is up is a foul.
        next_toggle = toggles.bit_select(self.lit[:-1], 1)
        seen_down = Signal()  # A toggle that went up too early counts only once it has been put back.
        lighting = Signal()  # The next lamp comes on at the end of this cycle.
        empty_handed = Signal()

        may_light = ~lamps[-1] & (self.two_players | ~referee.full)
        m.d.sync += seen_down.eq(~next_toggle & ~lighting)
        fair_flip = seen_down & next_toggle & may_light
        m.d.sync += lighting.eq(~lighting & (fair_flip | pace.done))

        m.d.comb += next_lamps.eq(lamps)
        m.d.sync += lamps.eq(next_lamps)
        with m.If(lighting):
            m.d.comb += next_lamps.eq(Cat(1, lamps))
            m.d.sync += [self.lit.eq(self.lit + 1), empty_handed.eq(0)]
            with m.If(~referee.automaton):
                newly_lit = Cat(1, lamps) & ~lamps
                m.d.sync += accepted.eq(accepted | newly_lit)
        with m.Elif(self.button):
            m.d.sync += empty_handed.eq(referee.empty_handed)
        with m.If(self.new_game):
            m.d.comb += next_lamps.eq(0)
            m.d.sync += Cat(self.lit, accepted, empty_handed).eq(0)

        mistake = Signal(Mistake)  # Only the page reads it, so it costs no cells.
        with m.If((accepted & ~toggles).any()):
            m.d.comb += mistake.eq(Mistake.TURNED_OFF)
        with m.Elif(next_toggle & referee.full & ~self.two_players):
            m.d.comb += mistake.eq(Mistake.TOO_MANY)
        with m.Elif(toggles != accepted):
            m.d.comb += mistake.eq(Mistake.OUT_OF_ORDER)

        m.d.comb += [
            pace.tick.eq(self.tick),
            pace.run.eq(referee.automaton & ~lighting),
            self._by_hand.eq(lighting & ~referee.automaton),
            self._by_automaton.eq(lighting & referee.automaton),
            referee.took.eq(lighting),
            referee.button.eq(self.button),
            referee.two_players.eq(self.two_players),
            referee.on_stop.eq(self.lit % GROUP == 0),
            referee.all_gone.eq(lamps[-1]),
            referee.clear.eq(self.new_game),
            self.foul.eq(empty_handed | (toggles != accepted) & ~lighting),
            self.turn.eq(referee.turn),
            self.winner.eq(referee.winner),
            self.busy.eq(lighting | pace.done | referee.busy),
            self.ready.eq(~self.busy & ~referee.automaton),
        ]
        return m

    def claims(self, proof: Proof) -> None:
        lamps = self._lamps
        before = proof.past(lamps)
        proof.claim(
            "the lamps light one at a time, in order, and stay lit",
            lamps == (before << 1 | 1),
            when=(lamps != before) & ~proof.past(self.new_game),
            witness=lamps.all(),
        )
        proof.claim("the count is that of the lit lamps", lamps + 1 == 1 << self.lit, witness=lamps.all())
        left = (len(LAMPS) - self.lit)[: len(self.lit)]
        claim_fair_and_perfect(proof, self, left, max_take=GROUP - 1, last_wins=True)
        claim_true_to_machine(proof, self.schematic())
