import pytest

from igroteka.hdl.machines import Bachet
from igroteka.sim import Bench
from tests.hdl.machines.minimax import best_takes, mover_wins


def check_every_position(bench, objects, max_take, last):
    """Games from several starts and with several takes, until the automaton has faced every number."""
    unseen = set(range(1, objects))
    while unseen:
        left = max(unseen) + 1
        bench.type("r" + "-" * (objects - left))
        while takes := [take for take in range(1, max_take + 1) if left - take in unseen]:
            faced = left - takes[0]
            unseen.remove(faced)
            bench.type(str(takes[0]))
            left = bench["left"]
            assert faced - left in best_takes(faced, max_take, last)
            assert bench["winner"] == ("none" if left else "first" if last == "loses" else "second")
        assert sum(map(sum, bench["lamps"])) == left


@pytest.mark.parametrize("last", ["loses", "wins"])
@pytest.mark.parametrize("max_take", range(1, 10))
def test_every_position_under_every_rule(max_take, last):
    check_every_position(Bench(Bachet(objects=99, max_take=max_take, last=last, pace=0)), 99, max_take, last)


def test_every_position_of_the_usual_game(play):
    check_every_position(play(Bachet()), 21, 3, "loses")


def test_the_human_loses_from_21_and_can_win_from_20(play):
    bench = play(Bachet())
    bench.type("123121")
    assert (bench["left"], bench["winner"], bench["turn"]) == (0, "second", "none")
    bench.type("r-33333")
    assert (bench["left"], bench["winner"]) == (0, "first")


@pytest.mark.parametrize(("max_take", "last"), [(3, "loses"), (9, "wins")])
def test_the_ring_shows_the_winning_take(play, max_take, last):
    bench = play(Bachet(max_take=max_take, last=last))
    for keys in ["", "+", "+", "-", "t2", "1", "3", "r"]:
        bench.type(keys)
        (ring,) = bench["ring"]
        assert sum(ring) == 1
        winning = [take for take in range(1, max_take + 1) if not mover_wins(bench["left"] - take, max_take, last)]
        assert [ring.index(1)] == (winning or [0])


def test_a_foul_changes_nothing_and_a_legal_move_clears_it(play):
    bench = play(Bachet())
    for key in "456789":
        bench.type(key)
        assert (bench["foul"], bench["left"]) == (1, 21)
    bench.type("33333")
    assert (bench["foul"], bench["left"]) == (0, 1)
    bench.type("2")
    assert (bench["foul"], bench["left"], bench["winner"]) == (1, 1, "none")


def test_objects_change_only_before_the_first_move_and_within_range(play):
    bench = play(Bachet())
    bench.type("+" * 90)
    assert bench["left"] == 99
    bench.type("2")
    assert bench["left"] == 96
    bench.type("+--")
    assert bench["left"] == 96
    bench.type("r" + "-" * 30)
    assert bench["left"] == 1


def test_two_players_keep_their_mode_through_a_new_game(play):
    bench = play(Bachet())
    bench.type("t3r2")
    assert (bench["left"], bench["turn"]) == (19, "second")
    bench.type("t")
    assert (bench["left"], bench["turn"]) == (17, "first")


def test_the_automaton_can_begin():
    bench = Bench(Bachet(first="automaton", last="wins"))
    assert (bench["left"], bench["turn"]) == (20, "second")
    bench.type("12312")
    assert bench["winner"] == "first"
