"""Sets the rungs in columns on a sheet of a page's proportions, with their rails and the frames of the parts."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ..circuit import Circuit, Instance
from .captions import Captions, node_name
from .flow import orient
from .graph import LEFT, RIGHT, Net
from .lettering import text_width, wrap
from .placement import Rung
from .rungs import divide
from .sheet import Frame, Label, Point, Sheet, Text, Wire

MARGIN, TITLE_HEIGHT, RAIL_HEAD, COLUMN_GAP, RUNG_GAP = 24, 44, 16, 28, 10
FRAME_STEP, FRAME_HEAD, FRAME_FOOT = 8, 28, 8
NARROWEST = 288
NOTE_LINE, NOTE_GAP = 14, 6
PAGE_WIDTH, PAGE_HEIGHT = 720, 1040  # What A4 holds at full size, inside its margins.


class Block(NamedTuple):
    instance: Instance
    rung: Rung


def lay_out(circuit: Circuit, title: str, notes: Iterable[str] = ()) -> Sheet:
    """`notes` are paragraphs for the foot of the sheet."""
    grids = divide(orient(circuit))
    captions = Captions(circuit, [grid for _, grid in grids])
    blocks = [Block(instance, Rung(grid, captions)) for instance, grid in grids]
    number_width = 12 + text_width(str(sum(grid.height for _, grid in grids)), "rung")

    sheet = Sheet(title)
    if title:
        sheet.texts.append(Text(title, Point(MARGIN, MARGIN + 14), "title", "start"))
    columns = _best_columns(blocks, number_width)
    left = MARGIN
    for column in columns:
        column.draw(sheet, left, MARGIN + TITLE_HEIGHT)
        left += column.width + COLUMN_GAP
    width, sheet.height = _size(columns)
    sheet.width = max(width, text_width(title, "title") + 2 * MARGIN)
    _add_notes(sheet, notes)
    return sheet


def _add_notes(sheet: Sheet, notes: Iterable[str]) -> None:
    for note in notes:
        sheet.height += NOTE_GAP
        for line in wrap(note, "note", sheet.width - 2 * MARGIN):
            sheet.height += NOTE_LINE
            sheet.texts.append(Text(line, Point(MARGIN, sheet.height - MARGIN), "note", "start"))


def _shared_depth(first: Instance, second: Instance) -> int:
    return next((depth for depth, use in enumerate(first) if second[depth : depth + 1] != (use,)), len(first))


def _heading(instance: Instance) -> str:
    part, name = instance[-1]
    return f"{name}: {part}"


class _Column:
    def __init__(self, blocks: list[Block], number_width: int) -> None:
        self._blocks = blocks
        instances = {block.instance[: depth + 1] for block in blocks for depth in range(len(block.instance))}
        self._inset = FRAME_STEP * max(map(len, instances), default=0)
        headings = [text_width(_heading(instance), "part") + 24 for instance in instances]
        rungs = [block.rung for block in blocks]
        self._load_width = max(rung.load_width for rung in rungs)
        widths = [rung.width + (self._load_width if rung.load_width else 0) for rung in rungs]
        self._span = max(NARROWEST, *headings, *widths)
        after_rail = max(12, *(rung.list_width for rung in rungs)) + self._inset
        self._before_rail = self._inset + number_width
        self.width = self._before_rail + self._span + after_rail

        self._tops: list[int] = []
        self._frames: list[tuple[Instance, int, int]] = []  # With the top and the bottom of each.
        self.height = RAIL_HEAD
        self._stack()

    def _stack(self) -> None:
        current: Instance = ()
        frame_tops: list[int] = []
        for block in [*self._blocks, None]:
            instance = block.instance if block else ()
            shared = _shared_depth(current, instance)
            while len(frame_tops) > shared:
                self._frames.append((current[: len(frame_tops)], frame_tops.pop(), self.height))
                self.height += FRAME_FOOT
            while len(frame_tops) < len(instance):
                frame_tops.append(self.height + 4)
                self.height += FRAME_HEAD
            if block:
                self._tops.append(self.height)
                self.height += block.rung.height + RUNG_GAP
            current = instance

    def draw(self, sheet: Sheet, left: int, top: int) -> None:
        rails = {LEFT: left + self._before_rail, RIGHT: left + self._before_rail + self._span}
        taps: dict[Net, list[Point]] = {LEFT: [], RIGHT: []}
        for block, y in zip(self._blocks, self._tops, strict=True):
            for rail, points in block.rung.draw(sheet, rails[LEFT], rails[RIGHT], top + y, self._load_width).items():
                taps[rail] += points
        for rail, x in rails.items():
            head = Point(x, top + 8)
            sign = Text(node_name(rail.node), Point(x, top - 4), "rail")
            sheet.labels.append(Label(rail.node, head, "rail", (sign,)))
            points = [head, *sorted(taps[rail]), Point(x, top + self.height)]
            sheet.wires += [Wire(rail.node, upper, lower) for upper, lower in pairwise(points)]
            sheet.dots += taps[rail]
        for instance, upper, lower in self._frames:
            inset = FRAME_STEP * (len(instance) - 1)
            heading = Text(_heading(instance), Point(rails[LEFT] + 12, top + upper + 17), "part", "start")
            corners = Point(left + inset, top + upper), Point(left + self.width - inset, top + lower)
            sheet.frames.append(Frame(instance, *corners, heading))


def _size(columns: list[_Column]) -> tuple[int, int]:
    width = sum(column.width + COLUMN_GAP for column in columns) - COLUMN_GAP
    return width + 2 * MARGIN, TITLE_HEIGHT + max(column.height for column in columns) + 2 * MARGIN


def _best_columns(blocks: list[Block], number_width: int) -> list[_Column]:
    """The columns that print largest on a page, either way up. If one column fits the page, it is not divided."""

    def reduction(columns: list[_Column]) -> float:
        short, long = sorted(_size(columns))
        return max(short / PAGE_WIDTH, long / PAGE_HEIGHT, 1)

    whole = _Column(blocks, number_width)
    most = 2 + math.isqrt(3 * whole.height // NARROWEST)
    choices = [[whole]]
    for count in range(2, most + 1):
        runs = _runs(blocks, whole.height // count, number_width)
        choices.append([_Column(run, number_width) for run in _balance(runs, count, number_width)])
    return min(choices, key=reduction)


def _runs(blocks: list[Block], height: int, number_width: int, depth: int = 0) -> list[list[Block]]:
    """The blocks that stay in one column: those of a part, unless it is taller than `height`."""
    runs: list[list[Block]] = []
    for _, members in groupby(blocks, key=lambda block: block.instance[depth : depth + 1]):
        run = list(members)
        if len(run[0].instance) <= depth:
            runs += [[block] for block in run]
        elif _Column(run, number_width).height <= height:
            runs.append(run)
        else:
            runs += _runs(run, height, number_width, depth + 1)
    return runs


def _balance(runs: list[list[Block]], count: int, number_width: int) -> list[list[Block]]:
    """Each run goes to the column that its middle would fall in, if the whole were cut into equal lengths."""
    heights = [_Column(run, number_width).height - RAIL_HEAD for run in runs]
    total = sum(heights)
    columns: dict[int, list[Block]] = defaultdict(list)
    for run, height, bottom in zip(runs, heights, accumulate(heights), strict=True):
        columns[(bottom - height // 2) * count // total] += run
    return list(columns.values())
