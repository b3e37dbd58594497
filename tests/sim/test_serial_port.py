"""`--port`, with the emulated chip standing in for a board behind a pseudo-terminal."""

import errno
import os
import select
import threading
import time
from contextlib import closing, suppress

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from igroteka.hdl.errors import Failure
from igroteka.hdl.machines import Knight, Stepper
from igroteka.sim import Bench
from igroteka.sim.engines.serial_port import SerialLine
from tests.support import Session, assert_refused, emulated, igroteka

tty = pytest.importorskip("tty")


class StandIn:
    """It runs no faster than the wall clock. Without a `name` it is a device that never answers."""

    def __init__(self, name):
        self._line = name and emulated(name)
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.port = os.ttyname(self._slave)
        self._unplugged = threading.Event()
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def _serve(self):
        while not self._unplugged.wait(0.004):
            if self._line:
                if select.select([self._master], [], [], 0)[0]:
                    self._line.write(os.read(self._master, 4096))
                with suppress(BlockingIOError):
                    os.write(self._master, self._line.drain(4))
        os.close(self._master)
        os.close(self._slave)

    def unplug(self):
        self._unplugged.set()
        self._thread.join()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()


def test_a_script_gives_the_same_as_in_the_simulator_whatever_the_board_was_doing():
    arguments = ["play", "stepper", "--keys", "s ?s", "--json"]
    with StandIn("stepper") as board:
        with serial.Serial(board.port) as terminal:
            terminal.write(b"ss \x1b[")
            time.sleep(0.5)
        assert igroteka(*arguments, "--port", board.port).stdout == igroteka(*arguments).stdout


def test_time_stays_held_while_a_script_pauses():
    with StandIn("knight") as board, Bench(Knight(), port=board.port) as bench:
        bench.type("d2 ", gap=0)
        bench.wait(14)
        time.sleep(6)
        assert (bench["p1"], bench.until(lambda: bench["p1"]), bench.now) == (0, 1, 15)


def test_live_play_until_the_cable_is_pulled():
    with StandIn("knight") as board, Session("knight", "--port", board.port) as session:
        session.expect("r new game")
        os.write(session.master, b"d2 e3 f4 ")
        session.expect("You lost")
        board.unplug()
        session.expect(b"has gone")
        assert session.process.wait(30) == 1
        assert b"\x1b[?1049l" in session.output


def test_a_board_with_another_machine():
    with StandIn("knight") as board, pytest.raises(Failure, match="flash it with the same machine"):
        with Bench(Stepper(), port=board.port) as bench:
            bench["position"]


def test_a_silent_busy_or_missing_port():
    with StandIn(None) as board:
        assert_refused(igroteka("play", "knight", "--port", board.port), 1, "no console answers")
        with serial.Serial(board.port, exclusive=True):
            assert_refused(igroteka("play", "knight", "--port", board.port), 1, "busy")
    assert_refused(igroteka("play", "knight", "--port", board.port + "-gone"), 1, "no such port")


def test_the_port_is_read_while_nobody_asks():
    master, slave = os.openpty()
    os.set_blocking(master, False)
    sent = bytes(range(256)) * 1024  # Far more than the system buffers.
    with closing(SerialLine(os.ttyname(slave), 921_600)) as line:
        unsent = sent
        while unsent:
            assert select.select([], [master], [], 30)[1], "the system's buffer is full"
            unsent = unsent[os.write(master, unsent) :]
        received = b""
        for _ in range(3000):
            if (received := received + line.read()) == sent:
                break
        assert received == sent
    os.close(master)
    os.close(slave)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["could not open port 'COM4': PermissionError(13, 'Отказано в доступе.', None, 5)"], "it is busy"),
        (["could not open port 'COM4': FileNotFoundError(2, 'Datei nicht gefunden.', None, 2)"], "no such port"),
        (["could not open port 'COM4': OSError(22, 'Превышен таймаут семафора.', None, 121)"], "not a usable"),
        ([errno.EACCES, "could not open port"], 'no permission.*idProduct}=="6015"'),
    ],
)
def test_an_error_is_known_in_any_language(monkeypatch, arguments, words):
    def refuse(*_, **__):
        raise serial.SerialException(*arguments)

    port = ListPortInfo("COM4", skip_link_detection=True)
    port.vid, port.pid = 0x0403, 0x6015
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [port])
    monkeypatch.setattr(serial, "Serial", refuse)
    with pytest.raises(Failure, match=words):
        SerialLine("COM4", 115_200)
