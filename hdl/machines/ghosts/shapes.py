"""The game's vocabulary. Coordinates are in tiles, y down."""

from amaranth import signed
from amaranth.lib import data, enum

SIDE_BITS = 5
STEPS = [(0, -1), (-1, 0), (0, 1), (1, 0)]  # By heading.
REVERSE = 0b10  # Flipping this bit reverses a heading.


class Heading(enum.Enum, shape=2):  # type: ignore[call-arg]
    """In the order that breaks ties."""

    UP = 0
    LEFT = 1
    DOWN = 2
    RIGHT = 3


class Ghost(enum.Enum, shape=2):  # type: ignore[call-arg]
    BLINKY = 0
    PINKY = 1
    INKY = 2
    CLYDE = 3


class Mood(enum.Enum, shape=2):  # type: ignore[call-arg]
    HUNTING = 0
    FRIGHTENED = 1
    EATEN = 2


class Cell(enum.Enum, shape=5):  # type: ignore[call-arg]
    """What the screen shows on a tile: the floor, a ghost's target, or 16 plus an actor's sprite."""

    EMPTY = 0
    DOOR = 1
    DOT = 2
    ENERGISER = 3
    WALL = 4
    BLINKY_TARGET = 12
    PINKY_TARGET = 13
    INKY_TARGET = 14
    CLYDE_TARGET = 15
    BLINKY = 20
    PINKY = 21
    INKY = 22
    CLYDE = 23
    PLAYER_UP = 24
    PLAYER_LEFT = 25
    PLAYER_DOWN = 26
    PLAYER_RIGHT = 27
    FRIGHTENED = 28
    RECOVERING = 29
    EYES = 30
    CAUGHT = 31


def tile(bits: int = SIDE_BITS) -> data.StructLayout:
    return data.StructLayout({"x": bits, "y": bits})


def vector(bits: int = SIDE_BITS) -> data.StructLayout:
    """Wide enough for any target, and for its offset from any tile."""
    return data.StructLayout({"x": signed(bits + 3), "y": signed(bits + 3)})


SITE = data.StructLayout(
    {
        "floor": 2,  # One of the first four Cells.
        "exits": 4,  # A bit for each heading, and none in a wall.
        "homeward": 2,  # An eaten ghost's heading.
    }
)
ACTOR = data.StructLayout(
    {
        "at": tile(),
        "heading": 2,
        "mood": Mood,
        "turning": 1,  # It is to reverse when it next moves.
        "mark": tile(),  # Where its target is drawn.
    }
)
