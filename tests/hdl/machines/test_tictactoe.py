import re
from functools import cache

import pytest

from igroteka.boards.export import to_verilog
from igroteka.boards.toolchain.tools import quietly, run_tool, scratch_folder
from igroteka.hdl.machines import TicTacToe
from igroteka.sim import Bench
from tests.support import built

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def winner(board):
    for mark, side in ("x", "first"), ("o", "second"):
        if any(all(board[int(at)] == mark for at in line) for line in LINES):
            return side
    return "none" if "." in board else "draw"


def put(board, at):
    return board[:at] + "ox"[board.count(".") % 2] + board[at + 1 :]


@cache
def value(board):
    """For x, by minimax."""
    if winner(board) != "none":
        return {"first": 1, "second": -1, "draw": 0}[winner(board)]
    return (min, max)[board.count(".") % 2](value(put(board, at)) for at in range(9) if board[at] == ".")


def board_of(bench):
    return "".join("." if it == "empty" else it for row in bench["cells"] for it in row)


def every_game(bench):
    """Yields the board after each human move, and after the answer. The machine has no state but its board."""
    ways, seen = [""], set()
    for keys in ways:
        bench.type("r" + keys)
        before = board_of(bench)
        assert (bench["winner"], bench["foul"]) == (winner(before), 0)
        for at in range(9) if winner(before) == "none" and before not in seen else ():
            if before[at] == ".":
                bench.type(f"r{keys}{at + 1}")
                yield put(before, at), board_of(bench)
                ways.append(f"{keys}{at + 1}")
        seen.add(before)


@pytest.mark.parametrize("first", ["human", "automaton"])
def test_every_move_of_every_game_keeps_the_minimax_value(first):
    bench = Bench(TicTacToe(first=first), "gates")
    assert board_of(bench).count(".") == (9 if first == "human" else 8)
    moves = list(every_game(bench))
    for asked, answered in moves:
        assert answered in ([put(asked, at) for at in range(9) if asked[at] == "."] or [asked])
        assert value(answered) == value(asked), (asked, answered)
    assert len(moves) > 60


def test_the_beatable_level_can_be_beaten_and_then_stops():
    moves = list(every_game(Bench(TicTacToe(level="beatable"), "gates")))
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
    assert int(re.findall(r"(\d+) +SB_LUT4", log)[-1]) <= 138
    assert not re.search(r"\d +SB_RAM", log)
    assert built("tictactoe").report["logic_cells"] <= 480
