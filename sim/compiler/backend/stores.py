"""Writes what becomes of a value once it is worked out. If it is a change, it is stored and wakes its readers."""

from collections.abc import Collection, Mapping

from ..netlist import Netlist, Update, Write
from ..nodes import WORD, Node
from ..passes.counters import Counter
from ..passes.tasks import Cache, Output
from .flags import wake
from .layout import EVENT_SIZE, EVENTS, LOG, SLOT, Layout
from .statements import Statement
from .wat import convert, get, let, number, op, tee, truncate, type_of, when


class Stores:
    """`readers` has the set of tasks that read each register, memory and cache."""

    def __init__(
        self,
        netlist: Netlist,
        layout: Layout,
        readers: Mapping[Node, int],
        stop_on: Collection[str],
    ) -> None:
        self._layout, self._readers = layout, readers
        self._stops = [name in stop_on for name in netlist.outputs]
        self.deferred = layout.address("deferred", slots=2 * len(netlist.parts) + 2)
        self.outputs = [layout.address(("output", name), slots=2) for name in netlist.outputs]

    def store(self, statement: Statement, read_later: set[Node]) -> str:
        value = statement.text
        match statement.sink:
            case Update(register):
                return self._set(register, value, waits=register in read_later)
            case Cache(node):
                return self._set(node, value, waits=False)
            case Write(memory):
                return self._write(memory, value, *statement.operands)
            case Output() as output:
                return self._report(output, value)
            case Counter() as counter:
                bit = op("shl", 32, value, number(counter.number))
                return let("$running", op("or", 32, get("$running"), bit))
        return value

    def count(self, counter: Counter) -> str:
        """Takes `$count` steps."""
        register, width = counter.register, counter.register.width
        address = number(self._layout.address(register))
        gain = op("mul", width, convert(get("$count"), 32, width), number(counter.step, width))
        total = truncate(op("add", width, op("load", width, address), gain), width)
        return op("store", width, address, total) + wake(self._readers[register])

    def _set(self, node: Node, value: str, *, waits: bool) -> str:
        width, address = node.width, number(self._layout.address(node))
        new, old = f"${type_of(width)}", op("load", width, address)
        if waits:
            store = self._defer(address, op("xor", width, get(new), old), width)
        else:
            store = op("store", width, address, get(new))
        return when(op("ne", width, tee(new, value), old), store + wake(self._readers[node]))

    def _write(self, memory: Node, data: str, address: str, mask: str) -> str:
        width, flips = memory.width, f"${type_of(memory.width)}"
        differences = op("and", width, mask, op("xor", width, data, op("load", width, get("$address"))))
        changes = op("ne", width, tee(flips, differences), number(0, width))
        store = self._defer(get("$address"), get(flips), width)
        return let("$address", address) + when(changes, store + wake(self._readers[memory]))

    def _defer(self, address: str, flips: str, width: int) -> str:
        return (
            op(f"store offset={self.deferred}", 32, get("$deferred"), address)
            + op(f"store offset={self.deferred + SLOT}", WORD, get("$deferred"), convert(flips, width, WORD))
            + let("$deferred", op("add", 32, get("$deferred"), number(2 * SLOT)))
        )

    def _report(self, output: Output, value: str) -> str:
        """A run of no cycles only brings the outputs up to date."""
        now, logged = number(self.outputs[output.number]), number(self.outputs[output.number] + SLOT)
        room = EVENTS - len(self.outputs) - 1  # Every other output may still change in this cycle.
        is_full = op("gt_u", 32, get("$log"), number(LOG + room * EVENT_SIZE))
        stop = let("$cycles", get("$cycle")) + let("$due", get("$cycle"))
        log = (
            op("store", WORD, logged, get("$i64"))
            + op("store", 32, get("$log"), op("sub", 32, get("$cycle"), number(1)))
            + op("store offset=4", 32, get("$log"), number(output.number))
            + op("store offset=8", WORD, get("$log"), get("$i64"))
            + let("$log", op("add", 32, get("$log"), number(EVENT_SIZE)))
            + (stop if self._stops[output.number] else when(is_full, stop))
        )
        store = op("store", WORD, now, tee("$i64", convert(value, output.value.width, WORD)))
        return store + when(op("ne", WORD, get("$i64"), op("load", WORD, logged)), when(get("$cycles"), log))
