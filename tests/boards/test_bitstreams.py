"""Each machine's real top.bin, played through its package pins: under `run`, and as IceStorm decodes it.

The gates engine runs beside IceStorm's reading, and must give the same on every pin in every cycle.
"""

import json

import pytest

from igroteka.hdl.console.protocol import FRAME_END, RESTART, Command
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.sim import Bench
from igroteka.sim.engines.pins import PinLine
from tests.support import built, decoded, igroteka, needs, netlist, on_a_terminal, pin_chip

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


@pytest.mark.parametrize("name", CATALOGUE)
def test_run_shows_what_play_prints(name, tmp_path):
    machine, keys = load(name), (GAMES | GAMES_OF_CHANCE)[name]
    with Bench(machine) as bench:
        bench.type(keys)
    (tmp_path / "top.bin").write_bytes(built(name).bitstream)
    escaped = "".join(f"\\x{byte:02x}" for byte in typed(name))
    options = ["--baud", machine.baud, "--ms", bench.now + 1000, "--send", escaped, "--json"]
    output = json.loads(igroteka("run", tmp_path / "top.bin", *options).stdout)["uart"]
    screen = on_a_terminal(output.encode(), len(machine.panel.picture.lines))
    assert screen + "\n" == igroteka("play", name, "--keys", keys).stdout


@pytest.mark.parametrize("name", ["bachet", "bachet-lamps", "stepper", "knight"])
def test_the_classics_are_small_and_fast(name):
    report = built(name).report
    assert report["logic_cells"] <= 500
    assert report["fmax_mhz"] >= 60


@needs("iceunpack", "icebox_vlog", "verilator")
@pytest.mark.parametrize("name", CATALOGUE)
def test_a_serial_terminal_shows_what_play_prints(name):
    machine = load(name)
    line = PinLine(decoded(built(name).bitstream), "pin_9", "pin_8", 12_000_000, machine.baud)
    pins, ours = [], pin_chip(netlist(name))

    def compare(start, stimulus, events):
        assert ours.run(STEP_MS * 12_000, stimulus).tolist() == events.tolist(), (
            f"the gates engine differs after cycle {start}"
        )
        pins.extend(value for _, _, value in events)

    line.watch = compare
    keys = (GAMES | GAMES_OF_CHANCE)[name]
    line.write(typed(name))
    with Bench(machine) as bench:
        bench.type(keys)
        output = b"".join(line.drain(STEP_MS) for _ in range(bench.now // STEP_MS + 1))
        for _ in range(50):
            output += (more := line.drain(STEP_MS))
            if not more:
                break
        assert output.isascii()
        assert output.endswith(FRAME_END.encode())
        assert on_a_terminal(output, len(machine.panel.picture.lines)) == bench.screen
        assert igroteka("play", name, "--keys", keys).stdout == bench.screen + "\n"

        leds = [bench[it] == machine.panel.reading(it, raw) for it, raw in machine.panel.leds[:5]]
        assert pins[-1] >> 1 == sum(lit << number for number, lit in enumerate(leds))
