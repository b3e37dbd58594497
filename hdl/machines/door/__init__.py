"""The door with a secret: a relay lock. Its circuit and its claims are in `door.relay`."""

from pathlib import Path

from ...relays import RelayCircuit


class Door(RelayCircuit):
    _title = "THE DOOR WITH A SECRET"
    _notice = (
        "Five animals came to this door. Press their buttons in the order they came.\n"
        "The bear came right after the mole, and before the fox. The hare came\n"
        "before the mole, but not first. The wolf came before the hare."
    )
    _rules = f"""A relay lock that opens to the order that solves a puzzle.

{_notice} A wrong button sounds the siren until r."""

    def __init__(self, **settings: object) -> None:
        super().__init__(Path(__file__).with_name("door.relay"), **settings)
