"""What the script needs to bring a sheet alive: the machine's signals, and how the drawn wires join the branches."""

from collections import defaultdict
from collections.abc import Iterator

from amaranth import Cat, Value

from ...hdl.relays.circuit import DIM, MINUS, PLUS, Circuit, Link, is_ideal, resistance
from ...hdl.relays.drawing import Schematic
from ...hdl.relays.logic import Input
from ...hdl.relays.network import split_at_the_rails
from ...hdl.relays.schematic.sheet import Point, Sheet

WORD_BITS = 32


class Bits:
    """The signals that a sheet follows, packed into `ports`. `places` says which bit is which."""

    def __init__(self, schematic: Schematic) -> None:
        self._bits: list[Value] = []
        circuit = schematic.circuit
        drives = [Input(link.owner, link.position) if link.owner else None for link in circuit.links]
        worked = {drive: self._add(schematic.state(drive)) for drive in dict.fromkeys(drives) if drive}

        branches: list[dict[str, int]] = [{"worked": worked[drive]} if drive else {} for drive in drives]
        for name, load in circuit.loads.items():
            branches.append({"fed": self._add(schematic.fed[name])})
            if name in schematic.percent:
                faintest = DIM if load.kind == "lamp" else 1
                branches[-1]["dim"] = self._add(schematic.percent[name] >= faintest)
        self.places = {"branches": branches, "short": self._add(schematic.short), "fuse": self._add(schematic.fuse)}

    @property
    def ports(self) -> dict[str, Value]:
        words = (self._bits[start : start + WORD_BITS] for start in range(0, len(self._bits), WORD_BITS))
        return {f"schematic.{number}": Cat(word) for number, word in enumerate(words)}

    def _add(self, value: Value) -> int:
        self._bits.append(Value.cast(value).bool())
        return len(self._bits) - 1


def wiring(circuit: Circuit, sheet: Sheet) -> dict[str, object]:
    """The argument of `Currents` in currents.js."""
    nodes = {node: number for number, node in enumerate([PLUS, MINUS, *circuit.nodes])}
    joints = _Joints(sheet)
    terminals = {throw.branch: throw.terminals for element in sheet.elements for throw in element.throws}
    branches = []
    for index, branch in enumerate(circuit.branches):
        ohms = None if is_ideal(branch) else resistance(branch)
        branches.append(
            {
                "kind": branch.kind if isinstance(branch, Link) else "load",
                "ohms": [str(ohms.numerator), str(ohms.denominator)] if ohms else None,
                "nodes": [nodes[end] for end in branch.ends],
                "joints": [joints.at(end, point) for end, point in zip(branch.ends, terminals[index], strict=True)],
            }
        )
    indices = {id(branch): index for index, branch in enumerate(circuit.branches)}
    networks = [[indices[id(branch)] for branch in network] for network in split_at_the_rails(circuit)]
    return {"branches": branches, "networks": networks, "wires": list(_wires_from_the_root(sheet, joints))[::-1]}


class _Joints:
    """Numbers the points where things meet. All the labels of a node are one joint, and these come first."""

    def __init__(self, sheet: Sheet) -> None:
        self._labelled = {(label.node, label.at) for label in sheet.labels}
        self._numbers: dict[tuple[str, Point | None], int] = {}
        for label in sheet.labels:
            self.at(label.node, label.at)

    def at(self, node: str, point: Point) -> int:
        key = node, None if (node, point) in self._labelled else point
        return self._numbers.setdefault(key, len(self._numbers))


def _wires_from_the_root(sheet: Sheet, joints: _Joints) -> Iterator[tuple[int, int, int, int]]:
    """A node's wires are a tree, and a rail's has the supply at its root.

    Each is given as its index, its joint further from the root, its nearer joint, and 1 if it starts at the further
    one or else -1.
    """
    ways: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for index, wire in enumerate(sheet.wires):
        start, end = joints.at(wire.node, wire.start), joints.at(wire.node, wire.end)
        ways[start].append((index, end, -1))
        ways[end].append((index, start, 1))

    reached = set()
    for root in sorted(ways):
        if root in reached:
            continue
        reached.add(root)
        tree = [root]
        for near in tree:  # It grows.
            for index, far, sign in ways[near]:
                if far not in reached:
                    reached.add(far)
                    tree.append(far)
                    yield index, far, near, sign
