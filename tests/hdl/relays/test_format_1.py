"""Files of format 1 open whole. `games.json` has what the release of that format showed after each key."""

import json
from pathlib import Path

import pytest

from igroteka.hdl.load import load
from igroteka.sim import Bench

SAMPLES = Path(__file__).with_name("format_1")
GAMES = json.loads((SAMPLES / "games.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.relay")), ids=lambda path: path.stem)
def test_a_stored_file_plays_as_it_did(path):
    machine = load(str(path))
    assert machine.circuit_signals.circuit.format == 1
    bench = Bench(machine)
    for key, shown in GAMES[path.stem]:
        bench.type(key)
        lit = {name: value for name, value in bench.items() if value not in (0, "none")}
        assert lit == {name: value for name, value in shown.items() if value != "none"}
