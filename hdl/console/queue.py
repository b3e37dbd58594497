"""The key queue."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..parts.tables import block_ram
from .protocol import QUEUE_DEPTH


class KeyQueue(wiring.Component):
    """A FIFO in one block RAM, with half the cells of a general one.

    Once a byte is lost to an overflow, all that follow are dropped too: a paste loses its end, never its middle.

    arriving: the bytes. They cannot stall.
    oldest: the same in order, at most every other cycle.
    quiet: the line has fallen silent, which ends an overflow.
    empty: no byte is waiting.
    """

    def __init__(self) -> None:
        arriving = stream.Signature(8, always_ready=True)
        super().__init__(
            {
                "arriving": In(arriving),
                "oldest": Out(stream.Signature(8)),
                "quiet": In(1),
                "empty": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        write, read = block_ram(m, "slots", 8, QUEUE_DEPTH)
        # Each pointer has a bit more than an address, which tells a full queue from an empty one.
        head = Signal(range(2 * QUEUE_DEPTH))
        tail = Signal(range(2 * QUEUE_DEPTH))
        same_slot = head[:-1] == tail[:-1]
        lapped = head[-1] != tail[-1]
        full = same_slot & lapped
        empty = same_slot & ~lapped
        dropping = Signal()
        taken = self.oldest.valid & self.oldest.ready

        m.d.comb += [
            write.addr.eq(tail),
            write.data.eq(self.arriving.payload),
            write.en.eq(self.arriving.valid & ~full & ~dropping),
            self.empty.eq(empty),
            read.addr.eq(head),
            self.oldest.payload.eq(read.data),
        ]
        m.d.sync += self.oldest.valid.eq(~empty & ~taken)  # The next byte takes a cycle to read.
        overflows = self.arriving.valid & full
        m.d.sync += dropping.eq(overflows | (dropping & ~self.quiet))
        with m.If(write.en):
            m.d.sync += tail.eq(tail + 1)
        with m.If(taken):
            m.d.sync += head.eq(head + 1)
        return m
