"""A panel's layout as HTML."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import TypedDict
from xml.etree.ElementTree import Element

from ...hdl.errors import BadInput
from ...hdl.language import _
from ...hdl.panel import Board, Cell, Grid, Group, Item, Layout, Look, Note, Panel, Stack, When
from ...hdl.panel.captions import Case, find_sources, tabulate
from ...hdl.panel.phrase import translated
from .controls import control, keys_of, unplaced_controls
from .markup import html, tag
from .widgets import cell_slot, label, sign, slot


class Table(TypedDict):
    """`rows` has a place in `outcomes` for the values of the `sources`, joined by commas."""

    sources: list[str]
    rows: dict[str, int]
    outcomes: list[str | bool]


class Face:
    """Turns items into elements. Those that depend on several values refer to its `tables` by number."""

    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.tables: list[Table] = []

    def regions(self, layout: Layout) -> list[Element]:
        desk = [*self.items(layout.desk), *unplaced_controls(self.panel, set(layout.names()))]
        return [
            tag("div.status", *self.items(layout.status), role="status"),
            tag("div.main", *self.items(layout.main)),
            tag("div.side", *self.items(layout.side)),
            tag("div.desk", *desk, role="group", aria_label=_("Controls")),
            tag("div.more", *self.items(layout.more)),
        ]

    def items(self, items: Sequence[Item]) -> list[Element]:
        return [self.item(item) for item in items]

    def item(self, item: Item) -> Element:
        match item:
            case Group(items, heading, across):
                row = tag(f"div.row.{'ruled' if across else 'free'}", *self.items(items), style=f"--across:{across}")
                return tag("div.group", row, tag("span.label", translated(heading)))
            case Stack(items):
                return tag("div.stack", *self.items(items))
            case Note(text):
                return tag("p.note", translated(text))
            case When(sources, holds, items):
                cases = tabulate(find_sources(sources, self.panel.showable), holds)
                table = self._table(sources, {case: bool(held) for case, held in cases.items()})
                return tag("div.when", *self.items(items), data_when=table)
            case Cell():
                return self._cell(item)
            case Board():
                return self._board(item)
        return self._named(item)

    def caption(self, name: str) -> Element:
        caption = self.panel.captions[name]
        signs = {case: html(sign(look)) for case, look in caption.looks.items()}
        return tag("span.slot", data_says=self._table(list(caption.sources), signs))

    def _named(self, name: str) -> Element:
        panel = self.panel
        if name in panel.controls:
            return control(panel, name)
        if name in panel.captions:
            return tag("div.readout", self.caption(name), tag("span.label", translated(panel.labels.get(name, ""))))
        indicator = panel.showable[name]
        if isinstance(indicator, Grid):
            return self._board(Board(name))
        return tag("div.readout", slot(name, indicator), tag("span.label", label(panel, name)))

    def _grid(self, name: str) -> Grid:
        grid = self.panel.outputs.get(name)
        if not isinstance(grid, Grid):
            raise BadInput(f"the layout takes {name} for a grid, which it is not")
        return grid

    def _cell(self, cell: Cell) -> Element:
        grid = self._grid(cell.name)
        if not (0 <= cell.row < grid.rows and 0 <= cell.column < grid.columns):
            raise BadInput(f"the grid {cell.name} has no cell in row {cell.row}, column {cell.column}")
        element = self.square(cell.name, cell.row, cell.column)
        return tag(f"span.tinted.{Look('', cell.colour).colour}", element) if cell.colour else element

    def square(self, name: str, row: int, column: int) -> Element:
        """A cell, in a button if it has keys. Typing reaches those, so the Tab key need not."""
        grid = self._grid(name)
        element = cell_slot(name, grid, row, column)
        if not (grid.keys and (word := grid.keys(row, column))):
            return element
        shade = (row + column) % 2
        return tag(f"button.square.shade{shade}", element, data_types=keys_of(word), aria_label=word, tabindex=-1)

    def _board(self, board: Board) -> Element:
        grid = self._grid(board.name)
        cells = [self.square(board.name, *place) for place in product(range(grid.rows), range(grid.columns))]
        across = board.across or grid.columns
        rows = [tag("div.rank", *cells[start : start + across]) for start in range(0, len(cells), across)]
        squares = tag(f"div.squares.{'folded' if board.across else 'whole'}", *rows)
        if board.swipes:
            squares.set("data-swipes", "")
        return tag(
            "div.board",
            tag("span.label", translated(self.panel.labels.get(board.name, ""))),
            tag("div.axis.rows", *(tag("span", text) for text in board.rows)),
            squares,
            tag("div.axis.columns", *(tag("span", text) for text in board.columns)),
            style=f"--columns:{across};--rows:{len(rows)}",
        )

    def _table(self, sources: Sequence[str], cases: Mapping[Case, str | bool]) -> int:
        places: dict[str | bool, int] = {}
        rows = {",".join(map(str, case)): places.setdefault(outcome, len(places)) for case, outcome in cases.items()}
        self.tables.append({"sources": list(sources), "rows": rows, "outcomes": list(places)})
        return len(self.tables) - 1
