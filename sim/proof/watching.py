"""A machine that stops when one of its claims is broken in play."""

from amaranth import Assert, Format, Fragment, Module, Signal

from ...hdl.checks import elaborating_as
from ...hdl.claims import Proof
from ...hdl.errors import BadInput, suggest
from ...hdl.panel import Machine
from .built_in import add_built_in_claims, control_acts

BROKEN_AT = "the claim is broken at"


def watching(machine: Machine, claim: str) -> Machine:
    """`machine`, for a `Bench` on `rtl`, which raises `Failure` in the cycle that breaks the claim with this text.

    A signal from `proof.anything` takes its `in_play` value.
    """

    def elaborate(platform: object) -> Fragment:
        proof = Proof()
        machine.claims(proof)
        proof.m.d.comb += [free.eq(value) for free, value in zip(proof.free, proof.in_play, strict=True)]
        waited = Signal(range(machine.patience_ms + 1))
        add_built_in_claims(machine, proof, waited == machine.patience_ms)
        starts_afresh = control_acts(machine, proof) | machine.ready
        with proof.m.If(starts_afresh):
            proof.m.d.sync += waited.eq(0)
        with proof.m.Elif(waited != machine.patience_ms):
            proof.m.d.sync += waited.eq(waited + machine.tick)
        broken = {each.text: each.broken for each in proof.claims}
        m = Module()
        m.submodules.machine = machine
        m.submodules.claims = proof.m
        now = Signal(48)
        m.d.sync += now.eq(now + machine.tick)
        message = Format("{:s} {} ms: {:s}", BROKEN_AT, now + machine.tick, claim)
        m.d.sync += Assert(~broken.get(claim, 0), message)
        fragment = Fragment.get(m, platform)
        if claim not in broken:
            raise BadInput(f"there is no claim {claim!r}; {suggest(claim, broken)}")
        return fragment

    return elaborating_as(machine, elaborate)
