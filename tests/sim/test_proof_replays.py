"""The built-in claims catch what they should, and a counterexample's replay shows its fault."""

import runpy
import shlex

import pytest

from igroteka.boards.toolchain.tools import quietly
from igroteka.hdl.console.actions import Gesture
from igroteka.hdl.errors import BadInput, Failure
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.scripts.cli import igroteka as commands
from igroteka.scripts.terminal.recipes import replay_command
from igroteka.sim import Bench
from igroteka.sim.proof import Keys, Outcome, Script, Verdict, prove, watching
from igroteka.sim.proof.checker import INDUCTION, NEVER, Checker
from igroteka.sim.proof.models import Goal, Model, Timing
from igroteka.sim.proof.recipes import find_recipe
from igroteka.sim.proof.replay import Move

COUNTER = """
from amaranth import Module, Signal
from igroteka.hdl.panel import Button, Lamp, Machine, Number, Panel
from igroteka.hdl.parts.timer import Timer

class Counter(Machine):
    patience_ms = 20

    def declare(self):
        controls = {"go": Button("'", "count"), "other": Button("$", "nothing")}
        indicators = {"count": Number(2), "lamp": Lamp()}
        return Panel(title="T", rules="R", controls=controls, indicators=indicators, picture="count {count} {lamp}")

    def elaborate(self, platform):
        m = Module()
        m.submodules.timer = timer = Timer(10)
        m.d.comb += [timer.tick.eq(self.tick), timer.run.eq(self.count == 1)]
        m.d.comb += self.ready.eq(~timer.run | timer.done)
        m.d.sync += self.count.eq(self.count + (self.go & (self.count != 2)))
        with m.If(self.tick & timer.run & ~timer.done):
            m.d.sync += self.lamp.eq(1)
        return m

    def claims(self, proof):
        proof.claim("it never counts two", self.count != 2)
        proof.claim("it counts from one", self.count != 0)
"""


@pytest.fixture
def counter(tmp_path):
    def write(old="", new=""):
        assert old in COUNTER
        (tmp_path / "my counter.py").write_text(COUNTER.replace(old, new))
        return f"{tmp_path / 'my counter.py'}:Counter"

    return write


def run(command):
    commands.main(shlex.split(command)[1:], standalone_mode=False)


def refute(name, words, folder):
    (verdict,) = prove(load(name), folder, only=words, built_in=True).verdicts
    assert verdict.outcome == Outcome.FALSE
    return verdict


def test_the_printed_keys_end_on_the_fault(counter, tmp_path, capsys):
    with pytest.raises(Failure, match="not proved"):
        commands.main(["prove", counter(), "--only", "two", "--out", str(tmp_path)], standalone_mode=False)
    command = capsys.readouterr().out.partition("replay:")[2]
    assert shlex.split(command)[-2:] == ["--keys", "''"]
    run(command)
    assert "count 2" in capsys.readouterr().out


def test_a_value_that_leaves_its_range_is_found_and_replayed(counter, tmp_path):
    name = counter(" & (self.count != 2)")
    verdict = refute(name, "in range", tmp_path)
    assert verdict.remark == "count is out of range"
    with pytest.raises(Failure, match="drives count to 3"):
        run(replay_command(verdict, name, []))


def test_a_change_while_ready_is_found(counter, tmp_path):
    assert refute(counter("~timer.run | timer.done", "1"), "change only", tmp_path).remark == "lamp changes"


def test_a_move_that_outlasts_the_patience_is_found(counter, tmp_path):
    assert refute(counter("Timer(10)", "Timer(21)"), "patience_ms", tmp_path).recipe == Keys("'")


def test_a_sound_machine_with_no_claims_gets_the_built_in_ones(counter, tmp_path):
    verdicts = prove(load(counter("def claims", "def unused")), tmp_path, seconds=600, built_in=True).verdicts
    assert [verdict.outcome for verdict in verdicts] == [Outcome.PROVED] * 3


@pytest.mark.parametrize(
    ("number", "old", "new"), [(0, " & (self.count != 2)", ""), (1, "~timer.run | timer.done", "1")]
)
def test_induction_proves_a_built_in_claim_only_if_it_is_true(number, old, new, counter):
    def is_proved(name):
        model = Model(load(name), Timing.LOOSE, built_in=True)
        return Checker(model, quietly).search(Goal(model.own_claims + number), INDUCTION, 60) == NEVER

    assert is_proved(counter())
    assert not is_proved(counter(old, new))


def test_what_needs_timing_comes_as_a_script(counter, tmp_path):
    """The second press must come after the timer has run out, but ready does not wait for it."""
    name = counter("~timer.run | timer.done", "1")
    source = tmp_path / "my counter.py"
    source.write_text(source.read_text() + '        proof.claim("late", ~(self.other & self.lamp))\n')
    moves = [Move(0, "go", 1, Gesture.TYPE, 0), Move(3, "other", 1, Gesture.TYPE, 0)]
    recipe = find_recipe(load(name), "late", moves, 3)
    assert isinstance(recipe, Script)
    command = replay_command(Verdict("late", Outcome.FALSE, vcd=tmp_path / "late.vcd", recipe=recipe), name, [])
    with pytest.raises(Failure, match="broken at 3 ms: late"):
        runpy.run_path(shlex.split(command)[1])


def test_a_fault_at_power_on_needs_no_keys(counter):
    assert find_recipe(load(counter()), "it counts from one", [], 0) == Keys("")


def test_moves_that_do_not_break_the_claim_give_no_replay(counter):
    assert find_recipe(load(counter()), "it never counts two", [Move(0, "go", 1, Gesture.TYPE, 0)], 5) is None


def test_a_short_in_a_circuit_comes_as_keys(tmp_path):
    (tmp_path / "x.relay").write_text("button a\nbutton b\nmake a + x\nmake b x -\nlamp L x -")
    machine = load(str(tmp_path / "x.relay"))
    (verdict,) = prove(machine, tmp_path, only="shorts").verdicts
    bench = Bench(machine)
    bench.type(verdict.recipe.text, gap=verdict.recipe.gap)
    assert bench["fuse"] == 1


def test_an_unknown_claim_cannot_be_watched(counter):
    with pytest.raises(BadInput, match="did you mean it never counts two"):
        Bench(watching(load(counter()), "it never counts 2"))


@pytest.mark.sweep
@pytest.mark.parametrize("name", CATALOGUE)
def test_no_machine_breaks_a_built_in_claim(name, tmp_path):
    machine = load(name)
    machine.claims = lambda proof: None
    assert Outcome.FALSE not in [verdict.outcome for verdict in prove(machine, tmp_path, built_in=True).verdicts]
