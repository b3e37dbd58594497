"""Puts the tasks into the loop of `run.wat`. Each task has a bit, which is set by a change to anything that it reads.

The module exports `memory` and `run(cycles)`. That takes its inputs' changes from `STIMULUS`, which ends with an
event for cycle `cycles`, and leaves the outputs' changes at `LOG`. It stops early if the log fills up, or if an
output that it is to stop on changes.
"""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files

from ..netlist import Netlist, Update
from ..nodes import WORD, Node
from ..passes.counters import Counter
from ..passes.tasks import Cache, Output, Phase, Task
from .flags import FLAGS, any_awake, awake, clear, dispatch, wake, words
from .layout import EVENT_SIZE, LOG, RESULTS, SLOT, STATE, STIMULUS, Layout
from .statements import Body, Statement
from .stores import Stores
from .wat import convert, get, let, number, op, tee, when

MOST_DELTAS = 10_000  # Rounds of unclocked changes within one cycle. Any more is an oscillation.
SHORTEST_SKIP, LONGEST_PAUSE = 3, 255  # After a shorter skip it waits a while, and longer each time.
PAGE = 2**16


@dataclass(frozen=True)
class Program:
    text: str
    inputs: dict[str, int]  # The address of each.
    outputs: dict[str, int]  # After each is the value that was logged last.
    end: int  # The design's state lies between `STATE` and this.


def write_module(netlist: Netlist, counters: list[Counter], tasks: list[Task], stop_on: Collection[str]) -> Program:
    return _Module(netlist, counters, tasks, stop_on).program()


class _Module:
    def __init__(self, netlist: Netlist, counters: list[Counter], tasks: list[Task], stop_on: Collection[str]) -> None:
        self._netlist, self._counters, self._layout = netlist, counters, Layout()
        self._cached: set[Node] = set()
        self._locals: set[str] = set()
        self._bodies = _readers_first([self._body(task) for task in tasks])
        self._readers = _readers(netlist, self._bodies)
        self._stores = Stores(netlist, self._layout, self._readers, stop_on)

    def program(self) -> Program:
        everything = (1 << len(self._bodies)) - 1
        inputs = {name: self._layout.address(register) for name, register in self._netlist.inputs.items()}
        woken_by_inputs = 0
        for register in self._netlist.inputs.values():
            woken_by_inputs |= self._readers[register]
        code = {phase.name.lower(): self._phase(phase) for phase in Phase}
        code["slack"] = dispatch("$running", dict(enumerate(map(self._limit, self._counters))))
        code["counting"] = dispatch("$running", dict(enumerate(map(self._stores.count, self._counters))))

        declared = [f"(local {name} {name[1:4]})" for name in sorted(self._locals)]
        declared += [f"(local {awake(word)} i32) (local $now{word} i32)" for word, _ in words(everything)]
        end = STATE + len(self._layout.image)
        template = files(__package__).joinpath("run.wat").read_text(encoding="utf-8")
        text = template.format(
            **code,
            wake_all=wake(everything),
            wake_by_inputs=wake(woken_by_inputs),
            awake=any_awake(everything),
            unclocked_awake=any_awake(self._tasks_of(Phase.UNCLOCKED)),
            has_falling=number(self._tasks_of(Phase.FALLING) != 0),
            locals=" ".join(declared),
            data=_data(self._layout.image),
            pages=end // PAGE + 1,
            STIMULUS=STIMULUS,
            LOG=LOG,
            RESULTS=RESULTS,
            DEFERRED=self._stores.deferred,
            FLIPS=self._stores.deferred + SLOT,
            EVENT_SIZE=EVENT_SIZE,
            MOST_DELTAS=MOST_DELTAS,
            SHORTEST_SKIP=SHORTEST_SKIP,
            LONGEST_PAUSE=LONGEST_PAUSE,
        )
        return Program(text, inputs, dict(zip(self._netlist.outputs, self._stores.outputs, strict=True)), end)

    def _body(self, task: Task) -> Body:
        """The shared tasks come first, and each may load only the caches of those before it."""
        body = Body(task, self._cached, self._layout)
        self._cached |= {sink.node for sink in task.sinks if isinstance(sink, Cache)}
        self._locals |= body.locals
        return body

    def _tasks_of(self, phase: Phase) -> int:
        return sum(1 << bit for bit, body in enumerate(self._bodies) if body.task.phase is phase)

    def _phase(self, phase: Phase) -> str:
        """A shared task wakes only later ones, which run in the same pass. Any other wakes tasks for the next."""
        texts = self._texts(phase)
        before, runs = [], []
        for word, mask in words(self._tasks_of(phase)):
            tasks = {bit % FLAGS: texts[bit] for bit in sorted(texts) if bit // FLAGS == word}
            if phase is Phase.SHARED:
                runs += [dispatch(awake(word), tasks), clear(awake(word), mask)]
            else:
                before += [let(f"$now{word}", get(awake(word))), clear(awake(word), mask)]
                runs.append(dispatch(f"$now{word}", tasks))
        return "".join(before + runs)

    def _texts(self, phase: Phase) -> dict[int, str]:
        """From the last task to the first, since each needs to know what is read after it."""
        texts = {}
        read_later: set[Node] = set()
        for bit, body in reversed(list(enumerate(self._bodies))):
            if body.task.phase is phase:
                counters = sum(1 << sink.number for sink in body.task.sinks if isinstance(sink, Counter))
                stop_counters = clear("$running", counters) if counters else ""  # The body starts those that run.
                texts[bit] = stop_counters + body.text(self._stores.store, read_later)
                read_later |= body.reads
        return texts

    def _limit(self, counter: Counter) -> str:
        """Lowers `$count` to one more than the counter's slack."""

        def lower(statement: Statement, _read_later: set[Node]) -> str:
            is_less = op("lt_u", WORD, tee("$i64", statement.text), convert(get("$count"), 32, WORD))
            return when(is_less, let("$count", op("add", 32, convert(get("$i64"), WORD, 32), number(1))))

        return self._body(Task(Phase.OUTPUTS, [Output(0, counter.slack)])).text(lower, set())


def _readers(netlist: Netlist, bodies: list[Body]) -> dict[Node, int]:
    """The tasks that each node wakes. A register with two updates wakes both: one may have to undo the other."""
    updates = Tally(update.register for update in netlist.updates)
    readers: dict[Node, int] = defaultdict(int)
    for bit, body in enumerate(bodies):
        own = [sink.register for sink in body.task.sinks if isinstance(sink, Update)]
        for node in body.reads.union(register for register in own if updates[register] > 1):
            readers[node] |= 1 << bit
    return readers


def _readers_first(bodies: list[Body]) -> list[Body]:
    """Within each clocked phase, puts a task after those that read its registers, so that few stores must wait."""
    readers: dict[Node, list[Body]] = defaultdict(list)
    for body in bodies:
        for node in body.reads:
            readers[node].append(body)
    ordered: list[Body] = []
    seen: set[Body] = set()

    def visit(body: Body) -> None:
        if body not in seen:
            seen.add(body)
            for sink in body.task.sinks:
                for reader in readers[sink.register] if isinstance(sink, Update) else ():
                    if reader.task.phase is body.task.phase:
                        visit(reader)
            ordered.append(body)

    for body in bodies:
        visit(body)
    return ordered


def _data(image: bytearray) -> str:
    """Blank stretches are left out."""
    chunks = {STATE + start: image[start : start + 1024] for start in range(0, len(image), 1024)}
    escaped = {address: "\\" + chunk.hex("\\") for address, chunk in chunks.items() if any(chunk)}
    return "\n".join(f'(data (i32.const {address}) "{text}")' for address, text in escaped.items())
