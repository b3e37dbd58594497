import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.heap_games.rules import read_game

CLEAN = 'start = [5, "2*S"]\nrange = { S = [1, 53] }\nmoves = ["-1", "*2"]\nend = "a + b >= 59"\n'


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "game.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_game(tmp_path / "game.toml")

    return read


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("a + b >=", " A\u00a0+ B ≥").replace('"-1", "*2"', '"− 1", "×2"').replace("2*S", "2·s"),
        CLEAN.replace('["-1", "*2"]', '"-1, x2"').replace("2*S", "2S").replace("end", "End").replace("a +", "а +"),
        CLEAN.replace("a + b >=", ">=") + "mover_wins_if = true\ncounting = 'Credited'",
    ],
)
def test_a_file_as_people_save_and_type_it(read, content):
    assert read(content) == read(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("moves", "move", "no key 'move'; did you mean moves"),
        ('end = "a + b >= 59"', "", "end is missing"),
        ('"*2"', '"/2"', "moves: /2: .* // to round down, or /\\^ to round up"),
        ('"*2"', '"//0"', "divides by zero"),
        ('"*2"', "+2", "moves: 2 is no move"),
        ('"*2"', "*2", "line 3.*plain quotes"),
        ('"*2"', '{ to = "a" }', "moves: to: 'a' gives 1 heaps, and the game has 2"),
        ('"*2"', '{ to = "a, b", wen = "1" }', "did you mean when"),
        ("a + b", "a + c", "end: 'c' means nothing here"),
        ("a + b", "a² + b", "power"),
        ("a + b", "a ** b", "not allowed"),
        ("a + b", "1.5", "not allowed"),
        ("a + b", "__import__('os')", "not allowed"),
        ("a + b", "(a + b", "cannot read"),
        ("a + b", "abs(" * 40 + "a" + ")" * 40, "nested too deeply"),
        ("a + b", "(" * 900, "at most 500 characters"),
        ("[1, 53]", "[53, 1]", "range: S needs"),
        ("[1, 53]", "[" * 5000, "nested too deeply|TOML"),
        ("[1, 53]", "9" * 5000, "too long|TOML"),
        ('"2*S"', "7", "start: it does not use S"),
        ("[5,", "[5, 5, 5,", "one to three heaps"),
        ("start", "no_repeat = 'oponent'\nstart", "did you mean opponent"),
        ("start", "#" * 70_000, "limit of 64 KB"),
    ],
    ids=lambda it: it[:20],
)
def test_a_wrong_file_names_its_key_and_cause(read, old, new, words):
    with pytest.raises(BadInput, match=f"game.toml.*({words})"):
        read(CLEAN.replace(old, new))


def test_another_encoding_is_named(read):
    with pytest.raises(BadInput, match="save it as UTF-8"):
        read(CLEAN.encode("utf-16"))
