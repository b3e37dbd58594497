"""The iCE40's pin file, which says which port is on which pin of the package."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...hdl.errors import BadInput, blaming, suggest
from ...hdl.files import read_text
from ..catalogue import Board

MOST_BYTES = 2**20
FLAGS = ("-nowarn", "--warn-no-port")  # A line for a port that the design lacks is skipped anyway.
OPTIONS = {
    "-pullup": ("yes", "no", "1", "0"),
    "-pullup_resistor": ("3p3k", "6p8k", "10k", "100k"),
    "-io_std": ("sb_lvcmos",),  # The default, which the vendor's tools write out.
}


@dataclass(frozen=True)
class PinChoice:
    package: str  # The pin's name on the chip's package: 21, J3.
    pull_up: bool = False
    resistor: str | None = None  # The pull-up's strength, on an UltraPlus.


@dataclass(frozen=True)
class PinLine:
    number: int  # In the file, from 1.
    port: str
    pin: PinChoice


@dataclass
class PinFile:
    """A board's file lists every pin, some under several names, so only the lines that a design uses are checked."""

    path: Path
    lines: list[PinLine] = field(default_factory=list)
    frequencies: dict[str, float] = field(default_factory=dict)  # In MHz, by net.

    @property
    def pins(self) -> dict[str, PinChoice]:
        return {line.port: line.pin for line in self.lines}

    def assign(self, port_bits: Iterable[str], board: Board) -> dict[str, PinChoice]:
        """The pin of each of a design's port bits."""
        from ..bitstream import package_pins  # It needs NumPy, which a machine's build does without.

        port_bits, usable = list(port_bits), package_pins(board)
        by_pin: dict[str, PinLine] = {}
        pins = {}
        for port in port_bits:
            line = self._line_of(port, port_bits)
            if line.pin.package not in usable:
                lack = f"the {board.name}'s chip has no I/O pin {line.pin.package}"
                raise BadInput(f"{self.path}:{line.number}: {lack}; correct it, or choose another --board")
            other = by_pin.setdefault(line.pin.package, line)
            if other is not line:
                both = f"{line.port} and {other.port} (line {other.number})"
                raise BadInput(f"{self.path}:{line.number}: {both} are both on pin {line.pin.package}; move one")
            pins[port] = line.pin
        return pins

    def for_nextpnr(self, port_bits: Iterable[str], board: Board) -> str:
        """The lines that a design uses, and the oscillator's frequency, from which nextpnr derives a PLL's."""
        lines, frequencies = [], dict(self.frequencies)
        clock_pin, clock_mhz = board.clock_pin, board.platform().default_clk_frequency / 1e6
        for port, pin in self.assign(port_bits, board).items():
            lines.append(_set_io_line(port, pin))
            if pin.package == clock_pin:  # A file may ask for a margin, but not for less than the truth.
                frequencies[port] = max(frequencies.get(port, 0), clock_mhz)
        lines += [f"set_frequency {net} {mhz}\n" for net, mhz in frequencies.items()]
        return "".join(lines)

    def _line_of(self, port: str, port_bits: Sequence[str]) -> PinLine:
        lines = [line for line in self.lines if line.port in (port, f"{port}[0]")]  # A vector may have one bit.
        if not lines:
            cure = f"add the line: set_io {port} PIN"
            spare = [line.port for line in self.lines if line.port not in port_bits]
            if near := [name for name in spare if _stem(name) == _stem(port)]:
                cure += f" (it has {near[0]}, which is not a port)"
            raise BadInput(f"{self.path} has no pin for the port {port}; {cure}")
        first, *others = lines
        for line in others:
            if line.pin != first.pin:
                raise BadInput(f"{self.path}:{line.number}: {port} is set differently on line {first.number}; keep one")
        return first


def read_pcf(path: Path) -> PinFile:
    """Takes the dialects of nextpnr, arachne-pnr and iCEcube2."""
    pcf = PinFile(path)
    for number, line in enumerate(read_text(path, MOST_BYTES).split("\n"), 1):
        with blaming(f"{path}:{number}"):
            match line.partition("#")[0].split():
                case []:
                    pass
                case ["set_io", *words]:
                    pcf.lines.append(PinLine(number, *_read_set_io(words)))
                case ["set_frequency", net, mhz] if re.fullmatch(r"[0-9]*\.?[0-9]+", mhz) and float(mhz):
                    pcf.frequencies[net] = float(mhz)
                case ["set_frequency", *_]:
                    raise BadInput("set_frequency takes a net and its megahertz, as in: set_frequency clk 12")
                case [command, *_]:
                    raise BadInput(f"{command!r} is not a PCF command; {suggest(command, ['set_io', 'set_frequency'])}")
    return pcf


def _set_io_line(port: str, pin: PinChoice) -> str:
    pull_up = "-pullup yes " if pin.pull_up else ""
    resistor = f"-pullup_resistor {pin.resistor} " if pin.resistor else ""
    return f"set_io {pull_up}{resistor}{port} {pin.package}\n"


def _read_set_io(words: Sequence[str]) -> tuple[str, PinChoice]:
    """Options may stand before the port or after the pin."""
    names, options = [], {}
    rest = iter(words)
    for word in rest:
        if word in OPTIONS:
            options[word] = next(rest, "").lower()
            if options[word] not in OPTIONS[word]:
                raise BadInput(f"{word} takes {' or '.join(OPTIONS[word])}")
        elif not word.startswith("-"):
            names.append(word)
        elif word not in FLAGS:
            raise BadInput(f"set_io has no option {word!r}; {suggest(word, [*FLAGS, *OPTIONS])}")
    if len(names) != 2:
        raise BadInput("set_io takes a port and a pin, as in: set_io clk 21")
    port, package = names
    pull_up = options.get("-pullup") in ("yes", "1")
    resistor = options.get("-pullup_resistor", "").upper() or None
    return port, PinChoice(package.upper(), pull_up, resistor)


def find_pcf(sources: Sequence[Path], top: str | None) -> Path:
    """The PCF that is plainly meant: one named after the top or a source, or else the only one nearby."""
    nearby = list(_nearby_pcfs(sources))
    of_top = [path for path in nearby if path.stem == top]
    of_sources = [path for path in nearby if path.stem in {source.stem for source in sources}]
    found = of_top or of_sources or nearby
    if not found:
        raise BadInput(f"there is no PCF beside {sources[0]} to say which port is on which pin; name one with --pcf")
    if len(found) > 1:
        raise BadInput(f"the pin file could be {' or '.join(map(str, found))}; choose with --pcf")
    return found[0]


def _nearby_pcfs(sources: Sequence[Path]) -> Iterator[Path]:
    """Those beside the sources and in the current folder, named as briefly as a message should."""
    here = Path.cwd()
    folders = [*(source.parent.resolve() for source in sources), here.resolve()]
    for folder in dict.fromkeys(folders):
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() == ".pcf":
                yield path.relative_to(here) if path.is_relative_to(here) else path


def _stem(port: str) -> str:
    """What near misses have in common: `LED[0]` gives `led`."""
    return port.partition("[")[0].casefold()
