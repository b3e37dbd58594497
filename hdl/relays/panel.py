"""A front panel made from a circuit's file."""

import re
from collections.abc import Container, Iterable, Mapping

from anyascii import anyascii

from ..panel import Button, Choice, Control, Indicator, Lamp, Look, Number, Panel, State, Toggle
from ..panel.dimmable import DimmableLamp
from .circuit import DIM, LIT, Circuit
from .compiler import CompiledCircuit
from .logic import NEVER

WIDTH, HEADING_WIDTH, LONGEST_LABEL = 68, 10, 14
FAULTS = {
    "none": Look(""),
    "short": Look("a short circuit", "red"),
    "unsolved": Look("loads in series, with too many states to solve", "red"),
}
SECTIONS = {"lamps": ["lamp"], "relays": ["relay"], "selectors": ["selector"], "switches": ["switch", "choice"]}


def identifiers(names: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """A different ASCII identifier for each name. Those that already are one keep it."""
    listed, used = list(names), set(taken)
    found = {name: name for name in listed if re.fullmatch("[A-Za-z](_?[A-Za-z0-9])*", name) and name not in used}
    used |= set(found)
    for name in listed:
        if name not in found:
            stem = "_".join(re.findall("[A-Za-z0-9]+", anyascii(name)))
            found[name] = unused(stem if stem[:1].isalpha() else f"n{stem}", used)
            used.add(found[name])
    return {name: found[name] for name in listed}


def unused(stem: str, taken: Container[str]) -> str:
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name


def fault_name(circuit: Circuit) -> str:
    """Of the indicator that says why the fuse blew."""
    return unused("fault", circuit.controls | circuit.loads)


def circuit_panel(
    circuit: Circuit, compiled: CompiledCircuit, taken: Iterable[str], title: str, rules: str, notice: str
) -> Panel:
    controls = _controls(circuit)
    indicators = _indicators(circuit, compiled)
    ports = identifiers([*controls, *indicators], taken)
    shown = indicators | {name: control.shown for name, control in controls.items() if control.shown}

    lines = [notice, ""] if notice else []
    for heading, kinds in SECTIONS.items():
        names = [name for kind in kinds for name in circuit.named(kind)]
        for number, row in enumerate(_rows(names, ports, shown)):
            lines.append(("" if number else heading).ljust(HEADING_WIDTH) + row)
    fuse_fields = [f"{{{ports[name]}}}" for name in ("fuse", fault_name(circuit)) if name in indicators]
    lines += ["", "fuse".ljust(HEADING_WIDTH) + " ".join(fuse_fields)]
    return Panel(
        title=title,
        rules=rules,
        controls=controls,
        indicators=indicators,
        picture="\n".join(lines),
        leds=[*circuit.named("lamp"), *circuit.named("relay")],
        rows=1000,  # A circuit that fits the iCEstick fits 24 too.
        ports=ports,
        chords=len(circuit.named("button")) > 1,
    )


def _controls(circuit: Circuit) -> dict[str, Control]:
    controls: dict[str, Control] = {}
    for name, control in circuit.controls.items():
        if control.kind == "choice":
            controls[name] = Choice(control.keys, _label(name), shown=_positions(control.keys))
        elif control.kind == "button":
            controls[name] = Button(control.keys, _label(name), held=True)
        else:
            controls[name] = Toggle(control.keys[0], _label(name))
    return controls


def _indicators(circuit: Circuit, compiled: CompiledCircuit) -> dict[str, Indicator]:
    indicators: dict[str, Indicator] = {}
    for name in circuit.named("lamp"):
        can_be_dim = any(DIM <= percent < LIT for percent in compiled.shares[name].percentages)
        indicators[name] = DimmableLamp() if can_be_dim else Lamp()
    for name in circuit.named("relay"):
        indicators[name] = Lamp("[#]", "[ ]", "orange")
    for name in circuit.named("selector"):
        indicators[name] = Number(circuit.loads[name].positions - 1)
    indicators["fuse"] = Lamp("blown", "whole", "red")

    # Scripts written for format 1 read `fault` wherever loads might share the supply.
    if compiled.short != NEVER or any(network.may_share_the_supply for network in compiled.networks):
        faults = [fault for fault in FAULTS if fault != "unsolved" or compiled.unsolved != NEVER]
        indicators[fault_name(circuit)] = State(faults, FAULTS)
    return indicators


def _label(name: str) -> str:
    return "".join(filter(str.isprintable, anyascii(name)))[:LONGEST_LABEL] or "?"


def _positions(words: tuple[str, ...]) -> State:
    looks: dict[str, Look] = {}
    for word in words:
        looks[word] = Look(unused(_label(word), {look.text for look in looks.values()}), "white")
    return State(words, looks)


def _rows(names: list[str], ports: Mapping[str, str], shown: Mapping[str, Indicator]) -> list[str]:
    """Each indicator with its label, in columns of one width."""
    width = max((shown[name].width + len(_label(name)) + 3 for name in names), default=1)
    cells = []
    for name in names:
        label = _label(name).ljust(width - shown[name].width - 1)
        escaped = label.replace("{", "{{").replace("}", "}}")
        cells.append(f"{{{ports[name]}}} {escaped}")
    across = max(1, (WIDTH + 2) // width)
    return ["".join(cells[start : start + across]) for start in range(0, len(cells), across)]
