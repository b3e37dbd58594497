"""The cabinet: a machine with its controls worked by bytes."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Button, Choice, Machine, Toggle
from ..parts.timer import Timer
from .decoder import KeyDecoder
from .keymap import FIRST_TARGET, RESTARTS, Action
from .protocol import PATIENCE_MS


class Cabinet(wiring.Component):
    """Takes `keys` and works the controls of `machine`, whose indicators are read from its own ports.

    - `tick`, in: a millisecond. Not while `busy`, nor in the cycle in which a key is taken.
    - `busy`: the decoder or the machine is computing.
    - `ready`: a key can be taken, because the machine has settled or has had five seconds to.
    - `moving`: the indicators may be changing.
    - `restart`: high for a cycle when a driver's restart sequence has come in.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        status = {name: Out(1) for name in ("busy", "ready", "moving", "restart")}
        super().__init__({"keys": In(stream.Signature(8)), "tick": In(1), **status})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.machine = machine = self.machine
        controls = machine.panel.controls
        targets = {name: target for target, name in enumerate(controls, FIRST_TARGET)}
        words = {word: Action(targets[name], value) for name in controls for word, value in controls[name].words}
        brackets = FIRST_TARGET + len(controls)
        if machine.panel.chords:
            words |= {"[": Action(brackets, 1), "]": Action(brackets, 0)}
        m.submodules.decoder = decoder = KeyDecoder(words)
        m.submodules.patience = patience = Timer(PATIENCE_MS)
        action = decoder.action

        def typed(target: int) -> Value:
            return action.valid & (action.payload.target == target)

        held = Cat(machine.port(name) for name, it in controls.items() if isinstance(it, Button) and not it.pulses)
        working = Signal()  # The machine sees a control change in this cycle, and answers in the next.
        computing = decoder.busy | working | machine.busy
        settled = ~computing & (machine.ready | patience.done)
        letting_go = settled & held.any()
        m.d.sync += working.eq(action.valid & (action.payload.target >= FIRST_TARGET) | letting_go)

        new_game = typed(targets["new_game"])
        gathering = Signal()  # A chord is open: its buttons are noted, but not yet pressed.
        if machine.panel.chords:
            with m.If(typed(brackets) | new_game):
                m.d.sync += gathering.eq(action.payload.value[0] & ~new_game)
        for name, control in controls.items():
            port, hit = Value.cast(machine.port(name)), typed(targets[name])
            if isinstance(control, Toggle):
                m.d.sync += port.eq(Mux(new_game & (not control.kept), 0, port ^ hit))
            elif isinstance(control, Choice):
                with m.If(hit | new_game):
                    m.d.sync += port.eq(Mux(new_game, 0, action.payload.value))
            elif not control.pulses:
                down = Signal(name=f"{machine.panel.ports[name]}_down")
                m.d.sync += down.eq(hit | down & ~letting_go & ~new_game)
                m.d.comb += port.eq(down & ~gathering)
            elif isinstance(control, Button):
                m.d.sync += port.eq(hit)
            else:
                m.d.sync += port.eq(Mux(hit, action.payload.value, 0))

        m.d.comb += [
            decoder.keys.payload.eq(self.keys.payload),
            decoder.keys.valid.eq(self.keys.valid & self.keys.ready),
            machine.tick.eq(self.tick),
            patience.tick.eq(self.tick),
            patience.run.eq(~machine.ready & ~working),
            self.busy.eq(computing | letting_go),
            self.ready.eq(settled & ~held.any()),
            self.keys.ready.eq(self.ready),
            self.moving.eq(working | machine.busy | ~machine.ready),
            self.restart.eq(typed(RESTARTS)),
        ]
        return m
