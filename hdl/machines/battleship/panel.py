"""Battleship's screen and keys."""

from string import ascii_lowercase

from amaranth.lib import enum

from ...panel import (
    SPACE,
    Board,
    Button,
    Caption,
    Grid,
    Group,
    Keypad,
    Lamp,
    Layout,
    Look,
    Number,
    Panel,
    Phrase,
    State,
    When,
    art,
)
from ...parts.players import PLAYER, TURN_LEDS, Sides, foul, no_foul
from .sea import SIDE, SQUARE, View

FILES = ascii_lowercase[:SIDE]
ON_BOARD = 1 << SQUARE.size  # In a key's value, above its square.
OFF_BOARD = 1
FLEET = [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]


class Shot(enum.Enum, shape=2):  # type: ignore[call-arg]
    NONE = 0
    MISS = 1
    HIT = 2
    SUNK = 3


WAVE = "M1.5 5.5q1.75-2 3.5 0t3.5 0v-1q-1.75 2-3.5 0t-3.5 0z"
VIEWS = {
    View.WATER: Look("~", "blue", WAVE, words=Phrase("water")),
    View.CLEAR: Look(".", "grey", art.DOT, words=Phrase("no ship here")),
    View.MISS: Look("o", "cyan", art.RING, words=Phrase("miss")),
    View.SHIP: Look("#", "white", "M.5 .5h9v9h-9z", words=Phrase("ship")),
    View.HIT: Look("*", "yellow", art.BURST, words=Phrase("hit")),
    View.SUNK: Look("X", "red", art.CROSS, words=Phrase("sunk")),
}
RESULTS = {
    Shot.NONE: Look(""),
    Shot.MISS: Look(Phrase("miss"), "cyan"),
    Shot.HIT: Look(Phrase("hit"), "yellow"),
    Shot.SUNK: Look(Phrase("sunk"), "red"),
}
RESULT = State(Shot, RESULTS)
BESIDE = [
    "to shoot {mover}",
    "winner   {victor}",
    "",
    "",
    "# ship  * hit  X sunk",
    "o miss  . no ship here",
]


def _its_square(file: str, rank: int, result: str) -> Look:
    before_any_shot = (file, rank, result) == (FILES[0], 0, "none")
    return Look("" if before_any_shot else f"{file}{rank}", "white")


def _why(is_foul: int) -> Look:
    if is_foul:
        return foul(Phrase("that square is shot already, or off the board"))
    return no_foul(Phrase("Choose a square of its sea. A hit shoots again."))


def _picture() -> str:
    beside = BESIDE + [""] * (SIDE - len(BESIDE))
    lines = [
        "  your ships: {afloat}           its ships: {enemy_afloat}",
        f"  {' '.join(FILES)}      {' '.join(FILES)}",
        *(f"{rank} {{fleet}}    {rank} {{enemy}}    {text}" for rank, text in enumerate(beside)),
        "",
        "  its shots {its_shots}  {its_square} {its_result}   your shot: {your_result}",
        "  {foul} foul  {why}",
    ]
    return "\n".join(lines)


def _layout() -> Layout:
    ranks = [str(rank) for rank in range(SIDE)]
    readouts = Group(["your_result", "enemy_afloat", "its_shot", "afloat"], across=2)
    return Layout(
        status=["status", "why"],
        main=[Board("enemy", ranks, FILES)],
        side=[Group([Board("fleet"), readouts], across=2)],
        desk=[When(["your_result"], lambda result: result == "none", ["redeal"])],
    )


def _its_shot(file: str, rank: int, result: str) -> Look | str:
    if result == "none":
        return ""
    look = RESULT.look_of(result)
    return Look(Phrase("{file}{rank}: {result}", file=file, rank=rank, result=look.words), look.colour)


def battleship_panel() -> Panel:
    # A square off the board is a key too, so that it can be called a foul. `r` is the new game's.
    squares = {f"{letter}{y}": OFF_BOARD for letter in ascii_lowercase.replace("r", "") for y in range(SIDE)}
    for x, letter in enumerate(FILES):
        for y in range(SIDE):
            squares[f"{letter}{y}"] = ON_BOARD | (y << SQUARE["y"].offset) | x
    its_last_shot = ["its_file", "its_rank", "its_result"]
    return Panel(
        title=Phrase("BATTLESHIP"),
        rules=[
            Phrase("Sink ten hidden ships before the automaton sinks yours."),
            Phrase(
                "Each side has one ship of four squares, two of three, three of two and four of one. They never "
                "touch, even at a corner. Choose a square to shoot; a hit shoots again. You begin."
            ),
        ],
        controls={
            "square": Keypad(squares, Phrase("shoot"), hint="a0..j9"),
            "redeal": Button(SPACE, Phrase("other fleets, before a shot")),
        },
        indicators={
            "fleet": Grid(SIDE, SIDE, State(View, VIEWS)),
            "enemy": Grid(SIDE, SIDE, State(View, VIEWS), keys=lambda row, column: f"{FILES[column]}{row}"),
            "afloat": Number(len(FLEET)),
            "enemy_afloat": Number(len(FLEET)),
            "your_result": RESULT,
            "its_result": RESULT,
            "its_file": State(FILES),
            "its_rank": Number(SIDE - 1, colour="white"),
            "its_shots": Number(SIDE * SIDE),
            "foul": Lamp(colour="red"),
            "turn": PLAYER,
            "winner": PLAYER,
        },
        captions={
            **Sides([], lambda: "second").captions(),
            "its_square": Caption(its_last_shot, _its_square),
            "its_shot": Caption(its_last_shot, _its_shot),
            "why": Caption(["foul"], _why),
        },
        picture=_picture(),
        layout=_layout(),
        labels={
            "enemy": Phrase("its sea"),
            "fleet": Phrase("your sea"),
            "afloat": Phrase("your ships"),
            "enemy_afloat": Phrase("its ships"),
            "your_result": Phrase("your shot"),
            "its_shot": Phrase("its shot"),
            "redeal": Phrase("other fleets"),
        },
        leds=TURN_LEDS,
    )
