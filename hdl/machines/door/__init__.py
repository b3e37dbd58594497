"""The door with a secret: a relay lock. Its circuit is `door.relay`."""

from pathlib import Path

from amaranth import Array, Cat, Mux, Signal

from ...claims import Proof
from ...relays import RelayCircuit

ORDER = ["wolf", "hare", "mole", "bear", "fox"]
STEADY_MS = 16  # No shorter press, or pause, is sure to be noticed.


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

    def claims(self, proof: Proof) -> None:
        super().claims(proof)
        m, down = proof.m, Cat(self.port(name) for name in ORDER)
        changes = down != proof.past(down)
        enough = STEADY_MS
        steady = Signal(range(enough + 1), init=enough)
        m.d.sync += steady.eq(Mux(changes, 0, steady + (self.tick & (steady != enough))))
        presses = Signal(range(len(ORDER) + 1))
        pressed = changes & down.any()
        right = (down == Array([1 << at for at in range(len(ORDER))] + [0])[presses]) & ~proof.past(down).any()
        m.d.sync += presses.eq(Mux(self.new_game, 0, presses + (pressed & right)))
        done = self.ready | self.siren
        hasty = proof.since(changes & ~proof.past(done) | self.new_game & down.any(), until=0)
        wrong = proof.since(pressed & ~right, until=self.new_game)
        proof.claim(
            "no other order of presses opens it, if each press and pause lets it settle or sound",
            (presses == len(ORDER)) & ~wrong,
            when=self.open & ~proof.past(self.open) & ~hasty,
        )
        proof.claim(
            f"then it settles or sounds within {STEADY_MS} ms of each press and release",
            done,
            when=(steady == enough) & ~changes & ~hasty & ~self.new_game,
            witness=presses == 1,
        )
        held = proof.past(down).all() & (steady == enough) & ~proof.since(self.new_game, until=self.ready)
        proof.claim("holding every button keeps it shut", ~self.open & self.siren, when=held & down.all())
