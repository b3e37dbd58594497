import json
import random
import re
import tomllib

import pytest

from igroteka.boards.catalogue import find_board
from igroteka.boards.toolchain.build import Design
from igroteka.hdl.errors import BadInput, Failure
from igroteka.hdl.heap_games.answers import solve
from igroteka.hdl.heap_games.ranks import label
from igroteka.hdl.load import load
from igroteka.hdl.machines import Heaps
from igroteka.hdl.machines.heaps.panel import MOVE_KEYS
from igroteka.sim import Bench
from tests.hdl.heap_games.naive import Naive
from tests.hdl.heap_games.test_solver import random_for_rules, random_rules
from tests.support import ROOT

EXAMPLES = [
    ROOT / f"examples/heaps/{name}.toml" for name in ("one_heap", "overshoot", "shrinking", "two_heaps", "squares")
]


def shown(bench):
    return "draw" if bench["outlook"] == "draw" else f"{bench['outlook'][0].upper()}{bench['moves']}"


def saved(rules, folder, **options):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
        return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)

    (folder / "game.toml").write_text("\n".join(f"{key} = {toml(item)}" for key, item in rules.items()))
    return load(str(folder / "game.toml"), {"pace": 1, **options})


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_chip_fits(path):
    assert Design(load(str(path)), find_board("icestick")).build().report["logic_cells"] < 1280


@pytest.mark.parametrize(
    ("engine", "path"),
    [
        *(("rtl", path) for path in EXAMPLES),
        ("gates", EXAMPLES[0]),
        *(pytest.param("gates", path, marks=pytest.mark.sweep) for path in EXAMPLES[1:]),
    ],
    ids=lambda value: getattr(value, "stem", value),
)
def test_the_chips_own_table_is_the_solvers_at_every_position(engine, path):
    machine = load(str(path))
    assert machine.sweeps
    answers = solve(machine.plan.game)
    table = {
        tuple(heaps): label(rank)
        for heaps, rank in zip(answers.graph.columns.T.tolist()[2:], answers.table[2:], strict=True)
    }
    bench, seen = Bench(machine, engine), {}
    bench.type("t")
    for _ in answers.ranks:
        while bench["winner"] == "none":
            seen[tuple(bench[name] for name in machine.plan.game.heaps)] = shown(bench)
            if len(machine.plan.game.heaps) == 1:
                break
            bench.type("1")
        bench.type("r+")
    assert seen == table


def test_it_wins_as_fast_and_loses_as_slowly_as_it_can(play):
    naive = Naive(tomllib.loads(EXAMPLES[1].read_text()), most=20)
    bench, chance = play(load(str(EXAMPLES[1]), {"pace": 1})), random.Random(0)
    for _ in range(49):
        bench.type(" ")
        state = naive.start(S=bench["start1"])
        while True:
            before = naive.outcome(state)
            state = list(naive.options(state))[int(bench["played"]) - 1]
            assert state[0] == (bench["a"],)
            if naive.over(state):
                assert before in ("W1", "L1") and bench["winner"] == ("first" if naive.good(state) else "second")
                break
            assert naive.outcome(state) == (f"L{int(before[1:]) - 1}" if "W" in before else f"W{before[1:]}")
            state = list(naive.options(state))[choice := chance.randrange(2)]
            bench.type(str(choice + 1))
            if naive.over(state):
                assert bench["winner"] == ("second" if naive.good(state) else "first")
                break
        bench.type("r+")


@pytest.mark.parametrize("seed", range(24))
def test_random_games_with_two_players(seed, tmp_path):
    chance = random.Random(seed)
    rules = random_rules(chance, finite=True)
    if seed % 2:  # Half are such as the chip can solve.
        rules = {**rules, "moves": [move for move in rules["moves"] if isinstance(move, str)], "no_repeat": None}
        del rules["no_repeat"]
    naive, bench = Naive(rules, most=40), Bench(saved(rules, tmp_path))
    bench.type("t")
    for _ in range(4):
        state, side = naive.start(S=bench["start1"]), 0
        for _ in range(12):
            assert tuple(bench[name] for name in "ab"[: len(state[0])]) == state[0]
            if naive.over(state) or not naive.moves(state):
                last_mover_wins = naive.good(state) if naive.over(state) else True
                assert bench["winner"] == ("first", "second")[side ^ bool(last_mover_wins)]
                break
            assert shown(bench) == (naive.outcome(state) or "draw")
            key, after = chance.choice(list(zip(MOVE_KEYS, naive.options(state), strict=False)))
            bench.type(key)
            assert bench["foul"] == (after is None)
            state, side = (after, 1 - side) if after else (state, side)
        bench.type("r+++")


@pytest.mark.parametrize("table", ["solved", "stored"])
def test_three_heaps_with_moves_that_shift_between_them(table, tmp_path):
    moves = [
        {"to": "a - 1, b + 2, c", "when": "a > 0"},
        {"to": "a + 2, b, c - 1", "when": "c > 0"},
        {"to": "a, b, c + 2"},
    ]
    rules = {"start": ["K", 0, "S"], "range": {"K": [0, 3], "S": [0, 3]}, "moves": moves, "end": "a + b + c > 7"}
    naive, bench = Naive(rules), Bench(saved(rules, tmp_path, table=table))
    assert bench.machine.sweeps == (table == "solved")
    for k in range(4):
        for s in range(4):
            assert (bench["start1"], bench["start2"], shown(bench)) == (k, s, naive.outcome(naive.start(K=k, S=s)))
            bench.type("\x1b[A")
        bench.type("+\x1b[D")


def test_the_start_stays_in_its_range_and_cannot_change_during_a_game():
    bench = Bench(Heaps(start="S=17"))
    assert [(bench.type(keys), bench["a"])[1] for keys in ["", ">", ">>", "-", "<<<<"]] == [17, 27, 38, 37, 1]
    bench.type("t1+>")
    assert (bench["a"], bench["start1"]) == (2, 1)


def play_against_the_recursion(bench, naive, chance):
    """Every key is a foul or one of the game's moves, and the class on the panel is the recursion's."""
    heaps = bench.machine.plan.game.heaps
    states = [naive.start(S=bench["start1"])]
    for _ in range(25):
        if bench["winner"] != "none":
            assert any(naive.over(state) or not naive.moves(state) for state in states)
            return
        assert shown(bench) in [naive.outcome(state) or "draw" for state in states]
        bench.type(chance.choice(MOVE_KEYS[: len(bench.machine.plan.game.moves)]))
        if not bench["foul"]:  # Two moves can leave the same heaps, and differ in what is remembered.
            landed = tuple(bench[name] for name in heaps)
            states = [after for state in states for after in naive.moves(state) if after[0] == landed]
            assert states


@pytest.mark.parametrize("seed", [*range(10), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(10, 80))])
def test_random_games_with_for_and_powers(seed, tmp_path):
    chance = random.Random(seed)
    while True:
        rules = random_for_rules(chance)
        try:
            bench = Bench(saved(rules, tmp_path))
            break
        except BadInput as refusal:
            assert re.search(
                "a chip has room|a chip has 256|the limit is 65,536|allows a move|already over", str(refusal)
            )
    bench.type("t")
    naive = Naive(rules, most=40)
    for _ in range(3):
        play_against_the_recursion(bench, naive, chance)
        bench.type("r+++")


def test_a_for_move_has_a_key_for_each_value_that_is_ever_allowed(tmp_path):
    move = {"to": "a - 2**k", "for": "k = 0..a", "when": "2**k <= a"}
    rules = {"range": {"S": [1, 20]}, "moves": [move], "end": "a == 0"}
    machine = saved(rules, tmp_path)
    assert [move.text for move in machine.plan.game.moves] == ["a-1", "a-2", "a-4", "a-8", "a-16"]
    assert machine.sweeps
    with pytest.raises(BadInput, match="has 1,000 moves, one for each value of a for, and a chip has room for 33"):
        saved(rules | {"range": {"S": [1, 1000]}, "moves": [{"to": "a - k", "for": "k = 1..a"}]}, tmp_path)


def test_games_that_no_chip_can_hold(tmp_path):
    rules = {"start": [1, "S"], "range": {"S": [1, 9]}, "moves": ["+1", "*2"], "end": ">= 600"}
    with pytest.raises(BadInput, match="1024 x 1024 entries, and the limit is 65,536"):
        saved(rules, tmp_path)
    with pytest.raises(BadInput, match="endlessly many"):
        saved({**rules, "end": "== 7"}, tmp_path)
    with pytest.raises(
        Failure, match=r"does not fit the icestick: its tables hold [\d,]+ bits and the block RAMs 65,536"
    ):
        Design(saved({**rules, "end": ">= 200"}, tmp_path), find_board("icestick")).build()
