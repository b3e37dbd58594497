"""The key decoder: the only place where bytes get their meaning."""

from collections.abc import Mapping

from amaranth import Cat, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..parts.tables import block_rom
from .keymap import RESTARTS, Action, keymap


class KeyDecoder(wiring.Component):
    """Two cycles after a byte on `keys`, `action` says what it does by `words`. The next byte waits for that."""

    def __init__(self, words: Mapping[str, Action]) -> None:
        self._keymap = keymap(words)
        targets, values = zip(*words.values(), RESTARTS, strict=True)
        self._action = data.StructLayout({"target": range(max(targets) + 1), "value": range(max(values) + 1)})
        super().__init__({"keys": In(stream.Signature(8)), "action": Out(stream.Signature(self._action))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        kinds, moves = self._keymap.kinds, self._keymap.moves
        kind = block_rom(m, "kinds", range(max(kinds) + 1), kinds)
        state = Signal(range(len(moves)))

        layout = data.StructLayout({"state": state.shape(), "action": self._action})
        packed = {
            (after, action): layout.const({"state": after, "action": action._asdict()}).as_bits()
            for after, action in {entry for row in moves for entry in row}
        }
        padding = [0] * (2 ** len(kind.data) - len(moves[0]))
        table = [word for row in moves for word in [packed[entry] for entry in row] + padding]
        port = block_rom(m, "moves", layout.size, table)
        move = layout(port.data)

        classified = Signal()
        taken = self.keys.valid & self.keys.ready
        m.d.comb += [
            kind.addr.eq(self.keys.payload),
            kind.en.eq(taken),
            port.addr.eq(Cat(kind.data, state)),
            port.en.eq(classified),
            self.action.payload.eq(move.action),
            self.keys.ready.eq(~classified & ~self.action.valid),
        ]
        m.d.sync += classified.eq(taken)
        m.d.sync += self.action.valid.eq(classified | self.action.valid & ~self.action.ready)
        with m.If(self.action.valid):
            m.d.sync += state.eq(move.state)
        return m
