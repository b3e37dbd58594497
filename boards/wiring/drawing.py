"""Draws headers and chips as a schematic, in SVG. Wires with the same name are joined."""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

COLUMNS, WIDTH, BOX, ROW, TOP = 3, 400, 84, 30, 56
LONGEST_LABEL = 20
STYLE = """
text { font: 12px "DejaVu Sans", Verdana, sans-serif; fill: #222 } .title { font-size: 16px; font-weight: bold }
.name { font-weight: bold } .small { font-size: 9px; fill: #555 } .net { fill: #17607d }
path, rect, circle { fill: none; stroke: #222; stroke-width: 1.2 } .box { fill: #eef3f6 } .led { fill: #ffd24d }
"""


class Row(NamedTuple):
    pin: str
    kind: str  # lamp, contact, pulled-up contact or wire
    label: str
    package: str = ""


class Block(NamedTuple):
    title: str
    rows: Sequence[Row]


def draw(title: str, blocks: Sequence[Block], notes: Sequence[str], *, ohms: int) -> str:
    bottoms, shapes = [TOP] * COLUMNS, []
    for block in blocks:
        column = bottoms.index(top := min(bottoms))
        shapes += [f'<g transform="translate({20 + column * WIDTH} {top})">', *_block(block, ohms), "</g>"]
        bottoms[column] += ROW * len(block.rows) + 48
    lines = [
        line for note in [*notes, "Wires with the same blue name are joined."] for line in textwrap.wrap(note, 170)
    ]
    shapes += [f'<text x="20" y="{max(bottoms) + 18 * at}">{escape(line)}</text>' for at, line in enumerate(lines)]
    width, height = COLUMNS * WIDTH + 20, max(bottoms) + 18 * len(lines) + 4
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}">',
            f'<style>{STYLE}</style><rect width="100%" height="100%" style="fill: #fff; stroke: none"/>',
            f'<text class="title" x="20" y="30">{escape(title)}</text>',
            *shapes,
            "</svg>\n",
        ]
    )


def _block(block: Block, ohms: int) -> Iterator[str]:
    yield f'<text class="name" y="8">{escape(block.title)}</text>'
    yield f'<rect class="box" y="16" width="{BOX}" height="{ROW * len(block.rows)}" rx="4"/>'
    for number, row in enumerate(block.rows):
        label = escape(row.label if len(row.label) <= LONGEST_LABEL else row.label[: LONGEST_LABEL - 1] + "…")
        yield f'<g transform="translate({BOX} {16 + ROW * number + ROW // 2})">'
        yield f'<text x="-6" y="4" text-anchor="end">{"pin " * bool(row.package)}{escape(row.pin)}</text>'
        if row.kind == "wire":
            yield f'<path d="M0 0h36"/><text class="net" x="42" y="4">{label}</text></g>'
            continue
        if row.kind == "lamp":
            yield '<path d="M0 0h26m32 0h24m12 0h40M94 -7v14M92 -9l4 -4m2 5l4 -4"/>'
            yield '<rect x="26" y="-5" width="32" height="10"/><path class="led" d="M82 -7v14l12 -7z"/>'
            yield f'<text class="small" x="42" y="-8" text-anchor="middle">{ohms}</text>'
        else:
            yield '<path d="M0 0h84l20 -9m2 9h28"/><circle cx="84" r="1.8"/><circle cx="106" r="1.8"/>'
        if row.kind == "pulled-up contact":
            yield '<path d="M8 0v-10h8m22 0h6"/><rect x="16" y="-13" width="22" height="6"/>'
            yield '<text class="small net" x="46" y="-7">3V3</text><text class="small" x="18" y="10">10k</text>'
        yield f'<path d="M134 0v5m-7 0h14m-11 3h8m-5 3h2"/><text x="150" y="4">{label}</text></g>'
