"""The one place that decides between keys, contacts and ticks. Every engine, the page and the proofs run it."""

from collections.abc import Mapping

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Choice, Machine, Toggle
from ..parts.timer import Timer
from .actions import CHORD, Gesture, action_layout, targets
from .protocol import TAP_MS


class Switchboard(wiring.Component):
    """Works the controls of the `machine` beside it and gives it its ticks, one at a time and never while it is busy.

    A key waits until the machine is ready, or until `patience` runs out. With `live_controls` that is one
    tap after the last key, contacts do not wait at all, and a typed button stays down for a tap. Without,
    it stays down until the machine is ready.

    action: what the player does next. It may be withdrawn before it is taken.
    due: a millisecond is up. It goes before an action.
    tick: the machine gets that millisecond, a cycle after `due` has met `idle`.
    idle: the machine has answered all that it was given.
    accepting: once idle, a key would act at once.
    stalled: once idle, the action on offer needs time to pass.
    settled: once idle, the machine is ready and no tap is under way.
    moving: the indicators may be changing.
    gathering: a chord is open, so typed buttons are noted but not yet pressed.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.patience = Timer(TAP_MS if machine.live_controls else machine.patience_ms)
        super().__init__(
            {
                "action": In(stream.Signature(action_layout(machine.panel))),
                "due": In(1),
                "tick": Out(1),
                "idle": Out(1),
                "accepting": Out(1),
                "stalled": Out(1),
                "settled": Out(1),
                "moving": Out(1),
                "gathering": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine = self.machine
        m.submodules.patience = patience = self.patience
        action, target_of = self.action.payload, targets(machine.panel)
        held_buttons = machine.panel.held_buttons

        taken = Signal()
        answering = Signal()  # The machine sees a control change in this cycle, and answers in the next.
        tapped = Signal(len(held_buttons))  # The buttons that keys hold down.

        typed = action.gesture == Gesture.TYPE
        opens = action.gesture == Gesture.OPEN
        acts_on = {name: taken & (action.target == target) for name, target in target_of.items()}
        new_game = acts_on["new_game"] & ~opens

        waited_enough = machine.ready | patience.done
        tapping = tapped.any() & ~self.gathering
        if machine.live_controls:
            tap_is_over = tapping & patience.done
            urgent = ~typed
        else:
            tap_is_over = tapping & waited_enough
            urgent = self._cannot_wait()
        quiet = ~(machine.busy | answering | self.tick)
        letting_go = quiet & tap_is_over

        m.d.comb += [
            self.idle.eq(quiet & ~tap_is_over),
            self.accepting.eq(waited_enough & ~tapping),
            self.stalled.eq(self.action.valid & ~self.accepting & ~urgent),
            self.settled.eq(machine.ready & ~tapping),
            self.moving.eq(answering | machine.busy | ~machine.ready),
            self.action.ready.eq(self.idle & ~self.due & (self.accepting | urgent)),
            taken.eq(self.action.valid & self.action.ready),
            machine.tick.eq(self.tick),
            patience.tick.eq(self.tick),
        ]
        m.d.sync += self.tick.eq(self.idle & self.due)
        m.d.sync += answering.eq(taken | letting_go)
        if machine.live_controls:  # The timer measures a tap, from the last key or the end of its tap.
            m.d.comb += patience.run.eq(~((taken & typed) | letting_go))
        else:  # It measures how long the machine has not been ready.
            m.d.comb += patience.run.eq(~machine.ready & ~answering)

        taps = Cat(acts_on[name] & typed for name in held_buttons)
        m.d.sync += tapped.eq(taps | Mux(letting_go | new_game, 0, tapped))
        if machine.panel.chords:
            with m.If(new_game):
                m.d.sync += self.gathering.eq(0)
            with m.Elif(acts_on[CHORD]):
                m.d.sync += self.gathering.eq(action.value[0])

        self._work_controls(m, acts_on, new_game, tapped)
        return m

    def _cannot_wait(self) -> Value:
        """Without live controls: a finger may come off at any time, or stay on a button that its key has pressed."""
        action, target_of = self.action.payload, targets(self.machine.panel)
        cases = []
        for name in self.machine.panel.held_buttons:
            comes_off = action.gesture == Gesture.OPEN
            stays_on = (action.gesture == Gesture.CLOSE) & self.machine.port(name)
            cases.append((action.target == target_of[name]) & (comes_off | stays_on))
        return Cat(cases).any()

    def _work_controls(self, m: Module, acts_on: Mapping[str, Value], new_game: Value, tapped: Value) -> None:
        """Drives each control's port. `acts_on` is high for a control in the cycle in which its action is taken."""
        machine, action = self.machine, self.action.payload
        typed = action.gesture == Gesture.TYPE
        closes = action.gesture == Gesture.CLOSE
        opens = action.gesture == Gesture.OPEN
        for name, control in machine.panel.controls.items():
            port = Value.cast(machine.port(name))
            if control.pulses:
                value = action.value if len(port) > 1 else 1
                m.d.sync += port.eq(Mux(acts_on[name] & ~opens, value, 0))
            elif isinstance(control, Toggle):
                with m.If(new_game & (not control.kept)):
                    m.d.sync += port.eq(0)
                with m.Elif(acts_on[name]):
                    m.d.sync += port.eq(Mux(typed, ~port, closes))
            elif isinstance(control, Choice):
                # A plug that is out reads as position 0, unless that position has a contact of its own.
                unplugged = acts_on[name] & opens & (port == action.value) & (0 not in control.contacts)
                with m.If(new_game | unplugged):
                    m.d.sync += port.eq(0)
                with m.Elif(acts_on[name] & ~opens):
                    m.d.sync += port.eq(action.value)
            else:
                finger = Signal(name=f"{machine.panel.ports[name]}_finger")
                with m.If(acts_on[name]):  # So typing a button that is held lets it go, a tap later.
                    m.d.sync += finger.eq(closes)
                is_tapped = tapped[machine.panel.held_buttons.index(name)] & ~self.gathering
                m.d.comb += port.eq(finger | is_tapped)
