"""Cuts a design into tasks, each of which runs only when something that it reads has changed.

Registers that read much the same join one task, where they can share branches. Logic that several tasks need
is a task of its own with a `Cache`, and wakes them only if its result changes. In

    a <= x == 99 & y == 0 ? p : a        b <= x == 99 & y == 0 ? q : b        x <= x + 1

the test is worked out in each cycle, but `a` and `b` sleep until it passes.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from ..netlist import ClockGate, Netlist, Update, Write
from ..nodes import Node, Op, cone
from .counters import Counter

LEAVES = (Op.CONST, Op.STATE, Op.MEMORY)
CHEAP = 2  # Operations. So few are done again by each task that needs them.
# Guesses, in operations a cycle, of what one more task costs, and of how often a register changes.
TEST_COST, CHANGE_RATE, COUNTER_RATE = 20, 0.02, 0.5


class Phase(IntEnum):
    """When a task runs, in the order of a cycle."""

    SHARED = 0
    UNCLOCKED = 1
    FALLING = 2
    OUTPUTS = 3
    RISING = 4


class Output(NamedTuple):
    number: int
    value: Node


class Cache(NamedTuple):
    node: Node
    value: Node  # The node, or what it folds to in one case.


Sink = Update | Write | Counter | Output | Cache


@dataclass(eq=False)
class Task:
    phase: Phase
    sinks: list[Sink] = field(default_factory=list)
    logic: int = 0  # A bit for each node that it computes,
    reads: int = 0  # and for each register and memory behind them.


def roots_of(sink: Sink) -> list[Node]:
    if isinstance(sink, Write):
        return [sink.enable, sink.address, sink.data, sink.mask]
    return [sink.when if isinstance(sink, Counter) else sink.value]


def with_roots(sink: Sink, roots: list[Node]) -> Sink:
    """The same sink with other `roots_of`."""
    match sink:
        case Write():
            enable, address, data, mask = roots
            return replace(sink, enable=enable, address=address, data=data, mask=mask)
        case Counter():
            return replace(sink, when=roots[0])
        case Update():
            return replace(sink, value=roots[0])
    return sink._replace(value=roots[0])


def make_tasks(netlist: Netlist, counters: list[Counter]) -> list[Task]:
    """In the order in which they run."""
    sinks: list[Sink] = [*netlist.parts, *counters, *map(Output, range(len(netlist.outputs)), netlist.outputs.values())]
    nodes = cone(root for sink in sinks for root in roots_of(sink))
    tasks = _Grouping(nodes, counters).group(sinks)
    return [*_shared_tasks(nodes, tasks), *sorted(tasks, key=lambda task: task.phase)]


def _phase(sink: Sink) -> Phase:
    if isinstance(sink, Update | Write):
        return Phase.UNCLOCKED if sink.edge is None else Phase.RISING if sink.edge.rising else Phase.FALLING
    return Phase.RISING if isinstance(sink, Counter) else Phase.OUTPUTS


class _Grouping:
    """Takes the sinks from the largest down, and puts each where it adds least to the expected work."""

    def __init__(self, nodes: list[Node], counters: list[Counter]) -> None:
        self._logic: dict[Node, int] = {}
        self._reads: dict[Node, int] = {}
        states = 0
        for number, node in enumerate(nodes):
            logic, reads = int(node.op not in LEAVES) << number, 0
            if node.op in (Op.STATE, Op.MEMORY):
                reads, states = 1 << states, states + 1
            for arg in node.args:
                logic |= self._logic[arg]
                reads |= self._reads[arg]
            self._logic[node], self._reads[node] = logic, reads
        self._counting = 0
        for counter in counters:
            self._counting |= self._reads.get(counter.register, 0)

    def group(self, sinks: list[Sink]) -> list[Task]:
        bundles: dict[tuple[Phase, object], Task] = {}
        for sink in sinks:
            bundle = bundles.setdefault((_phase(sink), _enable(sink) or id(sink)), Task(_phase(sink)))
            for root in roots_of(sink):
                _absorb(bundle, Task(bundle.phase, [], self._logic[root], self._reads[root]))
            bundle.sinks.append(sink)

        costs: dict[Task, float] = {}
        for bundle in sorted(bundles.values(), key=lambda task: -task.logic.bit_count()):
            best, least = bundle, self._cost(bundle, Task(bundle.phase))
            for task, cost in costs.items():
                if task.phase is bundle.phase and (extra := self._cost(task, bundle) - cost) < least:
                    best, least = task, extra
            if best is not bundle:
                _absorb(best, bundle)
            costs[best] = costs.get(best, 0) + least
        return list(costs)

    def _cost(self, first: Task, second: Task) -> float:
        reads = first.reads | second.reads
        changes = CHANGE_RATE * reads.bit_count() + COUNTER_RATE * (reads & self._counting).bit_count()
        work = (first.logic | second.logic).bit_count() + 3 * (len(first.sinks) + len(second.sinks))
        return TEST_COST + changes * work


def _enable(sink: Sink) -> Node | None:
    """Registers with one enable stay together: while it is low, they cost one test between them."""
    if isinstance(sink, Update):
        value = sink.value
        if value.op is Op.MUX and isinstance(value.args[0], ClockGate):  # That one is nearly always high.
            value = value.args[1]
        return value.args[0] if value.op is Op.MUX and sink.register in value.args[1:] else None
    return sink.enable if isinstance(sink, Write) else None


def _absorb(task: Task, other: Task) -> None:
    task.sinks += other.sinks
    task.logic |= other.logic
    task.reads |= other.reads


def _shared_tasks(nodes: list[Node], tasks: list[Task]) -> list[Task]:
    """Nodes that feed the same set of tasks form one more. It caches those that are read from outside it."""
    feeds: dict[Node, int] = dict.fromkeys(nodes, 0)
    edges: list[tuple[Node, int]] = []  # A node, and the tasks that one of its readers feeds.
    for number, task in enumerate(tasks):
        for root in (root for sink in task.sinks for root in roots_of(sink)):
            feeds[root] |= 1 << number
            edges.append((root, 1 << number))
    for node in reversed(nodes):
        for arg in node.args:
            feeds[arg] |= feeds[node]
            edges.append((arg, feeds[node]))
    crossing = {node for node, reader in edges if feeds[node] != reader}

    cost: dict[Node, int] = {}  # Of working a node out from registers and caches.
    shared: dict[int, Task] = defaultdict(lambda: Task(Phase.SHARED))
    for node in nodes:
        cost[node] = 0 if node.op in LEAVES else 1 + sum(cost[arg] for arg in node.args)
        if node in crossing and cost[node] > CHEAP:
            shared[feeds[node]].sinks.append(Cache(node, node))
            cost[node] = 0
    # A task reads only caches that feed all that it feeds, and more.
    return [shared[fed] for fed in sorted(shared, reverse=True)]
