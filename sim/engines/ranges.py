"""Catches a value out of range on the `gates` engine."""

from contextlib import suppress

from amaranth.hdl import AlreadyElaborated

from ...hdl.panel import Grid, Machine, Raw
from ..probing import Forced, Prober
from .engine import Emulator


def may_leave_its_ranges(machine: Machine) -> bool:
    if type(machine).__module__.startswith("igroteka."):  # The package's own are tested, and spared the cost.
        return False
    cells = (shown.cell if isinstance(shown, Grid) else shown for shown in machine.panel.outputs.values())
    return any(cell.has_spare_values for cell in cells)


def with_ranges_checked(engine: Emulator, machine: Machine) -> Emulator:
    if may_leave_its_ranges(machine):
        with suppress(AlreadyElaborated):  # A machine that can be elaborated only once can have no twin.
            return Twinned(engine, machine)
    return engine


class Twinned:
    """An engine with the machine's source played beside it, only to be asked whether its values are in range.

    The chip cannot tell: its console prints some legal value instead, and synthesis may drop the bits that differ.
    """

    def __init__(self, engine: Emulator, machine: Machine) -> None:
        from .rtl import RtlEngine  # Only when it is used, as `open_engine` has it.

        self._engine, self._twin = engine, RtlEngine(machine, [])
        self._names = list(machine.panel.outputs)

    @property
    def now(self) -> int:
        return self._engine.now

    @property
    def prober(self) -> Prober:
        return self._engine.prober

    def probe(self, name: str) -> int | str:
        return self._engine.probe(name)

    def close(self) -> None:
        self._engine.close()

    def restart(self) -> None:
        self._twin.restart()
        self._engine.restart()

    def press(self, key: bytes) -> None:
        self._twin.press(key)
        self._engine.press(key)

    def await_turn(self) -> None:
        self._twin.await_turn()
        self._engine.await_turn()

    def settle(self, ms: int) -> bool:
        self._twin.settle(ms)
        return self._engine.settle(ms)

    def wait(self, ms: int) -> None:
        self._twin.wait(ms)
        self._engine.wait(ms)

    def force(self, name: str, value: Forced) -> None:
        self._engine.force(name, value)  # First, because it refuses more.
        self._twin.force(name, value)

    def step(self, cycles: int) -> None:
        self._twin.step(cycles)
        self._engine.step(cycles)

    def raw(self, name: str) -> Raw:
        for shown in self._names:  # One wrong value may spoil the whole screen.
            self._twin.raw(shown)
        return self._engine.raw(name)

    def run(self, keys: bytes, ms: int) -> dict[str, Raw] | None:
        self._twin.run(keys, ms)
        return self._engine.run(keys, ms)
