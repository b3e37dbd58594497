"""A serial line, 8N1, with `divisor` cycles to a bit."""

from amaranth import Cat, Const, Module, Signal
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

from .timer import Prescaler, reached

STOP_BIT = 9  # After the start bit and eight of data.


class Transmitter(wiring.Component):
    """Sends bytes, least significant bit first.

    data: the bytes. It keeps no copy, so it takes each only as its stop bit ends, ten bit times after `valid`.
    tx: the line, which is high while idle.
    """

    def __init__(self, divisor: int) -> None:
        self._bit_time = Prescaler(divisor)
        super().__init__({"data": In(stream.Signature(8)), "tx": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.bit_time = bit_time = self._bit_time
        bit = Signal(range(STOP_BIT + 1))  # The one that is on the line.
        # The start bit, the byte, and the stop bit repeated as far as the four bits of `bit` can count.
        frame = Cat(Const(0, 1), self.data.payload, Const(-1, 7))
        m.d.comb += bit_time.run.eq(self.data.valid)
        m.d.comb += self.data.ready.eq(bit_time.pulse & reached(bit, STOP_BIT))
        m.d.sync += self.tx.eq(~self.data.valid | frame.bit_select(bit, 1))
        with m.If(self.data.ready):
            m.d.sync += bit.eq(0)
        with m.Elif(bit_time.pulse):
            m.d.sync += bit.eq(bit + 1)
        return m


class Receiver(wiring.Component):
    """Receives bytes, sampling the middle of each bit.

    rx: the line. It need not be synchronous.
    data: each byte, for one cycle in the middle of its stop bit. It cannot stall.

    A glitch shorter than half a bit is ignored. A byte with no stop bit is dropped, and the line must
    rise again before the next.
    """

    def __init__(self, divisor: int) -> None:
        if divisor < 6:
            raise ValueError(f"a bit needs at least 6 cycles, not {divisor}")
        self._divisor = divisor
        super().__init__({"rx": In(1, init=1), "data": Out(stream.Signature(8, always_ready=True))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        line = Signal()  # `rx`, synchronised.
        was_high = Signal()
        receiving = Signal()
        bit = Signal(range(STOP_BIT + 1))
        m.submodules.synchroniser = cdc.FFSynchronizer(self.rx, line, init=1)

        # It starts from half way, so that it runs out in the middle of the start bit, and then of each other.
        prescaler = Signal(range(self._divisor), init=self._divisor // 2)
        middle = reached(prescaler, self._divisor - 1)
        m.d.sync += [
            was_high.eq(line),
            self.data.valid.eq(0),
            prescaler.eq(prescaler + 1),
        ]
        with m.If(~receiving):
            has_fallen = was_high & ~line
            m.d.sync += [
                receiving.eq(has_fallen),
                bit.eq(0),
                prescaler.eq(prescaler.init),
            ]
        with m.Elif(middle):
            m.d.sync += [bit.eq(bit + 1), prescaler.eq(0)]
            with m.If(reached(bit, STOP_BIT)):
                m.d.sync += [receiving.eq(0), self.data.valid.eq(line)]
            with m.Else():
                # The start bit is shifted in too, and the last bit of data pushes it out.
                m.d.sync += self.data.payload.eq(Cat(self.data.payload[1:], line))
                is_no_glitch = (bit != 0) | ~line  # A start bit must still be low in its middle.
                m.d.sync += receiving.eq(is_no_glitch)
        return m
