"""Takes the counting out of the registers that count, so that many cycles of it can be done at once.

    count <= count == 11999 ? 0 : count + 1

becomes the update `count <= count == 11999 ? 0 : count`, and a `Counter` that adds 1 when count != 11999.
In a cycle in which no update changes anything, the back end asks each running counter for its `slack`, and
adds that many steps more. Nothing is assumed: see `slack`.
"""

from dataclasses import dataclass, replace

from ..logic import FALSE, TRUE, add, const, is_const, mux, unpadded
from ..netlist import Netlist, Update
from ..nodes import WORD, Node, Op, Register, as_signed, cone
from ..trees import leaves, map_leaves
from .pulses import Pulses
from .slack import Counting, Readers, slack_of

NARROWEST = 3
MOST_COUNTERS = 32  # The back end keeps a bit for each.
MOST_READERS = 3000  # Nodes that depend on one counter. A program counter is not worth the code.


@dataclass(frozen=True, eq=False)
class Counter:
    """At a rising edge with `when` high, `register` gains `step`."""

    number: int  # Its place in the list.
    register: Register
    step: int
    when: Node
    slack: Node  # For how many more edges nothing but the count would change.


def find_counters(netlist: Netlist) -> tuple[Netlist, list[Counter]]:
    netlist = replace(netlist, updates=[_with_enables_as_choices(update) for update in netlist.updates])
    rising = [update for update in netlist.updates if update.edge and update.edge.rising]
    pulses = Pulses(netlist.updates)
    countings = [counting for update in rising for counting in _countings(update) if not pulses.gate(counting.when)]
    countings.sort(key=lambda counting: len(cone([counting.when])))  # Prescalers first: they run the most.
    countings = countings[:MOST_COUNTERS]

    readers = Readers(netlist, countings)
    counters: list[Counter] = []
    for counting in countings:
        if readers.count(counting.register) <= MOST_READERS:
            slack = slack_of(counting, readers)
            if not is_const(slack, 0):
                counters.append(Counter(len(counters), *counting, slack))

    taken = {add(counter.register, const(counter.step, counter.register.width)) for counter in counters}
    counted = {counter.register for counter in counters}

    def without_counting(update: Update) -> Update:
        if update.register not in counted or update not in rising:
            return update
        holds = {total: update.register for total in taken if total.args[0] is update.register}
        return replace(update, value=map_leaves(update.value, lambda leaf: holds.get(leaf, leaf)))

    return replace(netlist, updates=[without_counting(update) for update in netlist.updates]), counters


def _with_enables_as_choices(update: Update) -> Update:
    """`count + enable` as `enable ? count + 1 : count`."""
    register = update.register

    def expand(leaf: Node) -> Node:
        if leaf.op not in (Op.ADD, Op.SUB) or register not in leaf.args[: 2 if leaf.op is Op.ADD else 1]:
            return leaf
        addend = leaf.args[leaf.args[0] is register]
        sign = 1 if leaf.op is Op.ADD else -1
        narrow = addend.args[0] if addend.op is Op.SEXT else unpadded(addend)
        if narrow.width == 1:
            narrow = mux(narrow, const(-1 if addend.op is Op.SEXT else 1, 2), const(0, 2))
        if any(value.op is not Op.CONST for value in leaves(narrow)):
            return leaf

        def stepped(amount: Node) -> Node:
            step = _signed(amount) if addend.op is Op.SEXT else amount.number
            return add(register, const(sign * step, leaf.width))

        return map_leaves(narrow, stepped)

    return replace(update, value=map_leaves(update.value, expand)) if register.width >= NARROWEST else update


def _signed(constant: Node) -> int:
    return as_signed(constant.number, constant.width)


def _countings(update: Update) -> list[Counting]:
    register = update.register
    sums = [leaf for leaf in leaves(update.value) if leaf.op is Op.ADD and leaf.args[0] is register]
    sums = [leaf for leaf in sums if leaf.args[1].op is Op.CONST and NARROWEST <= leaf.width <= WORD]
    return [Counting(register, _signed(leaf.args[1]), _chooses(update.value, leaf)) for leaf in sums]


def _chooses(tree: Node, wanted: Node) -> Node:
    return map_leaves(tree, lambda leaf: TRUE if leaf is wanted else FALSE)
