"""Circuits to draw."""

import random
from dataclasses import replace

from igroteka.hdl.relays.circuit import Circuit, Control, Link, Load
from igroteka.hdl.relays.reader import parse_circuit, read_circuit
from tests.support import ROOT

EXAMPLES = [*sorted((ROOT / "examples/relays").glob("*.relay")), ROOT / "hdl/machines/door/door.relay"]
CLASSICS = {
    "bridge": "switch A; make A + a; break A + b; make A a b; break A a c; make A b c; lamp L c -",
    "h_bridge": "button L; button R; make L + a; make R a -; make R + b; make L b -; lamp motor a b",
    "intermediate": "switch A; switch B; switch C; change A + a b; change B a c d; change B b d c; change C f c d;"
    "lamp L f -",
    "tree": "switch A; switch B; change A + a b; change B a c d; change B b e f;"
    "lamp C c -; lamp D d -; lamp E e -; lamp F f -",
    "bank": "button B; make B + c; selector S c - positions=30;"
    + "".join(f"make S.{place} + n{place}; lamp L{place} n{place} -;" for place in range(30)),
    "master": "switch M; make M + bus;" + "".join(f"break K{n} bus n{n}; relay K{n} n{n} -;" for n in range(60)),
    "ring": "button T; change T + p0 p1;"
    + "".join(
        f"make K{(n - 1) % 4} p{n % 2} s{n}; diode s{n} c{n}; make K{n} + h{n}; break K{(n + 1) % 4} h{n} c{n};"
        f"relay K{n} c{n} -; lamp L{n} c{n} -;"
        for n in range(4)
    ),
    "chain": "switch A; make A + n0; lamp L n25 -;" + "".join(f"break A n{n} n{n + 1};" for n in range(25)),
    "thermometer": "choice P 0 1 2 3; make P.1 + a; make P.2 + b; make P.3 + c; lamp A a -; lamp B b -; lamp C c -;"
    "diode VD1 b a; diode VD2 b c",
    "matrix": "choice P a b c d; lamp X x -; lamp Y y -; make P.b + b; make P.c + c; make P.d + d;"
    "diode b x; diode c y; diode d x; diode d y",
}
NAMES = ["K", "Р", "ЩШЖЮ_реле_времени_", "WWMM", "<b>&", "λ", "i"]


def classic(name):
    return parse_circuit(CLASSICS[name].replace(";", "\n"), name)


def named_circuits():
    return {path.stem: read_circuit(path) for path in EXAMPLES} | {name: classic(name) for name in CLASSICS}


def random_circuit(seed):
    """Rungs that grow by series, parallel and bridging steps, and then stray branches between any two nodes.

    It is built directly, so it can have what the reader refuses, such as an end that leads nowhere.
    """
    chance = random.Random(seed)
    nodes, pairs = ["+", "-"], []

    def new_node():
        nodes.append(f"{chance.choice(NAMES)}n{len(nodes)}")
        return nodes[-1]

    def grow(left, right, depth):
        step = chance.choice(["one", "series", "parallel", "bridge"]) if depth else "one"
        if step == "one":
            pairs.append((left, right))
            return
        a, b = new_node(), new_node()
        ways = {
            "series": [(left, a), (a, right)],
            "parallel": [(left, right)] * 2,
            "bridge": [(left, a), (left, b), (a, b), (a, right), (b, right)],
        }
        for start, end in ways[step]:
            grow(start, end, chance.randrange(depth))

    circuit = Circuit()
    for kind in ("button", "switch", "choice"):
        circuit.controls[kind] = Control(0, kind, kind, ("a", "ЖЖ2", "c"))
    load_ends = []
    for _ in range(chance.randint(1, 5)):
        feed = new_node()
        grow(chance.choice(["+", "+", chance.choice(nodes)]), feed, 3)
        load_ends.append((feed, chance.choice(["-", "-", "-", chance.choice(nodes)])))
    pairs += [(chance.choice(nodes), chance.choice(nodes)) for _ in range(chance.choice([0, 0, 2, 12]))]

    for number, ends in enumerate(load_ends):
        kind, name = chance.choice(["lamp", "relay", "selector"]), f"{chance.choice(NAMES)}{number}"
        times = {} if kind == "lamp" else {key: chance.choice([10, 10, 2500]) for key in ("pick", "drop")}
        circuit.loads[name] = Load(0, kind, name, ends, times, order=chance.randrange(len(pairs)))
    owners = [owner for owner in (circuit.controls | circuit.loads).values() if owner.kind != "lamp"]
    for line, pair in enumerate(pairs):
        ends = tuple(chance.sample(pair, 2))
        kind = chance.choice(["make", "make", "make", "break", "change", "bank", "diode", "resistor"])
        if kind in ("diode", "resistor"):
            circuit.links.append(Link(line, kind, ends, name=chance.choice(["", f"VD{line}"]), order=line))
            continue
        owner = circuit.controls["choice"] if kind == "bank" else chance.choice(owners)
        positions = {"choice": [0, 1, 2], "selector": [None, 0, 7]}.get(owner.kind, [None])
        link = Link(
            line, "break" if kind == "break" else "make", ends, owner.name, chance.choice(positions), order=line
        )
        circuit.links.append(link)
        other_ends = (ends[0], chance.choice(nodes))
        if kind == "change":
            circuit.links.append(replace(link, kind="break", ends=other_ends))
        if kind == "bank":
            circuit.links.append(replace(link, line=-line - 1, ends=other_ends, position=chance.choice(positions)))
    if seed % 4 == 0:
        _put_in_parts(circuit, len(pairs))
    return circuit


def _put_in_parts(circuit, lines):
    outer = ("adder", "Первый")
    instances = [(), (outer,), (outer, ("xor", "x")), (outer,), (("adder", "B"),)]

    def placed(branch):
        return replace(branch, instance=instances[branch.order * len(instances) // lines])

    circuit.links = [placed(link) for link in circuit.links]
    circuit.loads = {name: placed(load) for name, load in circuit.loads.items()}
