"""The cabinet with plain wires for a web page: keys in, and every control and indicator out."""

from amaranth import Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..panel import Grid, Machine
from ..parts.timer import CYCLES_PER_MS, Prescaler
from .cabinet import Cabinet
from .queue import KeyQueue

WORD = 32
INPUTS = data.StructLayout({"key": 8, "pressed": 1, "hold": 1, "row": 5, "column": 7})


class Kiosk(wiring.Component):
    """Keeps its own time. `inputs` queues a `key`, or addresses the grids while `hold` stops keys and time.

    Bit 0 of `outputs` says that it is at rest. The rest are the ports, each within a word, at `offsets`.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.offsets: dict[str, int] = {}
        self.ports: dict[str, Value] = {}
        end = 1
        for name, it in (machine.panel.controls | machine.panel.outputs).items():
            self.ports[name] = port = Value.cast(
                machine.port(name).cell if isinstance(it, Grid) else machine.port(name)
            )
            self.offsets[name] = end if end % WORD + len(port) <= WORD else end + -end % WORD
            end = self.offsets[name] + len(port)
        super().__init__({"inputs": In(INPUTS), "outputs": Out(end)})

    def elaborate(self, platform: object) -> Module:
        m, machine, inputs = Module(), self._machine, self.inputs
        m.submodules.cabinet = cabinet = Cabinet(machine)
        m.submodules.queue = queue = KeyQueue()
        m.submodules.millisecond = millisecond = Prescaler(CYCLES_PER_MS)
        due = Signal()
        idle = ~(cabinet.busy | cabinet.tick | cabinet.keys.valid)
        m.d.sync += [
            due.eq(due & ~cabinet.tick | millisecond.pulse),
            cabinet.tick.eq(idle & ~inputs.hold & due),
            cabinet.keys.valid.eq(idle & ~inputs.hold & ~due & queue.oldest.valid & cabinet.ready),
        ]
        m.d.comb += [queue.arriving.payload.eq(inputs.key), queue.arriving.valid.eq(inputs.pressed)]
        m.d.comb += [queue.quiet.eq(~queue.oldest.valid), queue.oldest.ready.eq(cabinet.keys.valid)]
        m.d.comb += [cabinet.keys.payload.eq(queue.oldest.payload), self.outputs[0].eq(idle)]
        for name, port in self.ports.items():
            m.d.comb += self.outputs.bit_select(self.offsets[name], len(port)).eq(port)
            if isinstance(machine.panel.outputs.get(name), Grid):
                m.d.comb += [machine.port(name).row.eq(inputs.row), machine.port(name).column.eq(inputs.column)]
        return m
