"""Reads a `.relay` file."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from ..errors import BadInput, blaming, suggest
from ..files import read_text
from .circuit import MINUS, PLUS, Circuit, Control, Link, Load

MOST_BYTES, MOST_ELEMENTS, LONGEST_MS, MOST_POSITIONS = 512 * 1024, 4000, 60_000, 100
# What follows each keyword, and its settings.
FORMS = {
    "button": ("NAME", ["key"]),
    "switch": ("NAME", ["key"]),
    "choice": ("NAME POSITION POSITION...", []),
    "make": ("NAME NODE NODE", []),
    "break": ("NAME NODE NODE", []),
    "change": ("NAME COMMON NC NO", []),
    "relay": ("NAME NODE NODE", ["pick", "drop"]),
    "selector": ("NAME NODE NODE", ["positions", "pick", "drop"]),
    "lamp": ("NAME NODE NODE", []),
    "diode": ("ANODE CATHODE", []),
    "resistor": ("NODE NODE", []),
}
SECOND_WINDING = "a second winding is not modelled; feed the one coil from both places through diodes"
NOT_MODELLED = {
    "cap|conden|конденс": "a capacitor is not modelled; give the relay that it slows a longer drop= or pick=",
    "winding|coil2|second|обмотк": SECOND_WINDING,
    "polar|поляр": "a polarised relay is not modelled; use a plain relay in series with a diode",
}
FREE_KEYS = "123456789" + ascii_lowercase + "0,.;'/-=`!@$%^&*()_+:<>?"
RESERVED_KEYS = {"r": "a new game", "[": "a chord", "]": "a chord"}


def read_circuit(path: Path) -> Circuit:
    return parse_circuit(read_text(path, MOST_BYTES), str(path))


def parse_circuit(text: str, name: str) -> Circuit:
    """The circuit in `text`, which messages call `name`."""
    path, text = name, unicodedata.normalize("NFC", text)
    lines = [(number, line.partition("#")[0]) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line.strip()]
    if len(lines) > MOST_ELEMENTS:
        raise BadInput(f"{path} has {len(lines)} elements, and the limit is {MOST_ELEMENTS}")
    circuit = Circuit()
    for number, line in lines:
        with blaming(f"{path}:{number}"):
            _read_element(circuit, number, re.sub(r"\s*=\s*(?=\S)", "=", line).split())
    for at, link in enumerate(circuit.links):
        with blaming(f"{path}:{link.line}"):
            circuit.links[at] = _with_owner(circuit, link) if link.label else link
    _assign_keys(circuit, path)
    _check_nodes(circuit, path)
    if not circuit.loads:
        raise BadInput(f"{path} has no lamp, relay or selector")
    return circuit


def _read_element(circuit: Circuit, line: int, words: list[str]) -> None:
    if not "".join(words).isprintable():
        raise BadInput(f"{' '.join(words)!r} has an invisible character; type the line again")
    kind = words[0].lower()
    if kind not in FORMS:
        _refuse_by_name(kind)
        raise BadInput(f"there is no element {words[0]!r}; {suggest(kind, FORMS)}")
    form, allowed = FORMS[kind]
    operands = [MINUS if word in ("−", "–", "—") else word for word in words[1:] if "=" not in word]
    settings: dict[str, str] = {}
    for key, _, value in (word.partition("=") for word in words[1:] if "=" in word):
        if key.lower() not in allowed:
            _refuse_by_name(key)
            raise BadInput(f"{kind} has no setting {key!r}; {suggest(key, allowed)}")
        if key.lower() in settings:
            raise BadInput(f"{key}= is given twice")
        settings[key.lower()] = value.lower()
    wanted = len(form.split())
    if len(operands) != wanted and not (kind == "choice" and wanted < len(operands) <= MOST_POSITIONS + 1):
        for extra in operands[wanted:]:
            _refuse_by_name(extra)
        limit = f", with at most {MOST_POSITIONS} positions" * (kind == "choice")
        raise BadInput(f"write it as: {' '.join([kind, form, *(f'[{it}=...]' for it in allowed)])}{limit}")

    name, *rest = operands
    order = len(circuit.links) + len(circuit.loads)
    if kind in ("diode", "resistor"):
        circuit.links.append(Link(line, kind, (name, rest[0]), order=order))
    elif kind in ("make", "break", "change"):
        for way, end in zip(["break", "make"] if kind == "change" else [kind], rest[1:], strict=True):
            circuit.links.append(Link(line, way, (rest[0], end), label=name, order=order))
            order += 1
    else:
        _check_name(circuit, kind, name)
        if kind in ("lamp", "relay", "selector"):
            numbers = {key: _number(key, value) for key, value in settings.items()}
            circuit.loads[name] = Load(line, kind, name, (rest[0], rest[1]), numbers, order=order)
        else:
            keys = rest or [" " if key in ("space", "enter") else key for key in settings.values()]
            circuit.controls[name] = Control(line, kind, name, tuple(keys))


def _refuse_by_name(word: str) -> None:
    for pattern, message in NOT_MODELLED.items():
        if re.match(pattern, word.lower()):
            raise BadInput(message)


def _check_name(circuit: Circuit, kind: str, name: str) -> None:
    if first := circuit.controls.get(name) or circuit.loads.get(name):
        cure = SECOND_WINDING if kind == first.kind == "relay" else "give each element its own"
        raise BadInput(f"the name {name} is already used on line {first.line}; {cure}")
    if name in ("fuse", "new_game", PLUS, MINUS) or "." in name:
        raise BadInput(f"a name cannot be fuse, new_game or a rail, or have a dot in it; rename {name}")


def _number(key: str, text: str) -> int:
    low, high = (2, MOST_POSITIONS) if key == "positions" else (1, LONGEST_MS)
    if not (found := re.fullmatch("([0-9]{1,9})(ms|мс)?", text)) or not low <= int(found[1]) <= high:
        raise BadInput(f"{key}= takes a whole number from {low} to {high}, not {text!r}")
    return int(found[1])


def _with_owner(circuit: Circuit, link: Link) -> Link:
    name, dot, place = link.label.partition(".")
    owner = circuit.controls.get(name) or circuit.loads.get(name)
    if not owner:
        owners = circuit.controls | circuit.loads
        alike = [it for it in owners.values() if it.name.casefold() == name.casefold()]
        if len(alike) != 1:
            raise BadInput(f"the contact {name} has no coil or control; {suggest(name, owners)}")
        (owner,) = alike
    if owner.kind == "lamp":
        raise BadInput(f"the contact {name} has no coil: {name} is a lamp")
    places = [key.lower() for key in owner.keys] if isinstance(owner, Control) and owner.kind == "choice" else []
    if isinstance(owner, Load) and owner.kind == "selector":
        places = list(map(str, range(owner.settings.get("positions", 25))))
    if not dot and owner.kind != "choice":
        return replace(link, owner=owner.name)
    if place.lower() not in places:
        cure = f"it has {places[0]} to {places[-1]}, as in {name}.{places[-1]}" if places else f"write {name} alone"
        raise BadInput(f"{owner.kind} {name} has no position {place!r}; {cure}")
    return replace(link, owner=owner.name, position=places.index(place.lower()))


def _assign_keys(circuit: Circuit, path: str) -> None:
    taken = dict(RESERVED_KEYS)
    for control in circuit.controls.values():
        for key in map(str.lower, control.keys):
            if not key:
                raise BadInput(f"{path}:{control.line}: key= needs a key, such as key=s or key=space")
            if clash := next((it for it in taken if it.startswith(key) or key.startswith(it)), None):
                problem = "is already the key" if clash == key else f"cannot be told from {clash!r}, the key"
                raise BadInput(f"{path}:{control.line}: {key!r} {problem} for {taken[clash]}; choose another")
            taken[key] = f"{control.name} (line {control.line})"
    free = (key for key in FREE_KEYS if not any(it.startswith(key) for it in taken))
    for name, control in circuit.controls.items():
        if not control.keys:
            if not (key := next(free, "")):
                raise BadInput(f"{path}:{control.line}: no key is left; give controls longer ones, such as key=a1")
            circuit.controls[name] = replace(control, keys=(key,))


def _check_nodes(circuit: Circuit, path: str) -> None:
    uses = dict.fromkeys((end, it.line) for it in sorted(circuit.branches, key=lambda it: it.line) for end in it.ends)
    counts = Counter(node for node, _ in uses)
    for node, line in uses:
        if counts[node] == 1 and node not in (PLUS, MINUS):
            hint = suggest(node, (it for it in counts if it != node))
            cure = hint if hint.startswith("did") else "connect it, or use make or break for half a change-over"
            raise BadInput(f"{path}:{line}: the node {node} is used only once; {cure}")
