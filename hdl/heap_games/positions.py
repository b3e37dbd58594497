"""Numbers positions as they turn up: a hash table that is filled a whole array at a time."""

import numpy as np

from .arrays import Array

WON, LOST, FIRST = range(3)  # Every finished game is one of two positions, by how it went for the last mover.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Positions:
    """`columns[:, n]` is position n, for n from FIRST up to `count`."""

    def __init__(self, width: int) -> None:
        self.count = FIRST
        self.columns: Array = np.zeros((width, 1024), np.int64)
        self._slots = np.zeros(2**15, np.int32)

    def numbers(self, batch: Array) -> Array:
        """The number of each column of `batch`. Those that are new take the next ones."""
        self._make_room(batch)
        found = np.empty(batch.shape[1], np.int32)
        places = np.arange(batch.shape[1], dtype=np.int32)
        slots, strides = _hash(batch, self._slots.size.bit_length() - 1)
        while places.size:
            numbers = self._slots[slots]
            if (empty := np.flatnonzero(numbers == 0)).size:
                wanted = slots[empty]
                self._slots[wanted] = empty  # Of those that want one slot, the last gets it.
                winners = empty[self._slots[wanted] == empty]
                new = slice(self.count, self.count + winners.size)
                self.columns[:, new], self.count = batch.take(winners, axis=1), new.stop
                self._slots[slots[winners]] = np.arange(new.start, new.stop)
                numbers[empty] = self._slots[wanted]
            found[places] = numbers
            clash = np.flatnonzero((self.columns.take(numbers, axis=1) != batch).any(axis=0))
            places, strides, batch = places[clash], strides[clash], batch.take(clash, axis=1)
            slots = (slots[clash] + strides) & self._slots.size - 1
        return found

    def _make_room(self, batch: Array) -> None:
        if batch.dtype == object and self.columns.dtype != object:
            self.columns = self.columns.astype(object)
        if (needed := self.count + batch.shape[1]) > self.columns.shape[1]:
            old, self.columns = self.columns, np.zeros((len(batch), 2 * needed), self.columns.dtype)
            self.columns[:, : self.count] = old[:, : self.count]
        if 3 * needed > self._slots.size < 2**24:
            self._slots = np.zeros(2 ** min(24, needed.bit_length() + 5), np.int32)
            self._index()

    def _index(self) -> None:
        numbers = np.arange(FIRST, self.count, dtype=np.int32)
        slots, strides = _hash(self.columns[:, FIRST : self.count], self._slots.size.bit_length() - 1)
        while numbers.size:
            empty = self._slots[slots] == 0
            self._slots[slots[empty]] = numbers[empty]
            clash = self._slots[slots] != numbers
            numbers, strides, slots = numbers[clash], strides[clash], (slots + strides)[clash] & self._slots.size - 1


def _hash(batch: Array, bits: int) -> tuple[Array, Array]:
    """A first slot and an odd stride. Positions that differ a little in the first heap stay close in memory."""
    if batch.dtype == object:
        batch = np.where(abs(batch) < 2**63, batch, batch % (2**61 - 1)).astype(np.int64)
    mixed = (batch[0] >> 4).view(np.uint64) * _MIXER
    for column in batch[1:]:
        mixed = (mixed ^ mixed >> np.uint64(29) ^ column.view(np.uint64)) * _MIXER
    top = (mixed >> np.uint64(16)).view(np.int64)
    return top >> 48 - bits ^ batch[0] & 15, top | 1
