"""What a `Bench` and the terminal view need from whatever runs the machine."""

from collections.abc import Sequence
from typing import Protocol

from ...boards.toolchain.tools import Progress, quietly
from ...hdl.checks import checked, refusing_quietly
from ...hdl.errors import BadInput, suggest
from ...hdl.panel import Machine, Raw
from ..probing import Forced, Prober
from ..waves.waveform import Recorder

ENGINES = ("rtl", "gates")


class Engine(Protocol):
    """A script calls `restart`, and then the rest. Live play calls `run` alone."""

    @property
    def now(self) -> int:
        """Milliseconds of the machine's time since `restart`."""

    def restart(self) -> None:
        """Start as at power-on, with time held."""

    def press(self, key: bytes) -> None:
        """Hand the machine a key. Unless the key can act at once, `await_turn` first."""

    def await_turn(self) -> None:
        """Let time pass until a key can act."""

    def settle(self, ms: int) -> bool:
        """Let time pass until the machine has settled, for `ms` at most. Returns whether that took less."""

    def wait(self, ms: int) -> None: ...

    def raw(self, name: str) -> Raw:
        """An indicator's value now."""

    def run(self, keys: bytes, ms: int) -> dict[str, Raw] | None:
        """Queue the keys and let `ms` pass. Returns the indicators, if they may have changed."""

    def close(self) -> None: ...


class Emulator(Engine, Protocol):
    """An engine that can be seen into, as a real board cannot."""

    @property
    def prober(self) -> Prober: ...

    def probe(self, name: str) -> int | str: ...

    def force(self, name: str, value: Forced) -> None: ...

    def step(self, cycles: int) -> None: ...


def check_engine(name: str) -> None:
    if name not in ENGINES:
        raise BadInput(f"there is no engine {name!r}; {suggest(name, ENGINES)}")


@refusing_quietly()
def open_engine(
    machine: Machine, name: str, port: str | None, recorders: Sequence[Recorder], progress: Progress | None
) -> Engine:
    """Each engine's libraries are imported only when it is used."""
    check_engine(name)
    if port is not None:
        if recorders or name != "rtl":
            raise BadInput("a port is a real board: it takes no engine and cannot record waveforms")
        from .serial_port import SerialEngine

        return SerialEngine(machine, port)
    if name == "gates":
        from .gates import GatesEngine

        engine = GatesEngine(checked(machine), recorders, progress or quietly)
        from .ranges import with_ranges_checked

        return with_ranges_checked(engine, machine)
    from .rtl import RtlEngine

    return RtlEngine(checked(machine), recorders)
