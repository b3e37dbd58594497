import math
import random
import tomllib
from pathlib import Path

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.heap_games.answers import solve
from igroteka.hdl.heap_games.ranks import label
from igroteka.hdl.heap_games.rules import game_of, read_game
from tests.hdl.heap_games.naive import MOST, Naive
from tests.support import ROOT

TASKS = tomllib.loads(Path(__file__).with_name("exam_tasks.toml").read_text())
PICKS = {
    "all": list,
    "min": lambda starts: starts[:1],
    "max": lambda starts: starts[-1:],
    "min_max": lambda starts: [starts[0], starts[-1]],
    "two_smallest": lambda starts: starts[:2],
    "two_largest": lambda starts: starts[-2:],
    "count": lambda starts: [len(starts)],
    "sum": lambda starts: [sum(starts)],
    "product": lambda starts: [math.prod(starts)],
}


def sets(game):
    answers = solve(game_of(game) if isinstance(game, dict) else game)
    return {name: answers.values[-1, members].tolist() for name, members in answers.sets(answers.game.counting).items()}


@pytest.mark.parametrize("endless", [False, True])
@pytest.mark.parametrize("name", TASKS)
def test_published_answers(name, endless):
    rules = dict(TASKS[name])
    questions = rules.pop("questions")
    if endless and rules["range"]["S"][1] == 1000:
        rules["range"] = {"S": [rules["range"]["S"][0], math.inf]}
    found = sets(rules)
    assert [PICKS[pick](found[form]) for form, pick, _ in questions] == [answer for _, _, answer in questions]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("one_heap", [[19], [16, 18], [15, 17]]),
        ("shrinking", [[124, 125, 126], [*range(127, 132), *range(496, 508)], [132, 133, 134, 508, 509, 510]]),
        ("two_heaps", [[], [24, 26], [23, 25]]),
        ("overshoot", [[16, 46, 47], [14, 44, 45], [12, 15, 42, 43]]),
    ],
)
def test_the_examples(name, expected):
    found = sets(read_game(ROOT / f"examples/heaps/{name}.toml"))
    assert [found[form] for form in ("L1", "W2", "L2")] == expected


def random_rules(chance, *, finite=False):
    pick, heaps = chance.choice, "ab"[: chance.choice([1, 1, 2])]
    total, goal = " + ".join(heaps), chance.randrange(8, 24)
    up, down = ["+1", "+2", "+5", "*2", "*3"], ["-1", "-2", "-3", "//2", "/^3"]
    pool, end = pick(
        [(up, f"{total} >= {goal}"), (down, f"{total} <= {goal // 6}"), (down[:4], "min(a, 99) == 7")]
        + [(up + down, f"{total} == {goal}"), (up + down, f"not 2 < {total} < {goal}")] * (not finite)
    )
    moves = chance.sample(pool, chance.randrange(1, 4))
    if chance.random() < 0.5:
        to = pick(["a, b", "b, a", "abs(a - b), b"] if len(heaps) == 2 else ["a", "a - a % 3", "max(a - 4, 2)"])
        moves.append(
            {"to": to, "when": pick(["True", "a % 2 == 0", "a and 12 % a == 0"]), "once": chance.random() < 0.6}
        )
    return {
        "start": [pick([3, "2*S"]), "S"][-len(heaps) :],
        "range": {"S": [1, 12]},
        "moves": moves,
        "end": end,
        "mover_wins_if": pick(["True", "True", "False", "a % 2 == 0 or a > 20"]),
        "counting": pick(["credited", "own_moves"]),
        **pick([{}, {}, {"no_repeat": "own"}, {"no_repeat": "opponent"}]),
    }


def random_for_rules(chance):
    """A finite game whose moves have `for` and `**`."""
    pick, two = chance.choice, chance.random() < 0.35
    total, goal = "a + b" if two else "a", chance.randrange(12, 40)
    amounts = [
        ("k", "1..a", "True"),
        ("k", "1..a // 2", "True"),
        ("k", "2..4", "k != a"),
        ("k", "a - 2..7", "k > 0"),
        ("k", "5..3", "True"),
        ("k", "1..a - 1", "a % k == 0"),
        ("k", "0..a", "prime(k) and a % k == 0"),
        ("k**2", "1..a", "k**2 <= a"),
        ("2**k", "-2..a", "k >= 0 and 2**k <= a"),
        ("(-1)**k + 2", "0..a % 3", "True"),
        ("a // k", "0..3", "k and a // k > 0"),
        *[("k", "1..b", "True"), ("k", "1..min(a, b)", "k**k < 30")] * two,
    ]
    sign, end = pick([("-", f"{total} <= {goal // 8} or a < 0"), ("+", f"{total} >= {goal} or a**2 > 3**6")])
    moves = []
    for amount, span, when in chance.sample(amounts, chance.randrange(1, 3)):
        to = pick([f"a {sign} ({amount}), b", f"b, a {sign} ({amount})"]) if two else f"a {sign} ({amount})"
        once = span in ("2..4", "5..3") and chance.random() < 0.5
        moves.append({"to": to, "for": f"k = {span}", "when": when, "once": once})
    moves += pick([[], [], [f"{sign}1"], ["**2" if sign == "+" else "//2"]])
    return {
        "start": [pick([3, "2**(S % 3)"]), "S"] if two else [pick(["S", "3*S"])],
        "range": {"S": [1, 12]},
        "moves": moves,
        "end": end,
        "mover_wins_if": pick(["True", "True", "False", "a % 2 == 0", "prime(a)"]),
        "counting": pick(["credited", "own_moves"]),
        **pick([{}, {}, {}, {"no_repeat": "own"}, {"no_repeat": "opponent"}]),
    }


def assert_agrees(rules, most=MOST):
    answers, naive = solve(game_of(rules)), Naive(rules, most)
    starts = {size: naive.start(S=size) for size in answers.ranges["S"] if not naive.over(naive.start(S=size))}
    assert answers.values[0].tolist() == list(starts)
    for state, rank, unlucky in zip(starts.values(), answers.ranks.tolist(), answers.unlucky, strict=True):
        expected = naive.outcome(state)
        if label(rank) == "unknown":
            assert answers.graph.open.any() and (expected is None or int(expected[1:]) > 3), rules
        else:
            assert expected == (label(rank) if 0 <= rank // 2 <= most else None), rules
        assert unlucky == naive.unlucky(state), rules


@pytest.mark.parametrize("kind", [random_rules, random_for_rules])
@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(4, 20))])
def test_random_games_against_a_naive_recursion(kind, seed):
    chance = random.Random(seed)
    for _ in range(25):
        assert_agrees(kind(chance))


@pytest.mark.parametrize("counting", ["credited", "own_moves"])
@pytest.mark.parametrize(
    ("move", "end"),
    [
        ({"to": "a - k", "for": "k = 1..a // 2"}, "a == 3"),  # Swept upwards, with stuck positions.
        ({"to": "a + k", "for": "k = 2..a + 20"}, "a >= 150"),  # Downwards.
        ({"to": "a + k", "for": "k = -30..30", "when": "k != 0 and a + k > 0"}, "a >= 150"),  # Cycles: neither.
        ({"to": "a + k", "for": "k = 1..a"}, "a == 100"),  # Endless.
    ],
)
def test_games_with_many_moves_from_each_position(move, end, counting):
    rules = {"start": ["S"], "range": {"S": [1, 120]}, "moves": [move], "end": end, "counting": counting}
    assert_agrees(rules | {"mover_wins_if": "a % 5 != 2"}, most=1 if end == "a == 100" else MOST)


def losing(move, largest, end="a == 0"):
    return sets({"range": {"S": [1, largest]}, "moves": [move], "end": end})["L, any depth"]


def test_olympiad_games_with_known_answers():
    assert losing({"to": "a - k", "for": "k = 1..a // 2"}, 2000) == [2**n - 1 for n in range(1, 11)]
    assert losing({"to": "a - k", "for": "k = 1..a - 1", "when": "a % k == 0"}, 999) == list(range(1, 1000, 2))
    assert losing({"to": "a - 2**k", "for": "k = 0..a", "when": "2**k <= a"}, 9999) == list(range(3, 10000, 3))
    assert losing({"to": "a - k**2", "for": "k = 1..a", "when": "k**2 <= a"}, 40) == [
        2,
        5,
        7,
        10,
        12,
        15,
        17,
        20,
        22,
        34,
        39,
    ]
    assert losing({"to": "a - k", "for": "k = 1..a", "when": "k == 1 or prime(k)"}, 500) == list(range(4, 501, 4))


def test_wythoffs_game_is_lost_along_the_golden_ratio():
    moves = [
        {"to": to, "for": f"k = 1..{most}"}
        for to, most in [("a-k, b", "a"), ("a, b-k", "b"), ("a-k, b-k", "min(a, b)")]
    ]
    answers = solve(game_of({"range": {"K": [0, 60], "S": [0, 60]}, "moves": moves, "end": "a + b == 0"}))
    lost = answers.values[:, answers.members("L, any depth", "credited")].T.tolist()
    smaller = [int(n * (1 + 5**0.5) / 2) for n in range(1, 24)]
    assert [pair for pair in lost if pair[0] < pair[1]] == [[a, a + n] for n, a in enumerate(smaller, 1)]


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ({"to": "a - k", "for": "k = 1..10**9"}, "1,000,000,000 values, and the limit is 1,000,000"),
        ({"to": "a - k", "for": "k = 1..a**2"}, r"at \(\d+\): the range has [\d,]+ values"),
        ({"to": "a - k", "for": "k = 1..20000"}, "more than 500,000,000 values"),
        ({"to": "a - 2**k", "for": "k = -1..2"}, "negative exponent"),
        ({"to": "a - k", "for": "k = 1..2**min(a - 2, 3)"}, r"negative exponent at \(1\)"),
        ({"to": "a - 9**9**9"}, "at most 1,000 digits"),
        ({"to": "a - a**a**a"}, "power of more than 1,000 digits"),
        ({"to": "a - a // k", "for": "k = 0..2"}, "divides by zero"),
        ({"to": "a - 1", "when": "prime(a**2)"}, "above 10,000,000 is prime"),
    ],
)
def test_a_range_or_a_power_past_its_limit(move, words):
    with pytest.raises(BadInput, match=words):
        solve(game_of({"range": {"S": [1, 30_000]}, "moves": [move], "end": "a <= 0"}))


def test_a_cycle_is_a_draw_and_an_endless_game_is_unknown():
    rules = {"range": {"S": [1, 9]}, "moves": ["+1", "-1"], "end": "a == 5"}
    assert sets({**rules, "end": "a >= 10"})["draw"] == list(range(1, 9))
    found = sets(rules)
    assert (found["W1"], found["unknown"]) == ([4, 6], [7, 8, 9])
    assert found["draw"] == [1, 2, 3]


@pytest.mark.parametrize("moves", [["+1", "+2"], [{"to": "a + k", "for": "k = 1..2"}]])
def test_a_long_thin_game_is_solved_to_its_end(moves):
    answers = solve(game_of({"start": [1], "moves": moves, "end": "a >= 300001"}))
    assert label(answers.ranks[0]) == "L100000"


def test_integers_never_wrap():
    rules = {"start": ["S"], "range": {"S": [2, 40]}, "moves": ["*4294967296", {"to": "a*a"}], "end": f"a >= {10**40}"}
    naive = Naive(rules)
    assert [label(rank) for rank in solve(game_of(rules)).ranks] == [
        naive.outcome(naive.start(S=s)) for s in range(2, 41)
    ]
    near = {"range": {"S": [2**63 - 3, 2**63 + 9]}, "moves": ["+1", "+2"], "end": f"a >= {2**63 + 2}"}
    assert sets(near)["L1"] == [2**63 - 1]


def test_powers_never_wrap():
    move = {"to": "(a + k)**k % 1009 % 40", "for": "k = 3..70", "when": "k % 16 == a % 16"}
    assert_agrees({"start": ["S"], "range": {"S": [1, 39]}, "moves": [move], "end": "a < 3"})


def test_an_endless_range_is_widened_across_a_gap():
    found = sets({"range": {"S": [10, math.inf]}, "moves": ["-1", "//10"], "end": "a < 10"})
    assert (found["L1"], found["W2"], found["L2"]) == ([100], [101, *range(1000, 1010)], [102, 1010])


def test_limits():
    with pytest.raises(BadInput, match="1,000,000,000,000 starts"):
        solve(game_of({"range": {"S": [1, 10**12]}, "moves": ["+1"], "end": ">= 9"}))
    with pytest.raises(BadInput, match=r"the move 12//a divides by zero at \(0\)"):
        solve(game_of({"start": [3], "moves": ["-3", {"to": "12 // a"}], "end": "> 50"}))


def test_a_game_past_the_search_is_refused():
    with pytest.raises(BadInput, match="no start is decided within the limit"):
        solve(game_of({"start": [5, 6], "moves": ["+1", "*2"], "end": ">= 1000000000"}))
