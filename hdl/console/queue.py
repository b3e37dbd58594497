"""The key queue."""

from amaranth import Module, Signal
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from .protocol import QUEUE_DEPTH


class KeyQueue(wiring.Component):
    """Holds the bytes of `arriving` in one block RAM until `oldest` is taken, at most every other cycle.

    Once a byte is lost to an overflow, all are dropped until `quiet`: a paste loses its end, never
    its middle. It takes half the cells of a general FIFO.
    """

    def __init__(self) -> None:
        arriving = stream.Signature(8, always_ready=True)
        super().__init__({"arriving": In(arriving), "oldest": Out(stream.Signature(8)), "quiet": In(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # A slot is never valid in the cycle in which it is written, so the order of the two is free.
        m.submodules.slots = slots = memory.Memory(shape=8, depth=QUEUE_DEPTH, init=[], attrs={"no_rw_check": 1})
        write, read = slots.write_port(), slots.read_port()
        head, tail = Signal(range(2 * QUEUE_DEPTH)), Signal(range(2 * QUEUE_DEPTH))
        same_slot, lapped = head[:-1] == tail[:-1], head[-1] != tail[-1]
        full, empty = same_slot & lapped, same_slot & ~lapped
        dropping = Signal()
        taken = self.oldest.valid & self.oldest.ready

        m.d.comb += [
            write.addr.eq(tail),
            write.data.eq(self.arriving.payload),
            write.en.eq(self.arriving.valid & ~full & ~dropping),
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
