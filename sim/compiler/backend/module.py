"""Puts the tasks into the loop that runs them.

The module exports `memory` and `run(cycles)`. That takes its inputs' changes from `STIMULUS`, which ends with an
event for cycle `cycles`, and leaves the outputs' changes at `LOG`. It stops early if the log fills up, or if an
output that it is to stop on changes. Each task has a bit, which is set by a change to anything that it reads.
"""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..netlist import Netlist, Update, Write
from ..nodes import WORD, Node
from ..passes.counters import Counter
from ..passes.tasks import Cache, Output, Phase, Task
from . import layout as places
from .layout import EVENT_SIZE, EVENTS, LOG, SLOT, STATE, Layout
from .statements import Body, Statement
from .wat import convert, get, let, number, op, truncate, type_of, when

MOST_DELTAS = 10_000  # Rounds of unclocked changes within one cycle. Any more is an oscillation.
SHORTEST_SKIP, LONGEST_PAUSE = 3, 255  # After a shorter skip, it waits a while before it tries again.
FAN = 8  # Bits that are tested together first.

RUN = """
(module
  (memory (export "memory") {pages})
  {data}
  (func (export "run") (param $cycles i32)
    (local $cycle i32) (local $steps i32) (local $count i32) (local $due i32) (local $event i32) (local $log i32)
    (local $deferred i32) (local $deltas i32) (local $stepped i32) (local $falling i32) (local $running i32)
    (local $pause i32) (local $wait i32) (local $now i32) (local $address i32) (local $i32 i32) (local $i64 i64)
    {locals}
    (local.set $event (i32.const {STIMULUS}))
    (local.set $due (i32.load (local.get $event)))
    (local.set $log (i32.const {LOG}))
    (local.set $stepped (i32.eqz (local.get $cycles)))
    {wake_all}
    (block $end (loop $step
      ;; The stores that had to wait: each is an address, and the bits to flip there.
      (if (local.get $deferred) (then (loop $commit
        (local.set $deferred (i32.sub (local.get $deferred) (i32.const 16)))
        (local.set $address (i32.load offset={DEFERRED} (local.get $deferred)))
        (i64.store (local.get $address)
          (i64.xor (i64.load (local.get $address)) (i64.load offset={FLIPS} (local.get $deferred))))
        (br_if $commit (local.get $deferred)))))
      {shared}
      {unclocked}
      {falling}
      (if (local.get $stepped) (then {outputs}))
      (if (i32.eq (local.get $cycle) (local.get $due)) (then
        (br_if $end (i32.eq (local.get $cycle) (local.get $cycles)))
        (loop $inputs
          (i64.store (i32.load offset=4 (local.get $event)) (i64.load offset=8 (local.get $event)))
          (local.set $event (i32.add (local.get $event) (i32.const {EVENT_SIZE})))
          (local.set $due (i32.load (local.get $event)))
          (br_if $inputs (i32.eq (local.get $cycle) (local.get $due))))
        {wake_by_inputs}
        (local.set $stepped (i32.const 0))
        (br $step)))
      {rising}
      (local.set $count (i32.const 1))
      ;; If nothing has changed, the next cycle will be this one again, but for the counters.
      (if (i32.eqz {awake}) (then
        (if (local.get $wait) (then (local.set $wait (i32.sub (local.get $wait) (i32.const 1)))) (else
          (local.set $count (i32.sub (local.get $due) (local.get $cycle)))
          {slack}
          (if (i32.lt_u (local.get $count) (i32.const {SHORTEST_SKIP}))
            (then
              (local.set $wait (local.get $pause))
              (local.set $pause (i32.and (i32.add (i32.shl (local.get $pause) (i32.const 1)) (i32.const 1))
                                         (i32.const {LONGEST_PAUSE}))))
            (else (local.set $pause (i32.const 0))))))))
      {counting}
      (local.set $cycle (i32.add (local.get $cycle) (local.get $count)))
      (local.set $steps (i32.add (local.get $steps) (i32.const 1)))
      (local.set $stepped (i32.const 1))
      (local.set $falling (i32.const 1))
      (local.set $deltas (i32.const 0))
      (br $step)))
    (i32.store offset=0 (i32.const {RESULTS}) (local.get $cycle))
    (i32.store offset=4 (i32.const {RESULTS}) (local.get $steps))
    (i32.store offset=8 (i32.const {RESULTS}) (i32.div_u (i32.sub (local.get $log) (i32.const {LOG})) (i32.const {EVENT_SIZE})))
    (i32.store offset=12 (i32.const {RESULTS}) (i32.gt_u (local.get $deltas) (i32.const {MOST_DELTAS})))))
"""
UNCLOCKED = """
      (if {awake} (then
        (local.set $deltas (i32.add (local.get $deltas) (i32.const 1)))
        (br_if $end (i32.gt_u (local.get $deltas) (i32.const {MOST_DELTAS})))
        {tasks}
        (br $step)))
"""
FALLING = """
      (if (local.get $falling) (then
        (local.set $falling (i32.const 0))
        {tasks}
        (br $step)))
"""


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
        self._stops = {number for number, name in enumerate(netlist.outputs) if name in stop_on}
        self._cached = {sink.value for task in tasks for sink in task.sinks if isinstance(sink, Cache)}
        self._locals: set[str] = set()
        self._bodies = _readers_first([self._body(task) for task in tasks])
        self._deferred = self._layout.address("deferred", slots=2 * len(netlist.parts) + 2)

        # A register with two updates must be set right again by one when the other has changed it.
        updates = Tally(update.register for update in netlist.updates)
        self._readers: dict[Node, int] = defaultdict(int)
        for bit, body in enumerate(self._bodies):
            contested = [sink.register for sink in body.task.sinks if isinstance(sink, Update)]
            for node in body.reads.union(register for register in contested if updates[register] > 1):
                self._readers[node] |= 1 << bit

    def _body(self, task: Task) -> Body:
        own = {sink.value for sink in task.sinks if isinstance(sink, Cache)}
        body = Body(task, self._cached - own if own else self._cached, self._layout)
        self._locals |= body.locals
        return body

    def program(self) -> Program:
        everything = (1 << len(self._bodies)) - 1
        inputs = {name: self._layout.address(register) for name, register in self._netlist.inputs.items()}
        outputs = {name: self._layout.address(("output", at), slots=2) for at, name in enumerate(self._netlist.outputs)}
        unclocked, falling = self._phase(Phase.UNCLOCKED), self._phase(Phase.FALLING)
        parts = {
            "wake_all": self._wake(everything),
            "wake_by_inputs": "".join(self._wake(self._readers[node]) for node in self._netlist.inputs.values()),
            "shared": self._phase(Phase.SHARED),
            "unclocked": unclocked
            and UNCLOCKED.format(awake=_any(self._bits(Phase.UNCLOCKED)), tasks=unclocked, MOST_DELTAS=MOST_DELTAS),
            "falling": falling and FALLING.format(tasks=falling),
            "outputs": self._phase(Phase.OUTPUTS),
            "rising": self._phase(Phase.RISING),
            "awake": _any(everything),
            "slack": _dispatch("$running", dict(enumerate(map(self._limit, self._counters)))),
            "counting": _dispatch("$running", dict(enumerate(map(self._count, self._counters)))),
        }
        image, end = self._layout.image, STATE + len(self._layout.image)
        declared = [f"(local {name} {name[1:4]})" for name in sorted(self._locals)]
        declared += [f"(local {word} i32)" for word, _ in _words(everything)]
        text = RUN.format(
            **parts,
            locals=" ".join(declared),
            data=_data(image),
            pages=end // 2**16 + 1,
            STIMULUS=places.STIMULUS,
            LOG=LOG,
            RESULTS=places.RESULTS,
            DEFERRED=self._deferred,
            FLIPS=self._deferred + SLOT,
            EVENT_SIZE=EVENT_SIZE,
            MOST_DELTAS=MOST_DELTAS,
            SHORTEST_SKIP=SHORTEST_SKIP,
            LONGEST_PAUSE=LONGEST_PAUSE,
        )
        return Program(text, inputs, outputs, end)

    def _bits(self, phase: Phase) -> int:
        return sum(1 << bit for bit, body in enumerate(self._bodies) if body.task.phase is phase)

    def _phase(self, phase: Phase) -> str:
        """A shared task wakes only later ones, which run in the same pass. Any other wakes tasks for the next."""
        texts: dict[int, str] = {}
        read_later: set[Node] = set()
        for bit, body in reversed(list(enumerate(self._bodies))):
            if body.task.phase is phase:
                counting = [self._counters.index(sink) for sink in body.task.sinks if isinstance(sink, Counter)]
                stopped = _clear("$running", sum(1 << at for at in counting)) if counting else ""
                texts[bit] = stopped + body.text(self._store, read_later)
                read_later |= body.reads
        words = list(_words(self._bits(phase)))
        code = []
        for word, mask in words:
            base = 32 * int(word.removeprefix("$awake"))
            tasks = {bit - base: texts[bit] for bit in sorted(texts) if 0 <= bit - base < 32}
            if phase is Phase.SHARED:
                code += [_dispatch(word, tasks), _clear(word, mask)]
            else:
                self._locals.add(now := f"$i32_now{base}")
                code.insert(0, let(now, get(word)) + _clear(word, mask))
                code.append(_dispatch(now, tasks))
        return "".join(code)

    def _wake(self, tasks: int) -> str:
        return "".join(let(word, op("or", 32, get(word), number(mask))) for word, mask in _words(tasks))

    def _store(self, statement: Statement, read_later: set[Node]) -> str:
        sink, value = statement.sink, statement.text
        if isinstance(sink, Counter):
            bit = op("shl", 32, value, number(self._counters.index(sink)))
            return let("$running", op("or", 32, get("$running"), bit))
        if isinstance(sink, Output):
            return self._report(sink, value)
        if isinstance(sink, Write):
            address, mask = statement.operands
            width, temporary = sink.memory.width, f"${type_of(sink.memory.width)}"
            old = op("load", width, get("$address"))
            flips = f"(local.tee {temporary} {op('and', width, mask, op('xor', width, value, old))})"
            deferred = self._defer(get("$address"), convert(get(temporary), width, WORD))
            changed = op("ne", width, flips, number(0, width))
            return let("$address", address) + when(changed, deferred + self._wake(self._readers[sink.memory]))
        assert sink is not None
        node = sink.register if isinstance(sink, Update) else sink.value
        width, address = node.width, number(self._layout.address(node))
        temporary, old = f"${type_of(width)}", op("load", width, address)
        if node in read_later and isinstance(sink, Update):
            store = self._defer(address, convert(op("xor", width, get(temporary), old), width, WORD))
        else:
            store = op("store", width, address, get(temporary))
        changed = op("ne", width, f"(local.tee {temporary} {value})", old)
        return when(changed, store + self._wake(self._readers[node]))

    def _defer(self, address: str, flips: str) -> str:
        return (
            f"(i32.store offset={self._deferred} (local.get $deferred) {address})"
            f"(i64.store offset={self._deferred + SLOT} (local.get $deferred) {flips})"
        ) + let("$deferred", op("add", 32, get("$deferred"), number(2 * SLOT)))

    def _report(self, output: Output, value: str) -> str:
        """A run of no cycles only brings the outputs up to date."""
        address = self._layout.address(("output", output.number))
        now, logged = number(address), number(address + SLOT)
        is_full = op("gt_u", 32, get("$log"), number(LOG + (EVENTS - len(self._netlist.outputs) - 1) * EVENT_SIZE))
        stop = let("$cycles", get("$cycle")) + let("$due", get("$cycle"))
        log = (
            op("store", WORD, logged, get("$i64"))
            + op("store", 32, get("$log"), op("sub", 32, get("$cycle"), number(1)))
            + op("store offset=4", 32, get("$log"), number(output.number))
            + op("store offset=8", WORD, get("$log"), get("$i64"))
            + let("$log", op("add", 32, get("$log"), number(EVENT_SIZE)))
            + (stop if output.number in self._stops else when(is_full, stop))
        )
        store = op("store", WORD, now, f"(local.tee $i64 {convert(value, output.value.width, WORD)})")
        return store + when(op("ne", WORD, get("$i64"), op("load", WORD, logged)), when(get("$cycles"), log))

    def _limit(self, counter: Counter) -> str:
        """Lowers `$count` to one more than the counter's slack."""

        def lower(statement: Statement, _read_later: set[Node]) -> str:
            is_less = op("lt_u", WORD, f"(local.tee $i64 {statement.text})", convert(get("$count"), 32, WORD))
            return when(is_less, let("$count", op("add", 32, convert(get("$i64"), WORD, 32), number(1))))

        return self._body(Task(Phase.OUTPUTS, [Output(0, counter.slack)])).text(lower, set())

    def _count(self, counter: Counter) -> str:
        register, width = counter.register, counter.register.width
        address = number(self._layout.address(register))
        gain = op("mul", width, convert(get("$count"), 32, width), number(counter.step, width))
        total = truncate(op("add", width, op("load", width, address), gain), width)
        return op("store", width, address, total) + self._wake(self._readers[register])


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


def _words(tasks: int) -> Iterable[tuple[str, int]]:
    """A set of tasks as the locals that hold their bits, each with a mask."""
    masks = (tasks >> start & 0xFFFF_FFFF for start in range(0, tasks.bit_length(), 32))
    return ((f"$awake{at}", mask) for at, mask in enumerate(masks) if mask)


def _any(tasks: int) -> str:
    test = number(0)
    for word, mask in _words(tasks):
        test = op("or", 32, test, op("and", 32, get(word), number(mask)))
    return test


def _clear(word: str, mask: int) -> str:
    return let(word, op("and", 32, get(word), number(~mask & 0xFFFF_FFFF)))


def _dispatch(word: str, tasks: dict[int, str]) -> str:
    """Runs those whose bits are set in `word`."""

    def test(bits: Sequence[int], code: str) -> str:
        return when(op("and", 32, get(word), number(sum(1 << bit for bit in bits))), code)

    bits = list(tasks)
    groups = [bits[start : start + FAN] for start in range(0, len(bits), FAN)]
    texts = ["".join(test([bit], tasks[bit]) for bit in group) for group in groups]
    if len(bits) <= FAN // 2:
        return "".join(texts)
    return test(bits, "".join(map(test, groups, texts)) if len(groups) > 1 else texts[0])


def _data(image: bytearray) -> str:
    """Blank stretches are left out."""
    chunks = ((start, image[start : start + 1024]) for start in range(0, len(image), 1024))
    return "\n".join(f'(data (i32.const {STATE + at}) "\\{chunk.hex(chr(92))}")' for at, chunk in chunks if any(chunk))
