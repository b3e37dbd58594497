"""A machine in the hands of any player at all."""

from amaranth import Cat, Elaboratable, Module, Mux, Signal, Value

from ...hdl.claims import Proof
from ...hdl.panel import Grid, Machine


class Harness(Elaboratable):
    """Each value of `free` is one thing that the world may do in a cycle.

    While the machine is not busy, a tick may come, or else, if it is ready, any one control may act.
    With a new game, or at any time if it has `live_controls`, the switches, plugs and held buttons may
    all take any positions. Grids are read at any address.
    """

    def __init__(self, machine: Machine, proof: Proof) -> None:
        self.machine, self._proof = machine, proof
        self._wishes: list[Signal] = list(proof.free)
        self._m = m = Module()
        m.submodules.machine = machine
        m.submodules.claims = proof.m

        working = Signal()  # The machine sees the controls change in this cycle, and answers in the next.
        idle, moves = ~machine.busy & ~working, self._wish(1)
        m.d.comb += machine.tick.eq(idle & ~moves & self._wish(1))
        m.d.sync += working.eq(idle & moves)

        controls = machine.panel.controls
        chosen = self._wish(range(len(controls) + 1))
        acts = {name: machine.ready & (chosen == number) for number, name in enumerate(controls, 1)}
        for name, control in controls.items():
            port = Value.cast(machine.port(name))
            wish = self._wish(len(port))
            possible = idle & moves & wish.matches(0, *{value for _, value in control.words})
            if control.pulses:
                m.d.sync += port.eq(Mux(possible & acts[name], wish, 0))
            else:
                m.d.sync += port.eq(Mux(possible & (acts[name] | acts["new_game"] | machine.live_controls), wish, port))
        for name, grid in machine.panel.outputs.items():
            if isinstance(grid, Grid):
                for address, size in (
                    (machine.port(name).row, grid.rows),
                    (machine.port(name).column, grid.columns),
                ):
                    wish = self._wish(len(address))
                    m.d.comb += address.eq(Mux(wish < size, wish, 0))

        self.free = Signal(sum(map(len, self._wishes)))
        m.d.comb += Cat(self._wishes).eq(self.free)

    def _wish(self, shape: int | range) -> Signal:
        self._wishes.append(Signal(shape, name="wish"))
        return self._wishes[-1]

    def elaborate(self, platform: object) -> Module:
        return self._m
