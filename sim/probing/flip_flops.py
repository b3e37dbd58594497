"""Finds a source's registers among the flip-flops of its synthesised netlist."""

from collections import defaultdict
from collections.abc import Mapping

from ...boards.toolchain.registers import KeptRegister
from ...boards.yosys_json import Net
from ..compiler.logic import FALSE, TRUE, bits, concat, not_
from ..compiler.nodes import Node, Op, Register, cone
from ..compiler.source import SourceDesign, SourceSignal
from .wiring import SignalPath, registers_in, substituted

_LOST = Register(1, name="lost")  # A bit that cannot be found. It may still be at work, so any value could be wrong.


class FlipFlops:
    """`registers` are from `find_registers`, and `nets` has the node of each net that a flip-flop drives."""

    def __init__(self, registers: Mapping[str, KeptRegister], nets: Mapping[int, Node]) -> None:
        self._signals: dict[SignalPath, SourceSignal] = {}
        for name, register in registers.items():
            levels = [
                _level(net, nets, is_inverted=bool(register["inverted"] >> place & 1))
                for place, net in enumerate(register["bits"])
            ]
            words = {int(raw): word for raw, word in register["words"].items()}
            self._signals[tuple(name.split("."))] = SourceSignal(concat(levels), False, words)

    def whole_registers(self) -> dict[SignalPath, SourceSignal]:
        """Those that have kept all their bits."""
        return {path: signal for path, signal in self._signals.items() if _LOST not in cone([signal.node])}

    def holding(self, design: SourceDesign, scope: SignalPath) -> dict[Node, Node]:
        """What holds each register of `design`, which is at `scope` in the netlist.

        Amaranth numbers namesakes anew in each design, so those are matched by their order.
        """
        in_source = _namesakes(
            {(*scope, *path): signal.node for path, signal in design.signals.items() if _is_own(path, signal.node)}
        )
        synthesised = _namesakes({path: signal.node for path, signal in self._signals.items()})
        holders: dict[Node, Node] = {}
        for key, nodes in in_source.items():
            sources = list(dict.fromkeys(nodes))
            if len(sources) == len(synthesised[key]):
                for source, held in zip(sources, synthesised[key], strict=True):
                    holders |= {part: bits(held, low, part.width) for part, low in registers_in(source).items()}
        return holders


def in_netlist(node: Node, holders: Mapping[Node, Node]) -> Node | None:
    """The source's logic for `node`, wired to the `holders` of its registers. None if it needs one that is lost."""
    leaves = [leaf for leaf in cone([node]) if not leaf.args and leaf.op is not Op.CONST]
    if not all(leaf in holders for leaf in leaves):
        return None
    rewired = substituted(node, {leaf: holders[leaf] for leaf in leaves})
    return None if _LOST in cone([rewired]) else rewired


def without_number(name: str) -> tuple[str, int]:
    """Amaranth tells namesakes apart as `count` and `count$7`. Those are ("count", 0) and ("count", 7)."""
    stem, _, number = name.rpartition("$")
    return (stem, int(number)) if stem and number.isdigit() else (name, 0)


def _level(net: Net, nets: Mapping[int, Node], *, is_inverted: bool) -> Node:
    level = nets.get(net, _LOST) if isinstance(net, int) else {"0": FALSE, "1": TRUE}.get(net, _LOST)
    return not_(level) if is_inverted else level


def _is_own(path: SignalPath, node: Node) -> bool:
    """Whether it is a register of the module that it is named in. Other modules only have a name for it."""
    scope = ".".join(path[:-1])
    return any(register.name.rpartition(".")[0] == scope for register in registers_in(node))


def _namesakes(nodes: Mapping[SignalPath, Node]) -> dict[tuple[SignalPath, int], list[Node]]:
    """By their path without its number, and their width. Each list is in the order of the numbers."""
    groups: dict[tuple[SignalPath, int], list[Node]] = defaultdict(list)
    for path in sorted(nodes, key=lambda path: without_number(path[-1])):
        stem, _ = without_number(path[-1])
        groups[(*path[:-1], stem), nodes[path].width].append(nodes[path])
    return groups
