"""The field table: where each indicator sits on the screen. Printer, renderer and read-back share it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from string import Formatter
from typing import cast

from ..errors import BadInput, suggest
from .captions import CaptionTable
from .indicators import Grid, Indicator, Raw, RawGrid
from .look import Look, plain_text


@dataclass(frozen=True)
class Field:
    name: str
    indicator: Indicator | CaptionTable
    row: int  # Which row of a grid; 0 for the rest.

    def looks(self, raws: Mapping[str, Raw]) -> list[Look]:
        if isinstance(self.indicator, CaptionTable):
            case = tuple(cast(int, raws[name]) for name in self.indicator.sources)
            return [self.indicator.looks[case]]
        if isinstance(self.indicator, Grid):
            rows = cast(RawGrid, raws[self.name])
            return self.indicator.looks(rows[self.row])
        return [self.indicator.look(cast(int, raws[self.name]))]


Line = list[Look | Field]


def width(piece: Look | Field) -> int:
    return len(piece.text) if isinstance(piece, Look) else piece.indicator.width


def lay_out(template: str, known: Mapping[str, Indicator | CaptionTable], ports: Mapping[str, str]) -> list[Line]:
    """The lines of a picture in which `{port}` stands for an indicator or a caption."""
    seen: Counter[str] = Counter()
    names = {ports[name]: name for name in known}

    def pieces(text: str) -> Iterator[Look | Field]:
        try:
            parts = list(Formatter().parse(text.rstrip()))
        except ValueError:
            raise BadInput(f"the picture has a stray brace in {text!r}; double it to show it") from None
        for literal, port, _, _ in parts:
            if literal:
                yield Look(literal)
            if port is not None:
                if not (name := names.get(port)):
                    raise BadInput(f"the picture shows {port!r}, which is not declared; {suggest(port, names)}")
                yield Field(name, known[name], seen[name])
                seen[name] += 1

    lines = [list(pieces(text)) for text in template.splitlines()]
    for name, count in seen.items():
        indicator = known[name]
        wanted = indicator.rows if isinstance(indicator, Grid) else 1
        if count != wanted:
            raise BadInput(f"the picture has {count} fields for {name}, which needs exactly {wanted}")
    return lines


def _line_looks(line: Line, raws: Mapping[str, Raw]) -> list[Look]:
    looks = []
    for piece in line:
        looks += piece.looks(raws) if isinstance(piece, Field) else [piece]
    return looks


class Picture:
    """A whole screen, as lines of fixed text and fields."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines = list(lines)
        self.fields = [piece for line in self.lines for piece in line if isinstance(piece, Field)]

    def looks(self, raws: Mapping[str, Raw]) -> list[list[Look]]:
        return [_line_looks(line, raws) for line in self.lines]

    def text(self, raws: Mapping[str, Raw]) -> str:
        """The screen without colour or trailing blanks."""
        return "\n".join(map(plain_text, self.looks(raws)))

    def read(self, screen: str) -> dict[str, Raw]:
        """The values that a screen shows; ValueError if it is not this picture."""
        raws: dict[str, Raw] = {}
        captions = []  # Read last, since the other fields settle what their texts leave open.
        rows = [row.rstrip() for row in screen.split("\n")]
        for field, text in self._field_texts(rows):
            if isinstance(field.indicator, CaptionTable):
                captions.append((field.indicator, text))
                continue
            try:
                raw = field.indicator.parse(text)
            except LookupError as error:
                raise ValueError(f"{field.name} never looks like {error}") from None
            if isinstance(raw, list):  # The next row of a grid.
                cast(RawGrid, raws.setdefault(field.name, [])).append(raw)
            else:
                raws[field.name] = raw
        for caption, text in captions:
            raws |= caption.parse(text, raws)
        if self.text(raws).split("\n") != rows:
            raise ValueError("its fixed text differs")
        return raws

    def shown_names(self) -> set[str]:
        """The indicators that can be read back: from their own fields, or from the first caption that has them."""
        names = {field.name for field in self.fields if not isinstance(field.indicator, CaptionTable)}
        for field in self.fields:
            if isinstance(field.indicator, CaptionTable):
                new = [name for name in field.indicator.sources if name not in names]
                if not field.indicator.tells_apart(new):
                    raise BadInput(f"the caption {field.name} hides the value of {new[0]}; put {{{new[0]}}} beside it")
                names.update(new)
        return names

    def _field_texts(self, rows: list[str]) -> Iterator[tuple[Field, str]]:
        for line, row in zip(self.lines, rows, strict=True):
            start = 0
            for piece in line:
                end = start + width(piece)
                if isinstance(piece, Field):
                    yield piece, row.ljust(end)[start:end]
                start = end
