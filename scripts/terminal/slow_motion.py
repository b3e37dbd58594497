"""Slows a machine's time, or stops it and lets it pass a millisecond at a time."""

from fractions import Fraction

from ...hdl.panel import Look

SLOWER, FASTER, STEP = b"\x13", b"\x06", b"\x0e"  # Ctrl-S, Ctrl-F and Ctrl-N, which no panel can use.
SPEEDS = [Fraction(1), Fraction(1, 4), Fraction(1, 20), Fraction(1, 100), Fraction(0)]
STOPPED = len(SPEEDS) - 1


class SlowMotion:
    """With a `refusal`, time runs on, and its keys only bring that up."""

    def __init__(self, refusal: str = "") -> None:
        self._refusal = refusal
        self._has_refused = False
        self._gear = 0
        self._due = Fraction(0)  # Milliseconds of the machine's time.

    def sift(self, typed: bytes) -> bytes:
        """Acts on its own keys, and returns the rest."""
        for key in typed:
            if self._refusal:
                self._has_refused |= key in SLOWER + STEP
            elif key in SLOWER:
                self._gear = min(self._gear + 1, STOPPED)
            elif key in FASTER:
                self._gear = max(self._gear - 1, 0)
            elif key in STEP:
                self._gear = STOPPED
                self._due += 1
        return typed.translate(None, SLOWER + FASTER + STEP)

    def scaled(self, ms: int) -> int:
        """The machine's whole milliseconds that are due after `ms` more of the wall clock's."""
        whole, self._due = divmod(self._due + ms * SPEEDS[self._gear], 1)
        return whole

    def status(self, now: int) -> list[Look]:
        """Nothing at full speed."""
        if self._has_refused:
            return [Look(" Ctrl-C", "green"), Look(" quit", "grey"), Look(f"   {self._refusal}", "yellow")]
        if not self._gear:
            return []
        speed = "stopped" if self._gear == STOPPED else f"{SPEEDS[self._gear]} speed"
        keys = {"Ctrl-S": "slower", "Ctrl-F": "faster", "Ctrl-N": "step", "Ctrl-C": "quit"}
        looks = [Look(f" {speed}, {now} ms", "yellow")]
        for key, action in keys.items():
            looks += [Look(f"  {key}", "green"), Look(f" {action}", "grey")]
        return looks
