"""Finds the wires that a machine has forgotten, in the fragment that it elaborates to."""

import gc
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import NamedTuple

from amaranth import Const, Fragment, Instance, Signal, Value
from amaranth.hdl import UnusedElaboratable
from amaranth.lib import wiring

from . import parts
from .errors import BadInput
from .panel import Grid, Machine, Number
from .parts.relay import Relay
from .parts.selector import Selector
from .parts.timer import Timer
from .writing import warn

Place = tuple[str, int]  # A file and a line.
Finding = tuple[Place, str]
IsDriven = Callable[[Value], bool]
Elaborate = Callable[[object], Fragment]

STARTING_PORTS = {Timer: "run", Relay: "coil", Selector: "coil"}  # Of the parts that take time.
PARTS_FOLDER = Path(parts.__file__).parent


class Part(NamedTuple):
    component: wiring.Component
    title: str  # As a message names it.
    place: Place  # Where it becomes a submodule.


class Driver(NamedTuple):
    signal: Signal
    place: Place


def elaborating_as(machine: Machine, elaborate: Elaborate) -> Machine:
    """A stand-in with the very ports of `machine`, and the logic that `elaborate` gives."""
    stand_in = copy(machine)
    stand_in.elaborate = elaborate
    return stand_in


def checked(machine: Machine) -> Machine:
    """The same machine, but elaborating it refuses a forgotten wire. So the check needs no elaboration of its own."""

    def elaborate(platform: object) -> Fragment:
        fragment = Fragment.get(machine, platform)
        for (file, line), mistake in _mistakes(machine, fragment):
            raise BadInput(f"{file}:{line}: {mistake}")
        for (file, line), doubt in _cut_values(machine, fragment):
            warn(f"{file}:{line}: {doubt}")
        return fragment

    return elaborating_as(machine, elaborate)


@contextmanager
def refusing_quietly() -> Iterator[None]:
    """A refusal leaves a design half built. Amaranth would bury the message under a warning for each unused part."""
    try:
        yield
    except BadInput as refusal:
        with warnings.catch_warnings(action="ignore", category=UnusedElaboratable):
            traceback.clear_frames(refusal.__traceback__)
            gc.collect()
        raise


def _mistakes(machine: Machine, fragment: Fragment) -> Iterator[Finding]:
    """The likeliest cause comes first, since only that one is reported."""
    # By `id`, because `==` between signals makes logic.
    drivers = {id(driver.signal): driver for driver in _drivers(fragment)}
    timed_parts = list(_parts(fragment))

    def is_driven(port: Value) -> bool:
        return port is machine.tick or id(Value.cast(port)) in drivers

    yield from _stray_parts(drivers.values(), timed_parts)
    yield from _dark_indicators(machine, fragment.src_loc, is_driven)
    yield from _idle_parts(machine, timed_parts, is_driven)


def _stray_parts(drivers: Iterable[Driver], timed_parts: Sequence[Part]) -> Iterator[Finding]:
    """A part that was never added shows only as a `tick`, made in the folder of parts, that belongs to none."""
    ticks = {id(part.component.tick) for part in timed_parts}
    for signal, place in drivers:
        if signal.name != "tick" or id(signal) in ticks:
            continue
        file, _line = signal.src_loc
        if Path(file).parent == PARTS_FOLDER:
            yield place, "this drives the tick of a part that is not in the design; add the part to m.submodules"


def _dark_indicators(machine: Machine, place: Place, is_driven: IsDriven) -> Iterator[Finding]:
    for name, indicator in machine.panel.outputs.items():
        port, path = machine.port(name), f"self.{machine.panel.ports[name]}"
        if isinstance(indicator, Grid):
            port, path = port.cell, f"{path}.cell"
        if not is_driven(port):
            yield place, f"nothing drives the indicator {name}; add m.d.comb += {path}.eq(...)"


def _idle_parts(machine: Machine, timed_parts: Sequence[Part], is_driven: IsDriven) -> Iterator[Finding]:
    for component, title, place in timed_parts:
        if not is_driven(component.tick):
            yield place, f"nothing drives the tick of {title}, so no time passes for it; drive it from self.tick"

    for component, title, place in timed_parts:
        for kind, start in STARTING_PORTS.items():
            if not isinstance(component, kind):
                continue
            if not is_driven(getattr(component, start)):
                yield place, f"nothing drives the {start} of {title}, so it never starts"
            if not is_driven(machine.ready):
                yield place, f"nothing drives ready, so keys do not wait for {title}; hold self.ready low while it runs"


def _cut_values(machine: Machine, fragment: Fragment) -> Iterator[Finding]:
    """Numbers that show a signal which starts out too wide for them. Showing only its low bits may be meant."""
    for name, number in machine.panel.outputs.items():
        if not isinstance(number, Number):
            continue
        port = machine.port(name)
        for statement in fragment.statements.get("comb", ()):
            if not hasattr(statement, "lhs") or statement.lhs is not port:  # A Switch has no sides.
                continue
            source = statement.rhs
            if isinstance(source, Signal) and Const(source.init, port.shape()).value != source.init:
                declared = f"{name} is a {number.describe()}"
                yield statement.src_loc, f"{source.name} starts at {source.init}, but {declared}, so it is cut short"


def _parts(fragment: Fragment) -> Iterator[Part]:
    """The components at any depth that need a tick."""
    for child, name, place in fragment.subfragments:
        for origin in child.origins or ():
            if isinstance(origin, wiring.Component) and _needs_tick(origin):
                kind = type(origin).__name__
                yield Part(origin, f"the {kind} {name!r}" if name else f"this {kind}", place or fragment.src_loc)
        yield from _parts(child)


def _needs_tick(component: wiring.Component) -> bool:
    """Whether it has a single input `tick` that stays low if nothing drives it."""
    member = dict(component.signature.members).get("tick")
    if member is None or not member.is_port or member.dimensions:
        return False
    return member.flow == wiring.In and not member.init


def _drivers(fragment: Fragment) -> Iterator[Driver]:
    """Amaranth's public way to tell what is driven is to convert the design, which would slow every start."""
    targets = [(statement, statement.src_loc) for domain in fragment.statements.values() for statement in domain]
    if isinstance(fragment, Instance):
        outputs = [value for value, direction in fragment.ports.values() if direction == "o"]
        targets += [(value, fragment.src_loc) for value in outputs if isinstance(value, Value)]
    for target, place in targets:
        yield from (Driver(signal, place) for signal in _assigned(target))
    for child, _, _ in fragment.subfragments:
        yield from _drivers(child)


def _assigned(target: object) -> Iterator[Signal]:
    """The signals that a statement, or the left side of one, can set."""
    if isinstance(target, Signal):
        yield target
    else:
        for inner in _within(target):
            yield from _assigned(inner)


def _within(target: object) -> Sequence[object]:
    """The operands that may be set. Amaranth does not export these classes, so they are known by their fields."""
    match target:
        case object(lhs=left_side):
            return [left_side]
        case object(value=sliced):
            return [sliced]
        case object(parts=joined):
            return list(joined)
        case object(operands=cast):
            return list(cast)
        case object(cases=cases):  # Of a Switch, an If or an Array.
            return [body for _, body, *_ in cases]
    return target if isinstance(target, list | tuple) else []
