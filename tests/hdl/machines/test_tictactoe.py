import re
from functools import cache

import pytest

from igroteka.boards.export import to_verilog
from igroteka.boards.toolchain.tools import quietly, run_tool, scratch_folder
from igroteka.hdl.machines import TicTacToe
from tests.support import built

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def winner(board):
    for mark, side in ("x", "first"), ("o", "second"):
        if any(all(board[int(square)] == mark for square in line) for line in LINES):
            return side
    return "none" if "." in board else "draw"


def put(board, square):
    return board[:square] + "ox"[board.count(".") % 2] + board[square + 1 :]


@cache
def value(board):
    """For x, by minimax."""
    if winner(board) != "none":
        return {"first": 1, "second": -1, "draw": 0}[winner(board)]
    return (min, max)[board.count(".") % 2](value(put(board, square)) for square in range(9) if board[square] == ".")


def board_of(bench):
    return "".join("." if cell == "empty" else cell for row in bench["cells"] for cell in row)


def every_game(bench):
    """Yields the board after each human move, and after the answer. The machine has no state but its board."""
    ways, seen = [""], set()
    for keys in ways:
        bench.type("r" + keys)
        before = board_of(bench)
        assert (bench["winner"], bench["foul"]) == (winner(before), 0)
        for square in range(9) if winner(before) == "none" and before not in seen else ():
            if before[square] == ".":
                bench.type(f"r{keys}{square + 1}")
                yield put(before, square), board_of(bench)
                ways.append(f"{keys}{square + 1}")
        seen.add(before)


@pytest.mark.parametrize("first", ["human", "automaton"])
def test_every_move_of_every_game_keeps_the_minimax_value(long_play, first):
    bench = long_play(TicTacToe(first=first))
    assert board_of(bench).count(".") == (9 if first == "human" else 8)
    moves = list(every_game(bench))
    for asked, answered in moves:
        assert answered in ([put(asked, square) for square in range(9) if asked[square] == "."] or [asked])
        assert value(answered) == value(asked), (asked, answered)
    assert len(moves) > 60


def test_the_beatable_level_can_be_beaten_and_then_stops(long_play):
    moves = list(every_game(long_play(TicTacToe(level="beatable"))))
    wins = [(asked, answered) for asked, answered in moves if winner(asked) == "first"]
    assert wins and all(asked == answered for asked, answered in wins)


@pytest.mark.parametrize("key", "150")
def test_a_foul_costs_no_turn(play, key):
    bench = play(TicTacToe())
    bench.type("1" + key)
    assert (board_of(bench), bench["foul"]) == ("x...o....", 1)
    bench.type("2")
    assert (board_of(bench), bench["foul"]) == ("xxo.o....", 0)


def test_it_is_small():
    with scratch_folder({"machine.v": to_verilog(TicTacToe())}) as folder:
        log = run_tool(["yosys", "-l", "log", "-p", "read_verilog machine.v; synth_ice40"], folder, quietly, "")
    assert int(re.findall(r"(\d+) +SB_LUT4", log)[-1]) <= 78
    assert not re.search(r"\d +SB_RAM", log)
    assert built("tictactoe").report["logic_cells"] <= 370
