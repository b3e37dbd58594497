"""The Bachet counter: it computes its move."""

from dataclasses import dataclass

from amaranth import Array, Module, Mux, Signal

from ..claims import Proof
from ..panel import (
    Board,
    Button,
    Caption,
    Cell,
    Grid,
    Group,
    Keypad,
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
    When,
    option,
)
from ..parts.bachet_claims import claim_fair_and_perfect
from ..parts.bachet_words import last_one, takes, too_many
from ..parts.players import GAME_IS_OVER, PLAYER, TURN_LEDS, Player, automaton_plays, foul, no_foul, player
from ..parts.timer import Timer

MOST = 99
ROWS, ROW_LENGTH = 4, 25


class Bachet(Machine):
    """A counter of the objects `left`, geared to a ring counter of `max_take + 1` places.

    The ring always holds the remainder that is the winning take, so there is no divider and no table.

    - `take`, in: a move of that many. `more` and `fewer`, in: change the count before the first move.
    - `two_players`, in: the automaton stays out.
    - `left`, out: the objects, which `lamps` shows one by one. `took`, out: the last move.
    - `ring`: a lamp for each place of the ring counter, of which one is lit.
    - `foul`, out: the last `take` was not allowed.
    - `turn` and `winner`, out: each a `Player`.
    """

    @dataclass(frozen=True)
    class Options(Machine.Options):
        objects: int = option(21, "how many there are at the start", range(1, MOST + 1))
        max_take: int = option(3, "the most that one move takes", range(1, 10))
        last: str = option("loses", "what taking the last one does", ("loses", "wins"))
        first: str = option("human", "who begins", ("human", "automaton"))
        pace: int = option(200, "milliseconds that the automaton spends on each object", range(401))

    def declare(self) -> Panel:
        options = self.options
        human_begins = options.first == "human"
        rule = Phrase("Take {takes}. {last}", takes=takes(options.max_take), last=last_one(options.last))
        rules = [Phrase("Take objects in turn against a counter that computes its move."), rule]
        if human_begins:
            rules.append(Phrase("Before the first move you can change how many there are: some games can be won."))
        legal_keys = "123456789"[: options.max_take]
        legal_hint = f"1-{options.max_take}" if options.max_take > 1 else "1"
        places = range(options.max_take + 1)
        ring = [Stack([Note(str(place)), Cell("ring", 0, place)]) for place in places]
        set_up = Phrase("objects") if human_begins else Phrase("objects, for two players")

        def why(is_foul: int, left: int) -> Look:
            if not is_foul:
                return no_foul(rule)
            if left >= options.max_take:
                return foul(too_many(options.max_take))
            return foul(Phrase("there are not that many left") if left else GAME_IS_OVER)

        return Panel(
            title=Phrase("BACHET'S GAME: the counter"),
            rules=rules,
            controls={
                "take": Keypad(
                    "123456789", Phrase("take that many"), hint=legal_hint, faces={key: key for key in legal_keys}
                ),
                "more": Button("+", set_up),
                "fewer": Button("-", set_up),
                "two_players": Toggle("t", Phrase("two players"), kept=True),
            },
            indicators={
                "left": Number(MOST),
                "lamps": Grid(ROWS, ROW_LENGTH, Lamp("O", ".")),
                "took": Number(options.max_take),
                "ring": Grid(1, len(places), Lamp(colour="cyan"), wired=False),
                "foul": Lamp(colour="red"),
                "turn": PLAYER,
                "winner": PLAYER,
            },
            captions={
                **automaton_plays("second" if human_begins else "first").captions(),
                "why": Caption(["foul", "left"], why),
            },
            picture=f"""
                {rule}

                {{lamps}}     left       {{left}}
                {{lamps}}     last move   {{took}}
                {{lamps}}     to move    {{mover}}
                {{lamps}}     winner     {{victor}}

                ring counter  {{ring}}
                winning take   {"   ".join(str(place or "-") for place in places)}

                {{two_players}} two players    {{foul}} foul  {{why}}
            """,
            layout=Layout(
                status=["status", "why"],
                main=[
                    Board("lamps", across=10),
                    Group(ring, Phrase("ring counter"), across=min(len(ring), 5)),
                    Note(Phrase("The lit place is the winning take. At 0 there is none.")),
                ],
                side=[Group(["left", "took", When(["took"], lambda took: took == 0, ["fewer", "more"])])],
            ),
            labels={"left": Phrase("objects left"), "took": Phrase("last move"), "fewer": "−1", "more": "+1"},
            leds=TURN_LEDS,
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        options = self.options
        top = options.max_take
        m.submodules.pace = pace = Timer(options.pace)

        left = Signal(range(MOST + 1), init=options.objects)
        to_leave = 1 if options.last == "loses" else 0  # What the winner's last move leaves.
        remainder = Signal(range(top + 1), init=(options.objects - to_leave) % (top + 1))
        owed = Signal(range(top + 1))  # What this move has still to take.
        second = Signal()  # Whose move it is.
        begun = Signal()

        over, moving = left == 0, owed.any()
        its_turn = ~self.two_players & (second == (options.first == "human")) & ~over
        legal = (self.take <= top) & (self.take <= left)
        chosen = Mux(its_turn, Mux(remainder.any(), remainder, 1), self.take)
        one_goes = moving & (pace.done | ~its_turn)  # Only the automaton takes its time.

        with m.If(one_goes):
            m.d.sync += [owed.eq(owed - 1), second.eq(second ^ (owed == 1))]
        with m.Elif(~moving & (its_turn | self.take.any())):
            m.d.sync += self.foul.eq(~its_turn & ~legal)
            with m.If(its_turn | legal):
                m.d.sync += [owed.eq(chosen), self.took.eq(chosen), begun.eq(1)]

        up = self.more & ~begun & (left != MOST)
        set_down = self.fewer & ~begun & (left != 1)
        with m.If(up | one_goes | set_down):  # The counter and the ring step together, up or down.
            m.d.sync += left.eq(left + Mux(up, 1, -1))
            with m.If(remainder == Mux(up, top, 0)):
                m.d.sync += remainder.eq(Mux(up, 0, top))
            with m.Else():
                m.d.sync += remainder.eq(remainder + Mux(up, 1, -1))

        state = [left, remainder, owed, second, begun, self.took, self.foul]
        with m.If(self.new_game):
            m.d.sync += [register.eq(register.init) for register in state]

        row_start = Array(range(0, ROWS * ROW_LENGTH, ROW_LENGTH))[self.lamps.row]
        m.d.sync += self.lamps.cell.eq(row_start + self.lamps.column < left)
        m.d.sync += self.ring.cell.eq(self.ring.column == remainder)
        m.d.comb += [
            pace.tick.eq(self.tick),
            pace.run.eq(moving & ~one_goes),
            self.left.eq(left),
            self.turn.eq(player(second, when=~over)),
            self.winner.eq(player(second == (options.last == "loses"), when=over)),
            self.busy.eq(one_goes | its_turn & ~moving),
            self.ready.eq(~moving & ~its_turn),
        ]
        return m

    def claims(self, proof: Proof) -> None:
        grows = self.left > proof.past(self.left)
        proof.claim("only + and r put objects back", proof.past(self.more | self.new_game), when=grows & proof.past(1))
        claim_fair_and_perfect(
            proof,
            self,
            self.left,
            max_take=self.options.max_take,
            last_wins=self.options.last == "wins",
            automaton=Player.SECOND if self.options.first == "human" else Player.FIRST,
            set_up=self.more | self.fewer,
        )
