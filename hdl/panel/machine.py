"""The base class of every machine."""

from typing import Any

from amaranth import Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..claims import Proof
from ..errors import BadInput
from . import options
from .panel import Panel


class Machine(wiring.Component):
    """A game that knows no board, clock rate or terminal. Subclasses write `declare` and `elaborate`.

    Keyword arguments set the fields of the class's `Options`. Each control is an input and each
    indicator an output, under its own name. Besides those:

    - `new_game`, in: high for a cycle when `r` is typed.
    - `tick`, in: high for a cycle each millisecond, and never while `busy`.
    - `busy`, out: computing. Ticks and keys wait until it falls.
    - `ready`, out: not busy and no timer running. Keys wait for it. It is high unless driven.

    `busy` and `ready` must tell the truth from the cycle after a tick or a control acts: an indicator
    may change only in answer to a control, or while `ready` is low.
    """

    Options: Any = options.Options
    baud = 115_200  # The console's, for a machine that has to redraw faster.
    longest_busy = 200_000  # In cycles. Simulators take any longer for a hang.
    patience_ms = 5000  # A key waits this long at most for `ready`.
    live_controls = False  # Whether its controls act when they are touched, whatever timers are running.
    deals_at_power_on = False  # Whether its first screen shows chance, so that live play has to stir that first.

    # A machine that is made only to read its panel is no mistake.
    _MustUse__silence = True

    def __init__(self, **settings: object) -> None:
        self.options = self.Options.of(settings)
        self.panel = self.declare()
        parts = self.panel.controls | self.panel.outputs
        ports = {self.panel.ports[name]: part for name, part in parts.items()}
        if taken := sorted(ports.keys() & dir(self)):
            raise BadInput(f"the name {taken[0]} is taken by the machine's class; choose another")
        timing = {"tick": In(1), "busy": Out(1), "ready": Out(1, init=1)}
        super().__init__({name: part.member() for name, part in ports.items()} | timing)

    def declare(self) -> Panel:
        """The front panel. It may depend on `self.options`."""
        raise BadInput(f"{type(self).__name__} has no panel; give it a declare() method that returns one")

    def claims(self, proof: Proof) -> None:
        """States, with `proof.claim`, what `prove` is to decide."""

    def tables(self) -> list[list[list[object]]]:
        """More for `info` to show. Each table begins with its heading."""
        return []

    @property
    def can_be_held(self) -> bool:
        """Whether it matters to any control when a finger comes and goes."""
        return self.live_controls or bool(self.panel.held_buttons)

    def port(self, name: str) -> Any:
        """The port of a control or indicator."""
        return getattr(self, self.panel.ports[name])

    def leds(self) -> list[Value]:
        """What the board's own LEDs show, most telling first."""
        return [Value.cast(self.port(name)) == raw for name, raw in self.panel.leds]
