"""What all three Bachet machines promise."""

from amaranth import Signal, Value
from amaranth.hdl import ValueLike

from ..claims import Proof
from ..panel import Machine
from .players import Player


def claim_fair_and_perfect(
    proof: Proof,
    machine: Machine,
    left: Value,
    *,
    max_take: int,
    last_wins: bool,
    automaton: ValueLike = Player.SECOND,
    set_up: ValueLike = 0,
) -> None:
    """Judges each turn by the objects `left` before and after it.

    `machine` has the ports `turn` and `two_players`. `automaton` is the side that it plays, and `set_up` is high when
    the objects change outside a turn.
    """
    lost = _lost_positions(2 ** len(left), max_take, last_wins)

    mover = proof.past(machine.turn)
    restarted = proof.past(machine.new_game | set_up)
    turn_begins = (machine.turn != mover) | restarted
    before = Signal.like(left)
    with proof.m.If(turn_begins):
        proof.m.d.sync += before.eq(left)

    # A turn during which two people were playing says nothing of the automaton.
    against_automaton = ~proof.since(machine.two_players, until=turn_begins)
    turn_passed = turn_begins & ~restarted & ~machine.new_game
    move_ended = turn_passed & (mover != Player.NONE) & against_automaton

    taken = before - left
    proof.claim("no move takes an illegal number", taken.matches(*range(1, max_take + 1)), when=move_ended)
    could_win = (mover == automaton) & ~before.matches(*lost)
    proof.claim("the automaton never lets a won position go", left.matches(*lost), when=move_ended & could_win)


def _lost_positions(limit: int, max_take: int, last_wins: bool) -> set[int]:
    """Those below `limit` that are lost for the side to move, from the rules alone: no move leads to another."""
    lost = {0} if last_wins else set()
    for objects in range(1, limit):
        if lost.isdisjoint(range(objects - max_take, objects)):
            lost.add(objects)
    return lost
