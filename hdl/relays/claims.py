"""What `prove` asks of a circuit: no short, the claims in its file, and whether a lamp can be dim."""

import operator
from collections.abc import Callable

from amaranth import Array, Cat, Const, Signal, Value

from ..claims import Proof, Read
from ..expressions import COMPARISONS, evaluate, terms
from ..panel import Machine
from ..panel.dimmable import DIM, DimmableLamp
from .circuit import Branch, Claim, Link, Reference
from .conditions import FUSE, SETTLED, choice_values
from .faults import short_circuit, sneak_path
from .network import Network
from .signals import CircuitSignals

ALGEBRA: dict[str, Callable[[Value, Value], Value]] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "and": lambda left, right: left.bool() & right.bool(),
    "or": lambda left, right: left.bool() | right.bool(),
}


def add_claims(
    proof: Proof, machine: Machine, signals: CircuitSignals, networks: list[Network], unsolved: Signal | None
) -> None:
    circuit = signals.circuit
    is_powered = Cat(signals.percent.values()).any()
    proof.claim(
        "no use of the controls shorts the supply",
        ~signals.short,
        witness=is_powered,
        explain=lambda read: short_circuit(_closed(circuit.branches, signals, read)),
        evidence=signals.closed.values(),
    )
    if unsolved is not None:
        proof.claim("no use of the controls puts loads in series that are too many to solve", ~unsolved)
    for claim in circuit.claims:
        _add_written_claim(proof, machine, signals, claim)
    for network in networks:
        _look_for_dim_lamps(proof, machine, signals, network)


def _add_written_claim(proof: Proof, machine: Machine, signals: CircuitSignals, claim: Claim) -> None:
    meanings = {name: _value(machine, signals, reference) for name, reference in claim.references.items()}
    meanings = {SETTLED: machine.ready, FUSE: machine.fuse} | meanings
    values: dict[str, Signal] = {}
    for name in terms(claim.condition):
        if isinstance(name, str) and name not in values:
            values[name] = Signal(meanings[name].shape(), name="")
            proof.m.d.comb += values[name].eq(meanings[name])
    is_true = evaluate(claim.condition, values, ALGEBRA, Const).bool()

    def explain(read: Read) -> str:
        state = " ".join(f"{name}={read(signal)}" for name, signal in values.items())
        return f"line {claim.line} fails with {state}" if state else f"line {claim.line} fails"

    if claim.kind == "possible":
        proof.possible(claim.text, is_true)
    else:
        holds = is_true if claim.kind == "always" else ~is_true
        proof.claim(claim.text, holds, explain=explain, evidence=values.values())


def _value(machine: Machine, signals: CircuitSignals, reference: Reference) -> Value:
    circuit = signals.circuit
    name, position = reference
    port = Value.cast(machine.port(name))
    if position is not None:
        return port == position
    if name in circuit.named("lamp"):
        return signals.fed[name]
    if name in circuit.named("choice"):
        return Value.cast(Array(choice_values(circuit.positions(name)))[port])
    return port


def _look_for_dim_lamps(proof: Proof, machine: Machine, signals: CircuitSignals, network: Network) -> None:
    """One finding for each network, so that a lamp which is meant to be dim hides no sneak path elsewhere."""
    lamps = [load for load in network.loads if isinstance(machine.panel.outputs[load.name], DimmableLamp)]
    if not lamps:
        return
    ports = {lamp.name: machine.port(lamp.name) for lamp in lamps}
    percentages = {lamp.name: signals.percent[lamp.name] for lamp in lamps}

    def explain(read: Read) -> str:
        dim = [lamp for lamp in lamps if read(ports[lamp.name]) == DIM]
        shares = ", ".join(f"{lamp.name} gets {read(percentages[lamp.name])}%" for lamp in dim)
        path = sneak_path(_closed(network.branches, signals, read), dim[0])
        return f"{shares}; {path}; if that is a sneak path, block it with a diode"

    proof.look_for(
        f"lamp {lamps[0].name} is dim" if len(lamps) == 1 else f"a lamp is dim in the network of {lamps[0].name}",
        Cat(port == DIM for port in ports.values()).any(),
        explain=explain,
        evidence=[*ports.values(), *percentages.values(), *signals.closed.values()],
    )


def _closed(branches: list[Branch], signals: CircuitSignals, read: Read) -> list[Branch]:
    """All but the contacts that are open."""

    def is_open(branch: Branch) -> bool:
        return isinstance(branch, Link) and branch in signals.closed and not read(signals.closed[branch])

    return [branch for branch in branches if not is_open(branch)]
