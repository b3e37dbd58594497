import random
from itertools import product
from statistics import mean

import pytest

from igroteka.hdl.machines import Battleship
from igroteka.sim import Bench

SQUARES = list(product(range(10), repeat=2))


def name(square):
    return f"{'abcdefghij'[square[0]]}{square[1]}"


def showing(bench, grid, *views):
    rows = bench[grid]
    return {(x, y) for x, y in SQUARES if rows[y][x] in views}


def around(squares):
    return {(x + dx, y + dy) for x, y in squares for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


def ships_of(squares):
    """Squares that touch, even aim a corner, count as one ship, so ships that touch give wrong sizes."""
    ships, left = [], set(squares)
    while left:
        ship = {left.pop()}
        while more := around(ship) & left:
            ship, left = ship | more, left - more
        assert len({x for x, _ in ship}) == 1 or len({y for _, y in ship}) == 1
        ships.append(ship)
    assert sorted(map(len, ships)) == [1, 1, 1, 1, 2, 2, 2, 3, 3, 4]
    return ships


def watch_a_game(bench, chance):
    """Shoots at random. Returns the automaton's shots, each with its result, after checking them."""
    ships, shots, shot = ships_of(showing(bench, "fleet", "ship")), [], set()
    for square in chance.sample(SQUARES, 100):
        bench.type(name(square), gap=0)
        while bench["turn"] == "second":
            bench.until(lambda: bench["its_shots"] > len(shots))
            aim = "abcdefghij".index(bench["its_file"]), bench["its_rank"]
            hits = shot & set().union(*ships)
            wounded = {hit for ship in ships if not ship <= shot for hit in ship & shot}
            assert aim not in shot | around(hits - wounded)
            assert not any(abs(aim[0] - x) == abs(aim[1] - y) == 1 for x, y in hits)
            assert not wounded or aim in around(wounded)
            shot.add(aim)
            struck = [ship for ship in ships if aim in ship]
            assert bench["its_result"] == ("miss" if not struck else "sunk" if struck[0] <= shot else "hit")
            shots.append((aim, bench["its_result"]))
        if bench["winner"] != "none":
            break
    assert (bench["winner"], bench["afloat"]) == ("second", 0)
    enemy = ships_of(showing(bench, "enemy", "ship", "hit", "sunk"))
    sunk = showing(bench, "enemy", "sunk")
    assert bench["enemy_afloat"] == sum(not ship <= sunk for ship in enemy)
    return shots


def test_it_deals_legal_fleets_and_shoots_sensibly(play):
    watch_a_game(play(Battleship(pace=1)), random.Random(0))


def test_it_never_peeks(long_play):
    """With the same plan and the same results so far, it makes the same next shot, whatever the fleet."""
    bench, chance, nexts = long_play(Battleship(pace=1)), random.Random(1), {}
    for _ in range(8):
        bench.type("r")
        shots = watch_a_game(bench, chance)
        for known in range(1, len(shots)):
            assert nexts.setdefault(tuple(shots[:known]), shots[known][0]) == shots[known][0]
    assert sum(len(history) == 1 for history in nexts) < 5  # One opening for each plan, so games could be compared.


def test_the_human_can_win_and_a_foul_costs_no_turn(play):
    spy, bench, chance = Bench(Battleship(pace=0)), play(Battleship(pace=0)), random.Random(0)
    spy.type("".join(map(name, chance.sample(SQUARES, 100))))
    first, *rest = sorted(showing(spy, "enemy", "ship", "hit", "sunk"))
    bench.type(name(first))
    for keys in name(first), "k5", "Z0":
        bench.type(keys + " ")
        assert (bench["foul"], bench["turn"], bench["its_shots"]) == (1, "first", 0)
    assert not showing(bench, "enemy", "ship")
    bench.type("".join(map(name, rest)))
    assert [bench[key] for key in ("winner", "enemy_afloat", "its_shots", "foul")] == ["first", 0, 0, 0]


@pytest.mark.parametrize("games", [pytest.param(500, marks=pytest.mark.sweep), 60])
def test_its_mean_number_of_shots(long_play, games):
    bench, chance = long_play(Battleship(pace=0)), random.Random(0)
    counts, fleets = [], set()
    for _ in range(games):
        bench.wait(chance.randrange(20))
        bench.type("r ")
        fleets.add(frozenset(showing(bench, "fleet", "ship")))
        for square in chance.sample(SQUARES, 75):
            bench.type(name(square))
        assert bench["winner"] == "second"
        counts.append(bench["its_shots"])
    print(f"mean of {games}: {mean(counts):.2f}")
    assert len(fleets) > 0.9 * games
    assert mean(counts) <= (57 if games >= 500 else 58.5)
