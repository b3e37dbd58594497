"""The door with a secret: a relay lock. Its circuit and its claims are in `door.relay`."""

from pathlib import Path

from ...panel import Caption, Lamp, Look, Phrase, art
from ...relays import RelayCircuit
from ...relays.panel import Dressing

SHUT = "M2 .5h6v9h-6z" + art.disc(0.45, 6.9, 5.2)
AJAR = "M2 .5h6v9h-6zM2.5 1v8h5V1zM2.5 1l3 1.2v5.6L2.5 9z"
BELL = "M1.5 7.8c1-1 1-2 1-3.5a2.5 2.5 0 0 1 5 0c0 1.5 0 2.5 1 3.5zM4 8.2h2a1 1 0 0 1 -2 0z"
RINGING = BELL + "M.2 4.5Q.2 1.8 2 .5l.4 .55Q.9 2.2 .9 4.5zM9.8 4.5Q9.8 1.8 8 .5l-.4 .55Q9.1 2.2 9.1 4.5z"


def _status(is_open: int, sounds: int) -> Look:
    if sounds:
        return Look(Phrase("Wrong button! Start again."), "red")
    return Look(Phrase("The door is open!"), "green") if is_open else Look(Phrase("The door is locked"))


class Door(RelayCircuit):
    _dressing = Dressing(
        title=Phrase("THE DOOR WITH A SECRET"),
        rules=[
            Phrase("A relay lock that opens to the order that solves a puzzle."),
            Phrase("A wrong button sounds the siren until you start again. Pressing several at once is no help."),
        ],
        notice=Phrase(
            "Five animals came to this door. Press their buttons in the order they came. The bear came right after "
            "the mole, and before the fox. The hare came before the mole, but not first. The wolf came before the hare."
        ),
        new_game=Phrase("start again"),
        labels={
            "bear": Phrase("bear"),
            "fox": Phrase("fox"),
            "hare": Phrase("hare"),
            "mole": Phrase("mole"),
            "wolf": Phrase("wolf"),
            "open": Phrase("door"),
            "siren": Phrase("siren"),
            "alarm": Phrase("alarm relay"),
            "step": Phrase("selector"),
        },
        lamps={
            "open": Lamp(
                Look("<OK>", "green", AJAR, words=Phrase("open")),
                Look("(  )", "grey", SHUT, words=Phrase("shut")),
                "green",
            ),
            "siren": Lamp(
                Look("!!!!", "red", RINGING, words=Phrase("sounding")),
                Look("(  )", "grey", BELL, words=Phrase("silent")),
                "red",
            ),
        },
        status=Caption(["open", "siren"], _status),
    )

    def __init__(self, **settings: object) -> None:
        super().__init__(Path(__file__).with_name("door.relay"), **settings)
