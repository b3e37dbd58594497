"""What several test files need."""

import os
import re
import select
import shutil
import signal
import subprocess
import time
from functools import cache
from pathlib import Path

import pyte
import pytest
from amaranth.sim import Simulator

from igroteka.boards.catalogue import find_board
from igroteka.boards.toolchain.build import Design
from igroteka.boards.toolchain.cache import cached, digest
from igroteka.boards.toolchain.tools import scratch_folder
from igroteka.hdl.load import load
from igroteka.scripts.benchmark.commands import IGROTEKA
from igroteka.scripts.benchmark.verilator import VerilatedChip
from igroteka.sim.compiler.ice40 import read_cells
from igroteka.sim.engines.gates import CLOCK, RX, TX
from igroteka.sim.engines.pins import PinChip, PinLine

ROOT = Path(__file__).parent.parent


def needs(*programs):
    """Skips without these system programs, except in CI, where that would hide a failure."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing) and not os.environ.get("CI"), reason=f"needs {', '.join(missing)}")


def igroteka(*arguments, stdin=b"", env=None, cwd=None):
    done = subprocess.run(
        [*IGROTEKA, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=600,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def assert_refused(done, status, *words):
    assert done.returncode == status, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for word in words:
        assert word in done.stderr


def waveform(path):
    """The file as Surfer's reader sees it. A test that gets here on Windows is skipped."""
    if os.name == "nt":
        pytest.skip("pywellen has no wheel for Windows")
    import pywellen

    return pywellen.Waveform(str(path))


def changes(path, name):
    """A signal's (time, value) pairs."""
    return list(waveform(path)[name].signal)


def simulate(design, bench):
    simulator = Simulator(design)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


def on_a_terminal(output, rows=24):
    """What an 80-column VT100 shows after these bytes."""
    screen = pyte.Screen(80, rows)
    pyte.ByteStream(screen).feed(output)
    return "\n".join(line.rstrip() for line in screen.display).rstrip()


@cache
def built(name):
    return Design(load(name), find_board("icestick")).build()


def decoded(bitstream, inputs=(9,), outputs=(8, 99, 98, 97, 96, 95)):
    """The bitstream as IceStorm reads it, with the iCEstick's package pins for ports."""

    def decode():
        with scratch_folder({"top.bin": bitstream}) as folder:
            subprocess.run(["iceunpack", "top.bin", "top.asc"], cwd=folder, check=True)
            command = ["icebox_vlog", "-s", "-l", "-n", "top", "-d", "tq144", "top.asc"]
            return {"top.v": subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout}

    verilog = cached(digest(["icebox_vlog", bitstream]), decode)["top.v"].decode()
    pins = set(re.findall(r"pin_\d+", verilog))
    inputs, outputs = ([f"pin_{number}" for number in numbers] for numbers in (inputs, outputs))
    assert pins == {"pin_21", *inputs, *outputs}
    return VerilatedChip(verilog, "pin_21", inputs, outputs)


@cache
def netlist(name):
    return Design(load(name), find_board("icestick")).netlist()


def pin_chip(module):
    return PinChip(read_cells(module, {CLOCK: 12_000_000}).netlist)


def emulated(name):
    """A serial line to the machine's chip, just powered on."""
    return PinLine(pin_chip(netlist(name)), RX, TX, 12_000_000, load(name).baud)


class Session:
    """Live play on a pseudo-terminal."""

    def __init__(self, *arguments, command="play", cwd=None):
        self.master, self.slave = os.openpty()
        self.mode = pytest.importorskip("termios").tcgetattr(self.slave)
        self.screen = pyte.Screen(80, 30)
        self.stream, self.output = pyte.ByteStream(self.screen), b""
        self.process = subprocess.Popen(
            [*IGROTEKA, command, *map(str, arguments)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            cwd=cwd,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # The tests may run under nohup.
            env={**os.environ, "LINES": "30", "COLUMNS": "80", "NO_COLOR": ""},
        )

    def expect(self, text):
        deadline = time.monotonic() + 300
        while not (text in self.output if isinstance(text, bytes) else text in "\n".join(self.screen.display)):
            assert time.monotonic() < deadline, self.output
            if select.select([self.master], [], [], 0.1)[0]:
                self.output += (more := os.read(self.master, 65536))
                self.stream.feed(more)
            else:
                assert self.process.poll() is None, self.output

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)
