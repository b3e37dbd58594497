"""The claim that a drawing is true to the machine that it stands for."""

from amaranth import Cat, Mux, Signal

from ..claims import Proof, Read
from .compiler import CompiledCircuit
from .drawing import Schematic
from .logic import Input

CLAIM = "every coil and lamp on the schematic is fed exactly when the machine's is"


def claim_true_to_machine(proof: Proof, schematic: Schematic) -> None:
    """Compiles the drawn network, works its contacts from the machine, and compares what each load gets.

    A short in the drawing breaks the claim, and so does a dim lamp, which is how a sneak path shows.
    """
    circuit = schematic.circuit
    compiled = CompiledCircuit(circuit, "the schematic")
    thresholds = [term for share in compiled.shares.values() for term in (share.upper, share.lower)]
    values = compiled.logic.build(proof.m, [compiled.short, compiled.unsolved, *thresholds], schematic.state)

    faults = {"the rails meet": values[compiled.short], "loads are in series": values[compiled.unsolved]}
    for name, load in circuit.loads.items():
        share, fed = compiled.shares[name], schematic.fed[name]
        upper, lower = values[share.upper], values[share.lower]
        if load.kind == "lamp":
            faults[f"{name} differs"] = (upper != fed) | (lower != fed)
        else:
            is_in = schematic.state(Input(name))
            faults[f"{name} differs"] = Mux(is_in, lower, upper) != fed

    found = Signal(len(faults), name="schematic_faults")
    proof.m.d.comb += found.eq(Cat(faults.values()))

    def explain(read: Read) -> str:
        return ", ".join(fault for bit, fault in enumerate(faults) if read(found) >> bit & 1)

    proof.claim(CLAIM, found == 0, explain=explain, evidence=[found])
