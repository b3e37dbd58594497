"""Keeps simulated time level with the wall clock."""

import time
from collections.abc import Iterator

from .screen import ReadKeys

FRAME_S = 1 / 60
LONGEST_STEP_MS = 100  # A computer that cannot keep up slows the design, not the keyboard.


def frames(read_keys: ReadKeys) -> Iterator[tuple[int, bytes]]:
    """For each frame, without end: the milliseconds that are due, and what was typed since the last."""
    clock = time.monotonic() - 0.001
    typed = b""
    while True:
        ms = int((time.monotonic() - clock) * 1000)
        clock += ms / 1000
        yield min(ms, LONGEST_STEP_MS), typed
        typed = read_keys(max(0.0, clock + FRAME_S - time.monotonic()))
