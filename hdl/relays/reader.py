"""Reads a `.relay` file."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ..errors import BadInput, blaming
from ..files import read_text
from ..writing import warn
from .circuit import RAILS, Circuit, Control, Link, Load
from .conditions import read_claim
from .keys import with_keys
from .names import find_name, hint, lookalikes, near_miss, split_label
from .parts import Placed, Scope, expand
from .statements import CLAIMS, SECOND_WINDING, Statement, read_statements

MOST_BYTES = 512 * 1024
CONTROLS = "button", "switch", "choice"
CONTACTS = {"make": ["make"], "break": ["break"], "change": ["break", "make"]}


def read_circuit(path: Path) -> Circuit:
    return parse_circuit(read_text(path, MOST_BYTES), str(path))


def parse_circuit(text: str, name: str) -> Circuit:
    """The circuit in `text`, which messages call `name`."""
    statements = read_statements(text, name)
    circuit = _Reader().read(expand(statements, name))
    if not circuit.loads:
        raise BadInput(f"{name} has no lamp, relay or selector")
    has_additions = any(link.name or link.contact is not None for link in circuit.links)
    if has_additions or not all(map(_is_in_format_1, statements)):
        circuit.format = 2
    return circuit


def _is_in_format_1(statement: Statement) -> bool:
    if statement.keyword in (*CLAIMS, "part", "use") or statement.settings.keys() & {"ohms", "on", "off"}:
        return False
    return all(re.fullmatch("[0-9]+(ms|мс)?", statement.settings[key].lower()) for key in statement.numbers)


class _Reader:
    """Takes the elements first, and then what refers to them, so that a file may have them in any order."""

    def __init__(self) -> None:
        self._circuit = Circuit()
        self._declarations: dict[str, Placed] = {}  # By the element's full name.
        self._sources: list[Placed] = []  # By a branch's `order`.
        self._homes: dict[str, Scope] = {}  # By node: the innermost scope that has it as its own.

    def read(self, lines: list[Placed]) -> Circuit:
        circuit = self._circuit
        for placed in lines:
            if placed.statement.keyword not in CLAIMS:
                with blaming(placed.place):
                    self._add_element(placed)
        for number, link in enumerate(circuit.links):
            if link.label:
                source = self._sources[link.order]
                with blaming(source.place):
                    circuit.links[number] = self._with_owner(link, source.scope)
        for statement, scope, place in lines:
            if statement.keyword in CLAIMS:
                with blaming(place):
                    circuit.claims.append(read_claim(statement, scope, circuit))

        places = {name: placed.place for name, placed in self._declarations.items()}
        circuit.controls = with_keys(circuit.controls, places)
        node_places = self._check_nodes()
        for namespace in places, node_places:
            for name, remark in lookalikes(namespace):
                warn(f"{namespace[name]}: {remark}")
        return circuit

    def _add_element(self, placed: Placed) -> None:
        statement = placed.statement
        if statement.keyword in CONTROLS:
            self._add_control(placed)
        elif statement.keyword in CONTACTS:
            label, common, *others = statement.operands
            for kind, other in zip(CONTACTS[statement.keyword], others, strict=True):
                self._add_link(placed, kind, common, other, label=label)
        elif statement.keyword in ("diode", "resistor"):
            *_, first, second = statement.operands
            name = self._declare(placed) if len(statement.operands) == 3 else ""
            self._add_link(placed, statement.keyword, first, second, name=name)
        else:
            self._add_load(placed)

    def _add_control(self, placed: Placed) -> None:
        statement = placed.statement
        name = self._declare(placed)
        keys = statement.operands[1:]
        if "key" in statement.settings:
            key = statement.settings["key"].lower()
            keys = (" " if key in ("space", "enter") else key,)
        self._circuit.controls[name] = Control(statement.line, statement.keyword, name, keys)

    def _add_link(self, placed: Placed, kind: str, first: str, second: str, *, label: str = "", name: str = "") -> None:
        statement, scope, _ = placed
        link = Link(
            statement.line,
            kind,
            (self._node(first, scope), self._node(second, scope)),
            label=label,
            name=name,
            ohms=statement.ohms,
            instance=scope.instance,
            order=len(self._sources),
        )
        self._circuit.links.append(link)
        self._sources.append(placed)

    def _add_load(self, placed: Placed) -> None:
        statement, scope, _ = placed
        _, first, second = statement.operands
        load = Load(
            statement.line,
            statement.keyword,
            self._declare(placed),
            (self._node(first, scope), self._node(second, scope)),
            dict(statement.numbers),
            instance=scope.instance,
            order=len(self._sources),
            ohms=statement.ohms,
        )
        pulls_in, holds = load.thresholds
        if holds > pulls_in:
            raise BadInput(f"off={holds} is above on={pulls_in}, but a coil holds at what pulls it in; set both")
        self._circuit.loads[load.name] = load
        self._sources.append(placed)

    def _declare(self, placed: Placed) -> str:
        statement = placed.statement
        name = placed.scope.declare(statement.operands[0])
        if name in self._declarations:
            first = self._declarations[name].statement
            is_winding = statement.keyword == first.keyword == "relay"
            cure = SECOND_WINDING if is_winding else "give each element its own"
            raise BadInput(f"the name {name} is already used on line {first.line}; {cure}")
        if name in ("fuse", "new_game", *RAILS) or "." in name:
            raise BadInput(f"a name cannot be fuse, new_game or a rail, or have a dot in it; rename {name}")
        self._declarations[name] = placed
        return name

    def _node(self, word: str, scope: Scope) -> str:
        """A scope may reach into its own parts by a full name, but two parts must not meet by chance."""
        node = scope.node(word)
        if node not in RAILS:
            home, _ = scope.home(word)
            outer, inner = sorted([home, self._homes.get(node, home)], key=lambda scope: len(scope.instance))
            if inner.instance[: len(outer.instance)] != outer.instance:
                instances = " and ".join(scope.prefix.removesuffix("_") for scope in (inner, outer))
                raise BadInput(f"the instances {instances} each have a node that becomes {node}; rename one")
            self._homes[node] = inner
        return node

    def _with_owner(self, link: Link, scope: Scope) -> Link:
        label = scope.label(link.label)
        owner, suffix = self._find_owner(label, scope)
        kind = self._declarations[owner].statement.keyword
        link = replace(link, owner=owner, label=label)
        positions = self._circuit.positions(owner)
        if not suffix and kind != "choice":
            return link

        word = suffix[1:].lower()
        if not positions:
            if not re.fullmatch("[0-9]{1,4}", word):
                raise BadInput(f"{kind} {owner} has no position {word!r}; write {owner} alone, or {owner}.1")
            return replace(link, contact=int(word))
        cure = f"it has {positions[0]} to {positions[-1]}, as in {owner}.{positions[-1]}"
        if suffix.startswith("/"):
            raise BadInput(f"the contacts of {kind} {owner} go by position, not by number; {cure}")
        if word not in positions:
            raise BadInput(f"{kind} {owner} has no position {suffix[1:]!r}; {cure}")
        return replace(link, position=positions.index(word))

    def _find_owner(self, label: str, scope: Scope) -> tuple[str, str]:
        """With what follows its name. The whole label comes first, because `Р1/1` may be a name itself."""
        for word, suffix in (label, ""), split_label(label):
            if name := find_name(word, self._declarations):
                kind = self._declarations[name].statement.keyword
                if kind in ("lamp", "diode", "resistor"):
                    raise BadInput(f"the contact {word} has no coil: {name} is a {kind}")
                return name, suffix
        known = [*scope.arguments, *sorted(scope.names), *self._declarations]
        raise BadInput(f"the contact {word} has no coil or control; {hint(word, known)}")

    def _check_nodes(self) -> dict[str, str]:
        """Refuses a loose end. Returns the place where each node is first used."""
        branches = sorted(self._circuit.branches, key=lambda branch: branch.order)
        # A line counts once, even if it has the node twice.
        uses = dict.fromkeys((node, self._sources[branch.order].place) for branch in branches for node in branch.ends)
        counts = Counter(node for node, _ in uses)
        places: dict[str, str] = {}
        for node, place in uses:
            places.setdefault(node, place)
            if counts[node] == 1 and node not in RAILS:
                raise BadInput(f"{place}: the node {node} is used only once; {self._cure_for_loose_end(node)}")
        return places

    def _cure_for_loose_end(self, node: str) -> str:
        home = self._homes[node]
        neighbours = [other for other, scope in self._homes.items() if other != node and scope is home]
        own_words = [other.removeprefix(home.prefix) for other in neighbours]
        if near := near_miss(node.removeprefix(home.prefix), [*own_words, *home.arguments, *RAILS]):
            return near
        if home.parent:
            return "a node inside a part is its own, so connect it there or make it a port"
        return "connect it, or use make or break for half a change-over"
