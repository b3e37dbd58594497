import json
import re
import shlex
import string
import subprocess
import sys
import tomllib

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po
from click.testing import CliRunner

from igroteka.hdl.errors import BadInput
from igroteka.scripts.cli.solve import solve
from tests.command import call
from tests.support import ROOT, assert_refused

GAMES = ROOT / "examples/heaps"


def rows(done):
    return {line[:14].strip(): line[14:].split() for line in done.stdout.splitlines()}


def test_a_game_with_no_file():
    table = rows(call("solve", "--moves", "+1 +3 *2", "--end", ">=39"))
    assert table["W2"] == ["2", "16", "18", "34", "16", "18"]
    assert table["W1"][-1] == "20-38"


def test_json():
    starts = json.loads(call("solve", GAMES / "two_heaps.toml", "--json").stdout)["starts"]
    assert len(starts) == 53
    assert starts[22] == {"S": 23, "winner": "second", "moves": 2, "unlucky": True}
    drawn = json.loads(call("solve", "--moves", "+1 -1", "--end", "a>5", "--range", "1..9", "--json").stdout)
    assert drawn["starts"][0] == {"S": 1, "winner": "draw", "moves": None, "unlucky": False}


def test_where_picks_among_two_unknowns():
    game = ["solve", "--start", "K, S", "--range", "K=1..9", "--range", "S=1..inf", "--moves", "+1 *2", "--end", ">=59"]
    assert rows(call(*game, "--where", "K == 5"))["L2"] == ["2", "23", "25", "48", "23", "25"]
    assert "(5,23)" in rows(call(*game, "--where", "k > 3 and k < 7"))["L2"]


def test_both_countings_are_shown_where_they_differ():
    assert "own_moves" in call("solve", "--moves", "+10 *2", "--end", ">=82", "--mover-wins-if", "false").stdout
    assert "own_moves" not in call("solve", "heaps").stdout


def test_explain():
    assert call("solve", "heaps", "--explain", "18").stdout.splitlines()[3:7] == [
        "(18)",
        "└── first: +1 -> (19)  L1",
        "    ├── second: +1 -> (20)  W1",
        "    │   └── first: *2 -> (40)  ends the game and wins",
    ]


def test_only_a_set_that_is_cut_off_is_marked():
    table = rows(call("solve", "--moves", "-3 -5 //4", "--end", "S<=30", "--range", "31<=S<=200"))
    assert [table[name][0] for name in ("W1", "L1", "W2", "L2")] == ["93", "3", "5+", "3+"]


def output(*arguments, env=None):
    return CliRunner(env=env).invoke(solve, list(map(str, arguments)), catch_exceptions=False).stdout


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


@pytest.fixture
def text_of(tmp_path):
    def text_of(rules, start=None, *options):
        (tmp_path / "game.toml").write_text("\n".join(f"{key} = {toml(value)}" for key, value in rules.items()))
        return output(tmp_path / "game.toml", *(["--explain", start] if start else []), *options)

    return text_of


def sentences(text):
    """The answers in the first four lines."""
    return [line.split(": ", 1)[1] for line in text.splitlines()[:4]]


def test_it_begins_with_the_exams_questions():
    text = output("--start", "7, S", "--moves", "+1 *2", "--end", ">=77")
    assert [line[:7] for line in text.splitlines()[:4]] == ["Task 19", "Task 19", "Task 20", "Task 21"]
    assert sentences(text) == [
        "there is no such S.",
        "S = 18-68 (51 values, of which the least is 18 and the greatest 68).",
        "S = 31, 34.",
        "S = 30, 33.",
    ]


@pytest.mark.parametrize(("language", "doubt"), [("en", "there may be"), ("ru", "возможно, есть|могут существовать")])
@pytest.mark.parametrize(
    ("ends", "doubtful"),
    [("31..33", [1, 1, 1, 1]), ("31..200", [0, 1, 1, 1]), ("125..999", [1, 1, 0, 0]), ("31..inf", [0, 0, 0, 0])],
)
def test_a_sentence_says_when_it_is_cut_off(language, doubt, ends, doubtful):
    text = output("--moves", "-3 -5 //4", "--end", "<=30", "--range", ends, "--lang", language)
    assert [bool(re.search(doubt, answer)) for answer in sentences(text)] == doubtful


def test_a_set_with_no_end_is_not_given_as_complete(text_of):
    text = text_of({"moves": [{"to": "a - k", "for": "k = 1..a"}], "end": "a == 0"})
    assert "values found" in sentences(text)[1] and sentences(text)[1].endswith("and there may be others.")


def test_every_winning_first_move_is_listed(text_of):
    moves = [
        {"to": to, "for": f"k = 1..{heap}"} for heap, to in zip("abc", ["a-k,b,c", "a,b-k,c", "a,b,c-k"], strict=True)
    ]
    nim = {"start": [3, 5, 7], "moves": moves, "end": "== 0"}
    for text in text_of(nim), text_of(nim, "3, 5, 7"):
        assert set(re.findall(r"-> (\(.*?\))", text.splitlines()[1])) == {"(2, 5, 7)", "(3, 4, 7)", "(3, 5, 6)"}
    assert len(re.findall("^[├└]── first", text, re.MULTILINE)) == 3
    assert "the strategy is cut off" in text_of({"start": [1], "moves": "+1", "end": ">= 99"}, "1")


def test_winning_moves_beyond_the_search_are_not_ruled_out(text_of):
    assert "there may be others" in text_of({"start": [4], "moves": "+1 *2", "end": "== 5"}).splitlines()[1]


def test_a_heap_too_long_to_print(text_of):
    assert "(1.000e+5400)" in text_of({"start": [10], "moves": [{"to": "*".join(["a**900"] * 6)}], "end": "> 99"})


def test_the_table_of_moves():
    text = output("heaps", "--explain", "17", "--table", "--lang", "ru")
    cells = [[" ".join(cell.split()) for cell in line.split("│")[1:-1]] for line in text.splitlines() if "│" in line]
    assert cells[0][1:] == ["1-й ход Пети", "1-й ход Вани", "2-й ход Пети", "2-й ход Вани"]
    assert cells[2:] == [
        ["(17)", "+1 -> (18) W2", "+1 -> (19) L1", "+1 -> (20) W1", "*2 -> (40) победа"],
        ["", "", "", "+3 -> (22) W1", "*2 -> (44) победа"],
        ["", "", "", "*2 -> (38) W1", "+1 -> (39) победа"],
        ["", "+3 -> (20) W1", "*2 -> (40) победа", "", ""],
        ["", "*2 -> (34) W1", "*2 -> (68) победа", "", ""],
    ]


@pytest.mark.parametrize(
    ("goal", "words"), [(1, "1 ход "), (3, "2 хода"), (9, "5 ходов"), (21, "11 ходов"), (41, "21 ход ")]
)
def test_russian_plurals(goal, words):
    assert f"у Пети: он выигрывает за {words}" in output(
        "--start", "0", "--moves", "+1", "--end", f">={goal}", "--lang", "ru"
    )


def test_the_locale_picks_the_language_and_json_has_none():
    russian = {"LANGUAGE": None, "LC_ALL": "ru_RU.UTF-8"}
    assert output("heaps", env=russian).startswith("Задание 19.")
    assert output("heaps", "--lang", "en", env=russian).startswith("Task 19.")
    game = ["--moves", "+1 -1", "--end", "a == 5", "--range", "1..9", "--json"]
    assert output(*game, env=russian) == output(*game)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nothing.toml"], "не удаётся прочитать nothing.toml: такого файла нет"),
        ([ROOT / "README.md"], "синтаксическая ошибка в строке"),
        (["--mves", "+1"], "параметра --mves нет; может быть, --moves"),
        (["heaps", "more"], "лишний аргумент 'more'"),
        (["heaps", "--explain"], "параметру --explain нужно значение"),
        (["--moves", "+1", "--end", ">9", "--range", "1..5000000"], "позиций 5 000 000"),
        (["--moves", "+1", "--end", "9 // (a - 3) > 9"], "деление на ноль"),
    ],
)
def test_a_wrong_call_in_russian(arguments, words):
    with pytest.raises(BadInput, match=words):
        output("--lang", "ru", *arguments)


def placeholders(text):
    return {(name, conversion) for _, name, _, conversion in string.Formatter().parse(text) if name is not None}


def test_every_text_has_its_russian_with_the_same_placeholders():
    sources = [
        *ROOT.glob("hdl/heap_games/*.py"),
        *(ROOT / f"hdl/{name}.py" for name in ("errors", "expressions", "files")),
        *(ROOT / f"scripts/cli/{name}.py" for name in ("solve", "speaking")),
        *(ROOT / f"scripts/terminal/{name}.py" for name in ("answers", "explanation", "questions", "start_sets")),
    ]
    russian = {}
    for name in ("errors", "solve"):
        with (ROOT / f"hdl/language/ru/{name}.po").open("rb") as file:
            russian |= {message.id: message.string for message in read_po(file) if message.id}
    assert {text for source in sources for _, text, *_ in extract_from_file("python", source)} == set(russian)
    for english, translation in russian.items():
        english, forms = (english, [translation]) if isinstance(english, str) else (english[1], translation)
        assert all(form and placeholders(form) == placeholders(english) for form in forms), english


@pytest.mark.parametrize("start", ["(8, 10)", "8 10", "(8; 10)", "a=8, b=10"])
def test_explain_takes_the_heaps(text_of, start):
    rules = {"start": "7, S", "range": {"S": [1, 73]}, "moves": "+1 *2", "end": "ab >= 81"}
    assert text_of(rules, start).startswith("(8, 10) is W1")


def test_explain_does_not_guess_between_heaps_and_unknowns(text_of):
    rules = {"start": "S, K", "range": {"K": [1, 9], "S": [1, 20]}, "moves": "+1 *2", "end": ">= 81"}
    with pytest.raises(BadInput, match=r"'K=8, S=10'.*'a=8, b=10'"):
        text_of(rules, "(8, 10)")
    assert text_of(rules, "K=8, S=10").startswith("(10, 8) is")


def test_a_fixed_start_gets_a_sentence(text_of):
    text = text_of({"start": [3, 2], "moves": "+1 *3", "end": ">= 16"})
    assert text.splitlines()[:2] == ["(3, 2) is L2: the second player wins in 2 moves.", "No first move wins."]


@pytest.mark.parametrize("move", ["//2", "/^2"])
def test_draws_from_a_move_that_changes_nothing_are_explained_and_the_cure_works(text_of, move):
    rules = {"start": [25, "S"], "range": {"S": [1, 99]}, "moves": ["-2", move], "end": "<= 12"}
    text = text_of(rules)
    assert re.search(f"changes nothing: [ab]{re.escape(move)} at", text)
    cures = tomllib.loads(f"moves = ['-2', {re.search('{.*}', text)[0]}]")
    assert len(cures["moves"]) == 3
    assert "draw" not in text_of(rules | cures).lower()


def test_draws_round_a_longer_cycle_blame_no_move(text_of):
    assert "changes nothing" not in text_of({"range": {"S": [1, 9]}, "moves": "+1 -1", "end": ">= 10"})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--moves"),
        (["nothing.toml"], "cannot read nothing.toml"),
        (["heaps", "--end", ">3"], "not both"),
        (["heaps", "--where", "K > 1"], "--where: 'k' means nothing"),
        (["heaps", "--table"], "--explain 23 --table"),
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
    assert_refused(call("solve", *arguments), 2, words)


def test_solving_does_not_load_amaranth():
    program = "import sys, igroteka.scripts.cli, igroteka.scripts.terminal.answers; sys.exit('amaranth' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", program], check=True)


def test_the_russian_guide_shows_what_its_commands_print(monkeypatch):
    monkeypatch.chdir(ROOT)
    guide = (ROOT / "docs/ru.md").read_text(encoding="utf-8")
    examples = re.findall(r"igroteka solve (.*)\n```\n\n```text\n([^`]*)```", guide)
    assert len(examples) == 4
    for arguments, shown in examples:
        assert output(*shlex.split(arguments)).startswith(shown)
