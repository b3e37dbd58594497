"""Each machine's real top.bin, played through its package pins: under `run`, and as IceStorm decodes it.

The gates engine runs beside IceStorm's reading, and must give the same on every pin in every cycle.
"""

import json
from functools import cache
from typing import NamedTuple

import pytest

from igroteka.boards.catalogue import find_board
from igroteka.boards.toolchain.build import Design
from igroteka.hdl.console.protocol import FRAME_END, RESTART, Command
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.sim import Bench
from igroteka.sim.engines.pins import PinLine
from tests.boards.oracle import RememberedChip
from tests.command import call
from tests.support import needs, on_a_terminal, pin_chip

STEP_MS = 20
GAMES = {
    "bachet": "+239",
    "bachet-lamps": "ab eh",
    "stepper": "ss s",
    "knight": "d2 e3 f4 ",
    "heaps": ">>+++3",
    "door": "whmbf",
    "ghosts": "pvdnnnn",
    "tictactoe": "1925",
    "number-guesser": "ynyynyn",
}
# These depend on the millisecond of each key, so they are typed with time held.
GAMES_OF_CHANCE = {"battleship": "e4", "dice-race": "t ", "digit-memory": " 5", "coin": " "}


def typed(name):
    if name in GAMES:
        return GAMES[name].encode()
    return RESTART + GAMES_OF_CHANCE[name].encode() + bytes([Command.SETTLE, Command.SHOW])


class Game(NamedTuple):
    """As it ends on the `rtl` engine."""

    ms: int
    screen: str
    leds: list[bool]


@cache
def played(name):
    with Bench(load(name)) as bench:
        bench.type((GAMES | GAMES_OF_CHANCE)[name])
        panel = bench.machine.panel
        leds = [bench[indicator] == panel.reading(indicator, raw) for indicator, raw in panel.leds[:5]]
        return Game(bench.now, bench.screen, leds)


@cache
def design(name):
    """Elaborated once, for the bitstream and the netlist alike."""
    return Design(load(name), find_board("icestick"))


@pytest.mark.parametrize("name", CATALOGUE)
def test_run_shows_what_play_prints(name, tmp_path):
    machine, game = design(name).machine, played(name)
    (tmp_path / "top.bin").write_bytes(design(name).build().bitstream)
    escaped = "".join(f"\\x{byte:02x}" for byte in typed(name))
    options = ["--baud", machine.baud, "--ms", game.ms + 1000, "--send", escaped, "--json"]
    output = json.loads(call("run", tmp_path / "top.bin", *options).stdout)["uart"]
    assert on_a_terminal(output.encode(), len(machine.panel.picture.lines)) == game.screen
    assert call("play", name, "--keys", (GAMES | GAMES_OF_CHANCE)[name]).stdout == game.screen + "\n"


@pytest.mark.parametrize("name", ["bachet", "bachet-lamps", "stepper", "knight"])
def test_the_classics_are_small_and_fast(name):
    report = design(name).build().report
    assert report["logic_cells"] <= 500
    assert report["fmax_mhz"] >= 60


@needs("iceunpack", "icebox_vlog", "verilator")
@pytest.mark.parametrize("name", CATALOGUE)
def test_a_serial_terminal_shows_what_play_prints(name):
    machine, game = design(name).machine, played(name)
    oracle = RememberedChip(design(name).build().bitstream)
    ours = pin_chip(design(name).netlist())
    levels = []  # Of TX and then the LEDs, after each change.

    def compare(start, stimulus, events):
        our_events = ours.run(STEP_MS * 12_000, stimulus)
        assert our_events.tolist() == events.tolist(), f"the gates engine differs after cycle {start}"
        levels.extend(events[:, 2].tolist())

    line = PinLine(oracle, "pin_9", "pin_8", 12_000_000, machine.baud)
    line.watch = compare
    line.write(typed(name))
    output = b"".join(line.drain(STEP_MS) for _ in range(game.ms // STEP_MS + 1))
    for _ in range(50):
        output += (more := line.drain(STEP_MS))
        if not more:
            break
    assert output.isascii()
    assert output.endswith(FRAME_END.encode())
    assert on_a_terminal(output, len(machine.panel.picture.lines)) == game.screen
    assert levels[-1] >> 1 == sum(lit << number for number, lit in enumerate(game.leds))
