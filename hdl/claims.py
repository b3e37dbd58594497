"""What a machine says of itself, for `prove` to decide."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from amaranth import Const, Module, Signal, Value

from .sources import SourcePlatform

Read = Callable[[Any], int]  # A signal's value in the cycle in which a claim fails.


@dataclass(frozen=True)
class Claim:
    text: str
    broken: Signal
    arises: Signal
    explain: Callable[[Read], str] | None


class Proof(SourcePlatform):
    """Given to `Machine.claims`, and to every `elaborate` as the platform, while a machine is proved.

    Logic that only watches the machine goes into `m`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.m = Module()
        self.claims: list[Claim] = []
        self.free: list[Signal] = []
        self.evidence: list[Signal] = []

    def claim(
        self,
        text: str,
        holds: Any,
        *,
        when: Any = 1,
        witness: Any = 1,
        explain: Callable[[Read], str] | None = None,
        evidence: Iterable[Signal] = (),
    ) -> None:
        """`holds` is true in every cycle in which `when` is.

        It counts as proved only if some game makes `when` and `witness` true together. `explain`
        adds words to a counterexample, and may read the signals that it was given as `evidence`.
        """
        broken = Signal()
        arises = Signal()
        applies = Value.cast(when).bool()
        self.m.d.comb += broken.eq(applies & ~Value.cast(holds).bool())
        self.m.d.comb += arises.eq(applies & Value.cast(witness).bool())
        known = set(map(id, self.evidence))
        self.evidence += [signal for signal in map(Value.cast, evidence) if id(signal) not in known]
        self.claims.append(Claim(text, broken, arises, explain))

    def anything(self, width: int) -> Signal:
        """A signal that may have any value in any cycle."""
        self.free.append(Signal(width, name="anything"))
        return self.free[-1]

    def past(self, value: Any) -> Any:
        """`value` a cycle ago; in the first cycle, a signal's initial value or else 0."""
        before = Signal.like(Const(value) if isinstance(value, int) else value, name="past")
        self.m.d.sync += before.eq(value)
        return before

    def since(self, start: Any, until: Any) -> Signal:
        """High from the cycle after `start` up to and including the next cycle with `until`."""
        flag = Signal()
        self.m.d.sync += flag.eq(start | flag & ~Value.cast(until))
        return flag
