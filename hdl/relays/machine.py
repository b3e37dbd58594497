"""A relay circuit as a machine."""

from os import PathLike
from pathlib import Path
from typing import Any

from amaranth import Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import enum

from ..claims import Proof, Read
from ..errors import blaming
from ..panel import Machine, Panel
from ..panel.panel import RESERVED
from ..parts.relay import Relay
from ..parts.selector import Selector
from . import faults
from .circuit import MINUS, PLUS, Link
from .network import Network
from .panel import FAULTS, circuit_panel, fault_names, identifiers
from .reader import read_circuit

PARTS: dict[str, Any] = {"relay": Relay, "selector": Selector}


class Level(enum.Enum, shape=2):  # type: ignore[call-arg]
    FLOATING = 0
    PLUS = 1
    MINUS = 2
    BOTH = 3


class RelayCircuit(Machine):
    """The circuit in the `.relay` file at `path`. `port(name)` gives an element's port by its name there."""

    live_controls = True
    _title, _notice = "A RELAY CIRCUIT", ""
    _rules = """
        A relay circuit, typed in contact by contact.

        A button's key presses it for a tenth of a second. Buttons typed between [ and ] close together.
        A fault blows the fuse, and r mends it.
    """

    def __init__(self, path: str | PathLike[str], **settings: object) -> None:
        self._circuit = circuit = read_circuit(Path(path))
        with blaming(str(path)):
            self._network = Network(circuit)
            super().__init__(**settings)
        self._fed = {name: Signal(name=f"{self.panel.ports[name]}_fed") for name in circuit.loads}
        self._magnets = {name: Signal(name=f"{self.panel.ports[name]}_magnet") for name in circuit.named("selector")}
        self._levels = {node: Signal(Level, name=name) for node, name in identifiers(circuit.nodes, []).items()}
        self._faults = {name: Signal(name=f"{name}_now") for name in list(FAULTS)[1:]}

    def declare(self) -> Panel:
        taken = {*dir(self), "panel", *RESERVED}
        return circuit_panel(self._circuit, self._network, taken, self._title, self._rules, self._notice)

    def tables(self) -> list[list[list[object]]]:
        circuit = self._circuit
        rows: list[list[object]] = [[it.line, it.kind, it.label, " ".join(it.ends), ""] for it in circuit.links]
        for load in circuit.loads.values():
            settings = " ".join(f"{key}={value}" for key, value in load.settings.items())
            rows.append([load.line, load.kind, load.name, " ".join(load.ends), settings])
        for it in circuit.controls.values():
            keys = " ".join(key.replace(" ", "space") for key in it.keys)
            rows.append([it.line, it.kind, it.name, "", keys if it.kind == "choice" else f"key={keys}"])
        return [[["line", "element", "name", "between", "with"], *sorted(rows, key=lambda row: row[:1])]]

    def _works(self, owner: str, position: int | None) -> Value:
        """Whether the make contacts of a relay, control or position are closed."""
        return self._magnets.get(owner, self.port(owner)) if position is None else self.port(owner) == position

    def elaborate(self, platform: object) -> Module:
        m, network = Module(), self._network
        m.submodules.nodes = nodes = Module()
        culprits = [*network.first_in_series.values(), *network.last_in_series.values()]
        wanted = [network.short, network.series, network.divided, *network.on.values(), *culprits]
        wanted += [network.takes[rail][node] for node in self._levels for rail in (PLUS, MINUS)]
        value = dict(zip(wanted, network.logic.build(m, wanted, self._works), strict=True))

        for node, level in self._levels.items():
            nodes.d.comb += level.eq(Mux(self.fuse, 0, Cat(value[network.takes[it][node]] for it in (PLUS, MINUS))))
        moving = []
        for name, load in self._circuit.loads.items():
            fed, port = self._fed[name], self.port(name)
            m.d.comb += fed.eq(value[network.on[name]] & ~self.fuse)
            if load.kind == "lamp":
                m.d.comb += port.eq(fed)
                continue
            part = PARTS[load.kind](**load.settings)
            m.submodules[f"{load.kind}_{self.panel.ports[name]}"] = ResetInserter(self.new_game)(part)
            m.d.comb += [part.tick.eq(self.tick), part.coil.eq(fed)]
            moving.append(part.moving)
            if load.kind == "selector":
                m.d.comb += [port.eq(part.position), self._magnets[name].eq(~part.interrupter)]
            else:
                m.d.comb += port.eq(part.armature)

        short = value[network.short]
        for now, fault in zip(
            self._faults.values(), (short, value[network.series], value[network.divided]), strict=True
        ):
            m.d.comb += now.eq(fault & ~self.fuse & ~self.new_game & (fault is short or ~short))
        m.d.comb += self.busy.eq(Cat(self._faults.values()).any())
        m.d.comb += self.ready.eq(~self.busy & ~Cat(moving).any())
        m.d.sync += self.fuse.eq(self.busy | self.fuse & ~self.new_game)

        series = [[value[it] for it in loads.values()] for loads in (network.first_in_series, network.last_in_series)]
        for name, causes in zip(fault_names(self._circuit), [list(self._faults.values()), *series], strict=True):
            if name in self.panel.outputs:
                with m.If(self.new_game):
                    m.d.sync += self.port(name).eq(0)
                for number, cause in enumerate(causes, 1):
                    with m.If(self.busy & cause & (causes[0] is self._faults["short"] or ~short)):
                        m.d.sync += self.port(name).eq(number)
        return m

    def claims(self, proof: Proof) -> None:
        circuit = self._circuit
        contacts = {(it.owner, it.position): Signal() for it in circuit.links if it.owner}
        proof.m.d.comb += [closed.eq(self._works(*key)) for key, closed in contacts.items()]

        def closed(read: Read) -> faults.Closed:
            def is_closed(link: Link) -> bool:
                return not link.owner or bool(read(contacts[link.owner, link.position])) == (link.kind == "make")

            return is_closed

        def level(read: Read) -> faults.Level:
            return lambda node: Level(read(self._levels[node])).name.lower()

        powered = Cat(self._fed.values()).any()
        evidence = [*contacts.values(), *self._levels.values()]
        explanations = {
            "short": ("shorts the supply", lambda read: faults.short_circuit(circuit, closed(read))),
            "series": ("puts loads in series", lambda read: faults.loads_in_series(circuit, closed(read), level(read))),
            "divider": ("feeds a load from a resistor divider", lambda read: faults.divider(circuit, level(read))),
        }
        for name, (words, explain) in explanations.items():
            if name != "divider" or self._network.divided:
                proof.claim(
                    f"no use of the controls {words}",
                    ~self._faults[name],
                    witness=powered,
                    explain=explain,
                    evidence=evidence,
                )
