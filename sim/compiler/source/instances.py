"""Lowers an instance of one of the iCE40's cells."""

from ....hdl.errors import BadInput, suggest
from ..ice40.cells import cell_ports, place_cell
from ..logic import TRUE, resize
from ..netlist import Netlist
from ..nodes import Wire
from .context import Context
from .nets import Scope, node_driver
from .rtlil import Cell, number, place_of, text, width_of


def lower_instance(context: Context, scope: Scope, cell: Cell) -> None:
    kind, place = cell.type.removeprefix("\\"), place_of(cell.attributes)
    ports = cell_ports(kind)
    if ports is None:
        raise BadInput(f"{place}: cannot emulate {kind}: the design has no such module, and it is no modelled cell")
    widths = {**ports.inputs, **ports.outputs, **ports.pads}
    connected = {port: signal for port, signal in cell.ports.items() if signal}
    for port in connected:
        if port not in widths:
            raise BadInput(f"{place}: {kind} has no port {port}; {suggest(port, widths)}")
    parameters = {name: text(value) if value[0] == '"' else number(value) for name, value in cell.parameters.items()}

    # Its parameters say whether it drives a pad, and a loose copy shows that before any net can be read.
    loose = {port: Wire(widths[port]) for port in connected if port not in ports.outputs}
    trial = place_cell(Netlist(), kind, parameters, loose, place, []) if ports.pads else {}
    # A pad is its pin, whichever way the assignments between them point.
    pins = {pad: pin for pad in ports.pads if pad in connected and (pin := scope.pin_of(connected[pad][0]))}
    for pin in pins.values():
        pulled_up = bool(parameters.get("PULLUP")) << pin.low
        context.pads[pin.wire] = context.pads.get(pin.wire, 0) | pulled_up
    outputs: dict[str, Wire] = {}
    for port, signal in connected.items():
        if port in ports.outputs or port in trial:
            outputs[port] = Wire(width_of(signal), place)
            enable = f"{port}_ENABLE"
            if trial.get(enable, TRUE) is not TRUE:
                outputs[enable] = Wire(width_of(signal), place)
            driver = node_driver(outputs[port], outputs.get(enable))
            scope.drive(signal, driver)
            if port in pins and (scope.parent or signal != [pins[port]]):
                scope.top.drive([pins[port]], driver)

    def connect() -> None:
        inputs = {
            port: scope.top.value([pins[port]]) if port in pins else resize(scope.value(signal), widths[port])
            for port, signal in connected.items()
            if port not in ports.outputs
        }
        results = place_cell(context.netlist, kind, parameters, inputs, place, context.unsettled)
        for port, wire in outputs.items():
            wire.driver = resize(results[port], wire.width)

    context.later(connect)
