"""The cabinet: a machine with its controls worked by bytes."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Button, Choice, Machine, Toggle
from ..parts.timer import Timer
from .contacts import touch_layout
from .decoder import KeyDecoder
from .keymap import FIRST_TARGET, RESTARTS, Action
from .protocol import PATIENCE_MS


class Cabinet(wiring.Component):
    """Takes `keys` and works the controls of `machine`, whose indicators are read from its own ports.

    - `touch`, in: a real contact has changed. Only after a cycle with its `ready` high and `busy` low.
    - `tick`, in: a millisecond. Not while `busy`, nor in the cycle in which a key is taken.
    - `busy`: the decoder or the machine is computing.
    - `ready`: a key can be taken, because the machine has settled or has had five seconds to.
    - `moving`: the indicators may be changing.
    - `restart`: high for a cycle when a driver's restart sequence has come in.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        status = {name: Out(1) for name in ("busy", "ready", "moving", "restart")}
        touch = stream.Signature(touch_layout(machine.panel))
        super().__init__({"keys": In(stream.Signature(8)), "touch": In(touch), "tick": In(1), **status})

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
        action, touch = decoder.action, self.touch.payload

        def typed(target: int) -> Value:
            return action.valid & (action.payload.target == target)

        def touched(name: str) -> Value:
            return self.touch.valid & (touch.control == targets[name] - FIRST_TARGET)

        held = [name for name, it in controls.items() if isinstance(it, Button) and not it.pulses]
        down = Signal(len(held))  # The buttons that keys hold down.
        gathering = Signal()  # A chord is open: its buttons are noted, but not yet pressed.
        working = Signal()  # The machine sees a control change in this cycle, and answers in the next.
        computing = decoder.busy | working | machine.busy
        settled = ~computing & (machine.ready | patience.done)
        holding = down.any() & ~gathering
        letting_go = settled & holding
        new_game = typed(targets["new_game"]) | touched("new_game") & touch.closed
        m.d.sync += working.eq(action.valid & (action.payload.target >= FIRST_TARGET) | letting_go | self.touch.valid)
        m.d.sync += down.eq(Cat(typed(targets[name]) for name in held) | Mux(letting_go | new_game, 0, down))
        if machine.panel.chords:
            with m.If(typed(brackets) | new_game):
                m.d.sync += gathering.eq(action.payload.value[0] & ~new_game)

        for name, control in controls.items():
            port, hit, closes = Value.cast(machine.port(name)), typed(targets[name]), touched(name) & touch.closed
            value = (
                Mux(self.touch.valid, touch.value, action.payload.value)
                if len(port) > 1 or isinstance(control, Choice)
                else 1
            )
            if control.pulses:
                m.d.sync += port.eq(Mux(hit | closes, value, 0))
            elif isinstance(control, Toggle):
                m.d.sync += port.eq(Mux(new_game & (not control.kept), 0, Mux(touched(name), closes, port ^ hit)))
            elif isinstance(control, Choice):
                unplugged = touched(name) & ~closes & (port == touch.value) & (0 not in control.contacts)
                with m.If(hit | closes | unplugged | new_game):
                    m.d.sync += port.eq(Mux(new_game | unplugged, 0, value))
            else:
                finger = Signal(name=f"{machine.panel.ports[name]}_finger")
                m.d.sync += finger.eq(Mux(touched(name), closes, finger))
                m.d.comb += port.eq(finger | down[held.index(name)] & ~gathering)

        m.d.comb += [
            decoder.keys.payload.eq(self.keys.payload),
            decoder.keys.valid.eq(self.keys.valid & self.keys.ready),
            machine.tick.eq(self.tick),
            patience.tick.eq(self.tick),
            patience.run.eq(~machine.ready & ~working),
            self.busy.eq(computing | letting_go),
            self.ready.eq(settled & ~holding),
            self.keys.ready.eq(self.ready),
            self.touch.ready.eq(self.ready | machine.live_controls),
            self.moving.eq(working | machine.busy | ~machine.ready),
            self.restart.eq(typed(RESTARTS)),
        ]
        return m
