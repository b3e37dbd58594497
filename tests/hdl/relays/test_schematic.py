"""What a sheet shows is the circuit that went in."""

import random
import re
from dataclasses import replace
from itertools import permutations

import pytest

from igroteka.hdl.load import load
from igroteka.hdl.relays import schematic_of
from igroteka.hdl.relays.circuit import Load
from igroteka.hdl.relays.reader import parse_circuit
from igroteka.hdl.relays.schematic import lay_out, to_svg
from igroteka.scripts.benchmark.relays import ladder, mesh
from tests.hdl.relays.sheet_circuits import classic, named_circuits, random_circuit
from tests.hdl.relays.sheet_reader import Drawing, at, having, parse

CIRCUITS = named_circuits()


def circuit_of(text):
    return parse_circuit(text.replace(";", "\n"), "test")


def appearance(circuit, branch):
    """The symbol of a branch at rest, and a pattern for its name."""
    if isinstance(branch, Load):
        return "lamp" if branch.kind == "lamp" else "coil", re.escape(branch.name)
    if not branch.owner:
        return branch.kind, re.escape(branch.name)
    kind = "closed" if (branch.kind == "make") == (branch.position == 0) else "open"
    if branch.position is None:
        return kind, re.escape(branch.owner) + r"([./]\d+)?"
    control = circuit.controls.get(branch.owner)
    return kind, re.escape(f"{branch.owner}.{control.keys[branch.position] if control else branch.position}")


def assert_reads_back(circuit):
    drawing = Drawing(to_svg(circuit, "title"))
    assert sorted(drawing.branches) == list(range(len(circuit.branches)))
    # A node is known by the branches that it touches.
    written, drawn = {}, {}
    for index, branch in enumerate(circuit.branches):
        seen = drawing.branches[index]
        kind, name = appearance(circuit, branch)
        assert seen.kind == kind and re.fullmatch(name, seen.name), (branch, seen)
        for side, (node, net) in enumerate(zip(branch.ends, seen.nets, strict=True)):
            touch = (index, side if kind == "diode" else 0)
            written.setdefault(node, []).append(touch)
            drawn.setdefault(net, []).append(touch)
    assert sorted(written.values()) == sorted(drawn.values())
    for name in drawing.names:
        assert written.get(name) == drawn.get(drawing.net(name))


@pytest.mark.parametrize("name", CIRCUITS)
def test_a_known_circuit_reads_back(name):
    assert_reads_back(CIRCUITS[name])


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 2000), marks=pytest.mark.sweep)], ids=str)
def test_random_circuits_read_back(seeds):
    for seed in seeds:
        assert_reads_back(random_circuit(seed))


@pytest.mark.parametrize("name", ["knight", "stepper", "bachet-lamps"])
def test_a_machines_drawing_reads_back(name):
    assert_reads_back(schematic_of(load(name)).circuit)


def test_diodes_between_rows_stand_upright():
    diodes = [element for element in lay_out(classic("thermometer"), "").elements if element.symbol == "diode"]
    assert sorted(diode.direction for diode in diodes) == [(0, -1), (0, 1)]


def test_a_load_shows_its_ohms_unless_they_are_the_default():
    sheet = lay_out(circuit_of("lamp A + - ohms=4k7; lamp B + - ohms=100; relay C + - ohms=47 pick=2s"), "")
    words = [[text.words for text in element.texts] for element in sheet.elements]
    assert words == [["A", "4.7 kΩ"], ["B"], ["C", "47 Ω, 2 s"]]


def test_a_mesh_reads_back():
    assert_reads_back(circuit_of(mesh(15, 90)))


@pytest.mark.parametrize("name", ["starter", "staircase", "bridge", "h_bridge", "intermediate", "tree", "matrix"])
def test_a_classic_needs_no_labels(name):
    assert Drawing(to_svg(CIRCUITS[name], name)).names == {"+", "-"}


def test_series_and_parallel_need_no_crossing_and_no_label():
    for seed in range(100):
        chance = random.Random(seed)
        pairs = [("+", "coil")]
        for number in range(12):
            left, right = chance.choice(pairs)
            if number < 8 and chance.random() < 0.6:
                pairs.remove((left, right))
                pairs += [(left, f"n{number}"), (f"n{number}", right)]
            else:
                pairs.append((left, right))
        lines = [f"make K {' '.join(chance.sample(pair, 2))}" for pair in chance.sample(pairs, len(pairs))]
        sheet = lay_out(circuit_of(";".join([*lines, "relay K coil -"])), "")
        assert {label.kind for label in sheet.labels} == {"rail"}, seed
        for across, down in permutations(sheet.wires, 2):
            assert not (across.start.x < down.start.x < across.end.x and down.start.y < across.start.y < down.end.y)


def test_a_frame_holds_the_elements_of_its_part_and_no_others():
    for seed in range(0, 40, 4):
        circuit = random_circuit(seed)
        sheet = lay_out(circuit, "")
        assert sheet.frames
        for element in sheet.elements:
            x, y = element.centre
            around = [
                frame.instance
                for frame in sheet.frames
                if frame.top_left.x < x < frame.bottom_right.x and frame.top_left.y < y < frame.bottom_right.y
            ]
            instance = circuit.branches[element.throws[0].branch].instance
            assert sorted(around) == [instance[: depth + 1] for depth in range(len(instance))]


def test_contacts_keep_their_written_numbers_and_the_others_take_free_ones():
    circuit = circuit_of("relay K a -; make K + a; make K + a; make K + a")
    circuit.links[2] = replace(circuit.links[2], contact=1)
    branches = Drawing(to_svg(circuit, "")).branches
    assert [branches[index].name for index in range(3)] == ["K.2", "K.3", "K.1"]


def test_a_bridge_stands_upright():
    sheet = lay_out(classic("h_bridge"), "")
    assert [element.owner for element in sheet.elements if element.direction.y] == ["motor"]


@pytest.mark.parametrize(("name", "symbol", "throws"), [("tree", "change", [2, 2, 2]), ("matrix", "bank", [3])])
def test_contacts_with_a_common_share_a_symbol(name, symbol, throws):
    elements = lay_out(classic(name), "").elements
    assert [len(element.throws) for element in elements if element.symbol == symbol] == throws


@pytest.mark.parametrize("circuit", [circuit_of(ladder(30)), classic("ring"), classic("master")])
def test_loads_come_in_file_order(circuit):
    branches = Drawing(to_svg(circuit, "")).branches
    loads = [branches[index] for index in range(len(circuit.links), len(circuit.branches))]
    assert loads == sorted(loads, key=lambda seen: (seen.left, seen.height))


def test_a_large_sheet_has_a_pages_proportions():
    sheet = lay_out(circuit_of(ladder(100)), "")
    short, long = sorted((sheet.width, sheet.height))
    assert long / short < 1.8


def test_a_coil_lists_the_rungs_of_its_contacts():
    drawing = Drawing(to_svg(CIRCUITS["knight"], ""))
    numbers = having(drawing.root, "rung")

    def rung(seen):
        to_the_left = [text for text in numbers if at(text)[0] < seen.left and abs(at(text)[1] - seen.height) < 8]
        return int(max(to_the_left, key=at).text)

    for coil in CIRCUITS["knight"].named("relay"):
        for symbol, kind in [("make", "open"), ("break", "closed")]:
            contacts = [seen for seen in drawing.branches.values() if seen.name.startswith(f"{coil}.")]
            lines = [line for line in having(drawing.root, "reference") if line.get("data-owner") == coil]
            listed = [line.find("text").text for line in lines if symbol in line.get("class")]
            rungs = sorted(rung(seen) for seen in contacts if seen.kind == kind)
            assert "".join(listed) == ", ".join(map(str, rungs))


def test_the_wires_and_terminals_of_a_layout_name_their_nodes():
    circuit = random_circuit(1)
    sheet = lay_out(circuit, "")
    nodes = {point: wire.node for wire in sheet.wires for point in (wire.start, wire.end)}
    for throw in (throw for element in sheet.elements for throw in element.throws):
        assert tuple(nodes[point] for point in throw.terminals) == circuit.branches[throw.branch].ends
    assert all(nodes[label.at] == label.node for label in sheet.labels)


def test_names_stay_text_in_their_own_alphabet():
    circuit = circuit_of('button Пуск; make Пуск + а; lamp <script>&"лампа" а -')
    root = parse(to_svg(circuit, "</title><script>Схема\x1b"))
    assert {"Пуск", '<script>&"лампа"', "</title><script>Схема\ufffd"} <= {text.text for text in root.iter("text")}
    assert not list(root.iter("script"))
