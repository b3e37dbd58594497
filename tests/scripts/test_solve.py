import json
import subprocess
import sys

import pytest

from tests.support import ROOT, assert_refused, igroteka

GAMES = ROOT / "examples/heaps"


def rows(done):
    return {line[:14].strip(): line[14:].split() for line in done.stdout.splitlines()}


def test_a_game_with_no_file():
    table = rows(igroteka("solve", "--moves", "+1 +3 *2", "--end", ">=39"))
    assert table["W2"] == ["2", "16", "18", "34", "16", "18"]
    assert table["W1"][-1] == "20-38"


def test_json():
    starts = json.loads(igroteka("solve", GAMES / "two_heaps.toml", "--json").stdout)["starts"]
    assert len(starts) == 53
    assert starts[22] == {"S": 23, "winner": "second", "moves": 2, "unlucky": True}
    drawn = json.loads(igroteka("solve", "--moves", "+1 -1", "--end", "a>5", "--range", "1..9", "--json").stdout)
    assert drawn["starts"][0] == {"S": 1, "winner": "draw", "moves": None, "unlucky": False}


def test_where_picks_among_two_unknowns():
    game = ["solve", "--start", "K, S", "--range", "K=1..9", "--range", "S=1..inf", "--moves", "+1 *2", "--end", ">=59"]
    assert rows(igroteka(*game, "--where", "K == 5"))["L2"] == ["2", "23", "25", "48", "23", "25"]
    assert "(5,23)" in rows(igroteka(*game, "--where", "k > 3 and k < 7"))["L2"]


def test_both_countings_are_shown_where_they_differ():
    assert "own_moves" in igroteka("solve", "--moves", "+10 *2", "--end", ">=82", "--mover-wins-if", "false").stdout
    assert "own_moves" not in igroteka("solve", "heaps").stdout


def test_explain():
    assert igroteka("solve", "heaps", "--explain", "18").stdout.splitlines()[1:4] == [
        "`- first: +1 -> (19)  L1",
        "   |- second: +1 -> (20)  W1",
        "   |  `- first: *2 -> (40)  ends the game and wins",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--moves"),
        (["nothing.toml"], "cannot read nothing.toml"),
        (["heaps", "--end", ">3"], "not both"),
        (["heaps", "--where", "K > 1"], "--where: 'k' means nothing"),
        (["heaps", "--explain", "40"], "already over"),
        (["heaps", "--explain", "1, 2"], "S=1"),
        (["--moves", "+1 /2", "--end", ">9"], "round"),
        (["--moves", "+1", "--end", ">9", "--range", "many"], "S=1..53"),
    ],
)
def test_a_wrong_call(arguments, words):
    assert_refused(igroteka("solve", *arguments), 2, words)


def test_solving_does_not_load_amaranth():
    program = "import sys, igroteka.scripts.cli, igroteka.scripts.terminal.answers; sys.exit('amaranth' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", program], check=True)
