"""A machine's schematic: the circuit that is drawn, and the machine's signals that bring it alive."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from amaranth import Const, Value, ValueLike

from ..errors import BadInput
from ..panel import Choice, Machine
from .circuit import Circuit, Link
from .logic import Input
from .reader import parse_circuit
from .schematic import Sheet, lay_out


@dataclass(frozen=True)
class Schematic:
    """What a machine's `schematic` method returns. Each value is a signal of the machine, or an expression of some.

    - `closed`: by each contact in `circuit.links`, high while it conducts.
    - `fed`: by load, high while a lamp is lit, or a coil has enough to pull in or to hold.
    - `controls`: by each button, switch and choice of `circuit`, the name of the panel's control that works it.
      A choice has that control's positions, in the same order.
    - `state`: gives the state of anything that works contacts, as the circuit's logic reads it.
    - `percent`: by each load that can get a part of the supply, its share.
    - `short`: high in the one cycle in which the rails meet. `fuse` is high from the next, until a new game.
    - `notes`: sentences for the foot of the sheet.
    """

    circuit: Circuit
    title: str
    closed: Mapping[Link, Value]
    fed: Mapping[str, Value]
    controls: Mapping[str, str]
    state: Callable[[Input], Value]
    percent: Mapping[str, Value] = field(default_factory=dict)
    short: Value = field(default_factory=lambda: Const(0))
    fuse: Value = field(default_factory=lambda: Const(0))
    notes: tuple[str, ...] = ()

    def sheet(self, say: Callable[[str], str] = str) -> Sheet:
        """Its layout, with the title and the notes in the language of `say`."""
        return lay_out(self.circuit, say(self.title), map(say, self.notes))


def has_schematic(kind: type[Machine]) -> bool:
    return hasattr(kind, "schematic")


def schematic_of(machine: Machine) -> Schematic | None:
    if not has_schematic(type(machine)):
        return None
    schematic = machine.schematic()
    if not isinstance(schematic, Schematic):
        raise BadInput(f"{type(machine).__name__}.schematic() must return what draw() does")
    return schematic


def draw(
    machine: Machine,
    text: str,
    *,
    controls: Mapping[str, str],
    fed: Mapping[str, ValueLike],
    worked: Mapping[str, ValueLike] = {},
    positions: Mapping[str, ValueLike] = {},
    notes: Iterable[str] = (),
) -> Schematic:
    """The schematic of a machine that is written in Amaranth, from `text` in the `.relay` format.

    The mappings go by the names in `text`. Their signals must exist before `elaborate` runs.

    - `controls`: the panel's control that each button, switch and choice stands for.
    - `fed`: for each lamp and coil, high while it has current.
    - `worked`: for each relay and selector, high while it is pulled in. A button or switch that is listed here
      follows this value, and not its control's port. A `switch` that is only here, and not in `controls`, is
      drawn as the contacts of a relay whose coil is not on the sheet.
    - `positions`: for each selector, where its wipers stand.
    """
    source = f"{type(machine).__name__}.schematic()"
    circuit = parse_circuit(text, source)
    elsewhere = [name for name in circuit.named("switch") if name in worked and name not in controls]
    for name in elsewhere:
        circuit.controls[name] = replace(circuit.controls[name], kind="relay")

    _check_names(f"{source}: controls", controls, [name for name in circuit.controls if name not in elsewhere])
    _check_names(f"{source}: fed", fed, circuit.loads)
    armatures = [name for name in worked if name not in controls]
    _check_names(f"{source}: worked", armatures, circuit.named("relay") + circuit.named("selector"))
    _check_names(f"{source}: positions", positions, circuit.named("selector"))
    for name, control in controls.items():
        _check_control(f"{source}: {name}", machine, control, circuit.positions(name))

    ports = {name: machine.port(control) for name, control in controls.items()}

    def state(asked: Input) -> Value:
        if asked.position is None and asked.bit is None:
            return Value.cast(worked.get(asked.owner, ports.get(asked.owner))).bool()
        position = Value.cast(positions.get(asked.owner, ports.get(asked.owner)))
        return position == asked.position if asked.bit is None else position.bit_select(asked.bit, 1)

    def is_closed(link: Link) -> Value:
        is_worked = state(Input(link.owner, link.position))
        return is_worked if link.kind == "make" else ~is_worked

    return Schematic(
        circuit,
        machine.panel.title,
        closed={link: is_closed(link) for link in circuit.links if link.owner},
        fed={name: Value.cast(value).bool() for name, value in fed.items()},
        controls=controls,
        state=state,
        notes=tuple(notes),
    )


def _check_names(place: str, given: Collection[str], drawn: Collection[str]) -> None:
    if missing := [name for name in drawn if name not in given]:
        raise BadInput(f"{place} lacks {', '.join(missing)}")
    if extra := [name for name in given if name not in drawn]:
        raise BadInput(f"{place} has {', '.join(extra)}, but the drawing has no such element of that kind")


def _check_control(place: str, machine: Machine, name: str, drawn_positions: list[str]) -> None:
    if name not in machine.panel.controls:
        raise BadInput(f"{place} stands for {name}, which is no control of the panel")
    control = machine.panel.controls[name]
    positions = [position.lower() for position in control.positions] if isinstance(control, Choice) else []
    if positions != drawn_positions:
        raise BadInput(f"{place} must have the positions of the control {name}: {' '.join(positions) or 'none'}")
