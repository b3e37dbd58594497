"""A monitor on a virtual board's VGA-style pins."""

import io
from collections import deque
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...hdl.errors import BadInput, Failure
from ...hdl.writing import BLANK_SEAL, PNG_SEAL_KEYWORD, OutputFile
from .board import VirtualBoard
from .raster import Frame, Levels, Times, find_raster
from .soldered import soldered_to
from .video_pins import COLOURS, VideoPins, find_video_pins, missing_roles

Picture = NDArray[np.uint8]  # Rows, columns, then red, green and blue.
Words = NDArray[np.uint64]

MOST_PINS = 63
MOST_CHANGES = 2**23  # Bounds the memory when vsync stands still. Three frames of 1080p have fewer.
EDGES_KEPT = 4  # Of vsync. The last three bound a frame, and one more shows that power-on is not among them.


class Monitor:
    """Watches the board from now on. It only keeps the pins' changes, and draws a frame when it is asked for one.

    `pins` names those that do not have their usual names: `{"hsync": "P1", "red": "P4+P3", "green": "g"}`.
    """

    def __init__(self, board: VirtualBoard, pins: Mapping[str, str] | None = None) -> None:
        self.pins = _video_pins(board, pins or {})
        if missing := missing_roles(self.pins):
            raise BadInput(
                f"found no pins for a monitor's {', '.join(missing)}; "
                "name them, as in --monitor hsync=PIN,vsync=PIN,red=BUS,green=BUS,blue=BUS"
            )
        self._watched = list(dict.fromkeys(pin for bits in self.pins.values() for pin in bits))
        if len(self._watched) > MOST_PINS:
            raise BadInput(f"a monitor takes at most {MOST_PINS} pins, not {len(self._watched)}")
        self._hz = float(board.hz)
        self._stretches: deque[tuple[Times, Words]] = deque()
        self._changes_kept = 0
        self._vsync: bool | None = None
        self._edges: deque[int] = deque(maxlen=EDGES_KEPT)
        self._drawn: tuple[int, int] | None = None
        self._picture: Picture | None = None
        board.watch(self._watched, self._listen)

    @classmethod
    def find(cls, board: VirtualBoard) -> "Monitor | None":
        """A monitor, if the board has syncs and colours under their usual names."""
        return None if missing_roles(_video_pins(board, {})) else cls(board)

    def frame(self) -> Picture | None:
        """The last whole frame, from one vertical pulse to the next. None until there has been one."""
        if len(self._edges) < EDGES_KEPT:
            return None
        first, second, third, fourth = self._edges
        is_in_pulse = fourth - third > third - second  # The pulse is whichever level is the shorter.
        span = (second, fourth) if is_in_pulse else (first, third)
        if span != self._drawn:
            self._drawn, self._picture = span, self._draw(*span)
        return self._picture

    def save(self, path: str | Path | OutputFile) -> None:
        """Writes the last whole frame as a PNG."""
        from PIL import Image, PngImagePlugin

        output = path if isinstance(path, OutputFile) else picture_file(Path(path))
        picture = self.frame()
        if picture is None:
            raise Failure(f"no whole frame for {output.path}: {self._why_no_frame()}")
        text = PngImagePlugin.PngInfo()
        text.add_text(PNG_SEAL_KEYWORD, BLANK_SEAL)
        content = io.BytesIO()
        Image.fromarray(picture).save(content, "PNG", pnginfo=text)
        output.write(content)

    def _why_no_frame(self) -> str:
        hsync, vsync = self.pins["hsync"][0], self.pins["vsync"][0]
        if len(self._edges) < EDGES_KEPT:
            return f"{vsync} has not pulsed twice; run for longer, and see that the design is not held in reset"
        return f"{hsync} makes no lines between the pulses of {vsync}"

    def _listen(self, cycles: NDArray[np.integer], values: NDArray[np.integer], end: int) -> None:
        if not len(cycles):
            return
        times, words = cycles.astype(np.int64), values.astype(np.uint64)
        vsync = self._levels(words, self.pins["vsync"][0])
        before = vsync[0] if self._vsync is None else self._vsync
        self._edges.extend(times[np.diff(vsync, prepend=before)][-EDGES_KEPT:].tolist())
        self._vsync = bool(vsync[-1])
        self._stretches.append((times, words))
        self._changes_kept += len(times)
        self._forget()

    def _forget(self) -> None:
        if self._changes_kept > MOST_CHANGES:
            self._edges.clear()
        while self._stretches and (not self._edges or self._stretches[0][0][-1] < self._edges[0]):
            times, _ = self._stretches.popleft()
            self._changes_kept -= len(times)

    def _draw(self, start: int, end: int) -> Picture | None:
        times = np.concatenate([times for times, _ in self._stretches])
        words = np.concatenate([words for _, words in self._stretches])
        inside = slice(*np.searchsorted(times, [start, end]))
        times, words = times[inside], words[inside]

        colour_pins = {pin for colour in COLOURS for pin in self.pins.get(colour, [])}
        colour_mask = np.uint64(sum(1 << self._watched.index(pin) for pin in colour_pins))
        hsync = self._levels(words, self.pins["hsync"][0])
        enable = self._levels(words, self.pins["de"][0]) if "de" in self.pins else None
        raster = find_raster(Frame(times, hsync, enable, words & colour_mask, end), self._hz)
        if raster is None:
            return None
        palette = np.stack([self._intensities(words, colour) for colour in COLOURS], axis=1)
        return palette.take(np.searchsorted(times, raster.centres(), side="right") - 1, axis=0)

    def _levels(self, words: Words, pin: str) -> Levels:
        return (words & np.uint64(1 << self._watched.index(pin))).astype(bool)

    def _intensities(self, words: Words, colour: str) -> NDArray[np.uint8]:
        bits = self.pins.get(colour, [])
        value = np.zeros(len(words))
        for position, pin in enumerate(bits):
            value += self._levels(words, pin) * 2.0**position
        brightest = max(1, 2 ** len(bits) - 1)
        return np.rint(value * 255 / brightest).astype(np.uint8)


def _video_pins(board: VirtualBoard, named: Mapping[str, str]) -> VideoPins:
    """What the design's names leave open is taken from the board's own VGA socket."""
    found = find_video_pins(list(board), named)
    if not missing_roles(found):
        return found
    soldered = soldered_to(board.model)
    design_names = {soldered.name(board.package_pin(name)): name for name in board}
    socket = find_video_pins(list(design_names), {})
    return {role: [design_names[pin] for pin in pins] for role, pins in socket.items()} | found


def picture_file(path: Path) -> OutputFile:
    """Checks the place for a picture, so that a wrong one can be refused before the run."""
    if path.suffix.lower() != ".png":
        raise BadInput(f"a picture is saved as PNG, so {path} should end in .png")
    return OutputFile(path)
