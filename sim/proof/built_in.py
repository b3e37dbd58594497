"""What every machine claims, because the console and the engines rely on it."""

from amaranth import Cat, Const, Signal, Value

from ...hdl.claims import Proof, Read
from ...hdl.panel import Grid, Machine, Scalar

PATIENCE_CLAIM = "a move's delays end within its patience_ms"


def add_built_in_claims(machine: Machine, proof: Proof, out_of_patience: Value) -> None:
    """`out_of_patience` is high when `ready` has been low for `patience_ms` ticks since a control last acted."""
    scalars = {name: shown for name, shown in machine.panel.outputs.items() if not isinstance(shown, Grid)}
    _claim_ranges(machine, proof, scalars)
    _claim_stillness(machine, proof, scalars)
    if not machine.can_be_held:  # A finger may keep such a machine moving for ever.
        text = f"{PATIENCE_CLAIM}, {machine.patience_ms}"
        proof.claim(text, machine.ready | machine.busy, when=out_of_patience)


def control_acts(machine: Machine, proof: Proof) -> Value:
    """High in a cycle in which the machine sees a control pulse or move."""
    acts = []
    for name, control in machine.panel.controls.items():
        port = Value.cast(machine.port(name))
        acts.append(port.any() if control.pulses else port != proof.past(port))
    return Cat(acts).any()


def _claim_ranges(machine: Machine, proof: Proof, scalars: dict[str, Scalar]) -> None:
    ports = {name: Value.cast(machine.port(name)) for name, shown in scalars.items() if shown.has_spare_values}
    outside = {name: ~_is_among(port, scalars[name]) for name, port in ports.items()}
    _claim_none(proof, "its numbers and states stay in range", outside, ~machine.busy, "is out of range")


def _is_among(port: Value, indicator: Scalar) -> Value:
    if isinstance(indicator.raws, range):
        return (port >= indicator.raws.start) & (port < indicator.raws.stop)
    return port.matches(*indicator.raws)


def _claim_stillness(machine: Machine, proof: Proof, scalars: dict[str, Scalar]) -> None:
    ports = {name: Value.cast(machine.port(name)) for name in scalars}
    changes = {name: port != proof.past(port) for name, port in ports.items()}
    may_change = control_acts(machine, proof) | machine.busy | ~machine.ready
    has_begun = proof.since(1, Const(0))
    at_rest = has_begun & ~may_change & ~proof.past(may_change)
    text = "its lamps, numbers and states change only in answer to a control, or while it is not ready"
    _claim_none(proof, text, changes, at_rest, "changes")


def _claim_none(proof: Proof, text: str, faults: dict[str, Value], when: Value, words: str) -> None:
    """Claims that no indicator has its fault, and names those that do."""
    flags = {name: Signal(name="fault") for name in faults}
    proof.m.d.comb += [flags[name].eq(fault) for name, fault in faults.items()]

    def explain(read: Read) -> str:
        return ", ".join(f"{name} {words}" for name, flag in flags.items() if read(flag))

    if flags:
        proof.claim(text, ~Cat(flags.values()).any(), when=when, explain=explain, evidence=flags.values())
