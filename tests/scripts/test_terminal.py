"""Live play, on a pseudo-terminal."""

import os
import signal

import pytest

from tests.support import Session

termios = pytest.importorskip("termios")


def test_a_pasted_game_is_played_in_colour(engine):
    with Session("knight", "--engine", engine) as session:
        session.expect("r new game")
        os.write(session.master, b"d2\re3 f4 ")
        session.expect("You lost")
        assert b"\x1b[91mYou lost" in session.output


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
