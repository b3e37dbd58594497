"""A relay circuit as a machine."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from amaranth import Cat, Module, Mux, ResetInserter, Signal, Value

from ..claims import Proof
from ..errors import blaming
from ..panel import Machine, Panel
from ..panel.dimmable import DimmableLamp
from ..panel.panel import RESERVED
from ..parts.relay import PICK_MS, Relay
from ..parts.selector import Selector
from .circuit import MINUS, PLUS, Load
from .claims import add_claims
from .compiler import CompiledCircuit
from .drawing import Schematic
from .logic import NEVER, Input, Term
from .panel import FAULTS, Dressing, circuit_panel, fault_name
from .reader import read_circuit
from .settling import Mechanism, look_for_restlessness
from .signals import CircuitSignals
from .tables import Table, circuit_tables

Values = Mapping[Term, Value]


class RelayCircuit(Machine):
    """The circuit in the `.relay` file at `path`.

    `port(name)` gives an element's port by its name there, and `circuit_signals` its contacts, loads and nodes.
    """

    live_controls = True
    _dressing = Dressing()

    def __init__(self, path: str | PathLike[str], **settings: object) -> None:
        self._circuit = circuit = read_circuit(Path(path))
        self._path = Path(path)
        self._compiled = CompiledCircuit(circuit, str(path))
        with blaming(str(path)):
            super().__init__(**settings)
        self.circuit_signals = CircuitSignals(circuit, self.panel.ports)
        self._unsolved = Signal(name="")
        self._mechanisms: dict[str, Mechanism] = {}
        for name, load in circuit.loads.items():
            if load.kind != "lamp":
                is_relay = load.kind == "relay"
                armature = self.port(name) if is_relay else Signal(name=f"{self.panel.ports[name]}_magnet")
                longest_ms = max(load.settings.get(key, PICK_MS) for key in ("pick", "drop"))  # No default is longer.
                travel = Signal(range(longest_ms), name="")
                self._mechanisms[name] = Mechanism(armature, travel, None if is_relay else self.port(name))

    def declare(self) -> Panel:
        taken = {*dir(self), "panel", "circuit_signals", *RESERVED}
        return circuit_panel(self._circuit, self._compiled, taken, self._dressing)

    def tables(self) -> list[Table]:
        return circuit_tables(self._circuit, self._compiled.shares)

    def schematic(self) -> Schematic:
        signals = self.circuit_signals
        partial = [name for name, share in self._compiled.shares.items() if set(share.percentages) - {0, 100}]
        has_own_title = self._dressing.title != Dressing.title
        return Schematic(
            self._circuit,
            self._dressing.title if has_own_title else self._path.stem,
            closed=signals.closed,
            fed=signals.fed,
            controls={name: name for name in self._circuit.controls},
            state=self._input,
            percent={name: signals.percent[name] for name in partial},
            short=signals.short,
            fuse=self.fuse,
        )

    def claims(self, proof: Proof) -> None:
        unsolved = self._unsolved if self._compiled.unsolved != NEVER else None
        add_claims(proof, self, self.circuit_signals, self._compiled.networks, unsolved)
        look_for_restlessness(proof, self, self._compiled, self._mechanisms)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        values = self._compiled.logic.build(m, self._wanted_terms(), self._input)
        self._drive_contacts(m)
        self._drive_levels(m, values)

        moving = []
        for name, load in self._circuit.loads.items():
            percent = Cat(values[bit] for bit in self._compiled.shares[name].bits)
            m.d.comb += self.circuit_signals.percent[name].eq(Mux(self.fuse, 0, percent))
            if load.kind == "lamp":
                self._drive_lamp(m, name, values)
            else:
                moving.append(self._add_coil(m, load, values))
        self._add_fuse(m, values)
        m.d.comb += self.ready.eq(~self.busy & ~Cat(moving).any())
        return m

    def _wanted_terms(self) -> list[Term]:
        compiled = self._compiled
        wanted = [compiled.short, compiled.unsolved]
        for share in compiled.shares.values():
            wanted += [share.upper, share.lower, *share.bits]
        for network in compiled.networks:
            wanted += [network.takes[rail][node] for node in network.nodes for rail in (PLUS, MINUS)]
            wanted += 2 * list(network.between.values())  # Both bits of a level read it.
        return wanted

    def _input(self, source: Input) -> Value:
        port = Value.cast(self.port(source.owner))
        if source.bit is not None:
            return port[source.bit]
        if source.position is not None:
            return port == source.position
        return self._mechanisms[source.owner].armature if source.owner in self._mechanisms else port

    def _drive_contacts(self, m: Module) -> None:
        one_of_each = {id(closed): link for link, closed in self.circuit_signals.closed.items()}
        for link in one_of_each.values():
            is_on = self._input(Input(link.owner, link.position))
            m.d.comb += self.circuit_signals.closed[link].eq(is_on if link.kind == "make" else ~is_on)

    def _drive_levels(self, m: Module, values: Values) -> None:
        m.submodules.nodes = nodes = Module()
        for network in self._compiled.networks:
            for node in network.nodes:
                level = Cat(values[network.takes[rail][node]] for rail in (PLUS, MINUS))
                if node in network.between:
                    level |= values[network.between[node]].replicate(2)
                nodes.d.comb += self.circuit_signals.levels[node].eq(Mux(self.fuse, 0, level))

    def _drive_lamp(self, m: Module, name: str, values: Values) -> None:
        share, lit = self._compiled.shares[name], self.circuit_signals.fed[name]
        m.d.comb += lit.eq(values[share.upper] & ~self.fuse)
        if isinstance(self.panel.outputs[name], DimmableLamp):
            m.d.comb += self.port(name).eq(DimmableLamp.raw(lit, values[share.lower] & ~self.fuse))
        else:
            m.d.comb += self.port(name).eq(lit)

    def _add_coil(self, m: Module, load: Load, values: Values) -> Value:
        """Returns whether its armature is on its way."""
        share, fed = self._compiled.shares[load.name], self.circuit_signals.fed[load.name]
        mechanism = self._mechanisms[load.name]
        enough = values[share.upper]
        if share.lower != share.upper:
            enough = Mux(mechanism.armature, values[share.lower], enough)
        m.d.comb += fed.eq(enough & ~self.fuse)

        times = {key: ms for key, ms in load.settings.items() if key in ("pick", "drop")}
        part: Relay | Selector
        if load.kind == "relay":
            part = magnet = Relay(**times)
            m.d.comb += mechanism.armature.eq(part.armature)
        else:
            part = Selector(load.positions, steps_on="energise", **times)
            magnet = part.magnet
            m.d.comb += [self.port(load.name).eq(part.position), mechanism.armature.eq(~part.interrupter)]
        m.submodules[f"{load.kind}_{self.panel.ports[load.name]}"] = ResetInserter(self.new_game)(part)
        m.d.comb += [part.tick.eq(self.tick), part.coil.eq(fed), mechanism.travel.eq(magnet.travel)]
        return part.moving

    def _add_fuse(self, m: Module, values: Values) -> None:
        short = self.circuit_signals.short
        is_powered = ~self.fuse & ~self.new_game
        m.d.comb += short.eq(values[self._compiled.short] & is_powered)
        m.d.comb += self._unsolved.eq(values[self._compiled.unsolved] & is_powered & ~short)
        m.d.comb += self.busy.eq(short | self._unsolved)  # So nothing looks at the panel until the fuse has blown.
        m.d.sync += self.fuse.eq(self.busy | self.fuse & ~self.new_game)

        if (name := fault_name(self._circuit)) in self.panel.outputs:
            fault, numbers = self.port(name), list(FAULTS)
            with m.If(self.new_game):
                m.d.sync += fault.eq(numbers.index("none"))
            with m.Elif(self.busy):
                m.d.sync += fault.eq(Mux(short, numbers.index("short"), numbers.index("unsolved")))
