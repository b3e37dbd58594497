"""Numbers positions as they turn up: a hash table that is filled a whole array at a time."""

import numpy as np

from .arrays import Array

WON, LOST, FIRST = range(3)  # Every finished game is one of two positions, by how it went for the last mover.
_EMPTY = 0  # In a slot. No stored position has this number.
_MOST_SLOT_BITS = 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: 2**64 over the golden ratio.


class Positions:
    """`columns[:, n]` is position n, for n from FIRST up to `count`."""

    def __init__(self, width: int) -> None:
        self.count = FIRST
        self.columns: Array = np.zeros((width, 1024), np.int64)
        self._slots = np.zeros(2**15, np.int32)

    def numbers(self, batch: Array) -> Array:
        """The number of each column of `batch`. Those that are new take the next ones.

        This is double hashing. Each round probes one slot for every column that is still looking.
        """
        self._make_room(batch)
        found = np.empty(batch.shape[1], np.int32)
        looking = np.arange(batch.shape[1], dtype=np.int32)
        slots, strides = self._hash(batch)
        while looking.size:
            numbers = self._slots[slots]
            empty = np.flatnonzero(numbers == _EMPTY)
            if empty.size:
                numbers[empty] = self._claim(slots[empty], empty, batch)
            found[looking] = numbers

            differs = self.columns.take(numbers, axis=1) != batch
            clashes = np.flatnonzero(differs.any(axis=0))
            looking, strides, batch = looking[clashes], strides[clashes], batch.take(clashes, axis=1)
            slots = self._next_slots(slots[clashes], strides)
        return found

    def _claim(self, slots: Array, claimants: Array, batch: Array) -> Array:
        """Gives each empty slot to one of the columns that want it, and returns the numbers now in `slots`."""
        self._slots[slots] = claimants  # Of several writes to one slot, one stays.
        won = self._slots[slots] == claimants
        winners = claimants[won]
        first, self.count = self.count, self.count + winners.size
        self.columns[:, first : self.count] = batch.take(winners, axis=1)
        self._slots[slots[won]] = np.arange(first, self.count)
        return np.take(self._slots, slots)

    def _make_room(self, batch: Array) -> None:
        if batch.dtype == object and self.columns.dtype != object:
            self.columns = self.columns.astype(object)
        needed = self.count + batch.shape[1]
        if needed > self.columns.shape[1]:
            old = self.columns
            self.columns = np.zeros((len(batch), 2 * needed), old.dtype)
            self.columns[:, : self.count] = old[:, : self.count]
        if self._slots.size < min(3 * needed, 2**_MOST_SLOT_BITS):
            bits = min(_MOST_SLOT_BITS, needed.bit_length() + 5)  # Far more than is needed, so that this is rare.
            self._slots = np.zeros(2**bits, np.int32)
            self._rehash()

    def _rehash(self) -> None:
        numbers = np.arange(FIRST, self.count, dtype=np.int32)
        slots, strides = self._hash(self.columns[:, FIRST : self.count])
        while numbers.size:
            empty = self._slots[slots] == _EMPTY
            self._slots[slots[empty]] = numbers[empty]
            clashes = self._slots[slots] != numbers
            numbers, strides = numbers[clashes], strides[clashes]
            slots = self._next_slots(slots[clashes], strides)

    def _next_slots(self, slots: Array, strides: Array) -> Array:
        wrapped: Array = (slots + strides) & (self._slots.size - 1)
        return wrapped

    def _hash(self, batch: Array) -> tuple[Array, Array]:
        """A first slot and a stride for each column."""
        if batch.dtype == object:
            batch = np.where(abs(batch) < 2**63, batch, batch % (2**61 - 1)).astype(np.int64)
        # The first heap's low four bits are not mixed, so that sixteen neighbours share a cache line.
        block, place_in_block = batch[0] >> 4, batch[0] & 15
        mixed = block.view(np.uint64) * _MIXER
        for row in batch[1:]:
            mixed ^= mixed >> np.uint64(29)
            mixed = (mixed ^ row.view(np.uint64)) * _MIXER
        top_48_bits = (mixed >> np.uint64(16)).view(np.int64)
        slot_bits = self._slots.size.bit_length() - 1
        slots = (top_48_bits >> (48 - slot_bits)) ^ place_in_block
        strides = top_48_bits | 1  # An odd stride visits every slot.
        return slots, strides
