"""A timing diagram of the panel, as SVG."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from math import log1p
from pathlib import Path

from ...hdl.errors import BadInput
from ...hdl.writing import OutputFile
from .trace import Changes, Group, Shown, Trace

MOST_MOMENTS = 2000
NS_PER_MS = 10**6
ROW, SWING, LETTER, TOP = 24, 14, 7.3, 62  # In pixels.
STYLE = """
text { font: 12px "DejaVu Sans Mono", Menlo, Consolas, monospace; fill: #222 }
.title { font-size: 14px; font-weight: bold } .time { font-size: 10px; fill: #666 }
path { fill: none; stroke: #17607d; stroke-width: 1.5; stroke-linejoin: round }
.rule { stroke: #ddd; stroke-width: 1 } .high { fill: #ffe9a8; stroke: none } .value { fill: #e8f3f8 }
"""


class Diagram:
    """A recorder that draws the controls and indicators that change. `save` writes the drawing, after `close`.

    A key press lasts 83 ns and a relay takes 15 ms, so the time axis is not linear: each moment at which
    something changes gets a column, a little wider for a longer wait, and each new millisecond a label.
    """

    def __init__(self, path: Path, title: str) -> None:
        if path.suffix.lower() != ".svg":
            raise BadInput(f"a diagram is SVG; end the name {path} in .svg")
        self._output, self._title = OutputFile(path), title
        self._moments = {0}

    def start(self, traces: Sequence[Trace]) -> None:
        self._traces = traces
        self._changes = {
            number: {0: trace.init}
            for number, trace in enumerate(traces)
            if not trace.scope and trace.group is not Group.GRIDS
        }

    def record(self, batch: Sequence[Changes]) -> None:
        for trace, ns, raws in batch:
            if trace in self._changes and len(self._moments) <= MOST_MOMENTS:
                values = map(self._traces[trace].show, raws)
                self._changes[trace].update(zip(ns.tolist(), values, strict=True))
                self._moments.update(ns.tolist())

    def close(self, ns: int) -> None:
        if len(self._moments) > MOST_MOMENTS:
            raise BadInput(f"a diagram has room for {MOST_MOMENTS} changes; type fewer keys, or use --vcd")
        self._end = ns

    def save(self) -> None:
        self._output.write_text("\n".join(self._draw(self._end)) + "\n")

    def _draw(self, end: int) -> Iterator[str]:
        moving = {number: changes for number, changes in self._changes.items() if len(changes) > 1}
        rows = [(self._traces[number], changes) for number, changes in (moving or self._changes).items()]
        x = {0: 24 + LETTER * max(len(trace.name) for trace, _ in rows)}
        spans = [(trace, list(pairwise([*changes, end])), changes) for trace, changes in rows]
        room: dict[int, list[tuple[int, float]]] = {}  # A word must fit between its two moments.
        for trace, edges, changes in spans:
            for start, stop in edges if _is_bus(trace) else ():
                room.setdefault(stop, []).append((start, 12 + LETTER * len(str(changes[start]))))
        for before, ns in pairwise(sorted({*self._moments, end})):
            word_ends = [x[start] + width for start, width in room.get(ns, [])]
            x[ns] = round(max([x[before] + _column_width(before, ns), *word_ends]))

        title_width = 9 * len(self._title)
        width = round(max(x[end], title_width)) + 24
        height = TOP + ROW * len(rows) + 6
        size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        yield f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        yield f'<style>{STYLE}</style><rect width="100%" height="100%" fill="#fff"/>'
        yield f'<text class="title" x="12" y="22">{escape(self._title)}</text>'
        yield f'<text class="time" x="12" y="{TOP - 14}">ms</text>'
        first_in_ms = {ns // NS_PER_MS: x[ns] for ns in reversed(x) if ns != end}
        for ms, left in first_in_ms.items():
            yield f'<path class="rule" d="M{left} {TOP - 10}V{height - 6}"/>'
            yield f'<text class="time" x="{left}" y="{TOP - 14}" text-anchor="middle">{ms}</text>'
        for row, (trace, edges, changes) in enumerate(spans):
            top = TOP + ROW * row
            yield f'<text x="12" y="{top + SWING - 2}">{escape(trace.name)}</text>'
            pieces = [(x[start], x[stop], changes[start]) for start, stop in edges]
            yield from (_bus if _is_bus(trace) else _wire)(pieces, top)
        yield "</svg>"


def _column_width(start_ns: int, stop_ns: int) -> float:
    for_the_wait = 8 + 16 * log1p((stop_ns - start_ns) / NS_PER_MS)
    has_label = stop_ns // NS_PER_MS > start_ns // NS_PER_MS
    return for_the_wait + 24 if has_label else for_the_wait


def _is_bus(trace: Trace) -> bool:
    return trace.width > 1 or trace.is_text


def _wire(pieces: Sequence[tuple[float, float, Shown]], top: int) -> Iterator[str]:
    for left, right, level in pieces:
        if level:
            yield f'<path class="high" d="M{left} {top}H{right}v{SWING}H{left}z"/>'
    line = "".join(f"V{top + SWING * (not level)}H{right}" for _, right, level in pieces)
    yield f'<path d="M{pieces[0][0]} {top + SWING * (not pieces[0][2])}{line}"/>'


def _bus(pieces: Sequence[tuple[float, float, Shown]], top: int) -> Iterator[str]:
    half = SWING / 2
    for left, right, value in pieces:
        yield f'<path class="value" d="M{left} {top + half}l3 -{half}H{right - 3}l3 {half}l-3 {half}H{left + 3}z"/>'
        yield f'<text x="{left + 6}" y="{top + SWING - 3}">{escape(str(value))}</text>'
