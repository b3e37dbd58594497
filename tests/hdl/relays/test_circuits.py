import json
import random
from itertools import product

import pytest

from igroteka.boards.catalogue import find_board
from igroteka.boards.export import to_verilog
from igroteka.boards.toolchain.build import Design
from igroteka.hdl.errors import BadInput
from igroteka.hdl.load import load
from igroteka.hdl.machines import Knight
from igroteka.scripts.benchmark.relays import ladder
from igroteka.sim import Bench
from igroteka.sim.proof import Outcome, prove
from tests.command import call
from tests.hdl.machines.test_knight import CHEATS, GAMES, lit
from tests.support import ROOT, changes, simulate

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


def test_the_toggle_the_quiz_and_the_starter(play):
    assert after_each(play(load(str(EXAMPLES / "toggle.relay"))), "ttttt", "HL1") == [1, 0, 1, 0, 1]

    quiz = play(load(str(EXAMPLES / "quiz.relay")))
    for keys, winner in ("31", "eve"), ("21", "bob"), ("[32]", "bob"), ("[123]", "ann"):
        quiz.type("c" + keys)
        assert [name for name in ("ann", "bob", "eve") if quiz[f"{name}_light"]] == [winner]

    starter = play(load(str(EXAMPLES / "star_delta.relay")))
    starter.type("s", gap=4900)
    assert (starter["star"], starter["delta"]) == (1, 0)
    starter.wait(300)
    assert (starter["star"], starter["delta"], starter["fuse"]) == (0, 1, 0)


def add(bench, bits, first, second, carry):
    wanted = {"carry_in": carry}
    for bit in range(bits):
        wanted |= {f"b{bit}_a": first >> bit & 1, f"b{bit}_b": second >> bit & 1}
    controls = bench.machine.panel.controls
    bench.type("".join(controls[name].words[0][0] for name, level in wanted.items() if bench[name] != level))
    return sum(bench[f"b{bit}_sum"] << bit for bit in range(bits)) + (bench["carry"] << bits)


def test_the_adder_for_all_its_inputs(long_play):
    bench = long_play(load(str(EXAMPLES / "adder.relay")))
    for inputs in product(range(16), range(16), range(2)):
        assert add(bench, 4, *inputs) == sum(inputs)


def test_sixteen_bits_take_under_fifty_lines(circuit):
    text = (EXAMPLES / "adder.relay").read_text()
    lines = text[text.index("part bit") : text.index("use bit")].splitlines()
    lines += [f"use bit b{bit} c{bit} n{bit} c{bit + 1} n{bit + 1}" for bit in range(16)]
    lines += ["lamp carry c16 -", "lamp no_carry n16 -"]
    assert len(lines) < 50
    bench, chance = Bench(circuit("\n".join(lines))), random.Random(0)
    for inputs in [(65535, 0, 1), *((chance.getrandbits(16), chance.getrandbits(16), 0) for _ in range(30))]:
        assert add(bench, 16, *inputs) == sum(inputs)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.relay")), ids=lambda path: path.stem)
def test_the_examples_keep_their_claims(path, tmp_path):
    report = prove(load(str(path)), tmp_path)
    assert {verdict.outcome for verdict in report.verdicts} == {Outcome.PROVED}
    assert report.findings == []


def test_a_short_blows_the_fuse_until_r(play, circuit):
    bench = play(circuit(STARTER + "switch oops key=o\nmake oops n3 -"))
    assert after_each(bench, "osos", "fuse") == [0, 1, 1, 1]
    assert (bench["fault"], bench["K1"], bench["run"]) == ("short", 0, 0)
    bench.type("ors")
    assert [bench[name] for name in ("fuse", "fault", "oops", "run")] == [0, "none", 0, 1]


def test_a_sneak_path_is_drawn_dim_and_reads_0(engine, circuit, tmp_path):
    with Bench(circuit(MATRIX), engine, vcd=tmp_path / "x.vcd") as bench:
        bench.type("13")
        assert [bench[name] for name in ("L11", "L12", "L21", "L22", "fuse")] == [1, 0, 0, 0, 0]
        assert "(*) L11  (.) L12  (.) L21  (.) L22" in bench.screen
    if engine == "rtl":
        assert [share for _, share in changes(tmp_path / "x.vcd", "igroteka.machine.L22_percent")] == [0, 33]
        assert changes(tmp_path / "x.vcd", "igroteka.machine.nodes.c2")[-1][1] == "between"
        assert "33% 100%" in call("info", tmp_path / "x.relay").stdout


def test_the_contacts_and_loads_can_be_read_while_it_runs(circuit):
    machine = circuit(STARTER + "switch oops\nmake oops n1 -")
    signals = machine.circuit_signals

    async def bench(ctx):
        ctx.set(machine.port("start"), 1)
        assert {link.line: ctx.get(closed) for link, closed in signals.closed.items()} == {
            3: 1,
            4: 0,
            5: 1,
            7: 0,
            10: 0,
        }
        assert [ctx.get(signal) for signal in (signals.fed["K1"], signals.percent["K1"], signals.short)] == [1, 100, 0]
        ctx.set(machine.port("oops"), 1)
        assert ctx.get(signals.short)

    simulate(machine, bench)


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
        assert [level for _, level in changes(tmp_path / "x.vcd", "igroteka.machine.relay_R1_2.coil")] == [0, 1]
        assert "output L14;" in to_verilog(machine)
        assert json.loads(call("play", tmp_path / "x.relay", "--keys", "ы", "--json").stdout)[1]["Л14"] == 1
        assert "pick=15 drop=8" in call("info", tmp_path / "x.relay").stdout


def test_thirty_relays_fit_the_icestick_and_its_screen(circuit):
    machine = circuit(ladder(30))
    assert len(machine.panel.picture.lines) <= 24
    assert Design(machine, find_board("icestick")).build().report["logic_cells"] <= 800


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
        ("make K1.x + n3", "write K1 alone"),
        ("make K1 + n33", "node n33 is used only once; did you mean n3"),
        ("lamp start n3 -", "already used on line 1"),
        ("switch other key=S", "already the key for start"),
        ("switch other key=r", "already the key for a new game"),
        ("choice mode slow fast", "'slow' cannot be told from 's'"),
        ("capacitor n2 - 100u", "capacitor is not modelled.*drop="),
        ("relay K1 n3 -", "second winding.*diodes"),
        ("winding K1 n3 -", "second winding.*diodes"),
        ("relay K2 n3 - polarised", "polarised relay.*diode"),
        ("relay K2 n3 - pick=0", "1 to 3600000"),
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
