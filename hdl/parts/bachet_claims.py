"""What all three Bachet machines promise."""

from typing import Any

from amaranth import Signal, Value

from ..claims import Proof
from .players import Player


def claim_fair_and_perfect(
    proof: Proof,
    machine: Any,
    left: Value,
    *,
    max_take: int,
    last_wins: bool,
    automaton: Any = Player.SECOND,
    set_up: Any = 0,
) -> None:
    """Judges each turn by the objects `left` before and after it. `set_up` changes them outside a turn."""
    # The positions that are lost for the side to move, from the rules alone.
    lost = {0} if last_wins else set()
    for objects in range(1, 2 ** len(left)):
        if not lost.intersection(range(objects - max_take, objects)):
            lost.add(objects)

    mover, afresh = proof.past(machine.turn), proof.past(machine.new_game | set_up)
    begins = (machine.turn != mover) | afresh
    before = Signal.like(left)
    with proof.m.If(begins):
        proof.m.d.sync += before.eq(left)
    by_the_rules = ~proof.since(machine.two_players, until=begins)
    ended = begins & ~afresh & ~machine.new_game & (mover != Player.NONE) & by_the_rules

    proof.claim("no move takes an illegal number", (before - left).matches(*range(1, max_take + 1)), when=ended)
    proof.claim(
        "the automaton never lets a won position go",
        left.matches(*lost),
        when=ended & (mover == automaton) & ~before.matches(*lost),
    )
