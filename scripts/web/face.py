"""The panel's picture as HTML. It keeps its character grid, cut at its gutters so that it wraps on a phone."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

from ...hdl.panel import Grid, Look, Number, Panel, Toggle
from ...hdl.panel.picture import Field, Line, width
from .controls import typing

PHONE_COLUMNS, NARROWEST = 40, 9
FIELD = "\0"
Rows = list[list[tuple[str, Field | None]]]  # By character: itself, and the field that starts there.


def face(panel: Panel) -> str:
    paragraphs = ([_characters(it) for it in lines] for filled, lines in groupby(panel.body, bool) if filled)
    return "\n".join(_paragraph(panel, rows) for rows in paragraphs)


def _characters(line: Line) -> list[tuple[str, Field | None]]:
    found: list[tuple[str, Field | None]] = []
    for piece in line:
        if isinstance(piece, Look):
            found += ((it, None) for it in piece.text)
        else:
            found += [(FIELD, piece), *[(FIELD, None)] * (width(piece) - 1)]
    return found


def _texts(rows: Rows) -> list[str]:
    return ["".join(character for character, _ in row) for row in rows]


def _paragraph(panel: Panel, rows: Rows) -> str:
    if not any(FIELD in text for text in _texts(rows)):
        return f'<p class="notice">{escape(" ".join(_texts(rows)))}</p>'
    columns = max(map(len, rows))
    blocks = _cut([row + [(" ", None)] * (columns - len(row)) for row in rows])
    return f'<div class="shelf">{"".join(_block(panel, it) for it in blocks)}</div>'


def _grids(rows: Rows) -> list[Grid]:
    return [field.indicator for row in rows for _, field in row if field and isinstance(field.indicator, Grid)]


def _cut(rows: Rows) -> Iterator[Rows]:
    """At the first gutter or dividing line, for as long as a block is too wide or holds a board."""
    columns = ["".join(it) for it in zip(*_texts(rows), strict=True)]
    used = "".join(" " if not it.strip() or (len(it) > 2 and not it.strip("|")) else "x" for it in columns)
    start, end = len(used) - len(used.lstrip()), len(used.rstrip())
    gutter = re.compile(r"(?<=x{10}) {2,}(?=x)| {3,}(?=x)").search(used, start + NARROWEST)
    divided = gutter and "|" in "".join(columns[gutter.start() : gutter.end()])
    if gutter and (divided or end - start > PHONE_COLUMNS or any(it.keys for it in _grids(rows))):
        yield from _cut([row[: gutter.start()] for row in rows])
        yield from _cut([row[gutter.end() :] for row in rows])
    else:
        filled = [at for at, text in enumerate(_texts(rows)) if text.strip()]
        yield [row[start:end] for row in rows[filled[0] : filled[-1] + 1]]


def _block(panel: Panel, rows: Rows) -> str:
    """A grid's cells are made square. Squares that can be clicked need no ruling between their rows."""
    tall = [it for it in _grids(rows) if it.rows > 2]
    pitch = min((max(2, it.cell.width + len(it.gap.text)) for it in tall), default=3)
    if any(it.keys for it in tall):
        rows = [row for row, text in zip(rows, _texts(rows), strict=True) if not re.fullmatch(r" *(-+\+)+-+ *", text)]
    texts = _texts(rows)
    lines = [
        "".join(_field(panel, field) if field else _character(texts, y, x) for x, (_, field) in enumerate(row)).rstrip()
        for y, row in enumerate(rows)
    ]
    size = "board" if any(it.keys for it in tall) else "table" if tall else "legend"
    style = f"--columns:{len(rows[0])};--pitch:{min(pitch, 4)}ch"
    return f'<div class="block {size}" style="{style}">' + "".join(f"<div>{it}</div>" for it in lines) + "</div>"


def _character(texts: list[str], y: int, x: int) -> str:
    """A frame drawn with + - | becomes lines."""

    def at(dy: int, dx: int) -> str:
        return texts[y + dy][x + dx : x + dx + 1] if 0 <= y + dy < len(texts) and x + dx >= 0 else ""

    here, ways = at(0, 0), ""
    if any(it.start() <= x < it.end() for it in re.finditer(r"\+(-{3,}\+)+", texts[y])):
        beside = {"n": at(-1, 0) == "|", "s": at(1, 0) == "|", "w": at(0, -1) == "-", "e": at(0, 1) == "-"}
        ways = "ew" if here == "-" else "".join(way for way, joined in beside.items() if joined)
    elif here == "|" and {at(-1, 0), at(1, 0)} <= {"|", "+"}:
        ways = "ns"
    return f'<i class="line {" ".join(ways)}"></i>' if ways else escape(here.strip(FIELD))


def _field(panel: Panel, field: Field) -> str:
    it, name = field.indicator, escape(field.name)

    def slot(columns: int, classes: str, label: str, *, key: str = "", cell: int = 0) -> str:
        tag, more = (
            ("button", f'{typing(key)} aria-label="{escape(label)}"') if key else ("span", f'title="{escape(label)}"')
        )
        shows = f'data-shows="{name}" data-cell="{cell}"'
        return f'<{tag} class="slot {classes}" style="--w:{columns}ch" {shows} {more}></{tag}>'

    if not isinstance(it, Grid):
        toggle = panel.controls.get(field.name)
        classes = f"nixie {it.colour}" if isinstance(it, Number) else ""
        return slot(it.width, classes, field.name, key=toggle.words[0][0] if isinstance(toggle, Toggle) else "")
    gap = len(it.gap.text)
    keys = [it.keys(field.row, column) if it.keys else "" for column in range(it.columns)]
    cells = [
        slot(
            it.cell.width + gap,
            "cell" + (f" square shade{(field.row + column) % 2}" if key else ""),
            key or field.name,
            key=key,
            cell=field.row * it.columns + column,
        )
        for column, key in enumerate(keys)
    ]
    # Typing reaches the squares, so the Tab key need not.
    return (
        f'<span class="cells" style="--gap:{gap}ch">{"".join(cells).replace("<button", "<button tabindex=-1")}</span>'
    )
