"""A machine in the hands of any player at all."""

from amaranth import Cat, Elaboratable, Module, Mux, Signal, Value

from ...hdl.checks import checked
from ...hdl.claims import Proof
from ...hdl.console.actions import CHORD, Gesture, action_layout, targets
from ...hdl.console.switchboard import Switchboard
from ...hdl.panel import Grid, Machine


class Harness(Elaboratable):
    """The switchboard that is played, with its inputs left `free`: any value of those is something that can happen.

    In any cycle a millisecond may fall `due`, the player may offer any `action`, and any cell of a grid may be read.
    """

    def __init__(self, machine: Machine, proof: Proof) -> None:
        self.machine, self._proof = machine, proof
        self.switchboard = Switchboard(machine)
        self.due = Signal()
        self.action = Signal(action_layout(machine.panel))
        self._addresses = []  # Each with its port and its size.
        for name, grid in machine.panel.outputs.items():
            if isinstance(grid, Grid):
                for port, size in (machine.port(name).row, grid.rows), (machine.port(name).column, grid.columns):
                    self._addresses.append((Signal.like(port), port, size))
        addresses = [address for address, _, _ in self._addresses]
        self.free: list[Signal] = [self.due, Value.cast(self.action), *addresses, *proof.free]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.machine = checked(self.machine)
        m.submodules.switchboard = switchboard = self.switchboard
        m.submodules.claims = self._proof.m
        m.d.comb += [
            switchboard.due.eq(self.due),
            switchboard.action.payload.eq(self.action),
            switchboard.action.valid.eq(self._is_possible()),
        ]
        for address, port, size in self._addresses:
            m.d.comb += port.eq(Mux(address < size, address, 0))
        return m

    def _is_possible(self) -> Value:
        """Whether some key or contact gives this action."""
        panel, action = self.machine.panel, self.action
        gesture = Value.cast(action.gesture)
        cases = []
        for name, target in targets(panel).items():
            values = [0, 1] if name == CHORD else panel.controls[name].first_words()
            cases.append((action.target == target) & action.value.matches(*values))
        return Cat(cases).any() & gesture.matches(Gesture.TYPE, Gesture.CLOSE, Gesture.OPEN)
