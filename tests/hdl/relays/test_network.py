"""The compiled network against a plain graph search."""

import random

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.relays import RelayCircuit
from igroteka.scripts.benchmark.relays import mesh
from tests.support import simulate

SWITCHES = "abcde"


def flood(starts, arcs, passable):
    seen, todo = set(starts), list(starts)
    while todo:
        here = todo.pop()
        for start, end in arcs:
            if start == here and end not in seen and passable(end):
                seen.add(end)
                todo.append(end)
    return seen


def on_the_bench(elements, closed):
    """The lit lamps, or the fault."""

    def arcs(*kinds):
        chosen = [(kind, a, b) for kind, name, a, b in elements if kind in kinds]
        return [(a, b) for _, a, b in chosen] + [(b, a) for kind, a, b in chosen if kind != "diode"]

    def backwards(arcs):
        return [(b, a) for a, b in arcs]

    wires = [("wire", "", a, b) for kind, name, a, b in elements if kind == ("make" if name in closed else "break")]
    elements = elements + wires
    solid, weak, everything = (arcs("wire", "diode", *more) for more in ([], ["resistor"], ["resistor", "lamp"]))
    plus, minus = flood("+", solid, bool), flood("-", backwards(solid), bool)
    if "-" in plus:
        return "short"
    plus, minus = (
        flood(plus, weak, lambda it: it not in minus),
        flood(minus, backwards(weak), lambda it: it not in plus),
    )
    lamps = [(name, a, b) for kind, name, a, b in elements if kind == "lamp"]
    lit = {name: {a, b} for name, a, b in lamps if (a in plus and b in minus) or (b in plus and a in minus)}
    if any(ends & plus & minus for ends in lit.values()):
        return "divider"
    leak = flood(plus, everything, lambda it: it not in plus | minus) - plus
    return "series" if any(a in leak and b in minus for a, b in everything) else set(lit)


def random_elements(chance):
    nodes = [f"n{number}" for number in range(chance.randrange(3, 8))]
    elements = [
        ("lamp", f"L{at}", node, chance.choice(["-", "-", "-", "+", *nodes])) for at, node in enumerate(nodes[::2])
    ]
    for node in nodes * 2:
        kind = chance.choice(["make"] * 4 + ["break", "diode", "resistor"])
        other = chance.choice([it for it in [*nodes, *nodes, "+", "+", "+", "-"] if it != node])
        elements.append((kind, chance.choice(SWITCHES) * (kind in ("make", "break")), *chance.sample([node, other], 2)))
    return elements


@pytest.mark.parametrize("seed", range(4))
def test_random_networks_with_bridges_diodes_and_resistors(seed, tmp_path):
    chance, outcomes = random.Random(seed), []
    for _ in range(40):
        elements = random_elements(chance)
        lines = [f"button {name} key={name}" for name in SWITCHES] + list(map(" ".join, elements))
        (tmp_path / "x.relay").write_text("\n".join(lines))
        machine = RelayCircuit(tmp_path / "x.relay")

        async def bench(ctx, machine=machine, elements=elements, lines=lines):
            for number in range(2 ** len(SWITCHES)):
                closed = [name for at, name in enumerate(SWITCHES) if number >> at & 1]
                for name in SWITCHES:
                    ctx.set(machine.port(name), name in closed)
                for level in 1, 0:
                    ctx.set(machine.new_game, level)
                    await ctx.tick()
                lit = {name for kind, name, _, _ in elements if kind == "lamp" and ctx.get(machine.port(name))}
                outcomes.append(expected := on_the_bench(elements, closed))
                assert ctx.get(machine.fuse) == isinstance(expected, str), (lines, closed)
                assert lit == (set() if isinstance(expected, str) else expected), (lines, closed)

        simulate(machine, bench)
    assert all(fault in outcomes for fault in ("short", "series", "divider"))
    assert sum(isinstance(it, set) and bool(it) for it in outcomes) > 150


def test_a_dense_mesh_is_refused(tmp_path):
    (tmp_path / "mesh.relay").write_text(mesh(60, 600))
    with pytest.raises(BadInput, match=r"mesh\.relay: its contacts form too dense a mesh"):
        RelayCircuit(tmp_path / "mesh.relay")
