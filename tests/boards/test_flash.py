"""`flash` and `doctor`, with stand-in programmers and made-up lists of serial ports."""

import os
import shlex
import sys

import pytest
from serial.tools.list_ports_common import ListPortInfo

from igroteka.boards.catalogue import BOARDS
from igroteka.boards.usb.devices import console_port
from igroteka.boards.usb.doctor import examine
from igroteka.boards.usb.flash import Programmer
from igroteka.hdl.errors import Failure
from tests.command import call
from tests.support import assert_refused, built

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programmers are shell scripts")

ICESTICK, ICESUGAR, ULX3S, TANG = (BOARDS[name] for name in ("icestick", "icesugar", "ulx3s-12f", "tang-nano-9k"))
LOADER = "openFPGALoader"
WRITTEN = "Parse file DONE\n\rWriting: [=====] 100.00%\nDone\nVerifying write (May take time)\n"
VERIFIED = WRITTEN + "\rReading: [=====] 100.00%\nDone\n"
DIFFERENT = WRITTEN + "\rReading: [=====] 100.00%\nFail\nVerification failed at 256\n"
STARTED = "Reset and Wait for CDONE:\nDone\n"
GOWIN_WRITTEN = "Erase SRAM DONE\nErase FLASH DONE\n\rwrite Flash: [=====] 100.00%\nDone\n"
SUCCESSES = [
    (ICESTICK, "iceprog", ""),
    (ICESTICK, LOADER, VERIFIED + STARTED),
    (ICESTICK, LOADER, VERIFIED + "Wait for CDONE DONE\n"),  # Before version 1.
    (ULX3S, LOADER, VERIFIED + "Refresh: DONE\n"),
    (ULX3S, "fujprog", "\rProgramming: 100%  \nCompleted in 41.20 seconds.\n"),
    (TANG, LOADER, GOWIN_WRITTEN + "CRC check: Success\n"),
    (ICESUGAR, "icesprog", "write 0x00010000\r\ndone\n"),
]


def stand_in(folder, name, body):
    command = shlex.join([sys.executable, "-c", f"import shutil, sys\n{body}"])  # A #! line cannot have spaces.
    (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


def port(name, serial_number=None, location=None, usb=ICESTICK.usb):
    info = ListPortInfo(name, skip_link_detection=True)
    (info.vid, info.pid), info.serial_number, info.location = usb, serial_number, location
    return info


class Computer:
    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch, self.ports = folder, monkeypatch, []
        monkeypatch.setattr("serial.tools.list_ports.comports", lambda: self.ports)
        monkeypatch.setattr("shutil.which", lambda name: str(folder / name) if (folder / name).exists() else None)
        monkeypatch.setattr(os, "access", lambda *_: True)
        self.runs("linux")

    def runs(self, platform):
        self.monkeypatch.setattr(sys, "platform", platform)

    def install(self, name, output=None, status=0):
        """By default it prints every sign of success."""
        output = "".join(text for _, _, text in SUCCESSES) if output is None else output
        record = f"open({str(self.folder / 'call')!r}, 'w').write(' '.join([{name!r}, *sys.argv[1:-1]]))"
        stand_in(self.folder, name, f"{record}\nprint({output!r})\nsys.exit({status})")

    def plug_into_linux(self, number, serial_number=None):
        """An FT2232H, with the ports tty{2n} and tty{2n + 1}."""
        (folder := self.folder / f"usb{number}").mkdir()
        (folder / "busnum").write_text("1\n")
        (folder / "devnum").write_text(f"{number + 9}\n")
        for channel in 1, 0:
            self.ports.append(port(f"tty{2 * number + channel}", serial_number, f"1-{number}:1.{channel}"))
            self.ports[-1].usb_device_path = folder

    def flash(self, board=ICESTICK, chosen=None):
        """The programmer's command, without the bitstream."""
        Programmer(board, chosen).flash(b"bits")
        return (self.folder / "call").read_text()

    def refuses(self, words, board=ICESTICK, chosen=None):
        with pytest.raises(Failure, match=words):
            Programmer(board, chosen)
        assert problems(board, chosen)


@pytest.fixture
def computer(tmp_path, monkeypatch):
    return Computer(tmp_path, monkeypatch)


def problems(board=ICESTICK, chosen=None):
    return " ".join(finding.text for finding in examine(board, chosen) if not finding.fine)


@pytest.mark.parametrize(("name", "options"), [("iceprog", []), (LOADER, ["-b", "ice40_generic", "--verify"])])
def test_the_programmer_gets_the_bitstream(tmp_path, name, options):
    body = f"assert sys.argv[1:-1] == {options}\nshutil.copy(sys.argv[-1], {str(tmp_path / 'flash')!r})"
    done = call("flash", "knight", env=stand_in(tmp_path, name, f"{body}\nprint({VERIFIED + STARTED!r})"))
    assert done.returncode == 0 and "Flashed." in done.stdout, done.stderr
    assert (tmp_path / "flash").read_bytes() == built("knight").bitstream


def test_the_command_fails_when_the_programmer_only_prints_its_failure(tmp_path):
    done = call("flash", "knight", env=stand_in(tmp_path, LOADER, f"print({DIFFERENT + STARTED!r})"))
    assert_refused(done, 1, "not programmed", "Verification failed at 256")
    assert "Flashed" not in done.stdout


@pytest.mark.parametrize(("board", "name", "output"), SUCCESSES)
def test_a_confirmed_write(computer, board, name, output):
    computer.install(name, output)
    assert computer.flash(board).startswith(name)
    computer.install(name, output, status=1)
    with pytest.raises(Failure, match="not programmed"):
        computer.flash(board)


@pytest.mark.parametrize(
    ("board", "name", "output", "words"),
    [
        (ICESTICK, LOADER, VERIFIED + "Reset and Wait for CDONE:Fail\n", "CDONE:Fail"),
        (ICESTICK, LOADER, VERIFIED + "Wait for CDONE FAIL\n", "CDONE FAIL"),
        (ICESTICK, LOADER, "Error: block protection is set\n" + STARTED, "block protection"),
        (ICESTICK, LOADER, "Parse file FAIL\n", "Parse file FAIL"),
        (ICESTICK, LOADER, WRITTEN, "without confirming"),
        (ICESTICK, LOADER, "", "without confirming"),
        (TANG, LOADER, "Erase SRAM DONE\nErase FLASH FAIL\n", "Erase FLASH FAIL"),
        (TANG, LOADER, GOWIN_WRITTEN + "CRC check : FAIL\nRead: 0x00000000 checksum: 0x1234\n", "CRC check : FAIL"),
        (TANG, LOADER, "Either GOWIN_VLD or POR should be set, aborting: displayReadReg 0\n", "aborting"),
        (TANG, LOADER, GOWIN_WRITTEN + "timeout\n", "timeout"),
        (ULX3S, LOADER, VERIFIED + "Refresh: DONE\nFlash is blank\n", "blank"),
        (ULX3S, "fujprog", "\nFailed.\n", "Failed"),
        (ICESUGAR, "icesprog", "iCELink write sector failed.\ndone\n", "sector failed"),
        (ICESUGAR, "icesprog", "usage: icesprog [OPTION] [FILE]\n", "usage"),
    ],
)
def test_a_failure_with_exit_status_0(computer, board, name, output, words):
    computer.install(name, output)
    with pytest.raises(Failure, match=f"not programmed .*{words}"):
        computer.flash(board)


def test_a_failed_flash_gets_the_diagnosis(computer, monkeypatch):
    computer.plug_into_linux(0)
    computer.install("iceprog", "Can't find iCE FTDI USB device", status=2)
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).startswith("/dev/bus"))
    with pytest.raises(Failure, match=r'find iCE.*no permission for /dev/bus/usb/001/009.*idProduct}=="6010".*udev'):
        computer.flash()


def test_a_programmer_that_cannot_start(computer):
    (computer.folder / "iceprog").write_text("")
    with pytest.raises(Failure, match=r"cannot run .*iceprog"):
        computer.flash()


def test_a_healthy_board_and_its_console(computer):
    computer.plug_into_linux(0)
    computer.install("iceprog")
    assert problems() == ""
    assert list(examine(ICESTICK))[-1].text == "the console is tty1, not tty0"
    assert console_port() == "tty1"
    assert computer.flash() == "iceprog -d d:001/009"


@pytest.mark.parametrize(
    ("platform", "board", "words"),
    [
        ("linux", ICESTICK, "sudo apt install fpga-icestorm"),
        ("darwin", ICESTICK, "brew install"),
        ("linux", ICESUGAR, "bin folder on PATH"),
        ("win32", ICESUGAR, "environment.bat"),
        ("win32", ULX3S, "install fujprog: .*environment.bat"),
    ],
)
def test_no_programmer_and_no_board(computer, platform, board, words):
    computer.runs(platform)
    computer.refuses(words, board)
    assert "no board is plugged in" in problems(board)
    with pytest.raises(Failure, match="no board is plugged in"):
        console_port()


@pytest.mark.parametrize(
    ("board", "name", "command"),
    [
        (ICESTICK, "iceprog", "iceprog -d d:001/010"),
        (ICESTICK, LOADER, "openFPGALoader -b ice40_generic --verify --busdev-num 1:10"),
        (TANG, LOADER, "openFPGALoader -b tangnano9k -f --busdev-num 1:10"),
    ],
)
def test_several_boards_on_linux(computer, board, name, command):
    computer.plug_into_linux(0, "same")
    computer.plug_into_linux(1, "same")
    computer.install(name)
    computer.refuses("choose from tty1, tty3 with --device", board)
    computer.refuses("choose from tty1, tty3 with --device", board, "same")
    computer.refuses("is at tty9", board, "tty9")
    with pytest.raises(Failure, match="choose from tty1, tty3 with --port"):
        console_port()
    assert computer.flash(board, "tty3") == command


def test_a_board_that_is_plugged_in_during_the_build(computer):
    computer.plug_into_linux(0)
    computer.install("iceprog")
    programmer = Programmer(ICESTICK)
    computer.plug_into_linux(1)
    with pytest.raises(Failure, match="several boards"):
        programmer.flash(b"bits")


def test_iceprog_is_not_left_to_find_another_kind_of_board(computer):
    computer.ports = [port("tty0", location="1-1", usb=(0x0403, 0x6014))]
    computer.install("iceprog")
    computer.refuses("no board is plugged in")


@pytest.mark.parametrize(
    ("board", "name", "serial_numbers"),
    [
        (ICESTICK, LOADER, ["FT1", "FT2"]),  # It would ignore --ftdi-serial.
        (ICESTICK, "iceprog", [None, None]),
        (TANG, LOADER, ["FactoryAIOT_Pro", "FactoryAIOT_Pro"]),
        (ICESUGAR, "icesprog", ["07001", "07002"]),
        (ULX3S, "fujprog", ["K1", "K2"]),
    ],
)
def test_boards_that_the_programmer_cannot_tell_apart_on_macos(computer, board, name, serial_numbers):
    computer.runs("darwin")
    computer.ports = [port(f"cu{n}", serial, f"20-{n}", board.usb) for n, serial in enumerate(serial_numbers)]
    computer.install(name)
    computer.refuses("cannot tell the board at cu1 from the others; unplug cu0", board, "cu1")


@pytest.mark.parametrize("chosen", ["COM6", "FT2A", "FT2AB"])
def test_windows_channel_letter_is_no_part_of_the_serial_number(computer, chosen):
    computer.runs("win32")
    computer.ports = [port("COM4", "FT1B"), port("COM6", "FT2AB")]
    computer.install("iceprog")
    assert computer.flash(chosen=chosen) == "iceprog -d s:0x0403:0x6010:FT2A"


@pytest.mark.parametrize(
    "serial_numbers", [["5", "5"], ["5", "6"], [None, None], ["ProB", "ProB"], ["ProB", "6"], ["ProA", "ProB"] * 2]
)
def test_windows_never_merges_two_boards(computer, serial_numbers):
    computer.runs("win32")
    computer.ports = [port(f"COM{number}", serial) for number, serial in enumerate(serial_numbers)]
    computer.install(LOADER)
    computer.refuses("several boards", TANG)
    for info in computer.ports[-1], computer.ports[-len(serial_numbers) // 2 - 1]:
        computer.refuses("cannot tell", TANG, info.device)
    with pytest.raises(Failure, match="several boards"):
        console_port()


def test_an_ft2232h_on_windows_needs_zadig_for_one_channel(computer):
    computer.runs("win32")
    computer.install("iceprog")
    computer.ports = [port("COM3", "5"), port("COM4", "5")]
    assert "Zadig, give interface 0" in problems()
    computer.ports = [port("COM3", "FT1B"), port("COM4", "FT1A")]
    assert "Zadig, give interface 0" in problems() and console_port() == "COM3"
    computer.ports = [port("COM4", "5")]
    assert problems() == "" and computer.flash() == "iceprog"


def test_a_ulx3s_on_windows_keeps_its_driver(computer):
    computer.runs("win32")
    computer.ports = [port("COM3", "K00123A", usb=ULX3S.usb)]
    computer.install(LOADER)
    assert "install fujprog" in problems(ULX3S)
    computer.install("fujprog")
    assert problems(ULX3S) == "" and computer.flash(ULX3S) == "fujprog -j flash"
