"""Every machine's claims are proved, and a bug planted in it is found."""

import importlib
import inspect
import re
import sys

import pytest
from amaranth import Module, Signal

from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.hdl.panel import Button, Lamp, Machine, Panel
from igroteka.sim.proof import Outcome, prove
from tests.command import call
from tests.support import ROOT, assert_refused, changes

# A machine, what to change in its source, and words of the claim that must then fail.
BUGS = [
    ("bachet", "(self.take <= top) & (self.take <= left)", "self.take <= top", "put objects back"),
    ("bachet", "second ^ (owed == 1)", "second ^ (owed == 2)", "illegal number"),
    ("bachet", "remainder == Mux(up, top, 0)", "remainder == Mux(up, top - 1, 0)", "won position"),
    ("bachet-lamps", "lamps.eq(Cat(1, lamps))", "lamps.eq(Cat(1, lamps) | lamps[9] << 12)", "in order"),
    ("stepper", "homing & selector.off_normal)", "homing & (selector.position != 24))", "homes"),
    ("knight", "self.p2 & b3,", "self.p3 & b3,", "in the order"),
    (
        "knight",
        "feeds[name] | relay.armature",
        "feeds[name] | relay.armature & (self.plug != 7)",
        "drops without r",
    ),
    ("knight", "self.lost.eq(self.p4)", "self.lost.eq(self.p5)", "all five"),
    ("heaps", ">= judge.preference(best)", "!= judge.preference(best)", "turns Wk into"),
    ("ghosts.steering", "(~down | (y <= 0))", "(~down | (y < 0))", "least squared"),
    ("tictactoe", "Rule.FLANK: mine[6]", "Rule.FLANK: mine[2]", "never loses"),
    ("battleship.gunner", "~self.chart.shot & ~self.chart.clear", "~self.chart.shot", "known to be clear"),
    ("dice-race", "Die(6,", "Die(7,", "more than six"),
    ("digit-memory", "key != self._expected + 1", "key > self._expected + 1", "ends the game"),
    ("number-guesser", "total <= MOST", "total < MOST", "honest answers"),
    ("coin", "self.tails + die.value", "self.tails + 1", "tallied once"),
]


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_claim_is_proved(name, tmp_path):
    verdicts = prove(load(name), tmp_path, seconds=300).verdicts
    assert [verdict for verdict in verdicts if verdict.outcome != Outcome.PROVED] == []
    assert verdicts


@pytest.mark.parametrize(("name", "old", "new", "claim"), BUGS, ids=[f"{bug[0]}: {bug[3]}" for bug in BUGS])
def test_a_planted_bug_is_found(name, old, new, claim, tmp_path, monkeypatch):
    kind = type(load(name.partition(".")[0]))
    module = sys.modules[f"igroteka.hdl.machines.{name}" if "." in name else kind.__module__]
    source = inspect.getsource(module)
    assert source.count(old) == 1
    mutant = importlib.util.module_from_spec(module.__spec__)
    exec(compile(source.replace(old, new), module.__file__, "exec"), mutant.__dict__)

    for key, value in vars(mutant).items():  # So that the machine uses a changed part.
        if inspect.isclass(value) and value.__module__ == module.__name__:
            monkeypatch.setattr(module, key, value)

    (verdict,) = prove(getattr(mutant, kind.__name__, kind)(), tmp_path, only=claim).verdicts
    assert verdict.outcome == Outcome.FALSE
    assert changes(verdict.vcd, "igroteka.claim_broken")[-1][1] == 1


class Boaster(Machine):
    def declare(self):
        return Panel(
            title="T",
            rules="R",
            controls={"go": Button("g", "go")},
            indicators={"on": Lamp()},
            picture="{on}",
        )

    def elaborate(self, platform):
        m, state = Module(), Signal(40, init=1)
        m.d.sync += state.eq(state >> 1 ^ state[0].replicate(40) & 0xA000140000)
        m.d.comb += self.on.eq(state == 0x123456789A)
        return m

    def claims(self, proof):
        proof.claim("empty", 0, when=self.go & self.new_game)
        proof.claim("too deep", ~self.on)


def test_neither_an_empty_claim_nor_a_hard_one_counts_as_proved(tmp_path):
    empty, hard = prove(Boaster(), tmp_path, seconds=1).verdicts
    assert (empty.outcome, hard.outcome) == (Outcome.UNDECIDED, Outcome.UNDECIDED)
    assert "never arises" in empty.remark
    assert "within 1 s" in hard.remark


def test_the_command(tmp_path):
    source = (ROOT / "examples/traffic_light.py").read_text()
    (tmp_path / "good.py").write_text(source)
    (tmp_path / "bad.py").write_text(source.replace("coil.eq(self.asked)", "coil.eq(1)"))
    good, bad = (call("prove", f"{name}.py:Crossing", cwd=tmp_path) for name in ("good", "bad"))
    assert good.returncode == 0
    assert re.search("^proved +WALK", good.stdout, re.MULTILINE)
    assert_refused(bad, 1, "1 of the 1 claims")
    assert re.search("^false +WALK", bad.stdout, re.MULTILINE)
    assert next(tmp_path.glob("*.vcd")).name in bad.stdout
