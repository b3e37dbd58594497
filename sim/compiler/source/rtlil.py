"""Parses RTLIL, as Amaranth and Yosys write it: one statement a line, with blanks between the words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

Attributes = dict[str, str]  # Their values as they are written. `number` and `text` read them.


class Chunk(NamedTuple):
    """Bits of a wire. With no `wire` it is a constant, whose `digits` may hold x, z, and - for any bit."""

    wire: str
    low: int
    width: int
    digits: str = ""


Bits = list[Chunk]  # The lowest first.


class Declaration(NamedTuple):
    width: int
    direction: str  # Of a port: input, output or inout.
    signed: bool
    attributes: Attributes
    offset: int = 0  # The lowest index, which is that of the top bit if it is `upto`, as in [0:7].
    upto: bool = False

    def bit_names(self, name: str) -> list[str]:
        """As a pin file has them, the lowest bit first."""
        if self.width <= 1:
            return [name]
        names = [f"{name}[{self.offset + bit}]" for bit in range(self.width)]
        return names[::-1] if self.upto else names


class MemoryDeclaration(NamedTuple):
    width: int
    depth: int
    first_address: int
    attributes: Attributes


class Cell(NamedTuple):
    type: str
    name: str
    parameters: Attributes
    ports: dict[str, Bits]
    attributes: Attributes

    def number(self, parameter: str) -> int:
        return number(self.parameters[parameter])


class Assignment(NamedTuple):
    target: Bits
    value: Bits


class Case(NamedTuple):
    patterns: list[Bits]  # None at all for the default.
    body: list["Assignment | Switch"]


class Switch(NamedTuple):
    subject: Bits
    cases: list[Case]
    is_full: bool  # Some case always matches.


class Trigger(NamedTuple):
    """When a Verilog process stores its results: posedge, negedge, high or low of `signal`, or always."""

    kind: str
    signal: Bits
    updates: list[Assignment]


class Process(NamedTuple):
    body: list[Assignment | Switch]
    triggers: list[Trigger]
    attributes: Attributes


@dataclass
class Module:
    """Names keep their first character, which is a backslash if they come from the source and else a dollar."""

    attributes: Attributes
    wires: dict[str, Declaration] = field(default_factory=dict)
    memories: dict[str, MemoryDeclaration] = field(default_factory=dict)
    cells: list[Cell] = field(default_factory=list)
    processes: list[Process] = field(default_factory=list)
    connections: list[Assignment] = field(default_factory=list)


BLANK = "\ue000"  # Stands for a blank inside a name, where RTLIL allows none.
_ONLY_ONES = str.maketrans("xzm-", "0000")
_ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r"}


def ones_of(digits: str) -> int:
    return int(digits.translate(_ONLY_ONES) or "0", 2)


def number(written: str) -> int:
    _, quote, digits = written.partition("'")
    return ones_of(digits.removeprefix("s")) if quote else int(written)


def text(written: str) -> str:
    def unescape(match: re.Match[bytes]) -> bytes:
        return bytes([int(match[1], 8)]) if len(match[1]) == 3 else _ESCAPES.get(match[1], match[1])

    unescaped = re.sub(rb"\\([0-3][0-7][0-7]|.)", unescape, written[1:-1].encode())
    return unescaped.decode(errors="replace").replace(BLANK, " ")


def source_name(name: str) -> str:
    return name[1:].replace(BLANK, " ")


def place_of(attributes: Attributes) -> str:
    """The file and line, or nothing."""
    found = re.match(r"(.*?:\d+)(\.\d+-|\||$)", text(attributes.get("src", "")))
    return found[1] if found else ""


def width_of(bits: Bits) -> int:
    return sum(chunk.width for chunk in bits)


def cut(bits: Bits, low: int, width: int) -> Bits:
    found = []
    for chunk in bits:
        start, stop = max(low, 0), min(low + width, chunk.width)
        if start < stop:
            digits = chunk.digits[chunk.width - stop : chunk.width - start]
            found.append(Chunk(chunk.wire, chunk.low + start, stop - start, digits))
        low -= chunk.width
    return found


def parse(source: str) -> dict[str, Module]:
    return _Parser(source).modules()


class _Parser:
    def __init__(self, source: str) -> None:
        self._lines = iter(source.split("\n"))
        self._module = Module({})

    def modules(self) -> dict[str, Module]:
        modules = {}
        for words, attributes in self._statements():
            module = self._module
            match words[0]:
                case "wire":
                    module.wires[words[-1]] = _declaration(words, attributes)
                case "cell":
                    module.cells.append(self._cell(words, attributes))
                case "connect":
                    module.connections.append(Assignment(*self._signals(words)))
                case "process":
                    module.processes.append(self._process(attributes))
                case "memory":
                    sizes = _option(words, "width", 1), _option(words, "size", 0), _option(words, "offset", 0)
                    module.memories[words[-1]] = MemoryDeclaration(*sizes, attributes)
                case "module":
                    modules[words[1]] = self._module = Module(attributes)
        return modules

    def _statements(self) -> Iterator[tuple[list[str], Attributes]]:
        """The words of each line, with the attributes before it."""
        attributes: Attributes = {}
        for line in self._lines:
            line = line.lstrip()
            if line.startswith("attribute"):
                _, name, value = line.split(" ", 2)
                attributes[name[1:]] = value
            elif line:
                yield line.split(" "), attributes
                attributes = {}

    def _cell(self, heading: list[str], attributes: Attributes) -> Cell:
        cell = Cell(heading[1], heading[2], {}, {}, attributes)
        for line in self._lines:
            words = line.lstrip().split(" ")
            if words[0] == "parameter":
                name, *value = words[1:]
                while name[0] not in "\\$":  # Past `signed` and the like.
                    name, *value = value
                cell.parameters[name[1:]] = " ".join(value)
            elif words[0] == "connect":
                cell.ports[words[1].removeprefix("\\")] = self._signals(words[1:])[0]
            else:
                break
        return cell

    def _process(self, attributes: Attributes) -> Process:
        process = Process([], [], attributes)
        body = process.body
        around: list[tuple[Switch, list[Assignment | Switch]]] = []  # The open switches, and the body that has each.
        for words, attributes in self._statements():
            match words[0]:
                case "assign":
                    body.append(Assignment(*self._signals(words)))
                case "switch":
                    switch = Switch(self._signals(words)[0], [], "full_case" in attributes)
                    body.append(switch)
                    around.append((switch, body))
                case "case":
                    body = []
                    around[-1][0].cases.append(Case(self._signals([word.rstrip(",") for word in words]), body))
                case "sync":
                    signal = self._signals(words[1:])
                    process.triggers.append(Trigger(words[1], signal[0] if signal else [], []))
                case "update":
                    process.triggers[-1].updates.append(Assignment(*self._signals(words)))
                case "end" if around:
                    _, body = around.pop()
                case "end":
                    break
        return process

    def _signals(self, words: list[str]) -> list[Bits]:
        """Those that follow the first word."""
        signals: list[Bits] = []
        in_braces = False
        for word in words[1:]:
            first = word[:1]
            if first == "[":
                signals[-1][-1] = _slice(signals[-1][-1].wire, word)
            elif first == "{":
                signals.append([])
                in_braces = word != "{}"
            elif first == "}":
                signals[-1].reverse()
                in_braces = False
            elif first:
                chunk = Chunk(word, 0, self._module.wires[word].width) if first in "\\$" else _constant(word)
                if in_braces:
                    signals[-1].append(chunk)
                else:
                    signals.append([chunk])
        return signals


def _slice(wire: str, word: str) -> Chunk:
    """The word is `[7:4]` or `[3]`."""
    high, _, low = word[1:-1].partition(":")
    lowest = int(low or high)
    return Chunk(wire, lowest, int(high) - lowest + 1)


def _constant(word: str) -> Chunk:
    size, quote, digits = word.partition("'")
    if not quote:
        return Chunk("", 0, 32, f"{int(word) % 2**32:032b}")
    width, digits = int(size), digits.removeprefix("s")
    return Chunk("", 0, width, digits.rjust(width, digits[0])[:width] if digits else "")  # 8'x stands for eight.


def _option(words: list[str], name: str, default: int) -> int:
    return int(words[words.index(name) + 1]) if name in words else default


def _declaration(words: list[str], attributes: Attributes) -> Declaration:
    direction = next((word for word in words if word in ("input", "output", "inout")), "")
    width, offset = _option(words, "width", 1), _option(words, "offset", 0)
    return Declaration(width, direction, "signed" in words, attributes, offset, "upto" in words)
