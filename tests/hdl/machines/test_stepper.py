import pytest

from igroteka.hdl.machines import Stepper
from igroteka.sim import Bench
from tests.hdl.machines.minimax import best_takes


def check_every_position(bench, objects, max_take, last):
    """Two players walk to each position, and then the automaton takes over the second's place."""
    for faced in range(1, objects):
        bench.restart()
        opening = "s " * faced if faced % 2 else "ss " + "s " * (faced - 2)
        if max_take == 1 and faced % 2 == 0:
            continue  # Only the first player ever faces these.
        bench.type(f"t{opening}t")
        position = bench["position"]
        assert position - faced in best_takes(objects - faced, max_take, last)
        assert [bench[f"lamp{n}"] for n in range(1, objects + 1)] == [n <= position for n in range(1, objects + 1)]
        assert bench["wiper"][0].index(1) == position
        assert bench["winner"] == ("none" if position < objects else "first" if last == "loses" else "second")


def test_every_position_of_the_usual_game(play):
    check_every_position(play(Stepper()), 21, 3, "loses")


@pytest.mark.parametrize(
    ("objects", "max_take", "last"), [(24, 4, "wins"), (12, 9, "loses"), (7, 1, "wins"), (9, 2, "loses")]
)
def test_every_position_with_the_banks_rewired(objects, max_take, last):
    check_every_position(Bench(Stepper(objects=objects, max_take=max_take, last=last)), objects, max_take, last)


def test_the_human_is_left_the_last_one(play):
    bench = play(Stepper())
    bench.type("s ss sss s ss s")
    assert (bench["position"], bench["winner"]) == (21, "second")
    bench.type("s ")
    assert (bench["position"], bench["winner"]) == (21, "second")


@pytest.mark.parametrize(("keys", "position"), [("ssss", 3), (" ", 0), ("s  ", 4)])
def test_a_foul_moves_nothing(play, keys, position):
    bench = play(Stepper())
    bench.type(keys)
    assert (bench["foul"], bench["position"]) == (1, position)


def test_it_homes_by_going_on_round_a_step_at_a_time(play):
    bench = play(Stepper())
    bench.type("s " * 5 + "r", gap=0)
    for position in [21, 22, 23, 24, 0]:
        assert bench.until(lambda position=position: bench["position"] == position) in (15, 30)
        assert bench["winner"] == "none"
    bench.type("ss ")
    assert bench["position"] == 4


def test_the_dial_gives_ten_pulses_a_second():
    bench = Bench(Stepper())
    bench.type("sss")
    assert 300 <= bench.now <= 350
