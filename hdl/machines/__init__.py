"""The catalogue. A machine's module is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from ..panel import Machine

CATALOGUE = {
    "bachet": "bachet:Bachet",
    "bachet-lamps": "bachet_lamps:BachetLamps",
    "stepper": "stepper:Stepper",
    "knight": "knight:Knight",
    "heaps": "heaps:Heaps",
    "door": "door:Door",
    "ghosts": "ghosts:Ghosts",
    "tictactoe": "tictactoe:TicTacToe",
    "battleship": "battleship:Battleship",
    "dice-race": "dice_race:DiceRace",
    "digit-memory": "digit_memory:DigitMemory",
    "number-guesser": "number_guesser:NumberGuesser",
    "coin": "coin:Coin",
}


def machine_class(name: str) -> "type[Machine]":
    module, _, class_name = CATALOGUE[name].partition(":")
    return cast("type[Machine]", getattr(import_module(f".{module}", __name__), class_name))


def __getattr__(class_name: str) -> "type[Machine]":
    for name, entry in CATALOGUE.items():
        if entry.endswith(f":{class_name}"):
            return machine_class(name)
    raise AttributeError(f"module {__name__!r} has no attribute {class_name!r}")
