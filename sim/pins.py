"""An emulated chip as seen at its pins, and the serial line to it."""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")
WORD = 32
# From this cycle of a run on, word number so-and-so of the pins has this value.
Event = tuple[int, int, int]


class Chip(Protocol):
    """Pins are numbered in the order of `inputs` and `outputs`, 32 to a word. All start at 0."""

    inputs: list[str]
    outputs: list[str]

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> list[Event]:
        """Gives so many clock edges. Inputs change before their cycle's edge, and outputs are read after it."""


def words(things: Sequence[T]) -> list[list[T]]:
    return [list(things[at : at + WORD]) for at in range(0, len(things), WORD)]


def pack(events: Iterable[Event]) -> bytes:
    return array("I", [number for event in events for number in event]).tobytes()


def unpack(events: bytes | bytearray) -> list[Event]:
    numbers: Iterator[int] = iter(array("I", events))
    return list(zip(numbers, numbers, numbers, strict=True))


class PinLine:
    """The far end of a chip's UART. Time passes only while it is being read."""

    name = "the emulated chip"

    def __init__(self, chip: Chip, rx: str, tx: str, clock_hz: int, baud: int) -> None:
        self._chip, self._cycles_per_ms, self._bit = chip, clock_hz // 1000, clock_hz / baud
        self._rx, self._tx = divmod(chip.inputs.index(rx), WORD), divmod(chip.outputs.index(tx), WORD)
        self.cycle = 0
        # Gets each run's first cycle, its stimulus and its events.
        self.watch: Callable[[int, list[Event], list[Event]], None] | None = None
        self._levels = [0] * (len(chip.inputs) // WORD + 1)
        self._sending: deque[tuple[int, int]] = deque([(0, 1)])  # The edges still to come on rx.
        self._free_at = self._bit
        self._tx_level = 0
        self._byte_start: int | None = None  # Of the byte that is coming in on tx.
        self._byte = 0

    def write(self, data: bytes) -> None:
        start = max(self._free_at, self.cycle)
        for byte in data:
            frame, level = 1 << 9 | byte << 1, 1
            for bit in range(10):
                if frame >> bit & 1 != level:
                    level ^= 1
                    self._sending.append((round(start + bit * self._bit), level))
            start += 10 * self._bit
        self._free_at = start

    def drive(self, pin: str, level: int) -> None:
        """Set one of the other inputs."""
        word, bit = divmod(self._chip.inputs.index(pin), WORD)
        self._levels[word] = self._levels[word] & ~(1 << bit) | level << bit

    def read(self) -> bytes:
        return self.drain(4)

    def drain(self, ms: int) -> bytes:
        start, end = self.cycle, self.cycle + ms * self._cycles_per_ms
        stimulus = [(0, word, levels) for word, levels in enumerate(self._levels)]
        word, bit = self._rx
        while self._sending and self._sending[0][0] < end:
            cycle, level = self._sending.popleft()
            self._levels[word] = self._levels[word] & ~(1 << bit) | level << bit
            stimulus.append((cycle - start, word, self._levels[word]))
        events = self._chip.run(end - start, stimulus)
        if self.watch:
            self.watch(start, stimulus, events)
        self.cycle = end
        word, bit = self._tx
        return self._decode([(start + cycle, value >> bit & 1) for cycle, at, value in events if at == word])

    def clock_ms(self) -> float:
        return self.cycle / self._cycles_per_ms

    def close(self) -> None:
        pass

    def _decode(self, levels: list[tuple[int, int]]) -> bytes:
        """Each edge sets all the later bits of its byte; the next edge corrects them."""
        received = bytearray()
        for cycle, level in [*levels, (self.cycle, -1)]:
            if self._byte_start is not None:
                bit = round((cycle - self._byte_start) / self._bit) - 1
                if bit > 8:
                    received.append(self._byte)
                    self._byte_start = None
                elif level >= 0 and level != self._tx_level:
                    later = 0xFF << max(bit, 0) & 0xFF
                    self._byte = self._byte | later if level else self._byte & ~later
            if level == 0 and self._tx_level == 1 and self._byte_start is None:
                self._byte_start, self._byte = cycle, 0
            if level >= 0:
                self._tx_level = level
        return bytes(received)
