"""`always`, `never` and `possible`, and what `prove` finds unasked."""

import pytest

from igroteka.sim import Bench
from igroteka.sim.proof import Keys, Outcome, prove
from tests.command import call
from tests.support import ROOT

TWO_WINNERS = """button a key=a; button b key=b
make a + a1; break B a1 a2; make A + a2; relay A a2 -
make b + b1; break A b1 b2; make B + b2; relay B b2 -
"""
MATRIX = """switch row1; switch row2; switch col1; switch col2
make row1 + r1; make row2 + r2; make col1 c1 -; make col2 c2 -
lamp L11 r1 c1; lamp L12 r1 c2; lamp L21 r2 c1; lamp L22 r2 c2
"""
BUZZER = "break K on coil; relay K coil -;"


@pytest.fixture
def proved(circuit, tmp_path):
    def run(text, **options):
        machine = circuit(text.replace(";", "\n"))
        return machine, prove(machine, tmp_path, **options)

    return run


def played(machine, keys):
    bench = Bench(machine)
    bench.type(keys.text, gap=keys.gap)
    return bench


def test_a_false_claim_comes_with_its_keys(proved):
    machine, report = proved(TWO_WINNERS + "never A and B; always A or not A; possible A and not B; possible A > 1")
    _, never, always, possible, impossible = report.verdicts
    assert [verdict.outcome for verdict in (never, always, possible, impossible)] == [
        Outcome.FALSE,
        Outcome.PROVED,
        Outcome.PROVED,
        Outcome.FALSE,
    ]
    assert (never.claim, never.remark) == ("never A and B", "line 11 fails with A=1 B=1")
    bench = played(machine, never.recipe)
    assert (bench["A"], bench["B"]) == (1, 1)
    assert report.findings == []


def test_names_keep_their_case_their_alphabet_and_their_signs(proved):
    names = "lamp k + -; lamp K - -; lamp к - -; lamp K-1 + -; lamp 2b + -; lamp v1 - -; lamp not_ + -;"
    _, report = proved(names + "always k AND not K and not(к)and K-1==1 and 2b+K-1-v1=2 and not_", only="always")
    assert report.verdicts[0].outcome == Outcome.PROVED


def test_choices_and_selectors_in_claims(proved):
    elements = "choice mode off auto; choice floor 1 2 3; make mode.auto + a; make floor.3 a b; lamp L b -;"
    elements += "selector S b - positions=3;"
    _, report = proved(elements + "always L == (mode == auto and floor > 2) == (mode.auto and floor.3); never S > 2")
    assert {verdict.outcome for verdict in report.verdicts} == {Outcome.PROVED}


def test_a_sneak_path_is_found_with_its_elements_and_keys(proved):
    machine, report = proved(MATRIX)
    (finding,) = report.findings
    assert finding.outcome == Outcome.FINDING
    path = finding.remark.partition("current passes")[2]
    assert (path.count("lamp L"), path.count("make ")) == (3, 2)
    assert "gets 33%" in finding.remark
    assert played(machine, finding.recipe).screen.count("(.)") == 3


def test_the_keys_leave_a_lamp_dim_that_a_button_feeds(proved):
    machine, report = proved("button b; make b + x; lamp A x y; lamp B y -")
    assert report.verdicts[0].outcome == Outcome.PROVED
    assert "(.) A" in played(machine, report.findings[0].recipe).screen


@pytest.mark.parametrize(
    ("text", "loop", "keys"),
    [
        (BUZZER + "switch s key=s; make s + on", "K", "s"),
        (BUZZER + "resistor + on", "K", ""),
        ("switch s key=s; make s + on; break S on coil; selector S coil - positions=50", "S", "s"),
        ("switch s key=s; make s + on; break B on a; relay A a - pick=20s; make A + b; relay B b -", "A, B", "s"),
        ("break F + f; relay F f - pick=997 drop=1009; resistor + on;" + BUZZER, "K", ""),
        (BUZZER + "resistor + on; make K + h; make H + h; relay H h - pick=1", "K", ""),
        ("resistor + k; relay K k -; make K k -", "K", ""),
    ],
    ids=["buzzer", "from power-on", "selector", "slow flasher", "two out of step", "before a latch", "self-shunted"],
)
def test_a_circuit_that_never_settles_is_found(proved, text, loop, keys):
    _, report = proved(text, only="settles")
    (finding,) = report.findings
    assert f"the loop of {loop} keeps moving" in finding.remark
    assert finding.recipe.text == keys
    assert isinstance(finding.recipe, Keys)


def test_a_long_run_that_ends_is_no_finding(proved):
    _, report = proved("break S.39 + on; break S on coil; selector S coil - positions=40", only="settles")
    assert report.findings == []


def test_findings_leave_the_exit_status_alone(tmp_path):
    (tmp_path / "x.relay").write_text((MATRIX + BUZZER + "make row1 + on").replace(";", "\n"))
    done = call("prove", "x.relay", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.count("\nfinding ") == done.stdout.count("replay:  igroteka play x.relay --keys") == 2


@pytest.mark.parametrize(
    ("path", "old", "new", "claim"),
    [
        ("examples/relays/adder.relay", "change B s1 none carry", "change B s1 carry none", "b0_sum"),
        ("examples/relays/quiz.relay", "change K     ahead behind won", "diode ahead behind\nmake K ahead won", "<= 1"),
        ("examples/relays/star_delta.relay", "break  KM2.1 to_delta", "diode to_delta", "KM2 and KM3"),
        ("hdl/machines/door/door.relay", "make     hare   live", "make     mole   live", "not hare"),
    ],
)
def test_a_planted_bug_is_found(circuit, tmp_path, path, old, new, claim):
    text = (ROOT / path).read_text(encoding="utf-8")
    assert text.count(old) == 1
    (verdict,) = prove(circuit(text.replace(old, new)), tmp_path, only=claim).verdicts
    assert verdict.outcome == Outcome.FALSE
