"""The front panel for a heap game."""

import textwrap

from amaranth.lib import enum

from ...errors import BadInput
from ...panel import DOWN, LEFT, RIGHT, SPACE, UP, Button, Keypad, Lamp, Look, Number, Panel, State, Toggle
from ...parts.players import PLAYER, TURN_LEDS
from .plan import Plan

MOVE_KEYS = "123456789abcdefghijklmnopqsuvwxyz"
# For each unknown: one down, one up, ten down, ten up.
TUNING_KEYS = [("-+<>", "+/- >/<"), (DOWN + UP + LEFT + RIGHT, "arrows")]


class Outlook(enum.Enum, shape=2):  # type: ignore[call-arg]
    """For the side to move."""

    WINS = 0
    LOSES = 1
    DRAW = 2


def _number(span: range) -> Number:
    return Number(span[-1], least=span[0])


def heaps_panel(plan: Plan) -> Panel:
    game = plan.game
    if len(game.moves) > len(MOVE_KEYS):
        raise BadInput(f"this game has {len(game.moves)} moves, and a panel has keys for {len(MOVE_KEYS)}")
    keys = MOVE_KEYS[: len(game.moves)]
    width = min(max(len(move.text) for move in game.moves), 68 if len(keys) < 8 else 30 if len(keys) < 15 else 9)
    entries = [f"[{key}] {_clipped(move.text, width):{width}}" for key, move in zip(keys, game.moves, strict=True)]
    across = 77 // (width + 6)
    menu = "\n".join("  ".join(entries[at : at + across]) for at in range(0, len(entries), across))
    letters = [_clipped(name, 8) for name in plan.unknowns]
    looks = {
        Outlook.WINS: Look("W", "green"),
        Outlook.LOSES: Look("L", "magenta"),
        Outlook.DRAW: Look("=", "yellow"),
    }
    lines = [
        *textwrap.wrap(_clipped(game.ending, 150), 77),
        "",
        "   ".join(f"heap {name} {{{name}}}" for name in game.heaps)
        + "".join(f"     start {name} = {{start{number}}}" for number, name in enumerate(letters, 1)),
        "class  {outlook}{moves}",
        "",
        "For the side to move, Wk wins in k moves and Lk loses in k.",
        "",
        menu,
        "",
        "to move {turn}   last move {played}   winner {winner}",
        "{foul} foul         {two_players} two players",
    ]
    return Panel(
        title="A HEAP GAME",
        rules=f"""
            Any exam heap game, against a circuit that has solved it.

            {game.ending} A player with no move loses. Choose the start, and read its class off the panel.
            Then make a move, or press space to let the automaton begin.
        """,
        controls={
            "move": Keypad(keys, "move"),
            **{
                f"tune{number}": Keypad(words, f"change {name}", hint=hint)
                for number, (name, (words, hint)) in enumerate(zip(letters, TUNING_KEYS, strict=False), 1)
            },
            "button": Button(SPACE, "automaton begins"),
            "two_players": Toggle("t", "two players", kept=True),
        },
        indicators={
            **{name: _number(span) for name, span in zip(game.heaps, plan.seen, strict=False)},
            **{f"start{number}": _number(span) for number, span in enumerate(plan.unknowns.values(), 1)},
            "outlook": State(Outlook, looks),
            "moves": Number(plan.longest, flush_left=plan.longest < 100),
            "played": State(["-", *keys]),
            "foul": Lamp(colour="red"),
            "turn": PLAYER,
            "winner": PLAYER,
        },
        picture="\n".join(lines),
        leds=TURN_LEDS,
    )


def _clipped(text: str, width: int) -> str:
    text = text.encode("ascii", "replace").decode()
    return text if len(text) <= width else text[: width - 2] + ".."
