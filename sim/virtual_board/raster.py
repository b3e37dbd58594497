"""Finds where each pixel of a frame lies in time, from the syncs, as a monitor does. Times are in clock cycles."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.int64]
Levels = NDArray[np.bool_]

LINES_TOLERANCE = 0.03  # Home-made timings are often a few lines or pixels off the standard.
PIXEL_TOLERANCE = 0.045
USUAL_ASPECT = 4 / 3
WIDEST = 4096


@dataclass(frozen=True)
class Mode:
    """`left` and `top` count from the start of the sync pulse; `columns` and `lines` include the blanking."""

    width: int
    height: int
    columns: int
    lines: int
    left: int
    top: int
    line_khz: float


MODES = [
    Mode(640, 400, 800, 449, 144, 37, 31.5),
    Mode(640, 480, 800, 525, 144, 35, 31.5),
    Mode(640, 480, 832, 520, 168, 31, 37.9),
    Mode(640, 480, 840, 500, 184, 19, 37.5),
    Mode(640, 480, 832, 509, 136, 28, 43.3),
    Mode(800, 600, 1024, 625, 200, 24, 35.2),
    Mode(800, 600, 1056, 628, 216, 27, 37.9),
    Mode(800, 600, 1040, 666, 184, 29, 48.1),
    Mode(800, 600, 1056, 625, 240, 24, 46.9),
    Mode(1024, 768, 1344, 806, 296, 35, 48.4),
    Mode(1024, 768, 1328, 806, 280, 35, 56.5),
    Mode(1280, 720, 1650, 750, 260, 25, 45.0),
    Mode(1280, 1024, 1688, 1066, 360, 41, 64.0),
    Mode(1920, 1080, 2200, 1125, 192, 41, 67.5),
]


@dataclass(frozen=True)
class Frame:
    """The levels after each change, from the start of one vertical pulse, and the time at which the next starts."""

    times: Times
    hsync: Levels
    enable: Levels | None
    colours: NDArray[np.uint64]  # Zero is black.
    end: int


@dataclass(frozen=True)
class Raster:
    starts: Times  # Of each row's first pixel.
    pixel: float
    width: int

    def centres(self) -> Times:
        offsets = (np.arange(self.width) + 0.5) * self.pixel
        return self.starts[:, None] + offsets.astype(np.int64)


def find_raster(frame: Frame, hz: float) -> Raster | None:
    """None if the frame has no lines."""
    lines = _pulse_starts(frame.times, frame.hsync)
    if len(lines) < 2:
        return None
    period = float(np.median(np.diff(lines)))
    mode = _nearest_mode((frame.end - frame.times[0]) / period, hz / period / 1000)
    if frame.enable is not None and frame.enable.any() != frame.enable.all():
        return _enabled_area(frame, frame.enable, period, mode)
    if mode:
        return _standard_area(frame, lines, period, mode)
    return _fitted(frame, lines[:-1], int(period))


def _edges(times: Times, levels: Levels) -> Times:
    return times[np.flatnonzero(levels[1:] != levels[:-1]) + 1]


def _pulse_starts(times: Times, sync: Levels) -> Times:
    """The pulse is whichever level is the shorter."""
    edges = _edges(times, sync)
    if len(edges) < 3:
        return edges[:0]
    lengths = np.diff(edges)
    starts_with_pulse = np.median(lengths[::2]) <= np.median(lengths[1::2])
    return edges[::2] if starts_with_pulse else edges[1::2]


def _nearest_mode(lines: float, line_khz: float) -> Mode | None:
    def distance(mode: Mode) -> float:
        # The count of lines says more than their rate, which is whatever the design's clock allowed.
        return 10 * abs(math.log(lines / mode.lines)) + abs(math.log(line_khz / mode.line_khz))

    near = [mode for mode in MODES if math.isclose(lines, mode.lines, rel_tol=LINES_TOLERANCE)]
    return min(near, key=distance, default=None)


def _enabled_area(frame: Frame, enable: Levels, period: float, mode: Mode | None) -> Raster | None:
    edges = _edges(frame.times, enable)  # A frame begins in the blanking, whichever level that is.
    ends = edges[1::2]
    starts = edges[::2][: len(ends)]
    if not len(starts):
        return None
    length = int(np.median(ends - starts))
    if mode and len(starts) == mode.height and math.isclose(length / period, mode.width / mode.columns, rel_tol=0.003):
        return Raster(starts, length / mode.width, mode.width)
    return _fitted(frame, starts, length)


def _grain(frame: Frame, length: int) -> int:
    """The longest step that measures both `length` and the time between any two changes of colour."""
    changes = frame.times[np.flatnonzero(np.diff(frame.colours)) + 1]
    return math.gcd(length, int(np.gcd.reduce(np.diff(changes))))


def _fitted(frame: Frame, starts: Times, length: int) -> Raster:
    """Rows of no known mode. Of the pixel clocks that lose no detail, takes the one that gives the most usual shape."""
    grain = _grain(frame, length)
    widths = [length // pixel for pixel in range(1, grain + 1) if grain % pixel == 0]
    width = min(widths, key=lambda width: abs(math.log(width / len(starts) / USUAL_ASPECT)))
    width = min(width, WIDEST)
    return Raster(starts, length / width, width)


def _standard_area(frame: Frame, lines: Times, period: float, mode: Mode) -> Raster:
    """The mode's own area, moved if that brings all that is lit into it, as by a monitor's "auto" button."""
    pixel = period / mode.columns
    divider = round(pixel)
    if math.isclose(pixel, divider, rel_tol=PIXEL_TOLERANCE) and _grain(frame, round(period)) % divider == 0:
        pixel = divider
    left = round(mode.left * pixel)
    # Line 0 is the one whose pixels come first in the vertical pulse. Its own pulse may have come before that.
    if lines[0] - frame.times[0] > period / 2:
        lines = np.insert(lines, 0, lines[0] - round(period))
    top = mode.top

    lit = np.flatnonzero(frame.colours)
    if len(lit):
        begins = frame.times[lit]
        ends = np.append(frame.times, frame.end)[lit + 1]
        rows = np.maximum(np.searchsorted(lines, begins, side="right") - 1, 0)
        left = _covering(left, round(mode.width * pixel), (begins - lines[rows]).min(), (ends - lines[rows]).max())
        top = _covering(top, mode.height, rows[0], rows[-1] + 1)
    top = max(0, min(top, len(lines) - mode.height))
    return Raster(lines[top : top + mode.height] + left, pixel, mode.width)


def _covering(start: int, size: int, low: int, high: int) -> int:
    """The nearest start for a window of this size that holds `low` up to `high`. If none does, `start` itself."""
    return start if high - low > size else int(min(max(start, high - size), low))
