"""Writes a netlist as a WebAssembly module, in the text format.

The module exports `memory`, the addresses `stimulus` and `log`, and `run(cycles) -> (done, logged)`.
Events in both lists are three 32-bit numbers, as in `pins`. The stimulus ends with one for cycle
`cycles`. A run stops early if the log fills up.
"""

from collections import defaultdict
from collections.abc import Sequence
from struct import pack

from ..engines.pins import WORD, words
from .coasting import Counter, find_counters
from .formula import formula
from .netlist import Net, Netlist, Ram, Register
from .units import Unit, Word, cut
from .wat import Operand, any_of, let, op, value_of, when

EVENTS, EVENT_SIZE = 2**15, 12  # The room in the stimulus, and in the log.
STIMULUS, LOG, STATE = 0, EVENTS * EVENT_SIZE, 2 * EVENTS * EVENT_SIZE
# By a RAM port's mode: the bits of a row that it sees, and where they sit on its data pins.
LANES = [(0xFFFF, 0), (0x5555, 0), (0x1111, 1), (0x0101, 3)]

RUN = """
(module
  (memory (export "memory") {pages})
  (global (export "stimulus") i32 (i32.const {STIMULUS}))
  (global (export "log") i32 (i32.const {LOG}))
  {data}
  (func (export "run") (param $cycles i32) (result i32 i32)
    (local $cycle i32) (local $event i32) (local $due i32) (local $log i32) (local $stepped i32)
    (local $steps i32) (local $a i32) (local $b i32) (local $c i32) {locals}
    (local.set $event (i32.const {STIMULUS}))
    (local.set $due (i32.load (local.get $event)))
    (local.set $log (i32.const {LOG}))
    (block $end
      {wake_all}
      (loop $step
        {settle}
        (if {first_step} (then
          (if (local.get $stepped) (then {log_outputs}))
          (if (i32.eq (local.get $cycle) (local.get $due)) (then
            (br_if $end (i32.eq (local.get $cycle) (local.get $cycles)))
            (local.set $a (i32.load offset=4 (local.get $event)))
            (local.set $b (i32.load offset=8 (local.get $event)))
            {set_input}
            (local.set $event (i32.add (local.get $event) (i32.const {EVENT_SIZE})))
            (local.set $due (i32.load (local.get $event)))
            (local.set $stepped (i32.const 0))
            (br $step)))
          (local.set $steps (i32.const 1))
          (if (i32.and (local.get $stepped) (i32.eqz {more_than_counting})) (then
            (local.set $steps (i32.sub (local.get $due) (local.get $cycle)))
            {coast}))
          (local.set $cycle (i32.add (local.get $cycle) (local.get $steps)))
          (local.set $stepped (i32.const 1))))
        {clock}
        (br $step)))
    (local.get $cycle)
    (i32.div_u (i32.sub (local.get $log) (i32.const {LOG})) (i32.const {EVENT_SIZE}))))
"""


def emit(netlist: Netlist) -> str:
    return _Emitter(netlist).module()


class _Emitter:
    """Each unit, register and RAM is a task with a dirty bit. A word that changes wakes those that read it."""

    def __init__(self, netlist: Netlist) -> None:
        self._netlist, self._counters = netlist, find_counters(netlist)
        self._data: dict[int, bytes] = {}
        self._end = STATE
        self._address: dict[Word, int] = defaultdict(lambda: self._allocate(bytes(4)))
        self._locals: set[str] = set()

        counting = [counter.register for counter in self._counters]
        registers = counting + [it for it in netlist.registers if it not in counting]
        # For each clocked task: the word that it drives, then the words that it takes.
        self._clocked: list[tuple[Register | Ram, list[Word]]] = [
            *((it, [Word(it.state), Word(it.next)]) for it in registers),
            *((it, [Word(nets) for nets in (it.output, it.read, it.write, it.data)]) for it in netlist.rams),
        ]
        self._inputs, self._outputs = (
            [Word(nets) for nets in words(list(pins.values()))] for pins in (netlist.inputs, netlist.outputs)
        )
        self._contexts = [Word(counter.context) for counter in self._counters]
        self._first_step = [Word([netlist.first_step])] if netlist.first_step != 1 else []
        taken = [word for _, (_, *ports) in self._clocked for word in ports]
        sinks = [*self._contexts, *self._first_step, *taken, *self._outputs]
        self._units = cut(netlist, sinks)

        sources = [*self._inputs, *(ports[0] for _, ports in self._clocked)]
        sources += [word for unit in self._units for word in unit.words if word not in sinks]
        self._home = {net: (word, at) for word in sources for at, net in enumerate(word.nets) if net >= 2}
        self._wakes: dict[Word, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for number, unit in enumerate(self._units):
            for word in self._words_read(unit):
                self._wakes[word][f"$dirty{number // WORD}"] |= 1 << number % WORD
        for number, (_, (_, *ports)) in enumerate(self._clocked):
            for word in ports:
                self._wakes[word][f"$pending{number // WORD}"] |= 1 << number % WORD

    def module(self) -> str:
        settle = self._dispatch("$dirty", [self._unit(unit) for unit in self._units])
        clock = self._dispatch("$pending", [self._task(*task) for task in self._clocked])
        masks = sorted(it for it in self._locals if it.startswith(("$dirty", "$pending")))
        others = [it for it in masks if it.startswith("$pending") and it != "$pending0"]
        first = [op("shr_u", "$pending0", len(self._counters))] if self._clocked else []
        parts = {
            "settle": settle,
            "clock": clock,
            "wake_all": " ".join(let(mask, -1) for mask in masks),
            "first_step": self._load(self._first_step[0]) if self._first_step else value_of(1),
            "log_outputs": " ".join(self._log(number, word) for number, word in enumerate(self._outputs)),
            "set_input": " ".join(when(op("eq", "$a", n), self._store(it, "$b")) for n, it in enumerate(self._inputs)),
            "more_than_counting": value_of(any_of([*first, *others])),
            "coast": self._coast(),
        }
        data = (
            f'(data (i32.const {at}) "{"".join(f"{chr(92)}{byte:02x}" for byte in content)}")'
            for at, content in self._data.items()
            if any(content)
        )
        return RUN.format(
            **parts,
            data="\n".join(data),
            locals=" ".join(f"(local {name} i32)" for name in sorted(self._locals)),
            pages=self._end // 2**16 + 1,
            STIMULUS=STIMULUS,
            LOG=LOG,
            EVENT_SIZE=EVENT_SIZE,
        )

    def _dispatch(self, prefix: str, tasks: Sequence[str]) -> str:
        """Runs the tasks whose bits are set, testing them 32 and then 8 at a time.

        A unit wakes only later ones, so its mask is cleared afterwards. A RAM may wake itself for the
        next step, so its mask is cleared first.
        """
        text = ""
        for number, chunk in enumerate(words(tasks)):
            self._locals.add(mask := f"{prefix}{number}")
            bits = mask if prefix == "$dirty" else "$steps"
            tests = [when(op("and", bits, 1 << at), task) for at, task in enumerate(chunk)]
            eights = [when(op("and", bits, 0xFF << at), *tests[at : at + 8]) for at in range(0, len(chunk), 8)]
            text += when(mask, *([*eights, let(mask, 0)] if bits == mask else [let(bits, mask), let(mask, 0), *eights]))
        return text

    def _unit(self, unit: Unit) -> str:
        loaded = {word: self._local("word", number) for number, word in enumerate(self._words_read(unit))}
        computed = {net: self._local("net", number) for number, net in enumerate(unit.gates)}

        def value(net: Net) -> str:
            if net in self._home and net not in computed:
                word, at = self._home[net]
                return op("shr_u", loaded[word], at)
            return value_of(computed.get(net, int(net == 1)))

        body = [let(local, self._load(word)) for word, local in loaded.items()]
        for net, (inputs, table) in unit.gates.items():
            body.append(let(computed[net], formula(table, tuple(range(len(inputs)))).format(*map(value, inputs))))
        for word in unit.words:
            bits = (op("shl", op("and", value(net), 1), at) for at, net in enumerate(word.nets) if net)
            body.append(self._store(word, any_of(bits)))
        return "\n".join(body)

    def _task(self, part: Register | Ram, ports: list[Word]) -> str:
        if isinstance(part, Register):
            return self._store(ports[0], self._load(ports[1]))
        output, read, write, data = ports
        base = self._allocate(part.contents.to_bytes(512, "little"))
        row = op("add", op("shl", op("and", "$a", 0xFF), 1), base)
        enabled = op("shr_u", "$a", 11)

        def lane(mode: int) -> str:
            return op("and", op("shr_u", "$a", 8), 2**mode - 1)

        seen, offset = LANES[part.read_mode]
        found = op("shl", op("and", op("shr_u", op("load16_u", row), lane(part.read_mode)), seen), offset)
        text = let("$a", self._load(read)) + when(enabled, self._store(output, found))
        if part.write[-1]:
            seen, offset = LANES[part.write_mode]
            unmasked = op("xor", op("shr_u", self._load(data), 16), seen)
            mask = op("shl", seen, lane(part.write_mode)) if part.write_mode else unmasked
            new = op("shl", op("shr_u", self._load(data), offset), lane(part.write_mode))
            flips = let("$b", op("and", op("xor", op("load16_u", row), new), mask))
            flip = op("store16", row, op("xor", op("load16_u", row), "$b"))
            text += let("$a", self._load(write)) + when(enabled, flips, when("$b", flip, self._wake(write)))
        return text

    def _coast(self) -> str:
        """Only counters are about to change, if anything is: go on to the first step that does more."""
        limits, jumps = [], []
        for number, (counter, context) in enumerate(zip(self._counters, self._contexts, strict=True)):
            state, coming = self._clocked[number][1]
            counting = op("and", "$pending0", 1 << number)
            limits.append(when(counting, self._limit(counter, state, context)))
            jump = op("store", self._address[coming], op("add", self._load(coming), op("sub", "$steps", 1)))
            jumps.append(when(counting, jump))
        return "".join(limits + jumps)

    def _limit(self, counter: Counter, state: Word, context: Word) -> str:
        table = self._allocate(b"".join(pack("<II", run.start, len(run)) for run in counter.runs))
        return (
            let("$a", op("add", op("shl", self._load(context), 3), table))
            + let("$b", op("sub", self._load(state), op("load", "$a")))
            + let("$a", op("load offset=4", "$a"))
            + let("$a", f"(select {op('sub', '$a', '$b')} (i32.const 1) {op('lt_u', '$b', '$a')})")
            + when(op("lt_u", "$a", "$steps"), let("$steps", "$a"))
        )

    def _log(self, number: int, word: Word) -> str:
        seen = self._allocate(bytes(4))
        fields: list[Operand] = [op("sub", "$cycle", 1), number, self._load(word)]
        full = op("gt_u", "$log", STATE - 2 * EVENT_SIZE * len(self._outputs))
        return when(
            op("ne", self._load(word), op("load", seen)),
            op("store", seen, self._load(word)),
            *(op(f"store offset={4 * at}", "$log", field) for at, field in enumerate(fields)),
            let("$log", op("add", "$log", EVENT_SIZE)),
            when(full, let("$cycles", "$cycle"), let("$due", "$cycle")),
        )

    def _store(self, word: Word, value: Operand) -> str:
        store = op("store", self._address[word], "$c")
        return let("$c", value) + when(op("ne", "$c", self._load(word)), store, self._wake(word))

    def _wake(self, word: Word) -> str:
        return "".join(let(mask, op("or", mask, bits)) for mask, bits in self._wakes[word].items())

    def _load(self, word: Word) -> str:
        return op("load", self._address[word])

    def _words_read(self, unit: Unit) -> list[Word]:
        return list(dict.fromkeys(self._home[net][0] for net in sorted(unit.reads) if net in self._home))

    def _local(self, kind: str, number: int) -> str:
        self._locals.add(name := f"${kind}{number}")
        return name

    def _allocate(self, content: bytes) -> int:
        self._data[self._end] = content
        self._end += len(content)
        return self._end - len(content)
