import json
import re
import subprocess
import sys
import tomllib

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.heap_games.answers import solve
from igroteka.hdl.heap_games.rules import game_of
from igroteka.scripts.terminal.answers import explain, report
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


def test_only_a_set_that_is_cut_off_is_marked():
    table = rows(igroteka("solve", "--moves", "-3 -5 //4", "--end", "S<=30", "--range", "31<=S<=200"))
    assert [table[name][0] for name in ("W1", "L1", "W2", "L2")] == ["93", "3", "5+", "3+"]


def text_of(rules, start=None):
    game = game_of(rules)
    return "\n".join(explain(game, start) if start else report(solve(game)))


@pytest.mark.parametrize("start", ["(8, 10)", "8 10", "(8; 10)", "a=8, b=10"])
def test_explain_takes_the_heaps(start):
    rules = {"start": "7, S", "range": {"S": [1, 73]}, "moves": "+1 *2", "end": "ab >= 81"}
    assert text_of(rules, start).startswith("(8, 10) is W1")


def test_explain_does_not_guess_between_heaps_and_unknowns():
    rules = {"start": "S, K", "range": {"K": [1, 9], "S": [1, 20]}, "moves": "+1 *2", "end": ">= 81"}
    with pytest.raises(BadInput, match=r"'K=8, S=10'.*'a=8, b=10'"):
        text_of(rules, "(8, 10)")
    assert text_of(rules, "K=8, S=10").startswith("(10, 8) is")


def test_a_fixed_start_gets_a_sentence():
    text = text_of({"start": [3, 2], "moves": "+1 *3", "end": ">= 16"})
    assert text.splitlines()[1:] == ["(3, 2) is L2: the second player wins in 2."]


@pytest.mark.parametrize("move", ["//2", "/^2"])
def test_draws_from_a_move_that_changes_nothing_are_explained_and_the_cure_works(move):
    rules = {"start": [25, "S"], "range": {"S": [1, 99]}, "moves": ["-2", move], "end": "<= 12"}
    text = text_of(rules)
    assert re.search(f"changes nothing: [ab]{re.escape(move)} at", text)
    cures = tomllib.loads(f"moves = ['-2', {re.search('{.*}', text)[0]}]")
    assert len(cures["moves"]) == 3
    assert "draw" not in text_of(rules | cures).lower()


def test_draws_round_a_longer_cycle_blame_no_move():
    assert "changes nothing" not in text_of({"range": {"S": [1, 9]}, "moves": "+1 -1", "end": ">= 10"})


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
        (["--moves", "+1", "--end", "58"], ">=58"),
        (["--moves", "+1", "--end", "<=58", "--range", "1..50"], "S from 1 to 50 is already over"),
        (["heaps", "--where", "6"], "S == 6"),
    ],
)
def test_a_wrong_call(arguments, words):
    assert_refused(igroteka("solve", *arguments), 2, words)


def test_solving_does_not_load_amaranth():
    program = "import sys, igroteka.scripts.cli, igroteka.scripts.terminal.answers; sys.exit('amaranth' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", program], check=True)
