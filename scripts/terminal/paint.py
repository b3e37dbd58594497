"""Text and pictures in as many colours as the terminal has."""

from functools import cache, lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rich.color import Color, ColorSystem
from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style

from .screen import wants_colour

SHADES = " .:-=+*#%@"  # For a picture without colour.


@cache
def _colour_system() -> ColorSystem:
    return COLOR_SYSTEMS[Console(force_terminal=True).color_system or "standard"]


def paint(text: str, style: Style | str) -> str:
    if isinstance(style, str):
        style = Style.parse(style)
    return (style if wants_colour() else style.without_color).render(text, color_system=_colour_system())


def blocks(picture: NDArray[np.uint8], columns: int, rows: int) -> list[str]:
    """The picture, as large as fits. A character is two square pixels, one above the other."""
    height, width, _ = picture.shape
    scale = min(columns / width, 2 * rows / height)
    columns = max(1, round(width * scale))
    rows = max(1, round(height * scale / 2))
    image = Image.fromarray(picture)
    if not wants_colour():
        grey = np.asarray(image.convert("L").resize((columns, rows), Image.Resampling.BOX))
        shades = grey.astype(int) * len(SHADES) // 256
        return ["".join(SHADES[shade] for shade in row) for row in shades.tolist()]
    small = np.asarray(image.resize((columns, 2 * rows), Image.Resampling.BOX))
    pairs = np.concatenate([small[::2], small[1::2]], axis=2)
    return [_row_of_blocks(row.tobytes()) for row in pairs]


@lru_cache(maxsize=256)
def _row_of_blocks(row: bytes) -> str:
    """`row` has six bytes for each character: the upper colour, then the lower."""
    runs = []
    for pair, run in groupby(row[start : start + 6] for start in range(0, len(row), 6)):
        style = Style.from_color(Color.from_rgb(*pair[:3]), Color.from_rgb(*pair[3:]))
        runs.append(paint("▀" * len(list(run)), style))
    return "".join(runs)
