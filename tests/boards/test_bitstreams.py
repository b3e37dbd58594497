"""Each machine's real top.bin, decoded by IceStorm and played through its package pins.

The gates engine runs beside it, and must give the same on every pin in every cycle.
"""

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
    held = RESTART + keys.encode() + bytes([Command.SETTLE, Command.SHOW])
    line.write(keys.encode() if name in GAMES else held)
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
