"""The door with a secret, and what can be proved of the history of its presses."""

from itertools import permutations

from amaranth import Array, Cat, Mux, Signal

from igroteka.hdl.machines import Door
from igroteka.sim import Bench
from igroteka.sim.proof import Outcome, prove

ORDER = ["wolf", "hare", "mole", "bear", "fox"]
STEADY_MS = 16  # No shorter press, or pause, is sure to be noticed.


class WatchedDoor(Door):
    """A line in a circuit's file speaks of one moment. These claims remember the presses."""

    order = ORDER

    def claims(self, proof):
        m, down = proof.m, Cat(self.port(name) for name in self.order)
        changes = down != proof.past(down)
        enough = STEADY_MS
        steady = Signal(range(enough + 1), init=enough)
        m.d.sync += steady.eq(Mux(changes, 0, steady + (self.tick & (steady != enough))))
        presses = Signal(range(len(ORDER) + 1))
        pressed = changes & down.any()
        right = (down == Array([1 << bit for bit in range(len(ORDER))] + [0])[presses]) & ~proof.past(down).any()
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


def test_no_other_order_of_presses_opens_it(tmp_path):
    verdicts = prove(WatchedDoor(), tmp_path, seconds=300).verdicts
    assert [verdict.outcome for verdict in verdicts] == [Outcome.PROVED] * 3


def test_that_proof_fails_for_another_order(tmp_path):
    door = WatchedDoor()
    door.order = ["wolf", "mole", "hare", "bear", "fox"]
    assert prove(door, tmp_path, only="no other order").verdicts[0].outcome == Outcome.FALSE


def test_only_one_order_opens_it_in_play(long_play):
    bench = long_play(Door())
    orders = [*map("".join, permutations("bfhmw")), "wwhmbf", "bwhmbf", "[bfhmw]", "[wh]mbf", "whmb"]
    assert [keys for keys in orders if (bench.type("r" + keys), bench["open"])[1]] == ["whmbf"]


def test_the_chip_opens_it_and_sounds_the_siren():
    bench = Bench(Door(), "gates")
    for keys, is_open in ("whmbf", 1), ("wmhbf", 0):
        bench.type("r" + keys)
        assert (bench["open"], bench["siren"]) == (is_open, 1 - is_open)


def test_the_puzzle_has_that_one_answer():
    def fits(order):
        bear, fox, hare, mole, wolf = map(order.index, "bfhmw")
        return bear == mole + 1 < fox and 0 < hare < mole and wolf < hare

    assert list(filter(fits, map("".join, permutations("bfhmw")))) == ["whmbf"]
