"""The far end of an emulated chip's serial line, 8N1. Time is in the chip's cycles, `bit` of them to a bit."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


class Sender:
    """Turns bytes into the edges of the chip's receiving pin."""

    def __init__(self, bit: float) -> None:
        self._bit = bit
        self._edges: deque[tuple[int, int]] = deque()
        self._free_at = bit  # The line must be seen high before the first byte.

    def write(self, data: bytes, now: int, gap: float = 0) -> None:
        """The bytes follow any that are waiting, each with `gap` cycles of silence after it."""
        start = max(self._free_at, now)
        for byte in data:
            frame = (1 << 9) | (byte << 1)  # A start bit, the byte and a stop bit, from the lowest up.
            level = 1
            for place in range(10):
                if frame >> place & 1 != level:
                    level ^= 1
                    self._edges.append((round(start + place * self._bit), level))
            start += 10 * self._bit + gap
        self._free_at = start

    def edges_before(self, end: int) -> list[tuple[int, int]]:
        """Takes each, as its cycle and the new level."""
        edges = []
        while self._edges and self._edges[0][0] < end:
            edges.append(self._edges.popleft())
        return edges

    def put_back(self, edges: list[tuple[int, int]]) -> None:
        """Those that a run which stopped early did not come to."""
        self._edges.extendleft(reversed(edges))


class Receiver:
    """Turns the levels of the chip's sending pin into bytes. It samples each bit in its middle."""

    def __init__(self, bit: float, level: int = 0) -> None:
        """The pin is taken to be at `level` until it is heard from."""
        self._bit = bit
        # The edges of a byte that is not yet whole, and the one before them.
        self._cycles: Numbers = np.zeros(1, np.int64)
        self._levels: Numbers = np.full(1, level, np.int64)

    def read(self, cycles: Numbers, levels: Numbers, end: int) -> bytes:
        """The bytes that are whole by cycle `end`, given the pin's levels since the last call."""
        levels = np.concatenate([self._levels, levels])
        edges = np.flatnonzero(np.diff(levels, prepend=-1))
        cycles = np.concatenate([self._cycles, cycles])[edges]
        levels = levels[edges]
        falls = np.flatnonzero(levels[1:] == 0) + 1
        stops = cycles[falls] + 9.5 * self._bit
        following = np.searchsorted(cycles[falls], stops).tolist()  # For each fall, the first after its frame.
        whole = np.searchsorted(stops, end).item()

        # A fall within a frame is data, so go from one start bit to the next.
        starts, fall = [], 0
        while fall < whole:
            starts.append(fall)
            fall = following[fall]
        kept = falls[fall] - 1 if fall < len(falls) else -1
        self._cycles, self._levels = cycles[kept:], levels[kept:]

        middles = cycles[falls[starts], None] + np.arange(0.5, 10) * self._bit
        frames = levels[np.searchsorted(cycles, middles) - 1]
        frames = frames[(frames[:, 0] == 0) & (frames[:, 9] == 1)]  # A glitch or a break is no byte.
        return np.packbits(frames[:, 1:9], axis=1, bitorder="little").tobytes()
