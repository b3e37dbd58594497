"""The cabinet: a machine with its controls worked by bytes and contacts, in its own time."""

from amaranth import Const, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Machine
from .actions import CHORD, Gesture, action_layout, targets
from .decoder import KeyDecoder
from .keymap import FIRST_TARGET, PREFIX, RESTARTS, Action
from .protocol import HOLD, RELEASE
from .switchboard import Switchboard


class Cabinet(wiring.Component):
    """Decodes keys for the `switchboard`. Its owner sets that part's `due`, and reads its status and the machine's.

    keys: bytes as a terminal sends them. One is taken only when the one before it has acted.
    touch: a contact or a finger. It goes before a key.
    restart: high for a cycle when a driver's restart sequence has come in.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.switchboard = Switchboard(machine)
        super().__init__(
            {
                "keys": In(stream.Signature(8)),
                "touch": In(stream.Signature(action_layout(machine.panel))),
                "restart": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.machine = self.machine
        m.submodules.switchboard = switchboard = self.switchboard
        m.submodules.decoder = decoder = KeyDecoder(self._words())
        wiring.connect(m, wiring.flipped(self.keys), decoder.keys)
        key, action = decoder.action.payload, switchboard.action

        gesture = Signal(Gesture)  # Of the next key that works a control.
        for_a_control = key.target >= FIRST_TARGET
        is_prefix = decoder.action.valid & (key.target == PREFIX)
        # A prefix's value is a gesture or the restart, so its higher bits need no comparing.
        prefix = key.value[: len(Value.cast(gesture))]
        m.d.comb += self.restart.eq(is_prefix & (prefix == RESTARTS.value))
        if self.machine.can_be_held:
            with m.If(is_prefix):
                m.d.sync += gesture.eq(key.value)
            with m.Elif(decoder.action.valid & decoder.action.ready & for_a_control):
                m.d.sync += gesture.eq(Gesture.TYPE)

        m.d.comb += self.touch.ready.eq(action.ready)
        key_may_act = action.ready & ~self.touch.valid
        m.d.comb += decoder.action.ready.eq(~for_a_control | key_may_act)
        with m.If(self.touch.valid):
            m.d.comb += [action.valid.eq(1), action.payload.eq(self.touch.payload)]
        with m.Else():
            m.d.comb += [
                action.valid.eq(decoder.action.valid & for_a_control),
                action.payload.target.eq(key.target),
                action.payload.value.eq(key.value),
                action.payload.gesture.eq(gesture),
            ]
        return m

    def _words(self) -> dict[str, Action]:
        """All that can be typed, and what it does."""
        panel = self.machine.panel
        target_of = targets(panel)
        words: dict[str, Action] = {}
        for name, control in panel.controls.items():
            words |= {word: Action(target_of[name], value) for word, value in control.words}
        if panel.chords:
            words |= {"[": Action(target_of[CHORD], 1), "]": Action(target_of[CHORD], 0)}
        if self.machine.can_be_held:
            words[HOLD] = Action(PREFIX, Const.cast(Gesture.CLOSE).value)
            words[RELEASE] = Action(PREFIX, Const.cast(Gesture.OPEN).value)
        return words
