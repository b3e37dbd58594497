"""What a machine says of itself, for `prove` to decide."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from amaranth import Const, Module, Signal, Value, ValueLike

from .sources import SourcePlatform

Read = Callable[[Signal], int]  # A signal's value in the cycle in which a claim fails.


class Kind(Enum):
    INVARIANT = auto()  # It is never `broken`, and its case `arises`.
    POSSIBILITY = auto()  # Its case `arises`.
    FINDING = auto()  # No claim at all, but a game in which it is `broken` is worth telling of.


@dataclass(frozen=True)
class Claim:
    text: str
    broken: Signal
    arises: Signal
    explain: Callable[[Read], str] | None
    kind: Kind = Kind.INVARIANT


class Proof(SourcePlatform):
    """Given to `Machine.claims`, and to every `elaborate` as the platform, while a machine is proved.

    Logic that only watches the machine goes into `m`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.m = Module()
        self.claims: list[Claim] = []
        self.free: list[Signal] = []
        self.in_play: list[ValueLike] = []  # For each of those.
        self.evidence: list[Signal] = []

    def claim(
        self,
        text: str,
        holds: ValueLike,
        *,
        when: ValueLike = 1,
        witness: ValueLike = 1,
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
        signals = [*self.evidence, *map(Value.cast, evidence)]
        self.evidence = list({id(signal): signal for signal in signals}.values())
        self.claims.append(Claim(text, broken, arises, explain))

    def possible(self, text: str, happens: ValueLike) -> None:
        """Some game makes `happens` true."""
        self.claim(text, 1, witness=happens)
        self.claims[-1] = replace(self.claims[-1], kind=Kind.POSSIBILITY)

    def look_for(
        self,
        text: str,
        happens: ValueLike,
        *,
        explain: Callable[[Read], str] | None = None,
        evidence: Iterable[Signal] = (),
    ) -> None:
        """A game that makes `happens` true is reported as a finding. It may be meant, so it fails no proof."""
        self.claim(text, 0, when=happens, explain=explain, evidence=evidence)
        self.claims[-1] = replace(self.claims[-1], kind=Kind.FINDING)

    def anything(self, width: int, *, in_play: ValueLike = 0) -> Signal:
        """A signal that may have any value in any cycle. On a bench, with no solver to choose, it is `in_play`."""
        self.free.append(Signal(width, name="anything"))
        self.in_play.append(in_play)
        return self.free[-1]

    def past(self, value: ValueLike) -> Signal:
        """`value` a cycle ago; in the first cycle, a signal's initial value or else 0."""
        before = Signal.like(Const(value) if isinstance(value, int) else value, name="past")
        self.m.d.sync += before.eq(value)
        return before

    def since(self, start: ValueLike, until: ValueLike) -> Signal:
        """High from the cycle after `start` up to and including the next cycle with `until`."""
        flag = Signal()
        self.m.d.sync += flag.eq(start | flag & ~Value.cast(until))
        return flag
