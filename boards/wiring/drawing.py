"""Draws headers and chips as a schematic, in SVG. Wires with the same name are joined."""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from typing import Literal, NamedTuple

COLUMNS = 3
LONGEST_LABEL, NOTE_LENGTH = 20, 170  # In characters.
# In pixels.
COLUMN_WIDTH, BOX_WIDTH = 400, 84
ROW_HEIGHT, NOTE_HEIGHT, BLOCK_TITLE_HEIGHT = 30, 18, 16
LEFT_MARGIN, TOP_MARGIN, BLOCK_SPACING = 20, 56, 48
STYLE = """
text { font: 12px "DejaVu Sans", Verdana, sans-serif; fill: #222 } .title { font-size: 16px; font-weight: bold }
.name { font-weight: bold } .small { font-size: 9px; fill: #555 } .net { fill: #17607d }
path, rect, circle { fill: none; stroke: #222; stroke-width: 1.2 } .box { fill: #eef3f6 } .led { fill: #ffd24d }
"""
# Each symbol starts at its pin, at the origin, and runs to the right.
RESISTOR_AND_LED = [
    '<path d="M0 0h26m32 0h24m12 0h40M94 -7v14M92 -9l4 -4m2 5l4 -4"/>',
    '<rect x="26" y="-5" width="32" height="10"/><path class="led" d="M82 -7v14l12 -7z"/>',
]
SWITCH = '<path d="M0 0h84l20 -9m2 9h28"/><circle cx="84" r="1.8"/><circle cx="106" r="1.8"/>'
PULL_UP = [
    '<path d="M8 0v-10h8m22 0h6"/><rect x="16" y="-13" width="22" height="6"/>',
    '<text class="small net" x="46" y="-7">3V3</text><text class="small" x="18" y="10">10k</text>',
]
GROUND = '<path d="M134 0v5m-7 0h14m-11 3h8m-5 3h2"/>'
STUB = '<path d="M0 0h36"/>'

Kind = Literal["lamp", "contact", "pulled-up contact", "wire"]


class Row(NamedTuple):
    """A pin of a header or a chip, and what is connected to it."""

    pin: str
    kind: Kind
    label: str
    package: str = ""  # The FPGA's pin behind a header's.


class Block(NamedTuple):
    """A header or a chip."""

    title: str
    rows: Sequence[Row]


def draw(title: str, blocks: Sequence[Block], notes: Sequence[str], *, ohms: int) -> str:
    """Each block goes to the foot of the shortest column, and the notes go under them all."""
    shapes = []
    bottoms = [TOP_MARGIN] * COLUMNS
    for block in blocks:
        top = min(bottoms)
        column = bottoms.index(top)
        left = LEFT_MARGIN + column * COLUMN_WIDTH
        shapes += [f'<g transform="translate({left} {top})">', *_block(block, ohms), "</g>"]
        bottoms[column] += ROW_HEIGHT * len(block.rows) + BLOCK_SPACING

    y = max(bottoms)
    for note in [*notes, "Wires with the same blue name are joined."]:
        for line in textwrap.wrap(note, NOTE_LENGTH):
            shapes.append(f'<text x="{LEFT_MARGIN}" y="{y}">{escape(line)}</text>')
            y += NOTE_HEIGHT

    width, height = LEFT_MARGIN + COLUMNS * COLUMN_WIDTH, y + 4
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}">',
            f'<style>{STYLE}</style><rect width="100%" height="100%" style="fill: #fff; stroke: none"/>',
            f'<text class="title" x="{LEFT_MARGIN}" y="30">{escape(title)}</text>',
            *shapes,
            "</svg>\n",
        ]
    )


def _block(block: Block, ohms: int) -> Iterator[str]:
    height = ROW_HEIGHT * len(block.rows)
    yield f'<text class="name" y="8">{escape(block.title)}</text>'
    yield f'<rect class="box" y="{BLOCK_TITLE_HEIGHT}" width="{BOX_WIDTH}" height="{height}" rx="4"/>'
    for number, row in enumerate(block.rows):
        middle = BLOCK_TITLE_HEIGHT + ROW_HEIGHT * number + ROW_HEIGHT // 2
        yield f'<g transform="translate({BOX_WIDTH} {middle})">'
        yield from _row(row, ohms)
        yield "</g>"


def _row(row: Row, ohms: int) -> Iterator[str]:
    pin = f"pin {row.pin}" if row.package else row.pin
    label = row.label if len(row.label) <= LONGEST_LABEL else row.label[: LONGEST_LABEL - 1] + "…"
    yield f'<text x="-6" y="4" text-anchor="end">{escape(pin)}</text>'
    if row.kind == "wire":
        yield f'{STUB}<text class="net" x="42" y="4">{escape(label)}</text>'
        return
    if row.kind == "lamp":
        yield from RESISTOR_AND_LED
        yield f'<text class="small" x="42" y="-8" text-anchor="middle">{ohms}</text>'
    else:
        yield SWITCH
    if row.kind == "pulled-up contact":
        yield from PULL_UP
    yield f'{GROUND}<text x="150" y="4">{escape(label)}</text>'
