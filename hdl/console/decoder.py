"""The key decoder: the only place where bytes get their meaning."""

from collections.abc import Mapping
from functools import cache

from amaranth import Cat, Module, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..parts.tables import block_rom
from .keymap import RESTARTS, Action, keymap


class KeyDecoder(wiring.Component):
    """Looks each byte up in the two tables of a `Keymap` for `words`.

    keys: the bytes. The next is taken only when the last one's action has been.
    action: what the byte does, two cycles later. Its target is NOTHING unless the byte ends a word.
    """

    def __init__(self, words: Mapping[str, Action]) -> None:
        self._keymap = keymap(words)
        targets, values = zip(*words.values(), RESTARTS, strict=True)
        self._action = data.StructLayout({"target": range(max(targets) + 1), "value": range(max(values) + 1)})
        super().__init__(
            {
                "keys": In(stream.Signature(8)),
                "action": Out(stream.Signature(self._action)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        kinds = self._keymap.kinds
        state = Signal(range(len(self._keymap.moves)))  # The keymap's: what has been typed of a word so far.
        layout = data.StructLayout({"state": state.shape(), "action": self._action})
        kind_port = block_rom(m, "kinds", range(max(kinds) + 1), kinds)
        move_port = block_rom(m, "moves", layout.size, self._move_table(layout, row_length=2 ** len(kind_port.data)))
        move = layout(move_port.data)

        # Each table holds its word while it is not enabled.
        classified = Signal()  # The byte's kind is out of the first table.
        taken = self.keys.valid & self.keys.ready
        stalled = self.action.valid & ~self.action.ready
        m.d.comb += [
            kind_port.addr.eq(self.keys.payload),
            kind_port.en.eq(taken),
            move_port.addr.eq(Cat(kind_port.data, state)),
            move_port.en.eq(classified),
            self.action.payload.eq(move.action),
            self.keys.ready.eq(~classified & ~self.action.valid),
        ]
        m.d.sync += classified.eq(taken)
        m.d.sync += self.action.valid.eq(classified | stalled)
        with m.If(self.action.valid):
            m.d.sync += state.eq(move.state)
        return m

    def _move_table(self, layout: data.StructLayout, row_length: int) -> list[int]:
        """A row for each state, padded to a power of two so that the address needs no multiplier."""

        @cache  # Few moves differ, and packing one is slow.
        def packed(state: int, action: Action) -> int:
            return int(layout.const({"state": state, "action": action._asdict()}).as_bits())

        table = []
        for row in self._keymap.moves:
            table += [packed(*move) for move in row]
            table += [0] * (row_length - len(row))
        return table
