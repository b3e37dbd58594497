"""Keys, as every engine decodes them."""

import random

import pytest
from amaranth import Module

from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE, BachetLamps, Knight
from igroteka.hdl.panel import DOWN, LEFT, RIGHT, SPACE, UP, Button, Keypad, Lamp, Machine, Number, Panel
from igroteka.scripts.benchmark.measure import random_keys
from igroteka.sim import Bench


class Typewriter(Machine):
    """Shifts each key's number into a decimal display, and buzzes for ever after `z`."""

    def declare(self):
        keys = Keypad([UP, DOWN, LEFT, RIGHT, SPACE, "a", "я", "north", "no2"], "type", hint="keys")
        return Panel(
            title="T",
            rules="R",
            controls={"key": keys, "buzz": Button("z", "buzz")},
            indicators={"typed": Number(2**20 - 1), "less": Number(100, least=-(2**20)), "buzzing": Lamp()},
            picture="{typed} {less} {buzzing}",
        )

    def elaborate(self, platform):
        m = Module()
        with m.If(self.key):
            m.d.sync += self.typed.eq(self.typed * 10 + self.key)
        with m.If(self.buzz):
            m.d.sync += self.buzzing.eq(1)
        with m.If(self.new_game):
            m.d.sync += [self.typed.eq(0), self.buzzing.eq(0)]
        m.d.comb += [self.ready.eq(~self.buzzing), self.less.eq(100 - self.typed)]
        return m


def test_what_bytes_mean(play):
    bench = play(Typewriter())
    for keys, typed in [
        ("aA", 66),
        ("яЯюя", 777),
        ("\x1b[A\x1b[B\x1bOD\x1b[1;5C", 1234),
        ("\x1b[15~\x1bOP\x1b[200~\x1b[1;2R", 0),
        ("\x1ba\x1b\x1b[A", 61),
        (" \r\n\n\r\r", 55555),
        ("NORTHno2", 89),
        ("noa", 6),
        ("nonorth", 8),
        ("no?2n\x1b[Zo2", 0),
        ("a\x10\x12\x10\x1c\x1d\x1e\x1f\x00\x7f€a", 66),
    ]:
        bench.type("r" + keys)
        assert (bench["typed"], bench["less"]) == (typed, 100 - typed), keys


def test_a_machine_that_never_settles_takes_a_key_after_five_seconds(play):
    bench = play(Typewriter())
    bench.type("z?r", gap=0)
    assert (bench.now, bench["buzzing"]) == (5000, 0)


def test_an_escape_sequence_flips_no_toggle(play):
    bench = play(BachetLamps())
    fresh = dict(bench)
    bench.type("\x1b[A\x1bOB\x1b[1;5D\x1b[Hxyz019")
    assert dict(bench) == fresh


def test_a_half_typed_square_is_dropped(play):
    bench = play(Knight())
    bench.type("d?2d92d\x1b[A2")
    assert bench["plug"] == "a1"
    bench.type("bD2")
    assert bench["plug"] == "d2"


@pytest.mark.parametrize("name", CATALOGUE)
def test_keys_typed_while_the_machine_moves_do_what_patient_ones_do(name):
    patient, hasty = Bench(load(name)), Bench(load(name))
    keys = "".join(random_keys(patient.machine, random.Random(name), 40))
    patient.type(keys + "\0")
    hasty.type(keys, gap=0)
    hasty.type("\0")
    assert dict(hasty) == dict(patient)
