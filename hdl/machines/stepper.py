"""Bachet's game on a stepping selector (Yuny Tekhnik, 1964, no. 5): it remembers its moves."""

from dataclasses import dataclass

from amaranth import Module, Signal

from ..claims import Proof
from ..panel import (
    SPACE,
    Button,
    Caption,
    Cell,
    Fitting,
    Grid,
    Group,
    Item,
    Lamp,
    Layout,
    Look,
    Machine,
    Note,
    Number,
    Panel,
    Phrase,
    Stack,
    Toggle,
    option,
)
from ..parts.bachet_claims import claim_fair_and_perfect
from ..parts.bachet_words import last_one, takes, too_many
from ..parts.players import GAME_IS_OVER, PLAYER, TURN_LEDS, automaton_plays, foul, no_foul
from ..parts.referee import Referee
from ..parts.relay import Relay
from ..parts.selector import Selector
from ..relays import Schematic, claim_true_to_machine, draw
from . import circuits

POSITIONS = 25
STROKE_MS = 15  # For the magnet to pull in, and again to let go.
POINTER = Lamp("^", " ", "cyan", fitting=Fitting.POINTER)


class Stepper(Machine):
    """One bank of the selector lights the lamps, and another is wired with the strategy's stops.

    The human pulses the selector from a dial. The automaton feeds it through its own interrupter until
    the wiper finds a stop. There is no arithmetic in the circuit.

    - `dial`, in: takes one object. `button`, in: ends the turn. `two_players`, in: the automaton stays out.
    - `position`, out: the objects taken. `lamp1` and on are lit as far as that, and `wiper` points there.
    - `magnet`, out: the selector's armature is in.
    - `foul`, out: the last control broke a rule, and `dialled` says which control that was.
    - `turn` and `winner`, out: each a `Player`.
    """

    @dataclass(frozen=True)
    class Options(Machine.Options):
        objects: int = option(21, "how many there are at the start", range(1, POSITIONS))
        max_take: int = option(3, "the most that one move takes", range(1, 10))
        last: str = option("loses", "what taking the last one does", ("loses", "wins"))

    def __init__(self, **settings: object) -> None:
        super().__init__(**settings)
        self._stepping = Signal(name="stepping")
        self._homing = Signal(name="homing")
        # The schematic's coils and contacts.
        self._coil = Signal(name="")
        self._pulse = Signal(name="")
        self._on_stop = Signal(name="")
        self._its_turn = Signal(name="")
        self._leaving_stop = Signal(name="")

    @property
    def stops(self) -> range:
        """The positions to hand the other side, as they are soldered to the strategy bank."""
        options = self.options
        last_stop = options.objects - 1 if options.last == "loses" else options.objects
        return range(last_stop, -1, -(options.max_take + 1))

    def declare(self) -> Panel:
        options = self.options
        objects = range(1, options.objects + 1)
        rule = Phrase(
            "Take {takes}, then press the button. {last}", takes=takes(options.max_take), last=last_one(options.last)
        )

        def broken_rule(is_foul: int, winner: str) -> Look | str:
            if not is_foul:
                return ""
            return foul(f"a move takes at least 1 and at most {options.max_take}" if winner == "none" else GAME_IS_OVER)

        def why(is_foul: int, winner: str, dialled: int) -> Look:
            if not is_foul:
                return no_foul(rule)
            if winner != "none":
                return foul(GAME_IS_OVER)
            return foul(too_many(options.max_take) if dialled else Phrase("take one before you press the button"))

        return Panel(
            title=Phrase("BACHET'S GAME: the stepping selector"),
            rules=[
                Phrase("Take objects in turn against a telephone selector that is wired with the strategy."),
                Phrase(
                    "Dial {takes} of the {objects} objects, one at a time, then press the button. {last}",
                    takes=takes(options.max_take),
                    objects=options.objects,
                    last=last_one(options.last),
                ),
            ],
            controls={
                "dial": Button("s", Phrase("take one")),
                "button": Button(SPACE, Phrase("automaton's move")),
                "two_players": Toggle("t", Phrase("two players"), kept=True),
            },
            indicators={
                "position": Number(POSITIONS - 1),
                **{f"lamp{n}": Lamp("O", ".") for n in objects},
                "wiper": Grid(1, POSITIONS, POINTER, wired=False),
                "magnet": Lamp(colour="orange"),
                "foul": Lamp(colour="red"),
                "turn": PLAYER,
                "winner": PLAYER,
            },
            inner={"dialled": Lamp()},
            captions={
                **automaton_plays("second").captions(),
                "broken_rule": Caption(["foul", "winner"], broken_rule),
                "why": Caption(["foul", "winner", "dialled"], why),
            },
            picture=f"""
                Take {takes(options.max_take)} of {options.objects}, then press space. {last_one(options.last)}

                          {"".join(f"{n:<8}" for n in range(0, POSITIONS, 4))}
                lamps       {" ".join(f"{{lamp{n}}}" for n in objects)}
                stops     {" ".join("#" if n in self.stops else "-" for n in range(POSITIONS))}
                wiper     {{wiper}}

                taken {{position}}      to move {{mover}}   winner {{victor}}
                {{magnet}} magnet    {{two_players}} two players
                {{foul}} foul      {{broken_rule}}
            """,
            layout=Layout(
                status=["status", "why"],
                main=[
                    Group([self._position(n) for n in range(options.objects + 1)], across=8),
                    Note(Phrase("▲ is the wiper. The automaton stops at numbers in brackets.")),
                ],
                side=[Group(["position", "magnet"])],
            ),
            labels={"position": Phrase("objects taken"), "magnet": Phrase("magnet")},
            leds=TURN_LEDS,
        )

    def _position(self, n: int) -> Stack:
        number = Note(f"[{n}]" if n in self.stops else str(n))
        lamp: Item = f"lamp{n}" if n else Note(Phrase("home"))
        return Stack([number, lamp, Cell("wiper", 0, n)])

    def schematic(self) -> Schematic:
        objects = self.options.objects
        lamps = {f"HL{n}": self.port(f"lamp{n}") for n in range(1, objects + 1)}
        return draw(
            self,
            circuits.stepper(POSITIONS, objects, self.stops),
            controls={"SB1": "dial"},
            worked={
                "SB1": self._pulse,
                "S": self.magnet,
                "K1": self._on_stop,
                "KA": self._its_turn,
                "KB": self._leaving_stop,
                "KR": self._homing,
            },
            positions={"S": self.position},
            fed={"S": self._coil, "K1": self._on_stop, **lamps},
            notes=[
                Phrase(
                    "S is the selector, with its interrupter S/1 and its off-normal contact S.0. SB1 is the dial. "
                    "The bank that feeds K1 is wired with the strategy, and K1 stops the selector at once."
                ),
                Phrase(
                    "The referee is logic, and is not on this sheet. It blocks a foul pulse of the dial, and closes "
                    "KA for the automaton's turn, KB to leave a stop that the turn began on, and KR to run home."
                ),
                Phrase("A reconstruction, and not the circuit of the article in Yuny Tekhnik, 1964, no. 5."),
            ],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        options = self.options
        m.submodules.selector = selector = Selector(POSITIONS, pick=STROKE_MS, drop=STROKE_MS)
        m.submodules.pulser = pulser = Relay(pick=40, drop=60)  # A dial's ten pulses a second.
        m.submodules.referee = referee = Referee(max_take=options.max_take, last_wins=options.last == "wins")
        homing, on_stop = self._homing, self._on_stop
        dialled = Signal()  # The last control was the dial. Only the page reads it, so it costs no cells.

        refused = referee.full | referee.all_gone
        with m.If(self.dial | self.button | self.new_game):
            m.d.sync += self.foul.eq(self.dial & refused | referee.empty_handed)
            m.d.sync += dialled.eq(self.dial)
        pulse_begun = pulser.coil & ~pulser.armature  # The dial is high for a cycle, and the coil needs longer.
        m.d.sync += pulser.coil.eq(self.dial & ~refused | pulse_begun)
        m.d.sync += homing.eq(self.new_game | homing & selector.off_normal)

        self_stepping = referee.automaton | homing & selector.off_normal
        m.d.comb += [
            selector.tick.eq(self.tick),
            pulser.tick.eq(self.tick),
            self._pulse.eq(pulser.armature),
            self._coil.eq(self._pulse | self_stepping & selector.interrupter),
            selector.coil.eq(self._coil),
            on_stop.eq(selector.bank(self.stops)),
        ]
        m.d.comb += [
            referee.took.eq(selector.steps),
            referee.button.eq(self.button),
            referee.two_players.eq(self.two_players),
            referee.on_stop.eq(on_stop),
            referee.all_gone.eq(selector.bank([options.objects])),
            referee.clear.eq(homing),
            self._its_turn.eq(referee.automaton | referee.busy & on_stop),  # It ends once K1 has stopped the selector.
            self._leaving_stop.eq(referee.automaton & on_stop),
        ]
        m.d.comb += [
            self._stepping.eq(selector.moving),
            self.position.eq(selector.position),
            self.magnet.eq(~selector.interrupter),
            self.turn.eq(referee.turn),
            self.winner.eq(referee.winner),
            self.busy.eq(referee.busy | pulser.coil & pulser.armature),
            self.ready.eq(~(self.busy | selector.moving | pulser.moving | homing)),
        ]
        codes = 2 ** len(selector.position)  # Wiring the unused ones too makes the logic smaller.
        for n in range(1, options.objects + 1):
            m.d.comb += self.port(f"lamp{n}").eq(selector.bank(range(n, codes)))
        m.d.sync += self.wiper.cell.eq(self.wiper.column == selector.position)
        return m

    def claims(self, proof: Proof) -> None:
        options, position, before = self.options, self.position, proof.past(self.position)
        proof.claim(
            "the selector is on exactly one position, and moves on by one",
            (position < POSITIONS) & ((position == before) | (position == (before + 1) % POSITIONS)),
            witness=before > position,
        )
        homing = proof.since(self.new_game, until=self.ready)
        passes_home = (before == 0) & (position != 0)
        proof.claim(
            "a new game homes it within one revolution",
            ((position == 0) | self._stepping & ~self.ready) & ~passes_home,  # It steps on, and only so far.
            when=homing,
            witness=before > position,
        )
        left = (options.objects - position)[: len(position)]
        claim_fair_and_perfect(proof, self, left, max_take=options.max_take, last_wins=options.last == "wins")
        claim_true_to_machine(proof, self.schematic())
