import math
import random
from itertools import product

import pytest

from igroteka.hdl.expressions import parse
from igroteka.hdl.heap_games.answers import Answers, solve
from igroteka.hdl.heap_games.completeness import Completeness
from igroteka.hdl.heap_games.conditions import Scope
from igroteka.hdl.heap_games.intervals import between
from igroteka.hdl.heap_games.linear import tight_bounds
from igroteka.hdl.heap_games.rules import game_of
from tests.hdl.heap_games.naive import Naive
from tests.hdl.heap_games.test_solver import TASKS, random_for_rules

SHORT = ["W1", "L1", "W2", "L2", "unlucky"]
HALVES = [{"to": "a /^ 2, b", "when": "a > 1"}, {"to": "a, b /^ 2", "when": "b > 1"}]
BY_REMAINDER = [
    {"to": "a - 1"},
    {"to": "a // 2", "when": "a % 2 == 0"},
    {"to": "a - 2", "when": "a % 2 == 1"},
    {"to": "a - 2 * a // 3", "when": "a % 3 == 0"},
    {"to": "a - 3", "when": "a % 3 != 0"},
]


def counts(answers):
    """Each set's count, as the table shows it."""
    counting = answers.game.counting
    doubtful = Completeness(answers).doubtful(counting)
    return {name: f"{members.sum()}{'+' * (name in doubtful)}" for name, members in answers.sets(counting).items()}


def shown(rules, where="True"):
    game = game_of(rules)
    return counts(solve(game, Scope(list(game.unknowns)).comparison(where)))


@pytest.mark.parametrize(
    ("moves", "end", "ends", "expected"),
    [
        ("-3 -5 //4", "<= 10000", [10001, 100000], {"W1": "30003", "L1": "3", "W2": "5+"}),
        ("-3 -5 //4", "<= 10000", [10001, math.inf], {"W2": "17", "L2": "6"}),
        ("+1 *2", "a == 20 or a >= 30*30", [1, math.inf], {"W1": "452", "W, any depth": "676"}),
        ("+1 *2", "a == 20 or a >= 30*30", [1, 40], {"W1": "2+", "L1": "0+"}),
        (["-1", {"to": "a//2//2//2"}], "a == 10", [1, math.inf], {"W1": "9"}),
        ("+1 +3 *2", ">= 39", [17, 38], {"L1": "1", "W2": "1+"}),
        ("-1 //2", "a % 7 == 0", [1, 6], {"W1": "1+"}),
        ("+1", f"a == 5 or a >= {10**30}", [1, 9], {"W1": "1+"}),
    ],
)
def test_sets_beyond_the_range(moves, end, ends, expected):
    found = shown({"range": {"S": ends}, "moves": moves, "end": end})
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(("high", "expected"), [(200, "3+"), (400, "5")])
def test_where_narrows_what_must_be_complete(high, expected):
    rules = {"start": "K, S", "range": {"K": [1, 200], "S": [1, high]}, "moves": "-1 //2", "end": "<= 100"}
    found = shown(rules, "K == 10")
    assert (found["W1"], found["W2"]) == ("91", expected)


def test_a_set_that_an_unknown_start_could_join_is_marked():
    found = shown({"range": {"S": [1, 9]}, "moves": "+1 -1", "end": "a == 5"}, "S <= 9")
    assert (found["W1"], found["W, any depth"]) == ("2", "2+")


@pytest.mark.parametrize(
    "rules",
    [
        *(pytest.param(task, id=name) for name, task in TASKS.items()),
        {"range": {"S": [2, 400]}, "moves": BY_REMAINDER, "end": "a <= 1"},
        {"range": {"S": [2, 400]}, "moves": BY_REMAINDER[1:], "end": "a <= 1"},
        {"range": {"S": [11, 400]}, "moves": "-1 -2 //2", "end": "a <= 10", "no_repeat": "opponent"},
        {"start": "10, S", "range": {"S": [11, 300]}, "moves": ["-1", *HALVES], "end": "<= 20"},
    ],
)
def test_an_exam_task_is_marked_just_where_it_is_cut_off(rules):
    game = game_of({key: value for key, value in rules.items() if key != "questions"})
    answers = solve(game)
    wider = Answers(game, {"S": range(1, 8 * answers.ranges["S"].stop)}).sets(game.counting)
    sets = answers.sets(game.counting)
    cut_off = {name for name, members in sets.items() if wider[name].sum() > members.sum()}
    assert Completeness(answers).doubtful(game.counting) == cut_off


def random_rules(chance):
    pick = chance.choice
    two = chance.random() < 0.3
    total, goal = "a + b" if two else "a", chance.randrange(3, 30)
    grows = chance.random() < 0.35
    pool = ["+1", "+4", "*2", "*3"] if grows else ["-1", "-3", "//2", "/^3", "//7"]
    moves = chance.sample(pool, chance.randrange(1, 3))
    if chance.random() < 0.6:
        to = pick(["a//2//2//2", "a - a//3", "a % 9", "abs(a - 5*20)", "200 // (a*a + 1)", "a - 9*9", "min(a, 50) - 1"])
        when = pick(["True", "a % 2 == 0", "a % 3 != 1", "a > 9*9", "a < 12"])
        moves.append({"to": to + ", b" * two, "when": when, "once": chance.random() < 0.3})
    ends = [f"{total} >= {goal}", f"{total} <= {goal}", f"{total} == {goal}", f"a == {goal} or {total} >= 12*12"]
    ceiling = f" or {total} > 300" * grows  # It keeps the game finite.
    low = pick([1, 1, 1, 15])
    return {
        "start": [pick([4, "S // 9"]), "S"] if two else [pick(["S", "S", "3*S", "S // 4"])],
        "range": {"S": [low, low + pick([8, 40, 120])]},
        "moves": moves,
        "end": pick(ends) + pick(["", "", "", " or a % 77 == 76"]) + " or a < 0" + ceiling,
        "mover_wins_if": pick(["True", "True", "False", "a % 2 == 0"]),
        "counting": pick(["credited", "own_moves"]),
        **pick([{}, {}, {}, {"no_repeat": "own"}, {"no_repeat": "opponent"}]),
    }


@pytest.mark.parametrize("seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(2, 30))])
def test_an_unmarked_set_has_no_more_members_in_a_far_wider_range(seed):
    chance = random.Random(seed)
    unmarked = 0
    for _ in range(12):
        rules = random_rules(chance)
        found = shown(rules)
        claims = {name: int(found[name]) for name in SHORT if found.get(name, "+")[-1] != "+"}
        if claims:
            naive = Naive(rules, most=2)
            starts = [state for size in range(1, 2500) if not naive.over(state := naive.start(S=size))]
            names = [*map(naive.outcome, starts), *("unlucky" for state in starts if naive.unlucky(state))]
            assert {name: names.count(name) for name in claims} == claims, rules
        unmarked += len(claims)
    assert unmarked


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(1, 12))])
def test_an_unmarked_set_of_a_game_with_for_has_no_more_members(seed):
    chance = random.Random(seed)
    unmarked = 0
    for _ in range(15):
        rules = random_for_rules(chance)
        answers, naive = solve(game_of(rules)), Naive(rules, most=2)
        completeness = Completeness(answers)
        for name in SHORT:
            if answers.ranks.size and completeness.is_complete(name, rules["counting"]):
                starts = [state for size in range(13, 45) if not naive.over(state := naive.start(S=size))]
                assert not any(
                    naive.unlucky(state) if name == "unlucky" else naive.outcome(state) == name for state in starts
                ), rules
                unmarked += 1
    assert unmarked


def test_taking_up_to_half_is_proved_complete():
    found = shown({"range": {"S": [11, math.inf]}, "moves": [{"to": "a - k", "for": "k = 1..a // 2"}], "end": "<= 10"})
    assert [found[name] for name in SHORT] == ["10", "1", "21", "1", "29"]


def random_expression(chance, depth):
    if not depth:
        return chance.choice(["a", "a", "b", str(chance.randrange(-3, 6))])
    left, right = random_expression(chance, depth - 1), random_expression(chance, chance.randrange(depth))
    sign = chance.choice([*["+", "-", "*", "//"] * 3, "%", "<", "<=", ">", ">=", "==", "!=", "and", "or", "min", "max"])
    if chance.random() < 0.1:
        return f"(({left}) ** min(abs({right}), 5))"
    return f"{sign}({left}, {right})" if sign in ("min", "max") else f"({left} {sign} {right})"


def test_bounds_hold_every_value_that_python_finds():
    chance = random.Random(0)
    for _ in range(1500):
        text = random_expression(chance, chance.randrange(1, 4))
        box, samples = {}, []
        for name in "ab":
            low = chance.randrange(-9, 9)
            values = [*range(low, low + chance.randrange(1, 5))]
            below, above = chance.random() < 0.2, chance.random() < 0.3
            box[name] = between(-math.inf if below else low, math.inf if above else values[-1])
            samples.append(values + [-20, -(10**200)] * below + [20, 10**200] * above)
        found = tight_bounds(parse(text, "ab")[0], box)
        for a, b in product(*samples):
            try:
                value = eval(text, {"a": a, "b": b})
            except ZeroDivisionError:
                continue
            assert found.low <= value <= found.high, (text, box, a, b)
