import math

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.heap_games.rules import game_of, read_game
from igroteka.hdl.heap_games.starts import ranges_of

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
        CLEAN.replace(">=", "=>"),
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
        ("a + b", "a ^ b", r"write \*\* for a power"),
        ("a + b", "a << b", "not allowed"),
        ('"*2"', '{ to = "a + k, b", for = "1..a" }', "for: it gives one variable"),
        ('"*2"', '{ to = "a + k, b", for = "k = 1..2, j = 1..3" }', "for: it gives one variable"),
        ('"*2"', '{ to = "a + k, b", for = "k = 1..inf" }', "needs an upper end"),
        ('"*2"', '{ to = "a + k, b", for = "k = 1..k" }', "for: 'k' means nothing"),
        ('"*2"', '{ to = "a + b, b", for = "b = 1..3" }', "'b' is taken"),
        ('"*2"', '{ to = "S + s, b", for = "s = 1..3" }', "s and S are one name"),
        ('"*2"', '{ to = "a + k, b", for = "k = 1..a", once = true }', "fixed ends and up to 8"),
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
        ('"a + b >= 59"', "59", 'end: 59 is a number.*">=59"'),
        ('"a + b >= 59"', "0", '"<=0"'),
        (" >= 59", "", "an amount, not a condition"),
        (">= 59", "== 59 or 60", "its own comparison"),
        (">= 59", "== 0 or 1", "its own comparison"),
        ("a + b", "a or b", "its own comparison"),
        ("a + b", "5 + S", "S is a number at the start.*a \\+ b for the total"),
        ('[5, "2*S"]', '"5 S"', "'5, S' for separate heaps, or '5\\*S'"),
        ('["-1", "*2"]', '"-1 *2+1"', '"\\*2 \\+1" for two moves'),
        ("start", "mover_wins_if = 60\nstart", '"<=60"'),
        ('"*2"', '{ to = "a, b", when = "a == 2 or 3" }', "when: .*its own comparison"),
        ("start", "#" * 70_000, "limit of 64 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_file_names_its_key_and_cause(read, old, new, words):
    with pytest.raises(BadInput, match=f"game.toml.*({words})"):
        read(CLEAN.replace(old, new))


@pytest.mark.parametrize(
    ("start", "typed", "meant"),
    [
        ("S", {"end": "S >= 58"}, {"end": "a >= 58"}),
        ("S", {"moves": [{"to": "2S", "when": "s < 9"}]}, {"moves": [{"to": "2*a", "when": "a < 9"}]}),
        ("S", {"moves": [{"to": "S+2N", "for": "n ∈ 1…S"}]}, {"moves": [{"to": "a + 2*k", "for": "k = 1..a"}]}),
        ("S", {"end": "-a**2 < 2**3**2"}, {"end": "-(a**2) < 512"}),
        ("7, S", {"end": "ab >= 81"}, {"end": "a*b >= 81"}),
        ("7; 5; S", {"end": "2abc >= 81"}, {"end": "2*(a*b*c) >= 81"}),
    ],
)
def test_rules_as_a_task_words_them(start, typed, meant):
    rules = {"start": start, "range": {"S": [1, 9]}, "moves": "+1", "end": ">= 9"}
    first, second = game_of(rules | typed), game_of(rules | meant)
    assert first.end == second.end
    for one, other in zip(first.moves, second.moves, strict=True):
        assert (one.when, one.to, one.span) == (other.when, other.to, other.span)


@pytest.mark.parametrize(
    ("ends", "texts"),
    [
        ([1, 73], ["1<=S<=73", "1 ≤ S ≤ 73", "0 < S < 74", "73 >= S >= 1", "S<=73", "S=1…73", "S ∈ [1; 73]", "1-73"]),
        ([31, math.inf], ["S>30", "S ≥ 31", "30 < S", "S=31..", "31..inf", "S=31..∞"]),
        ([-9, -2], ["S=-9..-2", "-10 < S < -1"]),
    ],
)
def test_ranges_as_a_task_words_them(ends, texts):
    assert [ranges_of([text]) for text in texts] == [{"S": ends}] * len(texts)


@pytest.mark.parametrize("texts", [["S"], ["1<S>9"], ["S=5"], ["1<K<S"], ["S>1", "S<9"]])
def test_a_range_that_says_too_little_or_too_much(texts):
    with pytest.raises(BadInput, match=r"S=1\.\.53"):
        ranges_of(texts)


def test_another_encoding_is_named(read):
    with pytest.raises(BadInput, match="save it as UTF-8"):
        read(CLEAN.encode("utf-16"))
