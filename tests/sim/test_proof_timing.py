"""Verdicts are true of the machine with its real delays, as it is really played."""

import random
import subprocess
from typing import NamedTuple

import pytest
from amaranth import Cat, Const, Module, Signal

from igroteka.boards.toolchain.tools import ToolFailure
from igroteka.hdl.load import load
from igroteka.hdl.panel import Button, Lamp, Machine, Panel
from igroteka.hdl.parts.relay import Relay
from igroteka.hdl.parts.timer import Timer
from igroteka.sim import Bench
from igroteka.sim.proof import Outcome, checker, prove
from tests.support import changes


class Alarm(Machine):
    """`wire` says when `bad` lights, given that `g` has been pressed. It claims that it never does."""

    def declare(self):
        controls = {"go": Button("g", "go", held=self.live_controls)}
        return Panel(title="T", rules="R", controls=controls, indicators={"bad": Lamp()}, picture="{bad}")

    def elaborate(self, platform):
        m, on = Module(), Signal()
        self.moving = []
        m.d.sync += [on.eq(on | self.go), self.bad.eq(self.bad | self.wire(m, on))]
        m.d.comb += self.ready.eq(~Cat(self.moving).any())
        return m

    def chain(self, m, coil, *delays):
        for ms in delays:
            m.submodules += (relay := Relay(pick=ms, drop=ms))
            m.d.comb += [relay.coil.eq(coil), relay.tick.eq(self.tick)]
            self.moving.append(relay.moving)
            coil = relay.armature
        return coil

    def claims(self, proof):
        proof.claim("bad never lights", ~self.bad)


def alarm(wire):
    return type("Wired", (Alarm,), {"wire": wire})()


def outcome(machine, folder):
    return prove(machine, folder).verdicts[0].outcome


@pytest.mark.parametrize(
    ("guard", "motor", "expected"),
    [
        ((20, 20), (30,), Outcome.FALSE),
        ((10, 10, 10), (50,), Outcome.PROVED),
        ((10, 10, 10), (30,), Outcome.PROVED),
        ((10, 10, 10), (29,), Outcome.FALSE),
        ((1500, 1501), (3000,), Outcome.FALSE),
        ((700, 700), (2000,), Outcome.PROVED),
    ],
)
def test_a_race_goes_by_the_sums_of_its_delays(guard, motor, expected, tmp_path):
    machine = alarm(lambda self, m, on: self.chain(m, on, *motor) & ~self.chain(m, on, *guard))
    bench = Bench(machine)
    bench.type("g")
    assert bench["bad"] == (expected == Outcome.FALSE)
    assert outcome(machine, tmp_path) == expected


@pytest.mark.parametrize(("ms", "expected"), [(1000, Outcome.FALSE), (10, Outcome.FALSE), (9, Outcome.PROVED)])
def test_a_deadline_is_in_true_ticks(ms, expected, tmp_path):
    def wire(self, m, on):
        late, waiting = Signal(4), on & ~self.chain(m, on, ms)
        m.d.sync += late.eq(late + (self.tick & waiting))
        return late == 10

    assert outcome(alarm(wire), tmp_path) == expected


@pytest.mark.parametrize(("ms", "expected"), [(6000, Outcome.FALSE), (4000, Outcome.PROVED)])
def test_a_key_goes_in_after_five_seconds_in_proof_and_in_play(ms, expected, tmp_path):
    machine = alarm(lambda self, m, on: self.go & on & ~self.chain(m, on, ms))
    bench = Bench(machine)
    bench.type("gg")
    assert bench["bad"] == (expected == Outcome.FALSE)
    assert outcome(machine, tmp_path) == expected


def test_what_needs_ticks_closer_than_a_millisecond_is_not_called_false(tmp_path):
    def wire(self, m, on):
        cooling = Signal(5)
        m.d.sync += cooling.eq(cooling - cooling.any())
        with m.If(self.tick):
            m.d.sync += cooling.eq(20)
        return self.tick & cooling.any()

    assert outcome(alarm(wire), tmp_path) == Outcome.UNDECIDED


def test_a_short_behind_a_five_second_relay_is_found_and_shown_in_true_time(tmp_path):
    (tmp_path / "x.relay").write_text(
        "switch on\nmake on + a\nrelay T a - pick=5000\nchange T a b c\n"
        "relay Y b - drop=40\nrelay D c - pick=30\nmake Y + d\nmake D d -"
    )
    (verdict,) = prove(load(str(tmp_path / "x.relay")), tmp_path, only="shorts").verdicts
    assert verdict.outcome == Outcome.FALSE
    assert changes(verdict.vcd, "igroteka.claim_broken")[-1][0] >= 5e9


def test_a_waveform_leaves_out_the_count_of_a_long_delay(tmp_path):
    (verdict,) = prove(alarm(lambda self, m, on: self.chain(m, on, 5, 100_000)), tmp_path).verdicts
    assert changes(verdict.vcd, "igroteka.claim_broken")[-1][0] >= 100e9
    assert verdict.vcd.read_text().count(" travel ") == 1
    assert verdict.vcd.stat().st_size < 10_000


def test_a_waveform_has_the_machines_own_busy(tmp_path):
    def wire(self, m, on):
        m.submodules.part = part = Module()
        busy = Signal()
        part.d.sync += busy.eq(on)
        m.d.comb += Signal().eq(busy)
        own = Signal(2)
        m.d.sync += own.eq(Cat(self.go, own))
        m.d.comb += self.busy.eq(own[0])
        return own[1]

    (verdict,) = prove(alarm(wire), tmp_path).verdicts
    assert [level for _, level in changes(verdict.vcd, "igroteka.machine.busy")][:3] == [0, 1, 0]


@pytest.mark.parametrize("trouble", [ToolFailure("yosys", "wasm trap"), subprocess.TimeoutExpired("yosys", 1)])
def test_a_solver_that_traps_decides_nothing(trouble, tmp_path, monkeypatch):
    def run_tool(command, *arguments, real=checker.run_tool):
        if "abc" in command[-1]:
            raise trouble
        return real(command, *arguments)

    machine = alarm(lambda self, m, on: on)
    monkeypatch.setenv("IGROTEKA_CACHE", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(checker, "run_tool", run_tool)
        assert outcome(machine, tmp_path) == Outcome.UNDECIDED
    assert outcome(machine, tmp_path) == Outcome.FALSE  # No `undecided` is kept in the cache.


class Wiring(NamedTuple):
    """Truth tables over the button, three armatures and the timer, which does not feed itself."""

    live: bool
    relays: list  # Of pick, drop and coil.
    timer: tuple
    patience: int


def random_wiring(chance):
    def table(inputs):
        first, second = chance.sample(inputs, 2)
        rows = chance.choice([0b1000, 0b0100, 0b1110, 0b1010, 0b1010, 0b0110])
        return sum((rows >> (row >> first & 1 | (row >> second & 1) << 1) & 1) << row for row in range(32))

    relays = [(chance.randint(1, 7), chance.randint(1, 7), table([0, *range(1, n + 2), 4])) for n in range(3)]
    return Wiring(chance.random() < 0.5, relays, (chance.randint(1, 9), table(range(4))), chance.choice([3, 8, 40]))


class Rack(Alarm):
    """Claims of each of `rows` that its contacts never stand so. Without live controls, `g` flips the button."""

    def __init__(self, wiring, rows):
        self.wiring, self.rows, self.contacts = wiring, rows, Signal(5)
        self.live_controls, self.patience_ms = wiring.live, wiring.patience
        super().__init__()

    def elaborate(self, platform):
        m, flipped = Module(), Signal()
        m.d.sync += flipped.eq(flipped ^ self.go)
        relays = [Relay(pick=pick, drop=drop) for pick, drop, _ in self.wiring.relays]
        timer = Timer(self.wiring.timer[0])
        m.submodules += [*relays, timer]
        feeds = [*(relay.coil for relay in relays), timer.run]
        for feed, (*_, table) in zip(feeds, [*self.wiring.relays, self.wiring.timer], strict=True):
            m.d.comb += feed.eq(Const(table, 32).bit_select(self.contacts, 1))
        m.d.comb += [part.tick.eq(self.tick) for part in [*relays, timer]]
        button = self.go if self.wiring.live else flipped
        m.d.comb += self.contacts.eq(Cat(button, *(relay.armature for relay in relays), timer.done))
        m.d.comb += [self.bad.eq(0), self.busy.eq(timer.done & ~timer.run)]
        m.d.comb += self.ready.eq(~Cat(self.busy, timer.run & ~timer.done, *(relay.moving for relay in relays)).any())
        return m

    def claims(self, proof):
        for row in self.rows:
            proof.claim(f"never {row:05b}", self.contacts != row, when=~self.busy)


def rows_in_true_time(wiring):
    """Every way the contacts can stand, by trying a key and a millisecond in every state."""
    timer_ms, timer_table = wiring.timer

    def come_to_rest(button, armatures, travels, elapsed, waited):
        def feeds():
            row = button | sum(bit << place for place, bit in enumerate(armatures, 1)) | (elapsed == timer_ms) << 4
            return row, [table >> row & 1 for *_, table in wiring.relays], timer_table >> row & 1

        for _ in range(2):  # A timer that is let go opens its contact a moment later.
            row, coils, runs = feeds()
            travels = tuple(ms * (a != b) for ms, a, b in zip(travels, coils, armatures, strict=True))
            elapsed *= runs
        ready = list(armatures) == coils and not (runs and elapsed < timer_ms)
        return (button, armatures, travels, elapsed, 0 if ready or wiring.live else waited), row, coils, runs, ready

    rows, seen, waiting = set(), set(), [(0, (0, 0, 0), (0, 0, 0), 0, 0)]
    while waiting:
        state, row, coils, runs, ready = come_to_rest(*waiting.pop())
        if state in seen:
            continue
        seen.add(state)
        rows.add(row)
        button, armatures, travels, elapsed, waited = state
        if wiring.live or ready or waited == wiring.patience:
            waiting.append((1 - button, armatures, travels, elapsed, 0))
        arrived = [
            coil != armature and travel + 1 == (drop if armature else pick)
            for coil, armature, travel, (pick, drop, _) in zip(coils, armatures, travels, wiring.relays, strict=True)
        ]
        moved = tuple(armature ^ there for armature, there in zip(armatures, arrived, strict=True))
        travelled = tuple(
            0 if there else travel + (coil != armature)
            for there, travel, coil, armature in zip(arrived, travels, coils, armatures, strict=True)
        )
        waiting.append((button, moved, travelled, min(timer_ms, elapsed + runs), min(wiring.patience, waited + 1)))
    return rows


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(4, 60))])
def test_no_verdict_contradicts_a_search_of_true_time(seed, tmp_path):
    chance = random.Random(seed)
    wiring = random_wiring(chance)
    while not 8 <= len(reachable := rows_in_true_time(wiring)) <= 28:
        wiring = random_wiring(chance)
    # The rows that come or go with other delays are those on which a wrong model of time would show.
    rival = wiring._replace(relays=[(8 - pick, 8 - drop, coil) for pick, drop, coil in wiring.relays], patience=3)
    telling = reachable ^ rows_in_true_time(rival)
    shuffled = sorted(chance.sample(range(32), 32), key=lambda row: row not in telling)
    rows = [row for row in shuffled if row in reachable][:2] + [row for row in shuffled if row not in reachable][:2]
    outcomes = [verdict.outcome for verdict in prove(Rack(wiring, rows), tmp_path).verdicts]
    assert outcomes == [Outcome.FALSE] * 2 + [Outcome.PROVED] * 2
