"""The front panel for a heap game."""

import textwrap
from collections.abc import Mapping, Sequence

from amaranth.lib import enum

from ...errors import BadInput
from ...panel import (
    DOWN,
    LEFT,
    RIGHT,
    SPACE,
    UP,
    Button,
    Caption,
    Group,
    Item,
    Keypad,
    Lamp,
    Layout,
    Look,
    Note,
    Number,
    Panel,
    Phrase,
    State,
    Toggle,
    When,
)
from ...panel.look import in_ascii
from ...panel.phrase import Spoken
from ...parts.players import PLAYER, TURN_LEDS, Sides, foul, no_foul
from .plan import Plan

MOVE_KEYS = "123456789abcdefghijklmnopqsuvwxyz"
# For each unknown: one down, one up, ten down, ten up.
TUNING_KEYS = [("-+<>", "+/- >/<"), (DOWN + UP + LEFT + RIGHT, Phrase("up/down right/left"))]
LINE_WIDTH = 77
SEATS = "You are first, unless the automaton begins."
CLASSES = Phrase("For the side to move, Wk wins in k moves and Lk loses in k.")


class Outlook(enum.Enum, shape=2):  # type: ignore[call-arg]
    """For the side to move."""

    WINS = 0
    LOSES = 1
    DRAW = 2


OUTLOOKS = {
    Outlook.WINS: Look("W", "green"),
    Outlook.LOSES: Look("L", "magenta"),
    Outlook.DRAW: Look("=", "yellow", words=Phrase("draw")),
}
OUTLOOK = State(Outlook, OUTLOOKS)


def heaps_panel(plan: Plan) -> Panel:
    game = plan.game
    if len(game.moves) > len(MOVE_KEYS):
        raise BadInput(f"this game has {len(game.moves)} moves, and a panel has keys for {len(MOVE_KEYS)}")
    moves = {key: move.text for key, move in zip(MOVE_KEYS, game.moves, strict=False)}
    starts = {f"start{number}": name for number, name in enumerate(plan.unknowns, 1)}
    tuners = {f"tune{number}": name for number, name in enumerate(plan.unknowns, 1)}
    keypads = [_tuner(name, *keys) for name, keys in zip(plan.unknowns, TUNING_KEYS, strict=False)]
    ending = Spoken(game.describe_ending)
    forbidden = foul(Phrase("the rules forbid that move here"))
    sides = Sides(["two_players", "automaton_first"], _automatons_side)
    return Panel(
        title=Phrase("A HEAP GAME"),
        rules=[
            Phrase("Any exam heap game, against a circuit that has solved it."),
            Phrase(
                "{ending} A player with no move loses. Choose the start, and read its class off the panel. "
                "Then make a move, or let the automaton begin.",
                ending=ending,
            ),
        ],
        controls={
            "move": Keypad(list(moves), Phrase("move"), faces=moves),
            **dict(zip(tuners, keypads, strict=False)),
            "button": Button(SPACE, Phrase("automaton begins")),
            "two_players": Toggle("t", Phrase("two players"), kept=True),
        },
        indicators={
            **{name: _number(span) for name, span in zip(game.heaps, plan.seen, strict=False)},
            **{start: _number(plan.unknowns[name]) for start, name in starts.items()},
            "outlook": OUTLOOK,
            "moves": Number(plan.longest, zero=" ", flush_left=plan.longest < 100),
            "played": State(["-", *moves], {key: Look(key, "white", words=text) for key, text in moves.items()}),
            "foul": Lamp(colour="red"),
            "turn": PLAYER,
            "winner": PLAYER,
        },
        inner={"automaton_first": Lamp()},
        captions={
            "status": sides.status(),
            "seats": Caption(["two_players"], lambda two_players: "" if two_players else SEATS),
            "letter": Caption(["outlook", "winner"], _class_letter),
            "why": Caption(["foul"], lambda is_foul: forbidden if is_foul else no_foul(ending)),
        },
        picture=_picture(game.ending, game.heaps, starts, moves),
        layout=_layout(game.heaps, dict(zip(starts, tuners, strict=True))),
        labels={
            **{name: Phrase("heap {name}", name=name) for name in game.heaps},
            **{start: Phrase("start {name}", name=name) for start, name in starts.items()},
            **{tuner: Phrase("change the start") for tuner in tuners},
            **dict.fromkeys(["outlook", "moves"], ""),
            "move": Phrase("your move"),
            "played": Phrase("last move"),
        },
        leds=TURN_LEDS,
        rows=30,  # Long names of unknowns lengthen the legend.
    )


def _number(span: range) -> Number:
    return Number(span[-1], least=span[0])


def _tuner(name: str, keys: str, hint: str) -> Keypad:
    down, up, ten_down, ten_up = list(keys)
    faces = {ten_down: "−10", down: "−1", up: "+1", ten_up: "+10"}
    return Keypad(keys, Phrase("{name} by 1, by 10", name=name), hint=hint, faces=faces)


def _automatons_side(two_players: int, automaton_first: int) -> str:
    if two_players:
        return "none"
    return "first" if automaton_first else "second"


def _class_letter(outlook: str, winner: str) -> Look:
    """A finished game has no class. The marks for it still differ, so that the screen can be read back."""
    if winner != "none" and outlook != "draw":
        return Look("-" if outlook == "loses" else " ", "grey")
    return OUTLOOK.look_of(outlook)


def _layout(heaps: Sequence[str], tuners: Mapping[str, str]) -> Layout:
    """`tuners` has the keypad for each unknown's indicator."""
    position_class = Group(["outlook", "moves"], Phrase("class"), across=2)
    in_play = When(["winner"], lambda winner: winner == "none", [position_class])
    set_up: list[Item] = [*(Group([start, tuner], across=2) for start, tuner in tuners.items()), "button"]
    return Layout(
        status=["status", "why"],
        main=[Group(heaps)],
        side=[Group([in_play, "played"])],
        desk=["move", When(["played"], lambda played: played == "-", set_up)],
        more=[Note(CLASSES)],
    )


def _picture(ending: str, heaps: Sequence[str], starts: Mapping[str, str], moves: Mapping[str, str]) -> str:
    position = "   ".join(f"heap {name} {{{name}}}" for name in heaps)
    position += "".join(f"     start {in_ascii(name, 8)} = {{{start}}}" for start, name in starts.items())
    lines = [
        *textwrap.wrap(in_ascii(ending, 150), LINE_WIDTH),
        "",
        position,
        "class  {letter}{moves}",
        CLASSES,
        "",
        *_menu(moves),
        "",
        "{seats}",
        "to move {turn}   last move {played}   winner {winner}",
        "{two_players} two players    {foul} foul  {why}",
    ]
    return "\n".join(lines)


def _menu(moves: Mapping[str, str]) -> list[str]:
    """The more moves there are, the more share a line."""
    if len(moves) < 8:
        room = 68  # For a move's text, with one to a line.
    elif len(moves) < 15:
        room = 30  # Two.
    else:
        room = 9  # Five.
    width = max(len(in_ascii(text, room)) for text in moves.values())
    entries = [f"[{key}] {in_ascii(text, width):{width}}" for key, text in moves.items()]
    across = LINE_WIDTH // (len(entries[0]) + 2)
    return ["  ".join(entries[start : start + across]) for start in range(0, len(entries), across)]
