"""Battleship's screen and keys."""

from string import ascii_lowercase

from amaranth.lib import enum

from ...panel import SPACE, Button, Grid, Keypad, Lamp, Look, Number, Panel, State
from ...parts.players import PLAYER, TURN_LEDS
from .sea import SIDE, View

FILES = ascii_lowercase[:SIDE]
ON_BOARD = 0x100  # In a key's value, above its square.
FLEET = [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]


class Shot(enum.Enum, shape=2):  # type: ignore[call-arg]
    NONE = 0
    MISS = 1
    HIT = 2
    SUNK = 3


def battleship_panel() -> Panel:
    views = {
        View.WATER: Look("~", "blue"),
        View.CLEAR: Look(".", "grey"),
        View.MISS: Look("o", "cyan"),
        View.SHIP: Look("#", "white"),
        View.HIT: Look("*", "yellow"),
        View.SUNK: Look("X", "red"),
    }
    results = {
        Shot.NONE: Look(""),
        Shot.MISS: Look("miss", "cyan"),
        Shot.HIT: Look("hit", "yellow"),
        Shot.SUNK: Look("sunk", "red"),
    }
    squares = {f"{letter}{y}": 1 for letter in ascii_lowercase.replace("r", "") for y in range(SIDE)}
    squares |= {f"{letter}{y}": ON_BOARD | y << 4 | x for x, letter in enumerate(FILES) for y in range(SIDE)}
    beside = [
        "to shoot {turn}",
        "winner   {winner}",
        "{foul} foul",
        "",
        "# ship  * hit  X sunk",
        "o miss  . no ship here",
    ]
    rows = [f"{y} {{fleet}}    {y} {{enemy}}    {it}" for y, it in enumerate([*beside, "", "", "", ""])]
    return Panel(
        title="BATTLESHIP",
        rules="""
            Sink ten hidden ships before the automaton sinks yours.

            Each side has one ship of four squares, two of three, three of two and four of one. They never touch,
            even at a corner. Type a square to shoot; a hit shoots again. You begin.
        """,
        controls={
            "square": Keypad(squares, "shoot", hint="a0..j9"),
            "redeal": Button(SPACE, "other fleets, before a shot"),
        },
        indicators={
            **{name: Grid(SIDE, SIDE, State(View, views)) for name in ("fleet", "enemy")},
            **{name: Number(len(FLEET)) for name in ("afloat", "enemy_afloat")},
            **{name: State(Shot, results) for name in ("your_result", "its_result")},
            "its_file": State(FILES),
            "its_rank": Number(SIDE - 1, colour="white"),
            "its_shots": Number(SIDE * SIDE),
            "foul": Lamp(colour="red"),
            "turn": PLAYER,
            "winner": PLAYER,
        },
        picture="\n".join(
            [
                "  your ships: {afloat}           its ships: {enemy_afloat}",
                f"  {' '.join(FILES)}      {' '.join(FILES)}",
                *rows,
                "",
                "  shot {its_shots}: {its_file}{its_rank} {its_result}        your shot: {your_result}",
            ]
        ),
        leds=TURN_LEDS,
    )
