"""What nextpnr says of a design: its size and speed, or why it could not be laid out."""

import json
import re
from typing import TypedDict

from ...hdl.errors import Failure
from ..catalogue import Board
from .tools import ToolFailure

#     ICESTORM_LC:  1432/ 1280   111%
UTILISATION = re.compile(r"(\w+): +(\d+)/ *(\d+) +\d+%")
MISSED_TIMING = re.compile(r"ERROR: Max frequency.*: ([\d.]+) MHz \(FAIL at ([\d.]+) MHz")


class Report(TypedDict):
    """The figures of a build's `report.json`."""

    board: str
    logic_cells: int
    logic_cells_available: int
    brams: int
    brams_available: int
    # Of the clock with the least margin. None in a design with no clock.
    fmax_mhz: float | None
    clock_mhz: float | None
    baud: int | None  # Of a machine's console.


def read_report(text: bytes, board: Board) -> Report:
    """`text` is the JSON that nextpnr's `--report` writes."""
    figures = json.loads(text)
    cells = figures["utilization"][board.family.cells]
    brams = figures["utilization"][board.family.brams]
    report = Report(
        board=board.name,
        logic_cells=cells["used"],
        logic_cells_available=cells["available"],
        brams=brams["used"],
        brams_available=brams["available"],
        fmax_mhz=None,
        clock_mhz=None,
        baud=None,
    )
    if clocks := figures["fmax"].values():
        tightest = min(clocks, key=lambda clock: clock["achieved"] / clock["constraint"])
        report["fmax_mhz"] = round(tightest["achieved"], 2)
        report["clock_mhz"] = round(float(tightest["constraint"]), 2)
    return report


def too_large(board: Board, why: str) -> Failure:
    return Failure(f"the design does not fit the {board.name}: {why}; make it smaller, or choose a larger --board")


def explain_failure(failure: ToolFailure, board: Board) -> Failure:
    """In a user's words, if the design is too large or too slow."""
    words = {board.family.cells: "logic cells", board.family.brams: "block RAMs"}
    for kind, used, available in UTILISATION.findall(failure.log):
        if int(used) > int(available):
            return too_large(board, f"it needs {used} {words.get(kind, kind)} and there are {available}")
    if missed := MISSED_TIMING.search(failure.log):
        reached, needed = missed.groups()
        return Failure(
            f"the design misses timing on the {board.name}: it reaches {reached} MHz and the clock is "
            f"{needed} MHz; put a register in its longest path"
        )
    return failure
