"""Scripted play, the same on every engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from typing import Self, cast

from amaranth import Fragment

from ..boards.toolchain.tools import Progress
from ..hdl.console.protocol import HOLD, RELEASE, as_keys
from ..hdl.errors import BadInput, suggest
from ..hdl.panel import Button, Machine, Reading
from ..hdl.panel.controls import as_typed
from ..hdl.parts.timer import TimeModel
from ..hdl.writing import warn
from .engines.engine import Emulator, open_engine
from .probing import Forced, check_cycles
from .waiting import wait_until
from .waves.waveform import Recorder, asked_vcd

LONGEST_SETTLING_MS = 3_600_000


class Bench(Mapping[str, Reading]):
    """A machine, powered on and settled, with time standing still until you type or wait.

    `bench[name]` is an indicator: a lamp as 0 or 1, a number, a state's name, or a grid as a list of rows;
    `dict(bench)` is all of them. With `port`, a device or "auto", it drives a flashed board instead of
    an `engine`. `vcd` records a waveform, which is complete after `close`, and the glob patterns in
    `signals` choose what it has. `progress` hears of slow steps.
    """

    def __init__(
        self,
        machine: Machine,
        engine: str = "rtl",
        *,
        vcd: str | PathLike[str] | None = None,
        signals: Sequence[str] = (),
        port: str | None = None,
        recorders: Sequence[Recorder] = (),
        progress: Progress | None = None,
    ) -> None:
        if not isinstance(machine, Machine):
            raise BadInput(f"a Bench takes a machine, such as Knight(), not {machine!r}")
        waveform = asked_vcd(vcd, signals)
        self.machine = machine
        self._is_real = port is not None
        self._warned: set[str] = set()
        if waveform:
            recorders = [*recorders, waveform]
        self._engine = open_engine(machine, engine, port, recorders, progress)
        try:
            self.restart()
        except BaseException:
            self.close()
            raise

    def restart(self) -> None:
        """Switch the machine off and on. `now` starts again from 0, and whatever was forced is free."""
        self._engine.restart()
        self._settle()

    def type(self, keys: str, *, gap: int | None = None) -> None:
        """Type each character, then wait until the machine has settled, or for `gap` milliseconds."""
        for _ in self.typing(keys, gap=gap):
            pass

    def typing(self, keys: str, *, gap: int | None = None) -> Iterator[str]:
        """As `type`, but it pauses after each character's wait."""
        if gap is not None:
            _check_ms("gap", gap)
        for number, character in enumerate(keys, 1):
            self._engine.await_turn()
            self._engine.press(as_keys(character.encode(errors="replace")))
            if gap is not None:
                self._engine.wait(gap)
            elif self.machine.live_controls or number == len(keys):
                self._settle()
            elif not self._engine.settle(self.machine.patience_ms):
                patience = f"{self.machine.patience_ms / 1000:g} s"
                self._warn(f"the machine was not ready after its patience_ms, {patience}, so the next key went in")
            yield character

    def hold(self, control: str) -> None:
        """Put a finger on a button. Time passes only if the machine's controls have to wait until it is ready."""
        word = self._word(control)
        if not self.machine.live_controls:
            self._engine.await_turn()
        keys = HOLD + word if self.machine.can_be_held else word
        self._engine.press(keys.encode())

    def release(self, control: str) -> None:
        """Take the finger off a button. No time passes."""
        word = self._word(control)
        if not self.machine.panel.controls[control].pulses:
            self._engine.press((RELEASE + word).encode())

    def wait(self, ms: int) -> None:
        """Let `ms` milliseconds of the machine's time pass."""
        _check_ms("a wait", ms)
        self._engine.wait(ms)

    def until(self, condition: Callable[..., object], timeout_ms: int = 5000) -> int:
        """Wait until `condition()`, or `condition(bench)`, holds. Returns the milliseconds that it took."""
        _check_ms("timeout_ms", timeout_ms)
        waited = wait_until(condition, self, lambda: self._engine.wait(1), timeout_ms)
        if waited is None:
            raise TimeoutError(f"the condition did not hold within {timeout_ms} ms:\n{self.screen}")
        return waited

    def step(self, cycles: int = 1) -> None:
        """Let so many clock cycles pass, with the ticks that fall in them."""
        check_cycles(cycles)
        self._emulator.step(int(cycles))

    @property
    def signals(self) -> list[str]:
        """The names that can be probed: paths in the machine's source, such as `timer.elapsed`."""
        return self._emulator.prober.names

    def probe(self, name: str) -> int | str:
        """A signal's value in this very cycle; a state as its word."""
        return self._emulator.probe(name)

    def force(self, name: str, value: Forced) -> None:
        """Stick a register at a number or a state's word, at once. None frees it there."""
        self._emulator.force(name, value)

    @property
    def now(self) -> int:
        """Milliseconds of the machine's time since power-on."""
        return self._engine.now

    @property
    def screen(self) -> str:
        """The front panel as plain text."""
        return self.machine.panel.picture.text({name: self._engine.raw(name) for name in self})

    def __getitem__(self, name: str) -> Reading:
        if name not in self.machine.panel.indicators:
            raise KeyError(f"there is no indicator {name!r}; {suggest(str(name), self)}")
        return self.machine.panel.reading(name, self._engine.raw(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self.machine.panel.indicators)

    def __len__(self) -> int:
        return len(self.machine.panel.indicators)

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _emulator(self) -> Emulator:
        if self._is_real:
            raise BadInput("a real board shows only its panel; signals, probe, force and step need an engine")
        return cast(Emulator, self._engine)

    def _word(self, control: str) -> str:
        buttons = {name: button for name, button in self.machine.panel.controls.items() if isinstance(button, Button)}
        if control not in buttons:
            raise BadInput(f"there is no button {control!r}; {suggest(str(control), buttons)}")
        word, _ = buttons[control].words[0]
        return as_typed(word)

    def _settle(self) -> None:
        """Waits for as long as the machine gets anywhere: until its panel shows what it showed a round before."""
        start = self.now
        seen: set[str] = set()
        settled = self._engine.settle(self.machine.patience_ms)
        while not settled:
            screen = self.screen
            if screen in seen or self.now - start >= max(LONGEST_SETTLING_MS, 2 * self._round_ms):
                self._warn("the machine never settles: it is shown as it was at one moment, still moving")
                return
            seen.add(screen)
            settled = self._engine.settle(self._round_ms)

    @cached_property
    def _round_ms(self) -> int:
        """Long enough for all of the machine's delays to run, one after another and both ways."""
        model = TimeModel()
        Fragment.get(self.machine, model)
        return max(self.machine.patience_ms, 2 * sum(delay.longest_ms for delay in model.delays))

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warn(message)


def _check_ms(what: str, ms: int) -> None:
    if not hasattr(ms, "__index__") or ms < 0:
        raise BadInput(f"{what} must be a whole number of milliseconds, 0 or more, not {ms!r}")
