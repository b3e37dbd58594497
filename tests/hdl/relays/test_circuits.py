import json
from itertools import permutations

import pytest

from igroteka.boards.catalogue import find_board
from igroteka.boards.export import to_verilog
from igroteka.boards.toolchain.build import Design
from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import Door, Knight
from igroteka.scripts.benchmark.relays import ladder
from igroteka.sim import Bench
from igroteka.sim.proof import Outcome, prove
from tests.hdl.machines.test_knight import CHEATS, GAMES, lit
from tests.support import ROOT, changes, igroteka

EXAMPLES = ROOT / "examples/relays"
STARTER = """button start key=s
button stop key=x
make start + n1
make K1 + n1
break stop n1 n2
relay K1 n2 - pick=15 drop=8
make K1 + n3
lamp run n3 -
"""
MATRIX = """switch row1
switch row2
switch col1
switch col2
make row1 + r1
make row2 + r2
make col1 c1 -
make col2 c2 -
lamp L11 r1 c1
lamp L12 r1 c2
lamp L21 r2 c1
lamp L22 r2 c2
"""
RUSSIAN = (
    STARTER.replace("K1", "Р1").replace("start", "Кн1").replace("run", "Л14").replace("n3", "узел").replace("=s", "=ы")
)


@pytest.fixture
def circuit(tmp_path):
    def make(text):
        (tmp_path / "x.relay").write_bytes(text.encode())
        return load(str(tmp_path / "x.relay"))

    return make


def after_each(bench, keys, name):
    return [(bench.type(key), bench[name])[1] for key in keys]


def test_the_knight_schematic_lights_what_the_knight_does(play):
    schematic, knight = play(load(str(EXAMPLES / "knight.relay"))), Bench(Knight())
    for keys in [*(" ".join(game) + " " for game in GAMES), *(keys for keys, _ in CHEATS.values())]:
        for key in keys + "r":
            schematic.type(key)
            knight.type(key)
            assert (lit(schematic), schematic["fuse"]) == (lit(knight), 0), keys


def test_the_small_examples():
    assert after_each(Bench(load(str(EXAMPLES / "staircase.relay"))), "dudduur", "light") == [1, 0, 1, 0, 1, 0, 0]
    assert after_each(Bench(load(str(EXAMPLES / "divide_by_two.relay"))), "pppppr", "half") == [1, 0, 1, 0, 1, 0]
    bench = Bench(load(str(EXAMPLES / "homing.relay")))
    assert after_each(bench, "sssh", "S") == [1, 2, 3, 0]
    assert (bench["ready"], bench["H"]) == (1, 0)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.relay")), ids=lambda it: it.stem)
def test_the_examples_have_no_faults(path, tmp_path):
    assert {it.outcome for it in prove(load(str(path)), tmp_path).verdicts} == {Outcome.PROVED}


def test_only_one_order_opens_the_door(play):
    bench = play(Door())
    orders = ["".join(it) for it in permutations("bfhmw")] + ["wwhmbf", "bwhmbf", "[bfhmw]", "[wh]mbf", "whmb"]
    assert [keys for keys in orders if (bench.type("r" + keys), bench["open"])[1]] == ["whmbf"]


def test_the_puzzle_has_that_one_answer():
    def fits(at):
        return at["b"] == at["m"] + 1 < at["f"] and 0 < at["h"] < at["m"] and at["w"] < at["h"]

    assert [it for it in map("".join, permutations("bfhmw")) if fits({k: n for n, k in enumerate(it)})] == ["whmbf"]


def test_a_short_blows_the_fuse_until_r(play, circuit):
    bench = play(circuit(STARTER + "switch oops key=o\nmake oops n3 -"))
    assert after_each(bench, "osos", "fuse") == [0, 1, 1, 1]
    assert (bench["fault"], bench["K1"], bench["run"]) == ("short", 0, 0)
    bench.type("ors")
    assert [bench[it] for it in ("fuse", "fault", "oops", "run")] == [0, "none", 0, 1]


def test_a_sneak_path_is_named_in_play_and_by_prove(circuit, tmp_path):
    bench = Bench(circuit(MATRIX))
    bench.type("13")
    assert [bench[it] for it in ("fuse", "fault", "fault_from", "fault_to")] == [1, "series", "L12", "L21"]
    assert "diode" in bench.screen
    short, series = prove(circuit(MATRIX + "switch s\nmake s + x\nlamp L x -"), tmp_path).verdicts
    assert (short.outcome, series.outcome) == (Outcome.PROVED, Outcome.FALSE)
    assert series.remark.count("lamp L") == 3 and "diode" in series.remark and series.vcd.exists()


def test_prove_finds_a_short_that_needs_a_race(circuit, tmp_path):
    race = "button go\nmake go + a\nrelay K1 a - drop={}\nrelay K2 a - pick=20 drop=9\nbreak K1 + b\nmake K2 b -"
    assert prove(circuit(race.format(9)), tmp_path, only="short").verdicts[0].outcome == Outcome.PROVED
    (verdict,) = prove(circuit(race.format(8)), tmp_path, only="short").verdicts
    assert "break K1 (line 5), make K2 (line 6)" in verdict.remark


def test_a_buzzer_buzzes_and_a_script_still_ends(circuit):
    bench = Bench(circuit("switch on\nmake on + a\nbreak K a b\nrelay K b - pick=3 drop=2"))
    bench.type("1")
    assert bench.now == 10_000
    assert [(bench.wait(1), bench["K"])[1] for _ in range(10)] == [0, 0, 1, 1, 0] * 2


def test_a_chord_closes_together_and_a_short_pulse_is_forgotten(play, circuit):
    both = "button a\nbutton b\nmake a + x\nmake b x y\nmake K + y\nrelay K y -\nbreak K x z\nrelay Slow z - pick=16"
    bench = play(circuit(both + "\nmake Slow + z"))
    bench.type("2[1r2]")
    assert (bench["K"], bench["Slow"]) == (0, 0)
    bench.type("[12]")
    assert (bench["K"], bench["Slow"]) == (1, 0)


def test_cyrillic_and_hostile_names_work_everywhere(engine, circuit, tmp_path):
    machine = circuit(RUSSIAN + "lamp R1 узел -\nlamp </script>{0} узел -\nlamp tick узел -\nlamp module узел -")
    with Bench(machine, engine, vcd=tmp_path / "x.vcd") as bench:
        bench.type("Ы")
        assert [bench[name] for name in ("Р1", "Л14", "R1", "</script>{0}", "tick")] == [1] * 5
        assert bench.screen.isascii() and "(*) L14" in bench.screen
    if engine == "rtl":
        for name in "Л14", "machine.nodes.uzel":
            assert changes(tmp_path / "x.vcd", f"igroteka.{name}")[-1][1] in (1, "plus")
        assert [it for _, it in changes(tmp_path / "x.vcd", "igroteka.machine.relay_R1_2.coil")] == [0, 1]
        assert "output L14;" in to_verilog(machine)
        assert json.loads(igroteka("play", tmp_path / "x.relay", "--keys", "ы", "--json").stdout)[1]["Л14"] == 1
        assert "pick=15 drop=8" in igroteka("info", tmp_path / "x.relay").stdout


def test_thirty_relays_fit_the_icestick_and_its_screen(circuit):
    machine = circuit(ladder(30))
    assert len(machine.panel.picture.lines) <= 24
    assert Design(machine, find_board("icestick")).build().report["logic_cells"] < 1000


def test_a_file_as_people_save_and_type_it(circuit):
    messy = "\ufeff# пуск\r\n\r\n" + STARTER.replace("\n", " \r\n").replace(" ", " \t").replace("make", "MAKE")
    messy = messy.replace("pick=15", "Pick = 15ms").replace("\t-", "\t−").replace("key=s", "KEY=S")
    screens = []
    for text in STARTER, messy:
        bench = Bench(circuit(text))
        screens.append([(bench.type(key), bench.now, bench.screen) for key in "sx"])
    assert screens[0] == screens[1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("lmap L n3 -", "no element 'lmap'; did you mean lamp"),
        ("make K11 + n3", "contact K11 has no coil or control; did you mean K1"),
        ("make run + n3", "run is a lamp"),
        ("make K1.3 + n3", "write K1 alone"),
        ("make K1 + n33", "node n33 is used only once; did you mean n3"),
        ("lamp start n3 -", "already used on line 1"),
        ("switch other key=S", "already the key for start"),
        ("switch other key=r", "already the key for a new game"),
        ("choice mode slow fast", "'slow' cannot be told from 's'"),
        ("capacitor n2 - 100u", "capacitor is not modelled.*drop="),
        ("relay K1 n3 -", "second winding.*diodes"),
        ("winding K1 n3 -", "second winding.*diodes"),
        ("relay K2 n3 - polarised", "polarised relay.*diode"),
        ("relay K2 n3 - pick=0", "1 to 60000"),
        ("relay K2 n3 - pik=3", "did you mean pick"),
        ("lamp L n3", "lamp NAME NODE NODE"),
        ("lamp fuse n3 -", "rename fuse"),
        ("lamp L\x1b n3 -", "invisible"),
    ],
)
def test_a_wrong_line_is_placed(circuit, line, words):
    with pytest.raises(BadInput, match=rf"x\.relay:9: .*{words}"):
        circuit(STARTER + line)


def test_the_size_limit(circuit):
    with pytest.raises(BadInput, match="limit is 4000"):
        circuit(STARTER + "make K1 + n3\n" * 4000)
