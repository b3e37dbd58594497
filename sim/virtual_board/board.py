"""A design on a board, for testbenches and for `igroteka run`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import ceil, isfinite
from numbers import Real
from os import PathLike, fspath
from pathlib import Path
from typing import Self

from ...boards.catalogue import BOARDS, find_board
from ...boards.toolchain.build import AmaranthProject
from ...boards.toolchain.families import ICE40
from ...boards.toolchain.project import open_project
from ...boards.toolchain.tools import Progress, quietly
from ...hdl.errors import BadInput, suggest
from ..compiler.passes.prune import prune
from ..engines.engine import check_engine
from ..engines.messages import MessageListener
from ..probing import Forced, Prober, ReplayingChip, check_cycles, named_signals
from ..uart import Numbers, Receiver, Sender
from ..waiting import wait_until
from ..waves.waveform import asked_vcd
from .loading import load_design
from .pads import FLOATING, add_pads, running_clocks
from .probes import Listener, Probes
from .recording import add_tracer
from .soldered import soldered_to

WARMBOOT = "$warmboot"
DEFAULT_BAUD = 115_200
SHORTEST_BIT = 2  # In cycles.
# A stretch of running is made longer or shorter, to keep its log near this many changes.
CHANGES_A_STRETCH, SHORTEST_STRETCH, LONGEST_STRETCH = 2**14, 2**15, 2**30


class VirtualBoard(Mapping[str, int | str]):
    """A design just powered on, with time standing still until you wait.

    `files` are a bitstream, Verilog files, `file.py:Class` or a machine. `board[name]` is a pin: 0, 1 or "z".
    `pins` holds inputs at a level from power-on, and `settings` are parameters or options.
    `vcd` records a waveform, which is complete after `close`, and the glob patterns in `signals` choose what it has.
    """

    def __init__(
        self,
        *files: str | PathLike[str],
        board: str = "icestick",
        pcf: str | PathLike[str] | None = None,
        top: str | None = None,
        defines: Mapping[str, str] = {},
        settings: Mapping[str, object] = {},
        engine: str = "rtl",
        baud: int | None = None,
        pins: Mapping[str, int] = {},
        vcd: str | PathLike[str] | None = None,
        signals: Sequence[str] = (),
        progress: Progress | None = None,
    ) -> None:
        self.model = find_board(board)
        if self.model.family is not ICE40:
            known = ", ".join(name for name, other in BOARDS.items() if other.family is ICE40)
            raise BadInput(f"only iCE40 boards are emulated, and the {board} is none; choose from {known}")
        check_engine(engine)
        recorder = asked_vcd(vcd, signals)
        progress = progress or quietly
        pin_file = Path(pcf) if pcf else None
        project = open_project(
            [fspath(file) for file in files],
            self.model,
            pcf=pin_file,
            top=top,
            defines=defines,
            settings=settings,
            progress=progress,
        )
        self._soldered = soldered = soldered_to(self.model)
        design = load_design(project, soldered, engine, progress)
        self._pin_of = {name: pin for pin, name in soldered.names.items()} | design.names

        released = {pin: 1 - pressed for pin, pressed in soldered.buttons.items()}
        held = {self._pin(name, design.names): _level(name, level) for name, level in pins.items()}
        netlist, self._pads = add_pads(design, soldered, {soldered.rx: 1, **released, **held})
        self._names = {name: pin for name, pin in design.names.items() if pin in self._pads}
        for name in pins:
            self._input(name)
        self._tracer = add_tracer(netlist, design, self._pads, self._names, recorder) if recorder else None
        self._chip = chip = ReplayingChip(netlist, stop_on=[WARMBOOT, *(message.count for message in design.messages)])
        self._signals, self._source_names = design.signals, design.source_names
        self.hz = chip.hz
        self.notices = [*design.notices, *netlist.notices]
        self.ended: str | None = None
        self.messages = MessageListener(design.messages, chip)
        self._probes = Probes(chip, self._pads, soldered.leds)
        self._target = Fraction(0)  # The cycles that have been asked for, with their fractions.
        self._stretch = SHORTEST_STRETCH
        self._lit_since = 0

        self.baud = baud or (project.baud if isinstance(project, AmaranthProject) else None) or DEFAULT_BAUD
        if baud is not None and not 0 < baud <= self.hz / SHORTEST_BIT:
            raise BadInput(f"the baud rate must be from 1 to {int(self.hz / SHORTEST_BIT)} at this clock, not {baud}")
        self._sender, self._receiver = Sender(float(self.hz / self.baud)), Receiver(float(self.hz / self.baud))
        self._received, self._read = bytearray(), 0
        if self._drives(soldered.tx):
            self._probes.watch([soldered.tx], self._receive)
        chip.log_from_here()
        if self._tracer:
            self._tracer.start(chip)

    # Time.

    @property
    def now(self) -> float:
        """Milliseconds since power-on."""
        return float(1000 * self._chip.cycle / self.hz)

    def wait(self, ms: float) -> None:
        """Lets `ms` milliseconds pass, or fewer if the run has `ended`."""
        if not isinstance(ms, Real) or not isfinite(ms) or ms < 0:
            raise BadInput(f"a wait must be a number of milliseconds, 0 or more, not {ms!r}")
        self._target += Fraction(ms).limit_denominator(10**9) * self.hz / 1000
        self._run_to(round(self._target))

    def step(self, cycles: int = 1) -> None:
        """Lets so many cycles of the fastest clock pass."""
        check_cycles(cycles)
        self._target += int(cycles)
        self._run_to(round(self._target))

    def until(self, condition: Callable[..., object], timeout_ms: int = 5000) -> int:
        """Looks at `condition()`, or `condition(board)`, each millisecond. Returns the milliseconds that it took."""
        waited = wait_until(condition, self, lambda: self.wait(1), timeout_ms)
        if waited is None:
            raise TimeoutError(f"the condition did not hold within {timeout_ms} ms: {dict(self)}")
        return waited

    def _run_to(self, goal: int) -> None:
        chip, rx = self._chip, self._soldered.rx
        while chip.cycle < goal and not self.ended:
            start = chip.cycle
            end = min(goal, start + self._stretch)
            edges = self._sender.edges_before(end) if rx in chip.inputs else []
            log = chip.run(end - start, [(cycle - start, chip.inputs.index(rx), level) for cycle, level in edges])
            self._sender.put_back([edge for edge in edges if edge[0] >= chip.cycle])
            self._probes.take(log, start, chip.cycle)
            if self._tracer:
                self._tracer.record(log, start)
            self.messages.listen()
            if WARMBOOT in chip.outputs and chip.get(WARMBOOT) & 1:
                self.ended = f"the design asked SB_WARMBOOT for image {chip.get(WARMBOOT) >> 1} at {self.now:g} ms"
            fitting = ceil((chip.cycle - start) * CHANGES_A_STRETCH / (len(log) + 1))
            longest = min(4 * self._stretch, LONGEST_STRETCH)  # A quiet design may be about to get busy.
            self._stretch = max(SHORTEST_STRETCH, min(fitting, longest))

    # Pins.

    def __getitem__(self, name: str) -> int | str:
        if self._pin_of.get(name) not in self._pads:
            raise KeyError(f"the design uses no pin {name!r}; {suggest(str(name), self._names)}")
        code = self._probes.code(self._pin_of[name])
        return "z" if code == FLOATING else code

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def edges(self, name: str) -> int:
        """How often a pin has changed since power-on."""
        return self._probes.edges[self._pin(name, self._names)]

    def package_pin(self, name: str) -> str:
        return self._pin(name, self._names)

    def drive(self, name: str, level: int) -> None:
        """Holds an input at a level from now on."""
        pin, level = self._input(name), _level(name, level)
        if pin in self._chip.inputs:
            self._chip.set(pin, level)

    def watch(self, names: Sequence[str], listener: Listener) -> None:
        """After each stretch of running, `listener` gets the cycle of each change of these pins, their levels there
        as one number with the first lowest, and the cycle that has been reached. It first hears the present levels.
        """
        self._probes.watch([self._pin(name, self._names) for name in names], listener)

    def _pin(self, name: str, known: Mapping[str, str]) -> str:
        """By its name in the PCF, its name on the board, or its number."""
        if name in self._pin_of:
            return self._pin_of[name]
        if str(name) in self._pin_of.values():
            return str(name)
        raise BadInput(f"there is no pin {name!r}; {suggest(str(name), known)}")

    def _input(self, name: str) -> str:
        pin = self._pin(name, self._names)
        pad = self._pads.get(pin)
        if pin == self._soldered.clock and not pad:
            raise BadInput(f"{name} is the board's oscillator, so it cannot be held")
        if pad and not pad.input:
            raise BadInput(f"{name} is an output of the design, so it cannot be held")
        return pin

    def _drives(self, pin: str) -> bool:
        return pin in self._pads and self._pads[pin].is_driven

    def _label(self, pin: str) -> str:
        return next((name for name, named in self._names.items() if named == pin), self._soldered.name(pin))

    # The design's own signals.

    @property
    def signals(self) -> list[str]:
        """The names that can be probed: paths below the top module. A bitstream has none."""
        return self._prober.names

    def probe(self, name: str) -> int | str:
        return self._prober.probe(name)

    def force(self, name: str, value: Forced) -> None:
        """Sticks a register at a value, at once. None frees it there."""
        self._prober.force(name, value)
        if self._tracer:
            self._tracer.record_all(self._chip.cycle)

    @cached_property
    def _prober(self) -> Prober:
        """The compiler has left out any oscillator that no pin depends on, and a cycle cannot be cut shorter now."""
        signals = named_signals(self._signals)
        probed = replace(self._chip.netlist, outputs={name: signal.node for name, signal in signals.items()})
        if any(hz > self.hz for hz in running_clocks(prune(probed)).values()):
            raise BadInput("the design's fastest clock leads to no pin, so it is not run; connect it to see inside")
        return Prober(self._chip, signals, self._source_names)

    # LEDs and buttons.

    @property
    def leds(self) -> dict[str, str]:
        """The colour of each of the board's LEDs."""
        return {self._label(pin): self._soldered.colours.get(pin, "red") for pin in self._soldered.leds}

    def brightness(self) -> dict[str, float]:
        """The share of the time since the last call for which each LED was lit. At first, whether it is lit now."""
        lit = self._probes.lit
        half_cycles = 2 * (self._chip.cycle - self._lit_since)
        self._probes.lit, self._lit_since = Counter(), self._chip.cycle
        shares = {}
        for pin, lit_level in self._soldered.leds.items():
            if lit is not None and half_cycles:
                share = lit[pin] / half_cycles
            else:
                share = float(self._drives(pin) and self._probes.code(pin) == lit_level)
            shares[self._label(pin)] = share
        return shares

    @property
    def buttons(self) -> list[str]:
        return [self._label(pin) for pin in self._soldered.buttons if not self._drives(pin) or self._pads[pin].input]

    def hold(self, button: str) -> None:
        self._press(button, down=True)

    def release(self, button: str) -> None:
        self._press(button, down=False)

    def _press(self, button: str, *, down: bool) -> None:
        if (pin := self._pin_of.get(button, "")) not in self._soldered.buttons:
            raise BadInput(f"the {self.model.name} has no button {button!r}; {suggest(str(button), self.buttons)}")
        self.drive(button, self._soldered.buttons[pin] == down)

    # The serial line.

    @property
    def has_serial(self) -> bool:
        return self._drives(self._soldered.tx) or self._soldered.rx in self._chip.inputs

    def send(self, text: str | bytes, gap_ms: float = 0) -> None:
        """Queues bytes on the serial line. They go out as time passes, with `gap_ms` between them."""
        data = text.encode() if isinstance(text, str) else text
        if self._soldered.rx in self._chip.inputs:
            self._sender.write(data, self._chip.cycle, float(gap_ms * self.hz / 1000))

    @property
    def uart(self) -> bytes:
        """All that the design has sent."""
        return bytes(self._received)

    def read(self) -> bytes:
        """What the design has sent since the last call."""
        unread = bytes(self._received[self._read :])
        self._read = len(self._received)
        return unread

    def _receive(self, cycles: Numbers, levels: Numbers, end: int) -> None:
        self._received += self._receiver.read(cycles, levels, end)

    def close(self) -> None:
        if self._tracer:
            tracer, self._tracer = self._tracer, None
            tracer.close(self._chip.cycle + 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _level(name: str, level: object) -> int:
    if level not in (0, 1):
        raise BadInput(f"the pin {name} can be held at 0 or 1, not {level!r}")
    return int(level == 1)
