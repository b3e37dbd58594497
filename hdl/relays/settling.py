"""Looks for a circuit that never settles.

With its controls left alone, a circuit's next state depends only on its present one. So it never settles
just if it comes back to a state that it has left. One stored state is enough to see that. A solver chooses
when to store it, and a replay stores another after 1, 2, 4, 8... movements, which is Brent's method. Each loop
of relays is compared apart, with only what it depends on, so that two buzzers need not come into step.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from amaranth import Cat, Signal, Value

from ..claims import Proof, Read
from ..panel import Machine
from .compiler import CompiledCircuit
from .graphs import reachable
from .logic import Input

COUNT_BITS = 32
WIPERS = "."  # After a selector's name, since no name has a dot. They matter only where its bank is wired.


class Mechanism(NamedTuple):
    """The whole state of a relay or a selector."""

    armature: Signal
    travel: Signal
    position: Signal | None


class Loop(NamedTuple):
    """Coils that all depend on each other."""

    members: list[str]
    cone: list[str]  # They, and all the armatures and wipers that they depend on.


def look_for_restlessness(
    proof: Proof, machine: Machine, compiled: CompiledCircuit, mechanisms: Mapping[str, Mechanism]
) -> None:
    loops = _loops(compiled, mechanisms)
    if not loops:  # Each coil comes to rest once those before it have.
        return
    states: dict[str, Value] = {name: Cat(part.armature, part.travel) for name, part in mechanisms.items()}
    states |= {name + WIPERS: part.position for name, part in mechanisms.items() if part.position is not None}
    watched = dict.fromkeys(name for loop in loops for name in loop.cone)
    members = [name for loop in loops for name in loop.members]
    flips = {name: mechanisms[name].armature != proof.past(mechanisms[name].armature) for name in members}

    inputs = Cat(machine.fuse, *(machine.port(name) for name in machine.panel.controls))
    is_disturbed = (inputs != proof.past(inputs)) | machine.busy
    any_moves = Cat(flips.values()).any()
    stores = any_moves & ~is_disturbed & proof.anything(1, in_play=_brents_turn(proof, any_moves, is_disturbed))
    is_stored = proof.since(stores, until=is_disturbed) & ~is_disturbed

    stored = {name: Signal(len(states[name]), name="stored") for name in watched}
    with proof.m.If(stores):
        proof.m.d.sync += [stored[name].eq(states[name]) for name in watched]

    # Each is compared once: in a long chain, most of the relays are in most of the cones.
    is_as_stored = {name: Signal(name="") for name in watched}
    proof.m.d.comb += [is_as_stored[name].eq(states[name] == stored[name]) for name in watched]

    repeats = [Signal(name="repeats") for _ in loops]
    for loop, repeat in zip(loops, repeats, strict=True):
        is_back = Cat(is_as_stored[name] for name in loop.cone).all()
        moves = Cat(flips[name] for name in loop.members).any()
        proof.m.d.comb += repeat.eq(is_stored & moves & is_back)

    def explain(read: Read) -> str:
        names = [name for loop, repeat in zip(loops, repeats, strict=True) if read(repeat) for name in loop.members]
        return f"while the controls stay as they are, the loop of {', '.join(names)} keeps moving"

    proof.look_for("the circuit never settles", Cat(repeats).any(), explain=explain, evidence=repeats)


def _brents_turn(proof: Proof, moves: Value, is_disturbed: Value) -> Value:
    """High at the 1st, 2nd, 3rd, 5th, 9th... movement since a control last moved."""
    count = Signal(COUNT_BITS, name="movements")
    with proof.m.If(is_disturbed):
        proof.m.d.sync += count.eq(0)
    with proof.m.Elif(moves):
        proof.m.d.sync += count.eq(count + 1)
    return count & (count - 1) == 0


def _loops(compiled: CompiledCircuit, mechanisms: Mapping[str, Mechanism]) -> list[Loop]:
    reads: dict[str, list[str]] = {}
    for name in mechanisms:
        share = compiled.shares[name]
        sources = compiled.logic.inputs([share.upper, share.lower])
        reads[name] = [_moving_part(source) for source in sources if source.owner in mechanisms]
        reads[name + WIPERS] = [name]

    arcs = [(reader, source) for reader, sources in reads.items() for source in sources]
    members = defaultdict(list)  # Those of one loop have the same cone.
    for name in mechanisms:
        cone = reachable(reads[name], arcs)
        if name in cone:
            members[frozenset(cone)].append(name)

    def only_holds_itself(names: list[str]) -> bool:
        """A relay whose own contacts can only feed it more comes to rest once those before it have."""
        name, *others = names
        if others or mechanisms[name].position is not None:
            return False
        share = compiled.shares[name]
        return Input(name) not in compiled.logic.inverted_inputs([share.upper, share.lower])

    return [Loop(names, sorted(cone)) for cone, names in members.items() if not only_holds_itself(names)]


def _moving_part(source: Input) -> str:
    is_armature = source.position is None and source.bit is None
    return source.owner if is_armature else source.owner + WIPERS
