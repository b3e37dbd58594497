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
    "min": lambda it: it[:1],
    "max": lambda it: it[-1:],
    "min_max": lambda it: [it[0], it[-1]],
    "two_smallest": lambda it: it[:2],
    "two_largest": lambda it: it[-2:],
    "count": lambda it: [len(it)],
    "sum": lambda it: [sum(it)],
    "product": lambda it: [math.prod(it)],
}


def sets(game):
    answers = solve(game_of(game) if isinstance(game, dict) else game)
    return {name: answers.values[-1, it].tolist() for name, it in answers.sets(answers.game.counting).items()}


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
    assert [found[it] for it in ("L1", "W2", "L2")] == expected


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


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(it, marks=pytest.mark.sweep) for it in range(4, 20))])
def test_random_games_against_a_naive_recursion(seed):
    chance = random.Random(seed)
    for _ in range(25):
        rules = random_rules(chance)
        answers, naive = solve(game_of(rules)), Naive(rules)
        starts = {s: naive.start(S=s) for s in range(1, 13) if not naive.over(naive.start(S=s))}
        assert answers.values[0].tolist() == list(starts)
        for state, rank, unlucky in zip(starts.values(), answers.ranks.tolist(), answers.unlucky, strict=True):
            expected = naive.outcome(state)
            if label(rank) == "unknown":
                assert answers.graph.open.any() and (expected is None or int(expected[1:]) > 3), rules
            else:
                assert expected == (label(rank) if 0 <= rank // 2 <= MOST else None), rules
            assert unlucky == naive.unlucky(state), rules


def test_a_cycle_is_a_draw_and_an_endless_game_is_unknown():
    rules = {"range": {"S": [1, 9]}, "moves": ["+1", "-1"], "end": "a == 5"}
    assert sets({**rules, "end": "a >= 10"})["draw"] == list(range(1, 9))
    found = sets(rules)
    assert (found["W1"], found["unknown"]) == ([4, 6], [7, 8, 9])
    assert found["draw"] == [1, 2, 3]


def test_a_long_thin_game_is_solved_to_its_end():
    answers = solve(game_of({"start": [1], "moves": ["+1", "+2"], "end": "a >= 300001"}))
    assert label(answers.ranks[0]) == "L100000"


def test_integers_never_wrap():
    rules = {"start": ["S"], "range": {"S": [2, 40]}, "moves": ["*4294967296", {"to": "a*a"}], "end": f"a >= {10**40}"}
    naive = Naive(rules)
    assert [label(it) for it in solve(game_of(rules)).ranks] == [naive.outcome(naive.start(S=s)) for s in range(2, 41)]
    near = {"range": {"S": [2**63 - 3, 2**63 + 9]}, "moves": ["+1", "+2"], "end": f"a >= {2**63 + 2}"}
    assert sets(near)["L1"] == [2**63 - 1]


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
