"""The currents that a page marks, against nodal analysis in fractions and a cut through each drawn wire."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction

import pytest

from igroteka.hdl.relays.circuit import Load
from igroteka.hdl.relays.schematic import lay_out
from igroteka.scripts.web.wiring import wiring
from tests.hdl.relays.nodal import linear
from tests.hdl.relays.sheet_circuits import CLASSICS, classic, random_circuit
from tests.support import ROOT, needs

pytestmark = needs("chromium")
OHMS = {"make": Fraction(1, 10**70), "diode": Fraction(1, 10**40), "resistor": Fraction(1, 10**13)}
OHMS["break"] = OHMS["make"]
TRICKLE, SHORT = Fraction(1, 10**10), 10**30  # In amperes.
ASK = """([wiring, states]) => {
    const currents = new Currents(wiring);
    return states.map(([open, isShort]) => {
        const found = currents.directions((index) => !open.includes(index), isShort ? Currents.SHORT : undefined);
        return [[...found.branches], [...found.wires]];
    });
}"""


@pytest.fixture(scope="module")
def solver(browser):
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "scripts/web/page/currents.js")
    yield page
    page.close()


def amperes(circuit, opened):
    """By branch. Diodes are tried on and off until each is right."""
    branches = dict(enumerate(circuit.branches))
    ohms = {index: branch.ohms or OHMS.get(branch.kind, Fraction(100)) for index, branch in branches.items()}
    diodes = [index for index, branch in branches.items() if branch.kind == "diode"]
    off = set(opened)
    while True:
        volts = linear([(*branches[index].ends, ohms[index]) for index in branches.keys() - off], circuit.nodes)
        drops = {index: volts[branch.ends[0]] - volts[branch.ends[1]] for index, branch in branches.items()}
        wrong = [index for index in diodes if (drops[index] > 0 if index in off else drops[index] < 0)]
        if not wrong:
            return [0 if index in off else drops[index] / ohms[index] for index in branches]
        off ^= {wrong[-1]}


def through_wires(sheet, currents):
    """Each wire is cut, and carries what the branches put into the side that has no supply."""
    entering = Counter()
    for element in sheet.elements:
        for throw in element.throws:
            entering[throw.terminals[0]] -= currents[throw.branch]
            entering[throw.terminals[1]] += currents[throw.branch]
    joins = [(wire.start, wire.end) for wire in sheet.wires] + [(label.at, label.node) for label in sheet.labels]
    neighbours = defaultdict(list)
    for index, (first, second) in enumerate(joins):
        neighbours[first].append((index, second))
        neighbours[second].append((index, first))

    def side(point, cut):
        points = [point]
        for here in points:
            points += [there for index, there in neighbours[here] if index != cut and there not in points]
        return points

    for cut, wire in enumerate(sheet.wires):
        behind, ahead = side(wire.start, cut), side(wire.end, cut)
        assert wire.end not in behind, "a loop of wire"
        if "+" in behind or "-" in behind:
            yield -sum(entering[point] for point in ahead)
        else:
            yield sum(entering[point] for point in behind)


def compare(solver, circuit, chance):
    """Returns how often each kind of case came up."""
    sheet = lay_out(circuit, "")
    contacts = [index for index, branch in enumerate(circuit.branches) if branch.kind in ("make", "break")]
    states, expected, seen = [], [], Counter()
    for share in 0.15, 0.5, 0.3:
        opened = [index for index in contacts if chance.random() < share]
        currents = amperes(circuit, opened)
        is_short = max(map(abs, currents)) > SHORT
        least = SHORT if is_short else TRICKLE
        signs = [
            [(each > least) - (each < -least) for each in found] for found in (currents, through_wires(sheet, currents))
        ]
        states.append([opened, is_short])
        expected.append(signs)
        seen["short"] += is_short
        seen.update((branch.kind, abs(sign)) for branch, sign in zip(circuit.branches, signs[0], strict=True))
    assert solver.evaluate(ASK, [wiring(circuit, sheet), states]) == expected
    return seen


def with_ohms(circuit, chance):
    def chosen(branch):
        if isinstance(branch, Load) or branch.kind == "resistor":
            return replace(branch, ohms=chance.choice([None, None, Fraction(100), Fraction(47, 10), Fraction(2200)]))
        return branch

    circuit.links = [chosen(link) for link in circuit.links]
    circuit.loads = {name: chosen(load) for name, load in circuit.loads.items()}
    return circuit


@pytest.mark.parametrize(
    ("seeds", "most_nodes"), [(range(120), 10), pytest.param(range(120, 900), 18, marks=pytest.mark.sweep)]
)
def test_random_circuits(solver, seeds, most_nodes):
    seen = Counter()
    for seed in seeds:
        chance = random.Random(seed)
        circuit = with_ohms(random_circuit(seed), chance)
        if len(circuit.nodes) <= most_nodes:  # The oracle's fractions grow quickly.
            seen += compare(solver, circuit, chance)
    assert seen["short"] and all(seen[kind, live] > 5 for kind in ("diode", "resistor", "lamp") for live in (0, 1))


@pytest.mark.parametrize("name", sorted(CLASSICS.keys() - {"bank", "master", "chain"}))
def test_classic_circuits(solver, name):
    assert compare(solver, classic(name), random.Random(name))
