"""The face of a panel that has no layout: its picture, character for character."""

from itertools import groupby
from xml.etree.ElementTree import Element

from ...hdl.panel import Board, Grid, Group, Item, Layout, Look, Note, Panel
from ...hdl.panel.captions import CaptionTable
from ...hdl.panel.picture import Field, Line, width
from .face import Face
from .markup import tag
from .widgets import slot

PHONE_COLUMNS = 42  # That can be read on a phone. Longer lines wrap there.


def sketch(face: Face) -> list[Element]:
    """The regions. A grid cannot wrap, so a phone gets a plain layout if one is too wide, or has keys to hit."""
    panel = face.panel
    columns = max((sum(map(width, line)) for line in panel.body), default=0)
    grids = [grid for grid in panel.outputs.values() if isinstance(grid, Grid)]
    lines = (tag("div", *_pieces(face, line)) for line in panel.body)
    picture = tag("div.sketch", *lines, style=f"--columns:{max(columns, 1)}")

    status, main, *others = face.regions(Layout(main=[]))
    if grids and (columns > PHONE_COLUMNS or any(grid.keys for grid in grids)):
        main.extend([tag("div.wide-only", picture), tag("div.narrow-only", *face.items(_listing(panel)))])
    else:
        main.append(picture)
    return [status, main, *others]


def _pieces(face: Face, line: Line) -> list[Element | str]:
    return [piece.text if isinstance(piece, Look) else _field(face, piece) for piece in line]


def _field(face: Face, field: Field) -> Element:
    indicator = field.indicator
    if isinstance(indicator, Grid):
        cells = (face.square(field.name, field.row, column) for column in range(indicator.columns))
        gap = len(indicator.gap.text)
        return tag("span.cells", *cells, style=f"--pitch:{indicator.cell.width + gap}ch;--gap:{gap}ch")
    shown = face.caption(field.name) if isinstance(indicator, CaptionTable) else slot(field.name, indicator)
    return tag("span.field", shown, style=f"--width:{indicator.width}ch")


def _listing(panel: Panel) -> list[Item]:
    """The picture's paragraphs of plain text, then the grids, then the other indicators under their names."""
    notes: list[Item] = []
    for is_filled, lines in groupby(panel.body, bool):
        pieces = [piece for line in lines for piece in line]
        texts = [piece.text for piece in pieces if isinstance(piece, Look)]
        if is_filled and len(texts) == len(pieces):
            notes.append(Note(" ".join(texts)))
    boards = [Board(name) for name, indicator in panel.outputs.items() if isinstance(indicator, Grid)]
    scalars = [name for name, indicator in panel.outputs.items() if not isinstance(indicator, Grid)]
    return [*notes, *boards, Group([*panel.captions, *scalars])]
