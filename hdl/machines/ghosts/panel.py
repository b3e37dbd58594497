"""The maze chase's screen and keys."""

from itertools import zip_longest

from amaranth.lib import enum

from ...panel import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Board,
    Button,
    Grid,
    Group,
    Keypad,
    Look,
    Number,
    Panel,
    Phrase,
    State,
    Toggle,
    art,
)
from ...panel import Layout as PageLayout
from .layout import Layout
from .shapes import Cell

LIVES, LAST_LEVEL = 3, 7


class Status(enum.Enum, shape=2):  # type: ignore[call-arg]
    READY = 0
    PLAYING = 1
    CAUGHT = 2
    OVER = 3


class Mode(enum.Enum, shape=2):  # type: ignore[call-arg]
    CHASE = 0
    SCATTER = 1
    FRIGHTENED = 2


SHEET = "M.5 9.8V4.7a4.5 4.5 0 0 1 9 0v5.1L8 8.4L6.5 9.8L5 8.4L3.5 9.8L2 8.4z"
EYES = art.disc(1.2, 3.2, 4.4) + art.disc(1.2, 6.8, 4.4)
SIGHT = "M5 -1l6 6l-6 6l-6-6z"
LOOKS = {
    Cell.BLINKY: Look("BB", "red", SHEET, "B"),
    Cell.PINKY: Look("PP", "magenta", SHEET, "P"),
    Cell.INKY: Look("II", "cyan", SHEET, "I"),
    Cell.CLYDE: Look("CC", "orange", SHEET, "C"),
    Cell.PLAYER_UP: Look("\\/", "yellow", "M5 5L2 1.4A4.7 4.7 0 1 0 8 1.4z"),
    Cell.PLAYER_LEFT: Look(">)", "yellow", "M5 5L1.4 2A4.7 4.7 0 1 1 1.4 8z"),
    Cell.PLAYER_DOWN: Look("/\\", "yellow", "M5 5L2 8.6A4.7 4.7 0 1 1 8 8.6z"),
    Cell.PLAYER_RIGHT: Look("(<", "yellow", "M5 5L8.6 2A4.7 4.7 0 1 0 8.6 8z"),
    Cell.FRIGHTENED: Look("ww", "green", SHEET + EYES),
    Cell.RECOVERING: Look("WW", "white", SHEET, "!"),
    Cell.EYES: Look('""', "white", EYES),
    Cell.CAUGHT: Look("**", "yellow", art.BURST),
    Cell.EMPTY: Look("  "),
    Cell.DOOR: Look("--", "magenta", "M0 4h10v2H0z"),
    Cell.DOT: Look(". ", "plain", art.DOT),
    Cell.ENERGISER: Look("()", "white", art.BALL),
    Cell.WALL: Look("##", "blue", art.BLOCK),
    Cell.BLINKY_TARGET: Look("+b", "red", SIGHT, "b"),
    Cell.PINKY_TARGET: Look("+p", "magenta", SIGHT, "p"),
    Cell.INKY_TARGET: Look("+i", "cyan", SIGHT, "i"),
    Cell.CLYDE_TARGET: Look("+c", "orange", SIGHT, "c"),
}
STATUSES = {
    Status.READY: Look(Phrase("steer to go"), "yellow"),
    Status.PLAYING: Look(""),
    Status.CAUGHT: Look(Phrase("caught!"), "red"),
    Status.OVER: Look(Phrase("GAME OVER"), "red"),
}
MODES = {Mode.CHASE: Phrase("chase"), Mode.SCATTER: Phrase("scatter"), Mode.FRIGHTENED: Phrase("frightened")}
BESIDE = [
    "score {score}",
    "lives {lives}",
    "level {level}",
    "",
    "{mode}",
    "{status}",
    "",
    "{paused} pause",
    "{targets} targets",
]


def ghosts_panel(layout: Layout) -> Panel:
    rows = zip_longest(["{maze}"] * layout.height, BESIDE)
    ways = {UP: 1, LEFT: 2, DOWN: 3, RIGHT: 4, "w": 1, "a": 2, "s": 3, "d": 4}  # A heading plus 1.
    return Panel(
        title=Phrase("FOUR GHOSTS"),
        rules=[
            Phrase("Clear a maze of dots, chased by the four arcade personalities."),
            Phrase(
                "Blinky (B) aims at you, and Pinky (P) four tiles ahead of you. Inky (I) aims opposite Blinky, "
                "and Clyde (C) loses his nerve when he is near. Turn the targets on to watch them think. An "
                "energiser makes them edible for six seconds. You can steer early: the turn waits for its corner."
            ),
        ],
        controls={
            "steer": Keypad(ways, Phrase("steer"), hint=Phrase("arrows/wasd")),
            "targets": Toggle("v", Phrase("targets"), kept=True),
            "paused": Toggle("p", Phrase("pause")),
            "single_step": Button("n", Phrase("one step")),
        },
        indicators={
            "maze": Grid(layout.height, layout.width, State(Cell, LOOKS), gap=""),
            "score": Number(99_999),
            "lives": Number(LIVES),
            "level": Number(LAST_LEVEL, least=1),
            "mode": State(Mode, MODES),
            "status": State(Status, STATUSES),
        },
        picture="\n".join(f"{maze or '  ' * layout.width}  {beside or ''}" for maze, beside in rows),
        layout=PageLayout(
            status=["status"],
            main=[Board("maze", swipes=True)],
            side=[Group(["score", "lives", "level", "mode"])],
            desk=[Group(["steer", Group(["paused", "single_step", "targets"], across=1)])],
        ),
        labels={
            "steer": "",
            "score": Phrase("score"),
            "lives": Phrase("lives"),
            "level": Phrase("level"),
            "mode": Phrase("the ghosts"),
        },
        leds=["mode=scatter", "mode=chase", "mode=frightened", "status=caught", "status=over"],
        rows=40,
    )
