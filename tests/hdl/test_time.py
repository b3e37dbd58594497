"""Controls act when they are touched, and a script waits for the circuit's own timers."""

import pytest
from amaranth import Module

from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import Bachet, Battleship, Coin, Knight
from igroteka.hdl.panel import Button, Lamp, Machine, Panel
from igroteka.hdl.parts.timer import Timer
from igroteka.scripts.terminal.keyboard import Keyboard
from igroteka.sim import Bench
from igroteka.sim.engines.engine import open_engine
from tests.command import call

# One circuit, so that the gates engine synthesises once.
CIRCUIT = """
button arm key=a
button cancel key=c
break cancel + v
make arm v k
make K v k
relay K k -
relay T k - pick=3000
make T + al
make ALARM + al
relay ALARM al -

button bell key=b
make bell + t
lamp ringing t -
relay LONG t - pick=3000
make LONG + m
make MEMORY + m
relay MEMORY m -

switch slow key=s
make slow + s1
relay SLOW s1 - pick=6000

switch power key=p
make power + f1
break F f1 f2
relay F f2 - pick=400 drop=400

switch count key=n
make count + n1
break S.6 n1 n2
break S n2 n3
selector S n3 - positions=8 pick=2500 drop=2500
"""


@pytest.fixture
def circuit(tmp_path):
    (tmp_path / "x.relay").write_text(CIRCUIT)
    return load(str(tmp_path / "x.relay"))


@pytest.mark.parametrize("gap", [0, 200, 2900])
def test_a_running_timer_can_be_cancelled(play, circuit, gap):
    bench = play(circuit)
    bench.type("ac", gap=gap)
    bench.wait(3100)
    assert (bench["K"], bench["ALARM"]) == (0, 0)


def test_a_tap_is_100_ms_and_a_finger_stays(play, circuit):
    bench = play(circuit)
    bench.type("b", gap=0)
    assert bench.until(lambda: not bench["ringing"]) == 100
    for ms, remembered in (2999, 0), (3020, 1):
        start = bench.now
        bench.hold("bell")
        bench.wait(ms)
        assert (bench["ringing"], bench["MEMORY"]) == (1, remembered)
        bench.release("bell")
        assert (bench["ringing"], bench.now) == (0, start + ms)


def test_tab_holds_a_button_until_it_is_typed_again(play, circuit):
    bench = play(circuit)
    bench.type("\tb")
    assert (bench["ringing"], bench["MEMORY"]) == (1, 1)
    bench.type("b")
    assert bench["ringing"] == 0


def test_only_a_button_can_be_held(circuit):
    with pytest.raises(BadInput, match="no button 'bel'; did you mean bell"):
        Bench(circuit).hold("bel")


def test_a_script_waits_for_long_timers_and_for_many_rounds_of_them(play, circuit, caplog):
    bench = play(circuit)
    bench.type("s")
    assert (bench["SLOW"], bench.now) == (1, 6000)
    bench.type("n")
    assert bench["S"] == 6
    assert not caplog.text


def test_a_flasher_goes_off_at_once(play, circuit):
    bench = play(circuit)
    bench.type("p", gap=1400)
    bench.type("p", gap=0)
    assert (bench["power"], bench.now) == (0, 1400)


def test_a_script_says_when_a_machine_never_settles(circuit, tmp_path):
    done = call("play", tmp_path / "x.relay", "--keys", "pb")
    assert (done.returncode, done.stderr.count("never settles")) == (0, 1)


class Patient(Machine):
    """Its lamp lights after its button has been down for six seconds."""

    def declare(self):
        controls = {"go": Button("g", "go", held=True)}
        return Panel(title="T", rules="R", controls=controls, indicators={"lamp": Lamp()}, picture="{lamp}")

    def elaborate(self, platform):
        m = Module()
        m.submodules.timer = timer = Timer(6000)
        m.d.comb += [timer.tick.eq(self.tick), timer.run.eq(self.go), self.ready.eq(~self.go | timer.done)]
        m.d.sync += self.lamp.eq(self.lamp | timer.done)
        return m


def test_a_finger_comes_off_at_once_without_live_controls_too(play):
    bench = play(Patient())
    for ms, lit in (100, 0), (6000, 1):
        bench.hold("go")
        bench.wait(ms)
        bench.release("go")
        bench.wait(7000)
        assert bench["lamp"] == lit


def live(machine, engine, *moments):
    """The panel after each of these keys and waits."""
    running, raws = open_engine(machine, engine, None, [], None), None
    for keys, ms in moments:
        for frame in range(ms // 10):
            raws = running.run(b"" if frame else keys, 10) or raws
        yield raws


def test_r_acts_at_once_in_live_play(engine):
    tossing, fresh = live(Coin(), engine, (b" " * 60, 1000), (b"r", 150))
    assert (tossing["heads"] + tossing["tails"], tossing["side"]) in [(2, 1), (3, 1)]
    assert fresh == {"side": 0, "heads": 0, "tails": 0}


def test_a_pasted_r_does_not_swallow_what_follows_it(engine):
    (raws,) = live(Bachet(), engine, (b"12r3", 600))
    assert raws["left"] == 17


def test_the_moment_of_the_first_shot_deals_the_hidden_fleet():
    def game(ms):
        bench = Bench(Battleship(pace=0))
        own = bench["fleet"]
        bench.wait(ms)
        bench.type("a0c1e2g3i4b5d6f7h8j9a4e8")
        return str(own), str(bench["enemy"])

    own, hidden = zip(*map(game, [0, 0, 700, 701, 702]), strict=True)
    assert (len(set(own)), len(set(hidden))) == (1, 4)


def sifted(machine, *arrivals):
    keyboard, typed = Keyboard(machine), dict(arrivals)
    return b"".join(keyboard.sift(typed.get(ms, b""), 5 + ms / 1000) for ms in range(0, 3000, 10))


@pytest.mark.parametrize(("delay", "period"), [(30, 30), (250, 30), (500, 90), (660, 40)])
def test_a_held_key_is_one_move_or_one_long_press(delay, period):
    moments = [0, *range(delay, 2000, period)]
    assert sifted(Bachet(), *((ms, b"1") for ms in moments)) == b"1"
    assert sifted(Knight(), *((ms, b" ") for ms in moments)) == b" \t \x18 "


def test_no_typed_or_pasted_key_is_lost():
    assert sifted(Bachet(), *((ms, b"1") for ms in range(0, 1200, 120))) == b"1" * 10
    assert sifted(Bachet(), (0, b"1"), (30, b"1"), (60, b"1"), (70, b"2")) == b"1112"
    assert sifted(Bachet(), (0, b"1"), (50, b"11111"), (60, b"11111")) == b"1" * 11
