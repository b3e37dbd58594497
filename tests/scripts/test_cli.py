import json
import subprocess

import pytest

from igroteka.hdl.machines import CATALOGUE
from tests.command import call
from tests.support import ROOT, assert_refused, igroteka, needs

CROSSING = f"{ROOT}/examples/traffic_light.py:Crossing"


def test_list_and_info():
    assert set(CATALOGUE) <= set(igroteka("list").stdout.split())
    info = call("info", "bachet", "--set", "max-take=5").stdout
    assert all(text in info for text in ["1 to 5", "max_take", "1 to 99", "new game", "none, first, second"])


def test_json_has_power_on_and_then_each_character():
    states = json.loads(call("play", "bachet", "--set", "objects=6", "--keys", "9x21", "--json").stdout)
    assert [(state["left"], state["foul"], state["winner"]) for state in states] == [
        (6, 0, "none"),
        (6, 1, "none"),
        (6, 1, "none"),
        (1, 0, "none"),
        (0, 0, "second"),
    ]
    assert states[0]["lamps"][0][:7] == [1] * 6 + [0]


def test_piped_keys_as_windows_saves_them():
    piped = igroteka("play", "knight", stdin=b"\xef\xbb\xbfD2\r\ne3\r\nf4\r\n").stdout
    assert "You lost" in piped
    assert piped == call("play", "knight", "--keys", "d2 e3 f4 ").stdout


def test_scripted_keys_work_on_a_russian_layout_unless_they_are_the_machines_own(tmp_path):
    assert "You lost" in call("play", "knight", "--keys", "в2 У3 а4 ").stdout
    (tmp_path / "x.relay").write_text("switch A key=п\nswitch B key=g\nmake A + a\nmake B a b\nlamp L b -", "utf-8")
    states = json.loads(call("play", tmp_path / "x.relay", "--keys", "Пк", "--json").stdout)
    assert [(state["A"], state["B"]) for state in states] == [(0, 0), (1, 0), (0, 0)]


def test_a_machine_from_a_file_with_a_gap():
    assert "WALK" in call("play", CROSSING, "--keys", " ", "--gap", 1000).stdout
    assert "(*) asked    wait" in call("play", CROSSING, "--keys", " ", "--gap", 999).stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["play", "knigt"], "did you mean knight"),
        (["play", "\x1b[2J"], r"\x1b[2J"),
        (["play", "bachet", "--set", "objects=0"], "objects must be 1 to 99"),
        (["play", "knight", "--set", "objects=3"], "no option 'objects'"),
        (["info", "bachet", "--set", "objects"], "name=value"),
        (["play", "knight", "--gap", "-1"], "--gap"),
        (["play", "knight", "--vcd", "no/such/folder.vcd"], "cannot write"),
        (["play", "missing.py:X"], "no file missing.py"),
        (["play", CROSSING + "s"], "did you mean Crossing"),
        (["flash", "knight", "--board", "icestik"], "did you mean icestick"),
        (["export", "knight", "knight.txt"], "end its name in .v"),
        (["plya"], "plya"),
    ],
)
def test_a_wrong_call_gets_one_line(arguments, words, tmp_path):
    assert_refused(call(*arguments, cwd=tmp_path), 2, words)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("self.walk.eq", "self.wlak.eq", ["mine.py:25:", "wlak"]),
        ("m = Module()", "m = Module(", ["mine.py:21:", "SyntaxError"]),
        ("{asked}", "{askd}", ["mine.py:12:", "did you mean asked"]),
    ],
)
def test_a_mistake_in_a_users_file_is_placed(tmp_path, old, new, words):
    (tmp_path / "mine.py").write_text((ROOT / "examples/traffic_light.py").read_text().replace(old, new))
    assert_refused(igroteka("play", "mine.py:Crossing", cwd=tmp_path), 2, *words)


@needs("iverilog")
def test_exported_verilog_plays_under_icarus(tmp_path):
    assert call("export", "bachet", tmp_path / "bachet.v", "--set", "pace=0").returncode == 0
    (tmp_path / "bench.v").write_text("""
        module bench;
            reg clk = 0, rst = 1; reg [3:0] take = 0; wire [6:0] left;
            machine dut(.clk(clk), .rst(rst), .tick(1'b0), .take(take), .more(1'b0), .fewer(1'b0),
                        .two_players(1'b0), .new_game(1'b0), .left(left));
            always #1 clk = !clk;
            initial begin #4 rst = 0; take = 3; #2 take = 0; #40 $display("%0d", left); $finish; end
        endmodule""")
    subprocess.run(["iverilog", "-g2012", "bench.v", "bachet.v"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["vvp", "a.out"], cwd=tmp_path, text=True).split()[0] == "17"
