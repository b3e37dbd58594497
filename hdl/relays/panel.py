"""A front panel made from a circuit's file."""

import re
from collections.abc import Iterable, Mapping

from anyascii import anyascii

from ..panel import Button, Choice, Control, Indicator, Lamp, Look, Number, Panel, State, Toggle
from .circuit import Circuit
from .network import Network

WIDTH, LONGEST_LABEL = 68, 14
FAULTS = {
    "none": Look(""),
    "short": Look("a short circuit", "red"),
    "series": Look("loads in series: add a diode?", "red"),
    "divider": Look("a load on a resistor divider", "red"),
}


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


def unused(stem: str, taken: Iterable[str]) -> str:
    name, number = stem, 1
    while name in taken:
        name = f"{stem}_{(number := number + 1)}"
    return name


def _label(name: str) -> str:
    return "".join(filter(str.isprintable, anyascii(name)))[:LONGEST_LABEL] or "?"


def _state(names: list[str], colour: str) -> State:
    labels: dict[str, Look] = {}
    for name in names:
        labels[name] = Look(unused(_label(name) if name else "", {it.text for it in labels.values()}), colour)
    return State(names, labels)


def fault_names(circuit: Circuit) -> list[str]:
    """The indicators for the kind of fault, and for the first and last of some loads in series."""
    return [unused(name, circuit.controls | circuit.loads) for name in ("fault", "fault_from", "fault_to")]


def circuit_panel(
    circuit: Circuit, network: Network, taken: Iterable[str], title: str, rules: str, notice: str
) -> Panel:
    controls: dict[str, Control] = {}
    for name, it in circuit.controls.items():
        if it.kind == "choice":
            controls[name] = Choice(it.keys, _label(name), shown=_state(list(it.keys), "white"))
        else:
            controls[name] = (
                Button(it.keys, _label(name), held=True) if it.kind == "button" else Toggle(it.keys[0], _label(name))
            )
    indicators: dict[str, Indicator] = {
        **{name: Lamp() for name in circuit.named("lamp")},
        **{name: Lamp("[#]", "[ ]", "orange") for name in circuit.named("relay")},
        **{name: Number(circuit.loads[name].settings.get("positions", 25) - 1) for name in circuit.named("selector")},
        "fuse": Lamp("blown", "whole", "red"),
    }
    kind, *culprits = fault_names(circuit)
    if network.short or network.series or network.divided:
        indicators[kind] = State(list(FAULTS), FAULTS)
    if network.series:
        for name, loads in zip(culprits, (network.first_in_series, network.last_in_series), strict=True):
            indicators[name] = _state(["", *loads], "red")
    ports = identifiers([*controls, *indicators], taken)
    shown = {**indicators, **{name: it.shown for name, it in controls.items() if it.shown}}

    lines = [notice, ""] if notice else []
    for heading, kinds in [
        ("lamps", "lamp"),
        ("relays", "relay"),
        ("selectors", "selector"),
        ("switches", "switch choice"),
    ]:
        rows = _rows([name for it in kinds.split() for name in circuit.named(it)], ports, shown)
        lines += [f"{'' if number else heading:10}{row}" for number, row in enumerate(rows)]
    lines += ["", f"{'fuse':10}" + " ".join(f"{{{ports[it]}}}" for it in ("fuse", kind, *culprits) if it in indicators)]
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


def _rows(names: list[str], ports: Mapping[str, str], shown: Mapping[str, Indicator]) -> list[str]:
    width = max((shown[name].width + len(_label(name)) + 3 for name in names), default=1)
    labels = (_label(name).ljust(width - shown[name].width - 1).replace("{", "{{").replace("}", "}}") for name in names)
    cells = [f"{{{ports[name]}}} {label}" for name, label in zip(names, labels, strict=True)]
    across = max(1, (WIDTH + 2) // width)
    return ["".join(cells[at : at + across]) for at in range(0, len(cells), across)]
