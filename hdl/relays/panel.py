"""A front panel made from a circuit's file."""

import re
import textwrap
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from anyascii import anyascii

from ..panel import (
    Armature,
    Button,
    Caption,
    Choice,
    Control,
    Group,
    Indicator,
    Lamp,
    Layout,
    Look,
    Note,
    Number,
    Panel,
    Phrase,
    State,
    Toggle,
)
from ..panel.dimmable import DimmableLamp
from ..panel.look import in_ascii
from .circuit import DIM, LIT, Circuit
from .compiler import CompiledCircuit
from .logic import NEVER

WIDTH, HEADING_WIDTH, NOTICE_WIDTH, LONGEST_LABEL = 68, 10, 76, 28
FAULTS = {
    "none": Look(""),
    "short": Look(Phrase("a short circuit"), "red"),
    "unsolved": Look(Phrase("loads in series, with too many states to solve"), "red"),
}
SECTIONS = {"lamps": ["lamp"], "relays": ["relay"], "selectors": ["selector"], "switches": ["switch", "choice"]}
RULES = (
    Phrase("A relay circuit, typed in contact by contact."),
    Phrase("Work its buttons and switches, and watch the lamps and relays. A short circuit blows the fuse."),
)


@dataclass(frozen=True)
class Dressing:
    """What a circuit's file does not say of its panel. `labels` and `lamps` go by the names of its elements."""

    title: str = Phrase("A RELAY CIRCUIT")
    rules: Sequence[str] = RULES
    notice: str = ""  # A paragraph above the lamps.
    new_game: str = Phrase("reset, mend the fuse")
    labels: Mapping[str, str] = field(default_factory=dict)
    lamps: Mapping[str, Lamp] = field(default_factory=dict)
    status: Caption | None = None  # For the page, in place of the fuse's.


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


def circuit_panel(circuit: Circuit, compiled: CompiledCircuit, taken: Iterable[str], dressing: Dressing) -> Panel:
    controls = _controls(circuit, dressing.labels)
    indicators = _indicators(circuit, compiled) | dict(dressing.lamps)
    status = unused("status", controls | indicators)
    ports = identifiers([*controls, *indicators, status], taken)
    shown = indicators | {name: control.shown for name, control in controls.items() if control.shown}
    fuse_names = [name for name in ("fuse", fault_name(circuit)) if name in indicators]

    lines = [*textwrap.wrap(dressing.notice, NOTICE_WIDTH), ""] if dressing.notice else []
    screen_labels = _screen_labels(shown)
    for heading, kinds in SECTIONS.items():
        names = [name for kind in kinds for name in circuit.named(kind)]
        for number, row in enumerate(_rows({name: screen_labels[name] for name in names}, ports, shown)):
            lines.append(("" if number else heading).ljust(HEADING_WIDTH) + row)
    lines += ["", "fuse".ljust(HEADING_WIDTH) + " ".join(f"{{{ports[name]}}}" for name in fuse_names)]
    return Panel(
        title=dressing.title,
        rules=dressing.rules,
        controls=controls,
        indicators=indicators,
        captions={status: dressing.status or Caption(fuse_names, _fuse_status)},
        picture="\n".join(lines),
        layout=_layout(circuit, status, dressing.notice),
        labels={name: name for name in circuit.loads} | dict(dressing.labels),
        leds=[*circuit.named("lamp"), *circuit.named("relay")],
        rows=1000,  # A circuit that fits the iCEstick fits 24 too.
        ports=ports,
        chords=len(circuit.named("button")) > 1,
        new_game=dressing.new_game,
    )


def _controls(circuit: Circuit, labels: Mapping[str, str]) -> dict[str, Control]:
    controls: dict[str, Control] = {}
    for name, control in circuit.controls.items():
        about = labels.get(name, name)
        if control.kind == "choice":
            looks = {word: Look(text, "white", words=word) for word, text in _screen_labels(control.keys).items()}
            controls[name] = Choice(control.keys, about, shown=State(control.keys, looks))
        elif control.kind == "button":
            controls[name] = Button(control.keys, about, held=True)
        else:
            controls[name] = Toggle(control.keys[0], about)
    return controls


def _indicators(circuit: Circuit, compiled: CompiledCircuit) -> dict[str, Indicator]:
    indicators: dict[str, Indicator] = {}
    for name in circuit.named("lamp"):
        can_be_dim = any(DIM <= percent < LIT for percent in compiled.shares[name].percentages)
        indicators[name] = DimmableLamp() if can_be_dim else Lamp()
    for name in circuit.named("relay"):
        indicators[name] = Armature()
    for name in circuit.named("selector"):
        indicators[name] = Number(circuit.loads[name].positions - 1)
    indicators["fuse"] = Lamp("blown", "whole", "red")

    # Scripts written for format 1 read `fault` wherever loads might share the supply.
    if compiled.short != NEVER or any(network.may_share_the_supply for network in compiled.networks):
        faults = [fault for fault in FAULTS if fault != "unsolved" or compiled.unsolved != NEVER]
        indicators[fault_name(circuit)] = State(faults, FAULTS)
    return indicators


def _fuse_status(is_blown: int, fault: str = "none") -> Look:
    if not is_blown:
        return Look(Phrase("The fuse is whole"), "grey")
    if fault == "none":
        return Look(Phrase("The fuse has blown"), "red")
    return Look(Phrase("The fuse has blown: {fault}", fault=FAULTS[fault].text), "red")


def _layout(circuit: Circuit, status: str, notice: str) -> Layout:
    if notice:  # It is a game, so its lamps are the board, and its relays are beside the point.
        works = Group([*circuit.named("relay"), *circuit.named("selector")])
        return Layout(status=[status], main=[Note(notice), Group(circuit.named("lamp"))], side=[works])
    headings = {"lamp": Phrase("lamps"), "relay": Phrase("relays"), "selector": Phrase("selectors")}
    groups = [Group(circuit.named(kind), heading) for kind, heading in headings.items() if circuit.named(kind)]
    return Layout(status=[status], main=groups)


def _screen_labels(names: Iterable[str]) -> dict[str, str]:
    """The console prints ASCII alone, and has little room. No two labels are the same."""
    labels: dict[str, str] = {}
    used: set[str] = set()
    for name in names:
        labels[name] = unused(in_ascii(name, LONGEST_LABEL) or "?", used)
        used.add(labels[name])
    return labels


def _rows(labels: Mapping[str, str], ports: Mapping[str, str], shown: Mapping[str, Indicator]) -> list[str]:
    """Each indicator with its label, in columns of one width."""
    width = max((shown[name].width + len(label) + 3 for name, label in labels.items()), default=1)
    cells = []
    for name, label in labels.items():
        escaped = label.ljust(width - shown[name].width - 1).replace("{", "{{").replace("}", "}}")
        cells.append(f"{{{ports[name]}}} {escaped}")
    across = max(1, (WIDTH + 2) // width)
    return ["".join(cells[start : start + across]) for start in range(0, len(cells), across)]
