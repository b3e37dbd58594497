"""The coin and the die, and the games made of them."""

import random
from collections import Counter
from itertools import pairwise
from statistics import correlation

import pytest
from amaranth import Module, Signal

from igroteka.hdl.machines import Coin, DiceRace, coin, dice_race
from igroteka.hdl.parts.chance import Chance, Die
from igroteka.sim import Bench

THROWS = 600
CHI_SQUARE = {1: 10.83, 3: 16.27, 5: 20.52, 35: 66.62}  # Passed one time in a thousand, by degrees of freedom.
RHYTHMS = {
    "human": lambda chance: max(20, round(chance.lognormvariate(4.5, 0.4))),
    "30 a second": lambda chance: 33,
    "25 a second": lambda chance: 40,
}


def is_fair(outcomes, sides):
    def even(things, kinds):
        expected = len(things) / kinds
        counts = list(Counter(things).values())
        counts += [0] * (kinds - len(counts))
        chi_square = sum((count - expected) ** 2 / expected for count in counts)
        return chi_square < CHI_SQUARE[kinds - 1]

    if not even(outcomes, sides) or not even(list(pairwise(outcomes))[::2], sides * sides):
        return False
    return all(abs(correlation(outcomes[:-lag], outcomes[lag:])) < 3.29 / len(outcomes) ** 0.5 for lag in (1, 2, 3))


def throws(play, kind, rhythm):
    bench, chance, found = play(kind(pace=0)), random.Random(0), []
    bench.type("t")
    for _ in range(THROWS):
        bench.type(" ", gap=RHYTHMS[rhythm](chance))
        found.append(bench["side"] == "heads" if kind is Coin else bench["die"])
        if kind is DiceRace and bench["winner"] != "none":
            bench.type("r")
    return found


@pytest.mark.parametrize("rhythm", RHYTHMS)
@pytest.mark.parametrize(("kind", "sides"), [(Coin, 2), (DiceRace, 6)])
def test_fair(long_play, kind, sides, rhythm):
    assert is_fair(throws(long_play, kind, rhythm), sides)


class Loaded(Die):
    """Folds three bits, so that some sides come up more often."""

    def elaborate(self, platform):
        m = Module()
        m.submodules.chance = chance = Chance(1)
        m.d.comb += [
            chance.tick.eq(self.tick),
            self.value.eq(chance.bits[:3] % 6 % 5 if self._sides > 2 else chance.bits[:3] < 3),
        ]
        m.d.sync += [self.busy.eq(self.throw), self.done.eq(self.throw)]
        return m


class Spinner(Die):
    """The magazines' own scheme, a counter that the key stops: a repeating key beats it."""

    def elaborate(self, platform):
        m, count = Module(), Signal.like(self.value)
        with m.If(self.tick):
            m.d.sync += count.eq((count + 1) % self._sides)
        m.d.sync += [self.value.eq(count), self.busy.eq(self.throw), self.done.eq(self.throw)]
        return m


@pytest.mark.parametrize(("die", "rhythm"), [(Loaded, "human"), (Spinner, "30 a second")])
@pytest.mark.parametrize(("kind", "module", "sides"), [(Coin, coin, 2), (DiceRace, dice_race, 6)])
def test_a_biased_one_fails(long_play, kind, module, sides, die, rhythm, monkeypatch):
    monkeypatch.setattr(module, "Die", die)
    assert not is_fair(throws(long_play, kind, rhythm), sides)


def test_tallies_seeds_and_a_new_game(play):
    def tosses(bench):
        return [(bench.type(" "), bench["side"])[1] for _ in range(16)]

    bench = play(Coin(pace=3))
    first = tosses(bench)
    assert (bench["heads"], bench["tails"]) == (first.count("heads"), first.count("tails"))
    bench.type("r")
    assert (bench["heads"], bench["tails"], bench["side"]) == (0, 0, "none")
    assert tosses(bench) != first == tosses(Bench(Coin(pace=3))) != tosses(Bench(Coin(pace=3, seed=2)))


def test_a_race(play):
    bench, places, side = play(DiceRace(pace=1)), [0, 0], 0
    bench.type("t")
    while max(places) < 30:
        assert bench["turn"] == ("first", "second")[side]
        bench.type(" ")
        places[side] = min(30, places[side] + bench["die"])
        assert [bench["first"], bench["second"]] == places == [row.index(1) for row in bench["track"]]
        assert sum(map(sum, bench["pips"])) == bench["die"]
        side ^= bench["die"] != 6
    assert bench["winner"] == ("first", "second")[places.index(30)]
    bench.type("rt")
    while bench["winner"] == "none":
        assert bench["turn"] == "first"
        bench.type(" ")
    assert bench["second"] > 0
