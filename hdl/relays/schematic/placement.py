"""Gives one rung its coordinates, and draws its wires."""

from collections import defaultdict
from itertools import accumulate, pairwise

from ..circuit import Load
from .captions import Captions, Line, cells_by_row
from .elements import UPRIGHT_HEIGHT, LabelCell, SymbolCell
from .graph import LEFT, OUTSIDE, RIGHT, SOURCE, Edge, Net
from .grid import Grid
from .lettering import text_width
from .sheet import Element, Point, Reference, Sheet, Text, Wire

TRACK, ROW_GAP, LINE_HEIGHT = 14, 6, 13
LIST_HEADING, LIST_SYMBOL, LIST_TEXT = 12, 22, 36  # How far a contact list is from the minus rail.


class Rung:
    """Between the rails it needs `width`, and then `load_width` for a last column of loads, if it has one.

    Beyond them it needs `list_width` for its contact lists.
    """

    def __init__(self, grid: Grid, captions: Captions) -> None:
        self._grid = grid
        self._first_number = captions.rung[grid.edges[0]] - grid.row[grid.edges[0]]
        self._labels = {edge: LabelCell(edge, captions) for edge in grid.edges if not edge.arc}
        self._symbols = [(cell, SymbolCell(cell, captions)) for cell in grid.cells if cell[0].arc]
        self._uprights = {edge: SymbolCell([edge], captions) for edge in grid.uprights}
        loads: dict[int, list[str]] = defaultdict(list)
        for row, (edge, *_) in cells_by_row(grid):
            if edge.arc and isinstance(edge.arc.branch, Load):
                loads[row].append(edge.arc.branch.name)
        self._lists = {row: captions.contact_list(names) for row, names in loads.items()}
        self._measure()
        ends_in_load = any(edge.is_load and grid.column(edge) == grid.width - 1 for edge in grid.edges)
        self.load_width = self._column_widths[-1] if ends_in_load else 0
        self.width = sum(self._column_widths) + sum(self._channel_widths) - self.load_width
        widths = [text_width(line.words, "note") for lines in self._lists.values() for line in lines]
        self.list_width = LIST_TEXT + max(widths) if widths else 0

    def _measure(self) -> None:
        grid = self._grid
        self._column_widths = [0] * grid.width
        self._channel_widths = [0] * (grid.width + 1)
        above, below = [18] * grid.height, [10] * grid.height
        rooms = [([edge], cell.room()) for edge, cell in self._labels.items()]
        rooms += [(edges, cell.room()) for edges, cell in self._symbols]
        for edges, room in rooms:
            column, row = grid.column(edges[0]), grid.row[edges[0]]
            self._column_widths[column] = max(self._column_widths[column], room.width)
            above[row] = max(above[row], room.above)
            below[row] = max(below[row], room.below)
        for net, bus in grid.buses.items():
            self._channel_widths[grid.rank[net]] = max(self._channel_widths[grid.rank[net]], TRACK * bus.track)
        for row, lines in self._lists.items():
            above[row] = max(above[row], _list_rise(lines) + LINE_HEIGHT // 2)
            below[row] = max(below[row], LINE_HEIGHT * len(lines) - _list_rise(lines) - LINE_HEIGHT // 2)

        gaps = [ROW_GAP] * grid.height
        for edge, cell in self._uprights.items():
            column = grid.rank[edge.tail]
            self._column_widths[column] = max(self._column_widths[column], cell.upright_width())
            gaps[grid.gap(edge)[0]] = UPRIGHT_HEIGHT
        self._rows = []  # The height of each row's wire, from the top of the rung.
        self._gaps = []  # The middle of the gap below each row.
        self.height = 0
        for row in range(grid.height):
            self._rows.append(self.height + above[row])
            self._gaps.append(self._rows[row] + below[row] + gaps[row] // 2)
            self.height += above[row] + below[row] + gaps[row]

    def draw(self, sheet: Sheet, left: int, right: int, top: int, load_width: int) -> dict[Net, list[Point]]:
        """Adds the rung to the sheet, between rails at `left` and `right`. Returns where it meets each rail.

        Rungs that are given the same `load_width` have their loads in line.
        """
        grid = self._grid
        rows = [top + y for y in self._rows]
        widths = [*self._column_widths[:-1], load_width] if self.load_width else self._column_widths
        channels, columns = self._spread(left, right, widths)
        terminals: dict[Net, dict[Point, None]] = defaultdict(dict)

        def attach(edges: list[Edge], element: Element) -> None:
            sheet.elements.append(element)
            for edge, throw in zip(edges, element.throws, strict=True):
                tail, head = reversed(throw.terminals) if edge.arc and edge.arc.backwards else throw.terminals
                terminals[edge.tail][tail] = terminals[edge.head][head] = None

        for edge, label_cell in self._labels.items():
            column = grid.column(edge)
            label = label_cell.label(columns[column], columns[column] + widths[column], rows[grid.row[edge]])
            sheet.labels.append(label)
            terminals[edge.head if edge.tail == SOURCE else edge.tail][label.at] = None
        for edges, cell in self._symbols:
            column = grid.column(edges[0])
            middle = columns[column] + widths[column] // 2
            attach(edges, cell.element(middle, [rows[grid.row[edge]] for edge in edges]))
        for edge, cell in self._uprights.items():
            row, _ = grid.gap(edge)
            centre = Point(channels[grid.rank[edge.tail]], top + self._gaps[row])
            attach([edge], cell.upright(centre, tail_on_top=grid.buses[edge.tail].bottom == row))

        for net, points in terminals.items():
            if net not in OUTSIDE:
                _wire_up(sheet, net.node, list(points), channels[grid.rank[net]] + TRACK * grid.buses[net].track)
        taps: dict[Net, list[Point]] = {}
        for rail, x in ((LEFT, left), (RIGHT, right)):
            taps[rail] = [Point(x, point.y) for point in terminals[rail]]
            sheet.wires += [Wire(rail.node, *sorted((point, Point(x, point.y)))) for point in terminals[rail]]
        self._draw_margins(sheet, left, right, rows)
        return taps

    def _spread(self, left: int, right: int, widths: list[int]) -> tuple[list[int], list[int]]:
        """The left edge of each channel and of each column. The spare width goes before the first load."""
        grid = self._grid
        load_columns = [grid.column(edge) for edge in grid.edges if edge.is_load]
        stretched = min(load_columns, default=grid.width)
        spare = right - left - sum(widths) - sum(self._channel_widths)
        steps = []
        for column, width in enumerate(widths):
            steps += [self._channel_widths[column] + (spare if column == stretched else 0), width]
        edges = list(accumulate(steps, initial=left))
        return edges[0::2], edges[1::2]

    def _draw_margins(self, sheet: Sheet, left: int, right: int, rows: list[int]) -> None:
        for number, y in enumerate(rows, self._first_number):
            sheet.texts.append(Text(str(number), Point(left - 10, y + 4), "rung", "end"))
        for row, lines in self._lists.items():
            for place, line in enumerate(lines):
                y = rows[row] - _list_rise(lines) + LINE_HEIGHT * place
                x = right + (LIST_HEADING if line.is_heading else LIST_TEXT)
                text = Text(line.words, Point(x, y + 4), "note", "start")
                sheet.references.append(Reference(line.owner, line.symbol, Point(right + LIST_SYMBOL, y), text))


def _list_rise(lines: list[Line]) -> int:
    """How far above its row a contact list begins. A short one is centred."""
    return LINE_HEIGHT * (min(len(lines), 4) - 1) // 2


def _wire_up(sheet: Sheet, node: str, terminals: list[Point], x: int) -> None:
    """Joins the terminals to a bus at `x`, with a dot wherever three or four wires meet."""
    heights = sorted({point.y for point in terminals})
    if len(heights) == 1:
        sheet.wires.append(Wire(node, *sorted(terminals)))
        return
    wires = [Wire(node, Point(x, upper), Point(x, lower)) for upper, lower in pairwise(heights)]
    wires += [Wire(node, *sorted((point, Point(x, point.y)))) for point in terminals if point.x != x]
    sheet.wires += wires
    for point in (Point(x, y) for y in heights):
        if sum(point in (wire.start, wire.end) for wire in wires) > 2:
            sheet.dots.append(point)
