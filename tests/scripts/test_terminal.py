"""Live play, on a pseudo-terminal."""

import os
import re
import shlex
import signal
import subprocess

import pytest

from igroteka.hdl.load import load
from igroteka.hdl.machines import Knight
from igroteka.hdl.panel import Look
from igroteka.scripts.terminal.keyboard import Keyboard
from igroteka.scripts.terminal.play import _fitted
from igroteka.scripts.terminal.slow_motion import FASTER, SLOWER, STEP, SlowMotion
from igroteka.sim import Bench
from tests.support import IGROTEKA, Session, assert_refused, changes

termios = pytest.importorskip("termios")


def test_a_pasted_game_is_played_in_colour(engine):
    with Session("knight", "--engine", engine) as session:
        session.expect("r new game")
        os.write(session.master, b"d2\re3 f4 ")
        session.expect("You lost")
        assert b"\x1b[91mYou lost" in session.output


def test_letter_keys_work_on_a_russian_layout():
    with Session("knight") as session:
        session.expect("r new game")
        os.write(session.master, "в2 У3 а4 ".encode())
        session.expect("You lost")


def test_a_russian_letter_that_is_a_key_stays_itself_even_in_two_reads(tmp_path):
    (tmp_path / "x.relay").write_text("button пуск key=п\nmake пуск + a\nlamp L a -", encoding="utf-8")
    keyboard, typed = Keyboard(load(str(tmp_path / "x.relay"))), "кПп\x1b[A".encode()
    assert keyboard.sift(typed[:1], 0) + keyboard.sift(typed[1:], 1) == "rПп\x1b[A".encode()


@pytest.mark.parametrize(
    ("name", "keys", "said", "unsaid"),
    [
        ("bachet", "", "to move    you", "1-9"),
        ("bachet", "t1", "to move    second", "you"),
        ("bachet", "4", "a move takes at most 3", "second"),
        ("bachet", "111111", "winner     automaton", "you"),
        ("bachet-lamps", "b", "put a wrong toggle back", "first"),
        ("stepper", " ", "at least 1 and at most 3", "first"),
        ("knight", "c3", "You cannot go there", "Now press"),
        ("knight", "d2 d6", "You cannot go there", "Your move:"),
        ("tictactoe", "11", "not an empty square", "wins"),
        ("battleship", "z1", "off the board", "a0 "),
        ("heaps", ">>>>1", "S by 1, by 10", "L0"),
    ],
)
def test_the_screen_speaks_to_the_player(name, keys, said, unsaid):
    with Bench(load(name)) as bench:
        bench.type(keys)
        assert said in bench.screen and unsaid not in bench.screen


def test_single_steps_show_a_relay_pulling_in():
    def step_to(ms):
        os.write(session.master, STEP * (ms - now()))
        session.expect(f"stopped, {ms} ms")

    def now():
        return int(re.search(r"stopped, (\d+) ms", "".join(session.screen.display))[1])

    with Session("knight") as session:
        session.expect("slow motion")
        os.write(session.master, b"d2")
        session.expect("plug on d2")
        os.write(session.master, SLOWER * 4)
        session.expect("Ctrl-N step  Ctrl-C quit")
        session.expect("stopped")
        start = now()
        os.write(session.master, b" ")
        step_to(start + 10)
        assert "[ ] P1" in "".join(session.screen.display)
        step_to(start + 20)
        assert "[#] P1" in "".join(session.screen.display)
        os.write(session.master, FASTER * 4)
        session.expect("slow motion")


def test_slow_motion_loses_no_time():
    motion = SlowMotion()
    assert motion.sift(b"a" + SLOWER * 3 + FASTER + b"b") == b"ab"
    assert sum(motion.scaled(17) for _ in range(1000)) == 17_000 // 20


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_terminal_is_restored_and_the_vcd_closed(number, tmp_path):
    with Session("stepper", "--vcd", str(tmp_path / "live.vcd")) as session:
        session.expect("r new game")
        assert termios.tcgetattr(session.slave) != session.mode
        os.write(session.master, b"s ")
        session.expect("taken  4")
        session.process.send_signal(getattr(signal, number))
        session.expect(b"\x1b[?25h\x1b[?1049l")
        session.process.wait(30)
        assert termios.tcgetattr(session.slave) == session.mode
        assert b"Traceback" not in session.output
        assert "ssecond" in (tmp_path / "live.vcd").read_text()


def test_ctrl_c_on_gates_leaves_a_whole_vcd(tmp_path):
    with Session("knight", "--engine", "gates", "--vcd", str(tmp_path / "live.vcd")) as session:
        session.expect("r new game")
        os.write(session.master, b"d2 e3 f4 ")
        session.expect("You lost")
        session.process.send_signal(signal.SIGINT)
        assert session.process.wait(60) == 0
    assert changes(tmp_path / "live.vcd", "igroteka.lost")[-1][1] == 1


@pytest.mark.parametrize("size", [(80, 5), (20, 30), (12, 8)])
def test_a_terminal_that_is_too_small_is_told_the_size_that_it_needs(size):
    with Bench(Knight()) as bench:
        screen = bench.screen.splitlines()
    lines = [[Look(line)] for line in [*screen, "Ctrl-C quit"]]
    columns = max(map(len, screen))
    assert _fitted(lines, os.terminal_size((columns, len(screen)))) == lines[:-1]
    shown = [line[0].text for line in _fitted(lines, os.terminal_size(size))]
    assert len(shown) <= size[1]
    assert f"too small: enlarge it to {columns} columns by {len(screen)} lines" in " ".join(shown)


@pytest.mark.parametrize("redirection", ["<&-", "0>/dev/null"])
def test_closed_standard_input(redirection):
    command = f"{shlex.join(IGROTEKA)} play knight {redirection}"
    assert_refused(subprocess.run(command, shell=True, capture_output=True, text=True), 2, "closed", "--keys")
