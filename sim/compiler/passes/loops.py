"""Gives a meaning to a combinational loop: a latch where it settles, and noise where it does not.

The `wires` pass cuts the loop at single bits. Each cut is then tried at 0 and at 1. For `q = open ? d : q` that gives
`open & d` and `~open | d`. The first is never above the second, so the loop settles, and a register keeps its level.
For `q = enable & ~q` it gives `enable` and 0. So while `enable` is high the loop is a ring oscillator.

Noise is a hash of a count of cycles. It can therefore be skipped, as any counter can, while nothing looks at it.
"""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from ....hdl.errors import BadInput
from ..logic import FALSE, TRUE, add, and_, bits, const, mul, mux, not_, rebuild, shr, xor
from ..netlist import EVERY_CYCLE, Netlist, Update
from ..nodes import WORD, Node, Op, Register, cone
from ..trials import GATES, simulate

MOST_NODES = 20_000  # Each cut can double the logic of the others.
TRIALS, FEW_INPUTS = 2**16, 12
MIXERS = (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93)  # Odd, with well-spread bits.


class Cut(NamedTuple):
    stand_in: Node  # What the loop reads in place of
    value: Node  # this bit.
    place: str


def close_loop(netlist: Netlist, cuts: list[Cut], nodes: Mapping[Node, Node]) -> dict[Node, Node]:
    """Returns the values of `nodes` without the cuts' stand-ins. The registers and notices go into `netlist`."""
    oldest = min(cut.stand_in.serial for cut in cuts)
    values = {cut.stand_in: cut.value for cut in cuts}
    first_update = len(netlist.updates)
    for stand_in, _, place in cuts:
        values[stand_in] = _solve(netlist, Cut(stand_in, values[stand_in], place), oldest)
        values = _substitute(values, {stand_in: values[stand_in]})
        if len(cone(values.values(), stop=lambda node: node.serial < oldest)) > MOST_NODES:
            raise BadInput(f"the combinational loop through {place} is too tangled to emulate; put a register in it")
    updates = netlist.updates[first_update:]
    closed = _substitute({update.register: update.value for update in updates}, values)
    netlist.updates[first_update:] = [Update(old.register, closed[old.register], old.edge) for old in updates]
    return _substitute(nodes, values)


def _solve(netlist: Netlist, cut: Cut, oldest: int) -> Node:
    from_low, from_high = (
        _substitute({cut.stand_in: cut.value}, {cut.stand_in: level})[cut.stand_in] for level in (FALSE, TRUE)
    )
    swings = and_(from_low, not_(from_high))
    state = Register(1, name=cut.place)
    settled = mux(state, from_high, from_low)
    if not _can_be_high(swings, oldest):
        netlist.updates.append(Update(state, settled, None))
        return settled
    netlist.updates.append(Update(state, mux(swings, state, settled), None))
    when = "is a ring oscillator" if swings is TRUE else "may oscillate"
    notice = f"the loop through {cut.place} {when}; seeded noise stands in for its oscillation"
    if notice not in netlist.notices:
        netlist.notices.append(notice)
    return mux(swings, _noise(netlist, swings), settled)


def _noise(netlist: Netlist, swings: Node) -> Node:
    rings = sum(update.register.name == "noise" for update in netlist.updates)
    count = Register(WORD, Random(rings).getrandbits(WORD - 1), "noise")
    netlist.updates.append(Update(count, mux(swings, add(count, const(1, WORD)), count), EVERY_CYCLE))
    spread = mul(count, const(MIXERS[0], WORD))
    folded = xor(spread, shr(spread, const(WORD // 2, WORD)))
    return bits(mul(folded, const(MIXERS[1], WORD)), WORD - 1, 1)


def _can_be_high(bit: Node, oldest: int) -> bool:
    """Tries random levels on what comes into the loop. An oscillation that this misses stops the run instead."""

    sources = [node for node in cone([bit], stop=lambda node: node.op not in GATES) if node.op not in GATES]
    is_small = len(sources) <= FEW_INPUTS  # Then all the logic before the loop can be tried with it.

    def is_input(node: Node) -> bool:
        return node.op not in GATES or (not is_small and node.serial < oldest and node.op is not Op.NOT)

    chance = Random(0)
    levels: dict[Node, int] = {}
    for node in cone([bit], stop=is_input):
        if node.op is Op.CONST:
            levels[node] = -node.number
        elif is_input(node):
            levels[node] = chance.getrandbits(TRIALS)
        else:
            levels[node] = simulate(node, levels)
    return levels[bit] % (1 << TRIALS) != 0


def _substitute(values: Mapping[Node, Node], replacements: Mapping[Node, Node]) -> dict[Node, Node]:
    oldest = min(node.serial for node in replacements)  # No older node can read one.
    new = dict(replacements)
    for node in cone(values.values(), stop=lambda node: node.serial < oldest):
        if node not in new:
            new[node] = node if node.serial < oldest else rebuild(node, [new[arg] for arg in node.args])
    return {key: new[value] for key, value in values.items()}
