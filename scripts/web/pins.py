"""A kiosk with its ports gathered into words, as the page's script reads and writes them."""

from amaranth import Cat, Module, Mux, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...hdl.console.actions import Gesture
from ...hdl.console.kiosk import Kiosk
from ...hdl.panel import Grid, Machine

WORD = 32
INPUTS = data.StructLayout({"key": 12, "pressed": 1, "touched": 1, "closes": 1, "hold": 1, "row": 5, "column": 7})
STATUS_BITS = 4


class Pins(wiring.Component):
    """`key` is a byte if `pressed`, or a button's number if `touched`. `hold` stops time while grids are read.

    `outputs` begin with idle, accepting, touching and drained. Then come the ports, each within a word, at `offsets`.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.offsets: dict[str, int] = {}
        self.ports: dict[str, Value] = {}
        end = STATUS_BITS
        for name, part in (machine.panel.controls | machine.panel.outputs).items():
            port = machine.port(name).cell if isinstance(part, Grid) else machine.port(name)
            self.ports[name] = port = Value.cast(port)
            self.offsets[name] = end if end % WORD + len(port) <= WORD else end + -end % WORD
            end = self.offsets[name] + len(port)
        super().__init__({"inputs": In(INPUTS), "outputs": Out(end)})

    def elaborate(self, platform: object) -> Module:
        m, machine, inputs = Module(), self._machine, self.inputs
        m.submodules.kiosk = kiosk = Kiosk(machine)
        accepting = kiosk.drained & kiosk.cabinet.switchboard.accepting
        m.d.comb += [
            kiosk.key.eq(inputs.key),
            kiosk.pressed.eq(inputs.pressed),
            kiosk.touch.target.eq(inputs.key),
            kiosk.touch.value.eq(1),
            kiosk.touch.gesture.eq(Mux(inputs.closes, Gesture.CLOSE, Gesture.OPEN)),
            kiosk.touched.eq(inputs.touched),
            kiosk.paused.eq(inputs.hold),
            self.outputs[:STATUS_BITS].eq(Cat(kiosk.idle, accepting, kiosk.touching, kiosk.drained)),
        ]
        for name, port in self.ports.items():
            m.d.comb += self.outputs.bit_select(self.offsets[name], len(port)).eq(port)
            if isinstance(machine.panel.outputs.get(name), Grid):
                m.d.comb += [machine.port(name).row.eq(inputs.row), machine.port(name).column.eq(inputs.column)]
        return m
