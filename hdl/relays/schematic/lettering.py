"""The room that text needs. The reader's font is not known, so these are upper bounds for a broad sans-serif."""

import math
import unicodedata

from .sheet import Style

SIZES: dict[Style, int] = {"name": 12, "note": 10, "node": 12, "rung": 10, "rail": 16, "part": 12, "title": 16}
BOLD: set[Style] = {"rail", "part", "title"}
NARROW, BROAD = " .,:;!|'/()[]-fijlrtI", "%&@#+<=>^~MWmwЖМФШЩЪЫЮЉЊжмфшщыюљњ"


def text_width(words: str, style: Style) -> int:
    weight = 1.15 if style in BOLD else 1
    return math.ceil(sum(map(_ems, words)) * SIZES[style] * weight)


def wrap(paragraph: str, style: Style, width: int) -> list[str]:
    """Lines that fit `width`, broken at spaces."""
    lines: list[str] = []
    for word in paragraph.split():
        if lines and text_width(f"{lines[-1]} {word}", style) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _ems(character: str) -> float:
    if character in NARROW:
        return 0.42
    is_familiar = character.isascii() or unicodedata.name(character, "").startswith("CYRILLIC")
    if character in BROAD or not is_familiar:
        return 1.1
    return 0.79 if character.isupper() else 0.66
