"""The maze chase's screen and keys."""

from itertools import zip_longest

from amaranth.lib import enum

from ...panel import DOWN, LEFT, RIGHT, UP, Button, Grid, Keypad, Look, Number, Panel, State, Toggle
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


LOOKS = {
    Cell.BLINKY: Look("BB", "red"),
    Cell.PINKY: Look("PP", "magenta"),
    Cell.INKY: Look("II", "cyan"),
    Cell.CLYDE: Look("CC", "orange"),
    Cell.PLAYER_UP: Look("\\/", "yellow"),
    Cell.PLAYER_LEFT: Look(">)", "yellow"),
    Cell.PLAYER_DOWN: Look("/\\", "yellow"),
    Cell.PLAYER_RIGHT: Look("(<", "yellow"),
    Cell.FRIGHTENED: Look("ww", "green"),
    Cell.RECOVERING: Look("WW", "white"),
    Cell.EYES: Look('""', "white"),
    Cell.CAUGHT: Look("**", "yellow"),
    Cell.EMPTY: Look("  "),
    Cell.DOOR: Look("--", "magenta"),
    Cell.DOT: Look(". "),
    Cell.ENERGISER: Look("()", "white"),
    Cell.WALL: Look("##", "blue"),
    Cell.BLINKY_TARGET: Look("+b", "red"),
    Cell.PINKY_TARGET: Look("+p", "magenta"),
    Cell.INKY_TARGET: Look("+i", "cyan"),
    Cell.CLYDE_TARGET: Look("+c", "orange"),
}
STATUSES = {
    Status.READY: Look("steer to go", "yellow"),
    Status.PLAYING: Look(""),
    Status.CAUGHT: Look("caught!", "red"),
    Status.OVER: Look("GAME OVER", "red"),
}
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
    ways = {key: way for keys in (UP + LEFT + DOWN + RIGHT, "wasd") for way, key in enumerate(keys, 1)}
    return Panel(
        title="FOUR GHOSTS",
        rules="""
            Clear a maze of dots, chased by the four arcade personalities.

            Blinky (BB) aims at you, and Pinky (PP) four tiles ahead of you. Inky (II) aims opposite Blinky,
            and Clyde (CC) loses his nerve when he is near. Turn the targets on to watch them think.
            An energiser makes them edible for six seconds. A turn can be typed early: it waits for its corner.
        """,
        controls={
            "steer": Keypad(ways, "steer", hint="arrows/wasd"),
            "targets": Toggle("v", "targets", kept=True),
            "paused": Toggle("p", "pause"),
            "single_step": Button("n", "one step"),
        },
        indicators={
            "maze": Grid(layout.height, layout.width, State(Cell, LOOKS), gap=""),
            "score": Number(99_999),
            "lives": Number(LIVES),
            "level": Number(LAST_LEVEL, least=1),
            "mode": State(Mode),
            "status": State(Status, STATUSES),
        },
        picture="\n".join(f"{maze or '  ' * layout.width}  {beside or ''}" for maze, beside in rows),
        leds=["mode=scatter", "mode=chase", "mode=frightened", "status=caught", "status=over"],
        rows=40,
    )
