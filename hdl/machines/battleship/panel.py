"""Battleship's screen and keys."""

from string import ascii_lowercase

from amaranth.lib import enum

from ...panel import SPACE, Button, Grid, Keypad, Lamp, Look, Number, Panel, State, art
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
        View.WATER: Look("~", "blue", "M1.5 5.5q1.75-2 3.5 0t3.5 0v-1q-1.75 2-3.5 0t-3.5 0z"),
        View.CLEAR: Look(".", "grey", art.DOT),
        View.MISS: Look("o", "cyan", art.RING),
        View.SHIP: Look("#", "white", "M.5 .5h9v9h-9z"),
        View.HIT: Look("*", "yellow", art.BURST),
        View.SUNK: Look("X", "red", art.CROSS),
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
            "fleet": Grid(SIDE, SIDE, State(View, views)),
            "enemy": Grid(SIDE, SIDE, State(View, views), keys=lambda row, column: f"{FILES[column]}{row}"),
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
