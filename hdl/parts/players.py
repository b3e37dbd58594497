"""The two sides of a game, by order of play."""

from amaranth import Cat, Value
from amaranth.lib import enum

from ..panel import Look, State


class Player(enum.Enum, shape=2):  # type: ignore[call-arg]
    NONE = 0
    FIRST = 1
    SECOND = 2


def player(second: Value, *, when: Value) -> Value:
    """FIRST or SECOND, but NONE except `when`."""
    return Cat(when & ~second, when & second)


PLAYER = State(
    Player,
    {
        Player.NONE: Look("-", "grey"),
        Player.FIRST: Look("first", "green"),
        Player.SECOND: Look("second", "magenta"),
    },
)
TURN_LEDS = ["turn=first", "turn=second", "foul", "winner=second", "winner=first"]
