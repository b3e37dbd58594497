"""Subcircuits: `part` defines one, and `use` places it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from ..errors import BadInput, blaming
from .circuit import RAILS, Instance
from .names import find_name, hint, split_label
from .statements import Statement

MOST_ELEMENTS, DEEPEST = 4000, 100


@dataclass(frozen=True)
class Part:
    line: int
    ports: tuple[str, ...]
    body: list[Statement] = field(default_factory=list)

    @property
    def uses(self) -> list[Statement]:
        return [statement for statement in self.body if statement.keyword == "use"]


@dataclass(eq=False)
class Scope:
    """The file itself, or one placing of a part. It turns the words written there into the circuit's names."""

    parent: "Scope | None" = None
    instance: Instance = ()
    arguments: Mapping[str, str] = field(default_factory=dict)  # By port, in the parent's words.
    trail: tuple[str, ...] = ()  # The `use` lines that lead here, innermost first, as a message tells them.
    names: set[str] = field(default_factory=set)  # Of the elements in it and in its parts, in its own words.

    @property
    def prefix(self) -> str:
        return "".join(f"{name}_" for _, name in self.instance)

    def node(self, word: str) -> str:
        home, word = self.home(word)
        return word if word in RAILS else home.prefix + word

    def declare(self, word: str) -> str:
        """The full name of a new element."""
        scope, word = self.home(word)
        while scope.parent:
            scope.names.add(word)
            scope, word = scope.parent, f"{scope.instance[-1][1]}_{word}"
        return word

    def home(self, word: str) -> tuple["Scope", str]:
        """Follows a port outwards, to the scope that has what it stands for."""
        if self.parent and word in self.arguments:
            return self.parent.home(self.arguments[word])
        return self, word

    def label(self, written: str) -> str:
        """A contact's label with its owner's full name: a port's, or this part's own, or else the file's."""
        if self.parent:
            for word, suffix in (written, ""), split_label(written):
                name = find_name(word, {*self.arguments, *self.names})
                if name in self.arguments:
                    return self.parent.label(self.arguments[name]) + suffix
                if name:
                    return self.prefix + name + suffix
        return written


class Placed(NamedTuple):
    statement: Statement
    scope: Scope
    place: str  # For messages: the file, the line and the chain of `use` lines.


class Size(NamedTuple):
    elements: int
    instances: int
    depth: int


def expand(statements: list[Statement], file: str) -> list[Placed]:
    """The elements and claims, with a part's in the place of each `use`."""
    top, parts = _collect(statements, file)
    for part in (*parts.values(), top):
        _check_uses(part, parts, file)
    _check_size(top, parts, file)
    return list(_place(top, Scope(), parts, file))


def _collect(statements: list[Statement], file: str) -> tuple[Part, dict[str, Part]]:
    """What is outside any part, and the parts by name."""
    top = Part(0, ())
    parts: dict[str, Part] = {}
    unfinished: list[str] = []
    for statement in statements:
        with blaming(f"{file}:{statement.line}"):
            if statement.keyword == "part":
                name, *ports = statement.operands
                _check_heading(name, ports, parts)
                parts[name] = Part(statement.line, tuple(ports))
                unfinished.append(name)
            elif statement.keyword == "end":
                if not unfinished:
                    raise BadInput("this end has no part before it")
                unfinished.pop()
            else:
                (parts[unfinished[-1]] if unfinished else top).body.append(statement)
    if unfinished:
        name = unfinished[-1]
        raise BadInput(f"{file}:{parts[name].line}: part {name} has no end; put a line `end` after its last element")
    return top, parts


def _check_heading(name: str, ports: list[str], parts: Mapping[str, Part]) -> None:
    if name in parts:
        raise BadInput(f"part {name} is already defined on line {parts[name].line}; give each part its own name")
    for port in ports:
        if port in RAILS:
            raise BadInput(f"the rail {port} cannot be a port; every part has the rails already")
        if ports.count(port) > 1:
            raise BadInput(f"the port {port} is given twice")


def _check_uses(user: Part, parts: Mapping[str, Part], file: str) -> None:
    lines: dict[str, int] = {}  # By instance.
    for use in user.uses:
        name, instance, *arguments = use.operands
        with blaming(f"{file}:{use.line}"):
            if name not in parts:
                raise BadInput(f"there is no part {name}; {hint(name, parts)}")
            ports = parts[name].ports
            if len(arguments) != len(ports):
                usage = " ".join(["use", name, "INSTANCE", *ports])
                count = "1 port" if len(ports) == 1 else f"{len(ports)} ports"
                raise BadInput(f"part {name} has {count}, not {len(arguments)}; write it as: {usage}")
            if instance in lines:
                raise BadInput(f"the instance {instance} is already placed on line {lines[instance]}; rename one")
            if instance in RAILS or "." in instance:
                raise BadInput(f"an instance's name cannot be a rail, or have a dot in it; rename {instance}")
        lines[instance] = use.line


def _check_size(top: Part, parts: Mapping[str, Part], file: str) -> None:
    """Counts without expanding, so that a part which doubles at each level is refused at once."""
    sizes: dict[str, Size] = {}
    for name in _inner_parts_first(parts, file):
        sizes[name] = _size(parts[name], sizes)

    total = _size(top, sizes)
    limits = Size(MOST_ELEMENTS, MOST_ELEMENTS, DEEPEST)
    for measure, words in enumerate(["elements", "instances of parts", "levels of parts"]):
        if total[measure] <= limits[measure]:
            continue
        count = total[measure] if total[measure] < 10**9 else "over a billion"
        excess = f"{count} {words}, and the limit is {limits[measure]}"
        if not top.uses:
            raise BadInput(f"{file} has {excess}")
        largest = max(top.uses, key=lambda use: sizes[use.operands[0]][measure])
        raise BadInput(f"{file}:{largest.line}: with part {largest.operands[0]} expanded, the circuit has {excess}")


def _size(part: Part, sizes: Mapping[str, Size]) -> Size:
    inner = [sizes[use.operands[0]] for use in part.uses]
    return Size(
        elements=len(part.body) - len(inner) + sum(size.elements for size in inner),
        instances=sum(1 + size.instances for size in inner),
        depth=max((1 + size.depth for size in inner), default=0),
    )


def _inner_parts_first(parts: Mapping[str, Part], file: str) -> list[str]:
    lines = {name: {use.operands[0]: use.line for use in part.uses} for name, part in parts.items()}
    try:
        return list(TopologicalSorter(lines).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        steps = pairwise(cycle)
        chain = ", ".join(f"{outer} uses {inner} on line {lines[outer][inner]}" for outer, inner in steps)
        raise BadInput(f"{file}:{lines[cycle[0]][cycle[1]]}: part {cycle[0]} uses itself: {chain}") from None


def _place(part: Part, scope: Scope, parts: Mapping[str, Part], file: str) -> Iterator[Placed]:
    for statement in part.body:
        if statement.keyword != "use":
            place = f"{file}:{statement.line}"
            yield Placed(statement, scope, f"{place}: {', '.join(scope.trail)}" if scope.trail else place)
            continue
        name, instance, *arguments = statement.operands
        inner = Scope(
            parent=scope,
            instance=(*scope.instance, (name, instance)),
            arguments=dict(zip(parts[name].ports, arguments, strict=True)),
            trail=(f"in part {name}, used as {instance} on line {statement.line}", *scope.trail),
        )
        yield from _place(parts[name], inner, parts, file)
