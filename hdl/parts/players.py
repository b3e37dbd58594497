"""The two sides of a game, by order of play, and how a panel speaks of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from amaranth import Cat, Value
from amaranth.lib import enum

from ..panel import Caption, Look, Phrase, State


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

YOUR_MOVE = Look(Phrase("Your move"), "green")
YOU_WIN = Look(Phrase("You win!"), "green")
AUTOMATON_MOVES = Look(Phrase("The automaton's move"), "magenta")
AUTOMATON_WINS = Look(Phrase("The automaton wins"), "magenta")
GAME_IS_OVER = Phrase("the game is over")
_TO_MOVE = {
    "none": Look(""),
    "first": Look(Phrase("First player's move"), "green"),
    "second": Look(Phrase("Second player's move"), "magenta"),
}
_HAS_WON = {
    "first": Look(Phrase("The first player wins"), "green"),
    "second": Look(Phrase("The second player wins"), "magenta"),
}


@dataclass(frozen=True)
class Sides:
    """From the readings of `sources`, `automaton` gives the side that it plays, or "none" if two people play."""

    sources: Sequence[str]
    automaton: Callable[..., str]

    def naming(self, indicator: str) -> Caption:
        """A `PLAYER` indicator as "you" or "automaton", where there is one."""

        def say(side: str, *readings: object) -> Look:
            automaton = self.automaton(*readings)
            if "none" in (side, automaton):
                return PLAYER.look_of(side)
            return Look("automaton", "magenta") if side == automaton else Look("you", "green")

        return Caption([indicator, *self.sources], say)

    def status(self) -> Caption:
        """Whose move it is or who has won, by the indicators `turn` and `winner`."""

        def say(turn: str, winner: str, *readings: object) -> Look:
            automaton = self.automaton(*readings)
            if winner != "none" and automaton == "none":
                return _HAS_WON[winner]
            if winner != "none":
                return AUTOMATON_WINS if winner == automaton else YOU_WIN
            if "none" in (turn, automaton):
                return _TO_MOVE[turn]
            return AUTOMATON_MOVES if turn == automaton else YOUR_MOVE

        return Caption(["turn", "winner", *self.sources], say)

    def captions(self) -> dict[str, Caption]:
        return {"mover": self.naming("turn"), "victor": self.naming("winner"), "status": self.status()}


def automaton_plays(side: str) -> Sides:
    """Unless the toggle `two_players` is on."""
    return Sides(["two_players"], lambda two_players: "none" if two_players else side)


def foul(reason: str) -> Look:
    return Look(reason, "red", words=Phrase("Foul: {reason}.", reason=reason))


def no_foul(reminder: str) -> Look:
    """Nothing on the screen. The page has a `reminder` of the rules in its place."""
    return Look("", "grey", words=reminder)
