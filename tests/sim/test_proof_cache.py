"""A stored answer spares the solver, and never stands for another machine or claim."""

import pytest

from igroteka.sim.proof import Outcome, checker, prove, replay
from igroteka.sim.proof.models import Timing
from tests.sim.test_proof_timing import alarm, outcome


def race(guard_ms, motor_ms):
    return alarm(lambda self, m, on: self.chain(m, on, motor_ms) & ~self.chain(m, on, guard_ms))


class SolverRan(Exception):
    pass


@pytest.fixture
def forbid_the_solver(monkeypatch):
    def run_tool(*_):
        raise SolverRan

    return lambda: monkeypatch.setattr(checker, "run_tool", run_tool)


def test_a_second_proof_needs_no_solver(forbid_the_solver, tmp_path):
    machines = race(3, 4), race(4, 3)
    first = [prove(machine, tmp_path / "first").verdicts[0] for machine in machines]
    forbid_the_solver()
    proved, false = (prove(machine, tmp_path / "second").verdicts[0] for machine in machines)
    assert (proved.outcome, false.outcome) == (Outcome.PROVED, Outcome.FALSE)
    assert proved == first[0]
    assert false.recipe == first[1].recipe
    assert false.vcd.read_text() == first[1].vcd.read_text()


@pytest.mark.parametrize("change", ["delay", "claim", "tool", "model", "replay"])
def test_a_change_calls_the_solver_again(change, forbid_the_solver, tmp_path, monkeypatch):
    machine = race(3, 4)
    assert outcome(machine, tmp_path) == Outcome.PROVED
    forbid_the_solver()
    if change == "delay":
        machine = race(3, 5)
    elif change == "claim":
        machine.claims = lambda proof: proof.claim("bad never lights", machine.bad)
    elif change == "tool":
        monkeypatch.setattr(checker, "tool_version", lambda tool: "another")
    elif change == "model":  # All but the loose one, which cannot decide a race.
        real = checker._as_rtlil
        monkeypatch.setattr(checker, "_as_rtlil", lambda model: real(model) + "\n" * (model.timing is not Timing.LOOSE))
    else:
        monkeypatch.setattr(replay.Replay, "reaches", lambda *_: False)
    with pytest.raises(SolverRan):
        prove(machine, tmp_path)
