"""`signals`, `probe` and `force`, for any engine."""

from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from enum import Enum
from functools import cached_property
from numbers import Integral

from ...hdl.errors import BadInput, suggest
from ..compiler.nodes import Register
from ..compiler.source import SourceSignal
from .history import ReplayingChip
from .instruments import Instruments
from .wiring import SignalPath, Tap, taps_of

Signals = Mapping[str, SourceSignal]
Forced = int | str | Enum | None
Bit = tuple[Register, int]
MOST_HINTS = 5


class Prober:
    """`signals` are nodes of the chip's netlist. `lost` gives the source's names that synthesis may have removed."""

    def __init__(self, chip: ReplayingChip, signals: Signals, lost: Callable[[], Collection[str]] = tuple) -> None:
        self._chip, self._signals, self._lost = chip, signals, lost
        self._registers = {update.register for update in chip.netlist.updates}
        self._stuck: dict[Bit, bool] = {}

    @property
    def names(self) -> list[str]:
        return sorted(self._signals)

    def probe(self, name: str) -> int | str:
        """A state's value that has no word is given as a number."""
        signal = self._signal(name)
        raw = self._instruments.read(self._chip, signal.node)
        return signal.words.get(raw, signal.number(raw))

    def force(self, name: str, value: Forced) -> None:
        """Sticks a register at a value. None frees it there."""
        signal = self._signal(name)
        taps = self._taps(signal)
        if not taps:
            raise BadInput(f"{name} is not a register, so it cannot be forced; force one that it is worked out from")
        if value is None:
            for register, place, _ in taps:
                if register:
                    self._stuck.pop((register, place), None)
        else:
            levels = _levels(taps, _raw(name, signal, value))
            if levels is None:
                raise BadInput(f"{name} cannot be {value!r}: some of its bits are constant, or share a flip-flop")
            self._stuck |= levels
        self._apply({tap.register for tap in taps if tap.register})

    def free_all(self) -> None:
        registers = {register for register, _ in self._stuck}
        self._stuck.clear()
        self._apply(registers)

    @cached_property
    def _instruments(self) -> Instruments:
        signals = self._signals.values()
        registers = {tap.register: None for signal in signals for tap in self._taps(signal) if tap.register}
        instruments = Instruments(self._chip.netlist, [signal.node for signal in signals], registers)
        self._chip.extend(instruments.netlist)
        return instruments

    def _apply(self, registers: Collection[Register]) -> None:
        for register in registers:
            stuck = {place: level for (owner, place), level in self._stuck.items() if owner is register}
            mask = sum(1 << place for place in stuck)
            levels = sum(level << place for place, level in stuck.items())
            self._instruments.stick(self._chip, register, mask, levels)
        self._chip.settle()

    def _taps(self, signal: SourceSignal) -> list[Tap]:
        """None at all, unless it can be forced: an input or a constant cannot."""
        taps = taps_of(signal.node) or []
        registers = {tap.register for tap in taps if tap.register}
        return taps if registers and registers <= self._registers else []

    def _signal(self, name: str) -> SourceSignal:
        if isinstance(name, str) and name in self._signals:
            return self._signals[name]
        if isinstance(name, str) and name in self._lost():
            raise BadInput(f"{name} did not survive synthesis as a register; the rtl engine has every signal")
        nearest = _nearest(str(name), self.names)
        cure = f"the nearest are {', '.join(nearest)}" if nearest else "the design has none with a name"
        raise BadInput(f"there is no signal {name!r}; {cure}")


def named_signals(signals: Mapping[SignalPath, SourceSignal]) -> dict[str, SourceSignal]:
    """By dotted paths. Amaranth numbers a name that is taken, as `left$7`; those that only repeat are left out."""
    plain = {signal.node for path, signal in signals.items() if "$" not in path[-1]}
    return {
        ".".join(path): signal
        for path, signal in signals.items()
        if signal.node.width and ("$" not in path[-1] or signal.node not in plain)
    }


def check_cycles(cycles: int) -> None:
    if not hasattr(cycles, "__index__") or cycles < 0:
        raise BadInput(f"a step must be a whole number of cycles, 0 or more, not {cycles!r}")


def _nearest(wrong: str, names: list[str]) -> list[str]:
    """Those that lack only their scope come first."""
    leaf = wrong.rpartition(".")[2]
    namesakes = [name for name in names if name.rpartition(".")[2] == leaf]
    nearest = get_close_matches(wrong, namesakes, MOST_HINTS, cutoff=0) + get_close_matches(wrong, names, cutoff=0)
    return list(dict.fromkeys(nearest))[:MOST_HINTS]


def _raw(name: str, signal: SourceSignal, value: object) -> int:
    node, signed, words = signal
    if isinstance(value, Enum):
        value = value.name.lower() if words else value.value
    if isinstance(value, str) and words:
        raws = {word.casefold(): raw for raw, word in words.items()}
        if value.casefold() not in raws:
            raise BadInput(f"{name} has no state {value!r}; {suggest(value, words.values())}")
        return raws[value.casefold()]
    least = -(2 ** (node.width - 1)) if signed else 0
    most = least + node.ones
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise BadInput(f"{value!r} does not fit {name}, which holds a whole number from {least} to {most}")
    return int(value) & node.ones


def _levels(taps: list[Tap], raw: int) -> dict[Bit, bool] | None:
    """What each flip-flop must hold, or None if they cannot give this value."""
    levels: dict[Bit, bool] = {}
    for index, (register, place, inverted) in enumerate(taps):
        level = bool(raw >> index & 1) != inverted
        possible = levels.setdefault((register, place), level) if register else False
        if level != possible:
            return None
    return levels
