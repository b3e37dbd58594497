"""Scripted play, the same on every engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from inspect import Parameter, signature
from os import PathLike
from pathlib import Path
from typing import Any, Self

from ..hdl.console.protocol import PATIENCE_MS, as_keys
from ..hdl.errors import BadInput, suggest
from ..hdl.panel import Machine, Reading
from .engines.engine import Progress, open_engine
from .waves.waveform import Recorder, VcdFile


class Bench(Mapping[str, Reading]):
    """A machine, powered on and settled, with time standing still until you type or wait.

    `bench[name]` is an indicator: a lamp as 0 or 1, a number, a state's name, or a grid as a list of rows;
    `dict(bench)` is all of them. With `port`, a device or "auto", it drives a flashed board instead of
    an `engine`. `vcd` records a waveform, which is complete after `close`. `progress` hears of slow steps.
    """

    def __init__(
        self,
        machine: Machine,
        engine: str = "rtl",
        *,
        vcd: str | PathLike[str] | None = None,
        port: str | None = None,
        recorders: Sequence[Recorder] = (),
        progress: Progress | None = None,
    ) -> None:
        if not isinstance(machine, Machine):
            raise BadInput(f"a Bench takes a machine, such as Knight(), not {machine!r}")
        self.machine = machine
        self._engine = open_engine(
            machine, engine, port, [*recorders, *([VcdFile(Path(vcd))] if vcd else [])], progress
        )
        try:
            self.restart()
        except BaseException:
            self.close()
            raise

    def restart(self) -> None:
        """Switch the machine off and on. `now` starts again from 0."""
        self._engine.restart()
        self._engine.settle()

    def type(self, keys: str, *, gap: int | None = None) -> None:
        """Type each character, then wait until the machine is ready, or for `gap` milliseconds.

        A machine that never settles counts as ready after five seconds of its time.
        """
        if gap is not None:
            _check_ms("gap", gap)
        for character in keys:
            self._engine.press(as_keys(character.encode(errors="replace")))
            if gap is None:
                self._engine.settle()
            else:
                self._engine.wait(gap)

    def wait(self, ms: int) -> None:
        """Let `ms` milliseconds of the machine's time pass."""
        _check_ms("a wait", ms)
        self._engine.wait(ms)

    def until(self, condition: Callable[..., object], timeout_ms: int = PATIENCE_MS) -> int:
        """Wait until `condition()`, or `condition(bench)`, holds. Returns the milliseconds that it took."""
        _check_ms("timeout_ms", timeout_ms)
        needs_bench = any(it.default is Parameter.empty for it in signature(condition).parameters.values())
        start = self.now
        while not (condition(self) if needs_bench else condition()):
            if self.now - start >= timeout_ms:
                raise TimeoutError(f"the condition did not hold within {timeout_ms} ms:\n{self.screen}")
            self._engine.wait(1)
        return self.now - start

    @property
    def now(self) -> int:
        """Milliseconds of the machine's time since power-on."""
        return self._engine.now

    @property
    def screen(self) -> str:
        """The front panel as plain text."""
        return self.machine.panel.picture.text({name: self._engine.raw(name) for name in self})

    def __getitem__(self, name: str) -> Any:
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


def _check_ms(what: str, ms: int) -> None:
    if not hasattr(ms, "__index__") or ms < 0:
        raise BadInput(f"{what} must be a whole number of milliseconds, 0 or more, not {ms!r}")
