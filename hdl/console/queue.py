"""The key queue."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..parts.tables import block_ram
from .protocol import QUEUE_DEPTH


class KeyQueue(wiring.Component):
    """Holds the bytes of `arriving` in one block RAM until `oldest` is taken, at most every other cycle.

    Once a byte is lost to an overflow, all are dropped until `quiet`: a paste loses its end, never
    its middle. It takes half the cells of a general FIFO.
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
        head = Signal(range(2 * QUEUE_DEPTH))
        tail = Signal(range(2 * QUEUE_DEPTH))
        same_slot, lapped = head[:-1] == tail[:-1], head[-1] != tail[-1]
        full, empty = same_slot & lapped, same_slot & ~lapped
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
        m.d.sync += self.oldest.valid.eq(~empty & ~taken)
        m.d.sync += dropping.eq(self.arriving.valid & full | dropping & ~self.quiet)
        with m.If(write.en):
            m.d.sync += tail.eq(tail + 1)
        with m.If(taken):
            m.d.sync += head.eq(head + 1)
        return m
