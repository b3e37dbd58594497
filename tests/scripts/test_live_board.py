"""`run`, live: on a pseudo-terminal, and with its serial line on another."""

import os
import re
import signal
import subprocess
from types import SimpleNamespace

import numpy as np
import pyte
import pytest
import serial

from igroteka.hdl.machines import Knight
from igroteka.scripts.terminal import board as live
from igroteka.scripts.terminal.board_buttons import Buttons
from igroteka.scripts.terminal.board_serial import SerialTerminal
from igroteka.scripts.terminal.board_view import led_level
from igroteka.scripts.terminal.paint import blocks
from igroteka.sim import Bench, VirtualBoard
from tests.support import IGROTEKA, ROOT, Session, assert_refused, igroteka

termios = pytest.importorskip("termios")

DESIGNS = ROOT / "examples/designs"
BLINKY = [DESIGNS / "blinky.v", "--pcf", DESIGNS / "blinky.pcf"]
BARS = [DESIGNS / "bars.v", "--pcf", DESIGNS / "bars.pcf", "--board", "nandland-go"]
COLOUR_CODES = r"\x1b\[[0-9;]*m"


@pytest.fixture
def noisy(tmp_path):
    """On the Go Board: an echo, an LED at a quarter, one that follows a button, and a `$display` for each press."""
    (tmp_path / "top.v").write_text(r"""
        module top(input clk, input key, input rx, output tx, output dim, output lit);
            reg [7:0] count = 0;
            reg was = 0;
            always @(posedge clk) begin
                count <= count + 1;
                was <= key;
                if (key && !was) $display("pressed\033]0;title\007");
            end
            assign tx = rx, dim = count < 64, lit = key;
        endmodule
    """)
    pins = {"clk": 15, "key": 53, "rx": 73, "tx": 74, "dim": 56, "lit": 57}
    (tmp_path / "top.pcf").write_text("".join(f"set_io {name} {pin}\n" for name, pin in pins.items()))
    return tmp_path / "top.v", tmp_path / "top.pcf"


def test_leds_buttons_typing_and_display(noisy):
    with Session(noisy[0], "--pcf", noisy[1], "--board", "nandland-go", command="run") as session:
        session.expect("[▂] dim  [ ] lit")
        os.write(session.master, b"one 1\x1b[15~5 two")
        session.expect("one 15 two")
        session.expect("[█] lit")
        session.expect("pressed")
        session.process.send_signal(signal.SIGINT)
        session.expect(b"\x1b[?1049lpressed")
        assert session.process.wait(30) == 0
        assert termios.tcgetattr(session.slave) == session.mode
        assert b"\x1b]" not in session.output


def test_a_tap_lasts_a_tenth_of_a_second_of_the_boards_time(noisy):
    with VirtualBoard(noisy[0], pcf=noisy[1], board="nandland-go") as board:
        buttons = Buttons(board, plain_digits=False)
        assert buttons.sift(b"1\x1bOP\x1b[A") == b"1\x1b[A"
        for ms, level in [(99, 1), (2, 0)]:
            board.wait(ms)
            buttons.sift(b"")
            board.step()
            assert board["lit"] == level


def test_a_machine_is_played_through_the_serial_terminal():
    with Session("knight", command="run") as session:
        session.expect("r new game")
        os.write(session.master, b"d2 e3 f4 ")
        session.expect("You lost")


def test_the_picture_is_drawn_and_saved(tmp_path):
    with Session(*BARS, "--picture", tmp_path / "last.png", command="run") as session:
        session.expect("▀" * 70)
        session.process.send_signal(signal.SIGINT)
        session.expect(b"\x1b[?1049l")
        assert session.process.wait(30) == 0
    assert (tmp_path / "last.png").read_bytes().startswith(b"\x89PNG")


def test_blocks_have_the_pictures_colours_or_shades(monkeypatch):
    picture = np.zeros((40, 80, 3), np.uint8)
    picture[:20, :40] = 255
    monkeypatch.setenv("NO_COLOR", "1")
    assert blocks(picture, 8, 10) == ["@@@@    ", "        "]
    monkeypatch.delenv("NO_COLOR")
    screen = pyte.Screen(4, 1)
    pyte.Stream(screen).feed(blocks(picture, 4, 10)[0])
    lit, dark = screen.buffer[0][1], screen.buffer[0][2]
    assert lit.fg in ("ffffff", "brightwhite")
    assert {lit.bg, dark.fg, dark.bg} <= {"000000", "black"}


def test_only_a_dark_led_is_blank_and_only_a_steady_one_full():
    assert "".join(map(led_level, [0, 0.001, 0.5, 0.99, 1])) == " ▁▄▇█"


def test_no_control_code_gets_through_the_terminal():
    random = np.random.default_rng(1)
    parts = [b"\x1b", b"\x1b[", b"\x1b]", b"\x1b%@", b"\xc2\x9b", b"\xc2\xb2", b"?", b";", b"1", b"38;5;", b"9999"]
    parts += [bytes([byte]) for byte in range(256)]
    weights = np.array([30] * 11 + [1] * 256)
    terminal = SerialTerminal(lambda answer: None)
    for _ in range(100):
        terminal.feed(b"".join(parts[index] for index in random.choice(len(parts), 200, p=weights / weights.sum())))
        assert re.sub(COLOUR_CODES, "", "".join(terminal.lines(24))).isprintable()


def test_the_terminal_follows_its_cursor_and_answers_questions():
    answers = []
    terminal = SerialTerminal(answers.append)
    terminal.feed(b"one\ntwo\r\nthr\x01x\bee\x1b[1;2;3A\x1b[6n")
    assert terminal.lines(2) == ["two", "three\x1b[7m \x1b[0m"]
    terminal.feed(b"\x1b[?25l\x1b[H")
    assert terminal.lines(2) == ["two", "three"]
    assert answers == [b"\x1b[3;6R"]


@pytest.mark.parametrize(("speed", "lag"), [(5, ""), (0.02, "falling behind: 2% of real time")])
def test_a_slow_board_says_so_and_leaves_time_for_the_keys(speed, lag, monkeypatch):
    clock = SimpleNamespace(seconds=0.0, monotonic=lambda: clock.seconds)
    monkeypatch.setattr(live, "time", clock)

    def wait(ms):
        board.now += ms
        clock.seconds += ms / 1000 / speed

    board = SimpleNamespace(now=0.0, ended=None, wait=wait, read=bytes)
    runner = live._Runner(board)
    for _ in range(100):
        started = clock.seconds
        runner.run(20, b"")
        assert clock.seconds - started < 0.15
        clock.seconds = max(clock.seconds, started + 0.02)
    assert runner.lag == lag


@pytest.fixture
def serve():
    """Starts `run --pty` with no terminal, and gives the device."""
    processes = []

    def start(*design):
        command = [*IGROTEKA, "run", *map(str, design), "--pty"]
        processes.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True))
        return processes[-1].stdout.readline().strip()

    yield start
    for process in processes:
        process.terminate()
        process.communicate()


def test_every_byte_crosses_the_pty_for_one_program_after_another(serve):
    device = serve(*BLINKY)
    for _ in range(2):
        with serial.Serial(device, 115200, timeout=60) as port:
            port.write(bytes(range(256)))
            assert port.read(256) == bytes(range(256))


def test_a_machine_is_played_on_the_pty(serve):
    with Bench(Knight(), port=serve("knight")) as remote, Bench(Knight()) as local:
        remote.type("d2 ")
        local.type("d2 ")
        assert remote.screen == local.screen


def test_a_pty_needs_a_serial_line():
    assert_refused(igroteka("run", *BARS, "--pty"), 2, "serial")
