import pytest

from igroteka.hdl.machines import BachetLamps
from tests.hdl.machines.minimax import best_takes

KEYS = "abcdefghijklmnop"


def lamps(bench):
    return [bench[f"lamp{n}"] for n in range(1, 17)]


def test_every_position(play):
    bench = play(BachetLamps())
    for lit in range(1, 16):
        bench.type(f"rt{KEYS[:lit]}t ")
        assert bench["lit"] - lit in best_takes(16 - lit, 3, "wins")
        assert lamps(bench) == [1] * bench["lit"] + [0] * (16 - bench["lit"])
        assert bench["foul"] == 0


def test_the_automaton_lights_the_last_lamp_and_wins(play):
    bench = play(BachetLamps())
    bench.type("a ef ijk m")
    assert bench["winner"] == "none"
    bench.type(" ")
    assert (bench["lit"], bench["winner"]) == (16, "second")


def test_with_the_automaton_off_any_number_can_be_lit(play):
    bench = play(BachetLamps())
    bench.type(f"t{KEYS[:7]} {KEYS[7:9]} {KEYS[9:]}")
    assert (bench["lit"], bench["foul"], bench["winner"]) == (16, 0, "first")


@pytest.mark.parametrize(
    ("before", "wrong"),
    [("", "c"), ("abc", "d"), ("ab", "a"), ("a ", "b"), ("a e", "a")],
    ids=["out of order", "fourth lamp", "flipped back", "the automaton's lamp", "flipped back later"],
)
def test_a_wrong_toggle_holds_foul_until_it_is_put_back(play, before, wrong):
    bench = play(BachetLamps())
    bench.type(before)
    legal = dict(bench)
    bench.type(wrong)
    bench.wait(300)
    assert bench["foul"] == 1
    assert lamps(bench) == [legal[f"lamp{n}"] for n in range(1, 17)]
    bench.type(wrong)
    assert dict(bench) == legal


def test_a_toggle_that_went_up_early_must_come_down_first(play):
    bench = play(BachetLamps())
    bench.type("ba")
    assert (bench["lit"], bench["foul"]) == (1, 1)
    bench.type("bb")
    assert (bench["lit"], bench["foul"]) == (2, 0)


def test_the_button_with_nothing_lit_is_a_foul(play):
    bench = play(BachetLamps())
    bench.type("a  ")
    assert (bench["lit"], bench["foul"]) == (4, 1)
    bench.type("e")
    assert (bench["lit"], bench["foul"]) == (5, 0)


def test_a_new_game_puts_everything_back(play):
    bench = play(BachetLamps())
    fresh = dict(bench)
    bench.type("ab ep r")
    assert dict(bench) == fresh
