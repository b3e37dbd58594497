from itertools import product

import pytest

from igroteka.hdl.machines import Knight

ROUNDS = [["b4", "d2"], ["c5", "c7", "e3", "g3"], ["d6", "d8", "f4", "h4"]]
LAMPS = [*ROUNDS[0], *ROUNDS[1], *ROUNDS[2], "f6", "g7", "h8", "lost"]
RELAYS = ["p1", "p2", "p3", "p4", "p5"]
GAMES = list(product(*ROUNDS))
CHEATS = {
    "the button alone": (" ", ""),
    "a square without contacts": ("c3 ", ""),
    "a dead square after a move": ("d2 a8 ", "f6 p1"),
    "a take-back": ("b4 d2 ", "f6 p1"),
    "a take-back in round two": ("b4 c5 e3 ", "g7 p1 p2 p3"),
    "skipping round one": ("c5 ", "c5"),
    "skipping two rounds": ("h4 ", "h4"),
    "skipping round two": ("d2 d6 ", "d6 f6 p1"),
    "moving on without the button": ("d2c5 ", "c5"),
    "no button in round two": ("d2 c5d6 ", "d6 p1 p3"),
    "straight to h8": ("h8 ", ""),
    "going back after losing": ("d2 e3 f4 b4 ", "h8 lost p1 p2 p3 p4 p5"),
}


def lit(bench):
    return " ".join(name for name in LAMPS + RELAYS if bench[name])


@pytest.mark.parametrize("first", ROUNDS[0])
def test_all_32_games(play, first):
    bench = play(Knight())
    for _, second, third in [game for game in GAMES if game[0] == first]:
        for keys, expected in [
            (first, first),
            (" ", "f6 p1"),
            (second, f"{second} p1 p3"),
            (" ", "g7 p1 p2 p3"),
            (third, f"{third} p1 p2 p3 p5"),
            (" ", "h8 lost p1 p2 p3 p4 p5"),
            ("r", ""),
        ]:
            bench.type(keys)
            assert lit(bench) == expected
            assert ("You lost" in bench.screen) == ("lost" in expected)


@pytest.mark.parametrize(("keys", "expected"), CHEATS.values(), ids=CHEATS)
def test_cheats(play, keys, expected):
    bench = play(Knight())
    bench.type(keys)
    assert lit(bench) == expected


def test_the_board_offers_exactly_the_3_1_leaps(play):
    bench = play(Knight())
    for keys, (file, rank) in [("", (0, 0)), ("d2 ", (5, 5)), ("e3 ", (6, 6))]:
        bench.type(keys)
        cells = {(x, 7 - y): cell for y, row in enumerate(bench["board"]) for x, cell in enumerate(row)}
        leaps = {(x, y) for x, y in cells if {abs(x - file), abs(y - rank)} == {1, 3}}
        assert {square for square, cell in cells.items() if cell == "open"} == leaps
        assert cells[file, rank] == ("answer" if keys else "plug")


def test_relays_take_15_ms_to_pull_in_and_8_to_drop(play):
    bench = play(Knight())
    bench.type("d2 ", gap=0)
    assert bench.until(lambda: bench["p1"]) == 15
    bench.type("r", gap=0)
    assert bench.until(lambda: not bench["p1"]) == 8
