"""The compiled network against nodal analysis, and its limits."""

import random
import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.relays import diagrams
from igroteka.scripts.benchmark.relays import ladder, mesh
from igroteka.sim import Bench
from tests.hdl.relays import nodal
from tests.support import simulate

BUTTONS = "abcd"
OHMS = [None, None, None, 25, 100, 150, 400, 233]


def random_elements(chance):
    """Each is a kind, a name, two nodes and its ohms."""
    nodes = [f"n{number}" for number in range(chance.randrange(3, 7))]
    kinds = ["make"] * 3 + ["break", "diode", "diode", "resistor", "resistor", "lamp", "lamp"]
    elements = [("lamp", "first", nodes[0], "-", None), ("resistor", "", "+", nodes[-1], chance.choice(OHMS))]
    for number, node in enumerate(nodes * 2):
        kind = chance.choice(kinds)
        other = chance.choice([other for other in [*nodes, *nodes, "+", "+", "-", "-"] if other != node])
        name = {"lamp": f"L{number}", "diode": "", "resistor": ""}.get(kind, chance.choice(BUTTONS))
        ohms = chance.choice(OHMS) if kind in ("lamp", "resistor") else None
        elements.append((kind, name, *chance.sample([node, other], 2), ohms))
    return elements


def expected_percentages(elements, pressed):
    """By lamp, or None for a short."""
    resistors, diodes = [], []
    for kind, name, first, second, ohms in elements:
        if kind == "diode":
            diodes.append((first, second))
        elif kind in ("lamp", "resistor"):
            resistors.append((first, second, Fraction(ohms or (100 if kind == "lamp" else nodal.NEGLIGIBLE))))
        elif kind == ("make" if name in pressed else "break"):
            resistors.append((first, second, nodal.WIRE))
    volts = nodal.analyse(resistors, diodes)
    return volts and {name: nodal.percent(volts, *ends) for kind, name, *ends, _ in elements if kind == "lamp"}


def compare(circuit, elements, outcomes):
    lines = [f"button {name} key={name}" for name in BUTTONS]
    lines += [" ".join([*words, f"ohms={ohms}" if ohms else ""]) for *words, ohms in elements]
    text = "\n".join(lines)
    machine = circuit(text)

    async def bench(ctx):
        for levels in product([0, 1], repeat=len(BUTTONS)):
            pressed = [name for name, level in zip(BUTTONS, levels, strict=True) if level]
            for name in BUTTONS:
                ctx.set(machine.port(name), name in pressed)
            for level in 1, 0:
                ctx.set(machine.new_game, level)
                await ctx.tick()
            expected = expected_percentages(elements, pressed)
            assert ctx.get(machine.fuse) == (expected is None), (text, pressed)
            outcomes["short"] += expected is None
            for name, percent in (expected or {}).items():
                assert ctx.get(machine.circuit_signals.percent[name]) == percent, (text, pressed, name)
                look = "(*)" if percent >= 70 else "(.)" if percent >= 20 else "( )"
                assert machine.panel.outputs[name].look(ctx.get(machine.port(name))).text == look
                outcomes[look, percent in (0, 100)] += 1

    simulate(machine, bench)


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(4, 30))])
def test_random_networks_with_series_loads_resistors_bridges_and_diodes(seed, circuit):
    chance, outcomes = random.Random(seed), Counter()
    for _ in range(40):
        compare(circuit, random_elements(chance), outcomes)
    assert len(outcomes) == 6
    assert min(outcomes.values()) >= 10
    assert outcomes["(.)", False] > 150


def test_terms_that_are_taken_as_variables_change_no_answer(circuit, monkeypatch):
    monkeypatch.setattr(diagrams, "MOST_VARIABLES", 2)
    monkeypatch.setattr(diagrams, "MOST_DECISIONS", 2)
    chance, outcomes = random.Random(0), Counter()
    for _ in range(20):
        compare(circuit, random_elements(chance), outcomes)
    assert outcomes["(.)", False] > 50


def in_series(kind, count, feed="make s + n0"):
    nodes = [*(f"n{number}" for number in range(count)), "-"]
    loads = [f"{kind} X{number} {nodes[number]} {nodes[number + 1]}" for number in range(count)]
    return "\n".join(["switch s key=s", feed, *loads, ""])


@pytest.mark.parametrize(("count", "pulls_in", "holds"), [(2, 1, 1), (3, 0, 1), (5, 0, 1), (6, 0, 0)])
def test_equal_coils_in_series(play, circuit, count, pulls_in, holds):
    """Five get exactly 20%, even behind a negligible resistor."""
    text = in_series("relay", count, "resistor + feed\nmake s feed n0") + "button kick key=k\nmake kick n1 -"
    bench = play(circuit(text))
    bench.type("s")
    assert bench["X0"] == pulls_in
    bench.type("k")
    assert (bench["X0"], bench["fuse"]) == (holds, 0)


@pytest.mark.parametrize(
    ("load", "ohms", "look"),
    [
        ("lamp X a - ohms=0.7", "0.3", "(*)"),
        ("lamp X a - ohms=0.7", "0.300001", "(.)"),
        ("lamp X a -", "400", "(.)"),
        ("lamp X a -", "400.000001", "( )"),
        ("relay X a -", "150", "[#]"),
        ("relay X a -", "150.000001", "[ ]"),
        ("relay X a - on=10 off=5", "900", "[#]"),
        ("relay X a - on=80% ohms=4k7", "1.2k", "[ ]"),
    ],
)
def test_thresholds_are_exact(circuit, load, ohms, look):
    bench = Bench(circuit(f"resistor + a ohms={ohms}\n{load}"))
    assert f"{look} X" in bench.screen
    assert bench["X"] == (look in ("(*)", "[#]"))


def test_a_selector_has_thresholds_too(circuit):
    text = "button b key=b\nmake b + a\nresistor a c ohms={}\nselector S c -"
    for ohms, position in (150, 2), (151, 0):
        bench = Bench(circuit(text.format(ohms)))
        bench.type("bb")
        assert bench["S"] == position


def test_many_contacts_before_two_coils_are_one_state(circuit):
    switches = [f"switch s{number}\nmake s{number} + n0" for number in range(40)]
    bench = Bench(circuit(in_series("relay", 2) + "\n".join(switches)))
    bench.type("7")
    assert (bench["X0"], bench["X1"]) == (1, 1)


def test_pairs_on_one_feed_are_solved_apart(circuit):
    pair = "part pair feed\nswitch s\nmake s feed a\nrelay A a b\nrelay B b -\nend\nbutton stop key=x\nbreak stop + v\n"
    bench = Bench(circuit(pair + "".join(f"use pair p{number} v\n" for number in range(40))))
    bench.type("3")
    assert [name for name in bench if bench[name] == 1] == ["p2_A", "p2_B", "p2_s"]


def test_a_large_ladder_between_a_common_feed_and_a_common_return(circuit):
    rungs = re.sub(" -$", " return", ladder(30).replace(" + ", " feed "), flags=re.MULTILINE)
    supply = "switch x key=x\nswitch y key=y\nmake x + feed\nmake y return -\n"
    bench = Bench(circuit(f"{supply}{rungs}\nrelay A feed middle ohms=100\nrelay B middle -"))
    bench.type("x")
    assert [name for name in bench if bench[name] == 1] == ["A", "B", "x"]


def matrix(size):
    lines = [f"switch row{y}\nmake row{y} + r{y}\nswitch col{y}\nmake col{y} c{y} -" for y in range(size)]
    return "\n".join([*lines, *(f"lamp L{y}_{x} r{y} c{x}" for y in range(size) for x in range(size)), ""])


def test_too_many_states_are_refused_with_the_loads(circuit):
    with pytest.raises(BadInput, match=r"x\.relay:33: the network of L0_0, L0_1, .* and 52 more has too many states"):
        circuit(matrix(8) + "never fuse")


def test_too_many_states_in_format_1_still_open(circuit, caplog):
    bench = Bench(circuit(matrix(8)))
    assert "L0_0, L0_1" in caplog.text
    bench.type("1")
    assert bench["fuse"] == 0
    bench.type("2")
    assert (bench["fuse"], bench["fault"]) == (1, "unsolved")


def test_a_dense_mesh_is_refused(circuit):
    with pytest.raises(BadInput, match=r"x\.relay: its contacts form too dense a mesh"):
        circuit(mesh(60, 600))
