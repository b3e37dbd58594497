"""Reads a schematic as a person would: from the shapes and the words of its SVG. It shares no code with the layout.

Of the data attributes it uses only `data-branch`, to say which line of the file a symbol is to be compared with.
"""

import math
import re
from collections import defaultdict
from typing import NamedTuple
from xml.etree import ElementTree


class Seen(NamedTuple):
    kind: str  # closed, open, coil, lamp, diode or resistor
    name: str
    nets: tuple  # For a diode, the anode's first.
    height: float
    left: float


def parse(svg):
    root = ElementTree.fromstring(svg)
    for tag in root.iter():
        tag.tag = tag.tag.partition("}")[2]
    return root


def having(parent, word):
    return [tag for tag in parent.iter() if word in tag.get("class", "").split()]


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def at(tag, x="x", y="y"):
    return float(tag.get(x)), float(tag.get(y))


def corners(tag):
    values = numbers(tag.get("points"))
    return list(zip(values[::2], values[1::2], strict=True))


def distance(point, start, end):
    """From a point to a segment."""
    along = complex(*end) - complex(*start)
    offset = complex(*point) - complex(*start)
    return abs(offset - along * min(1, max(0, (offset / along).real)))


class Drawing:
    def __init__(self, svg):
        self.root = parse(svg)
        self._parent = {}
        self._ends = defaultdict(int)
        self._trace_wires()
        self.names = self._follow_labels()
        self.branches = {}
        for element in having(self.root, "element"):
            for branch in having(element, "branch"):
                index = int(branch.get("data-branch"))
                assert index not in self.branches
                self.branches[index] = self._read(element, branch)
        loose = [point for point, count in self._ends.items() if count == 1]
        assert all(self.net(point) in (self.net("+"), self.net("-")) for point in loose), "a wire ends in the air"

    def net(self, key):
        while key in self._parent:
            key = self._parent[key]
        return key

    def _connect(self, first, second):
        if self.net(first) != self.net(second):
            self._parent[self.net(first)] = self.net(second)

    def _trace_wires(self):
        """Ends that meet are joined, and need a dot if there are more than two. No end touches a wire's middle."""
        wires = [(at(line, "x1", "y1"), at(line, "x2", "y2")) for line in having(self.root, "wire")]
        on_row, on_column = defaultdict(list), defaultdict(list)
        for start, end in wires:
            self._connect(start, end)
            for x, y in (start, end):
                self._ends[x, y] += 1
                on_row[y].append(x)
                on_column[x].append(y)
        for (x1, y1), (x2, y2) in map(sorted, wires):
            assert (x1 == x2) != (y1 == y2)
            assert not any(x1 < x < x2 for x in on_row[y1]) and not any(y1 < y < y2 for y in on_column[x1])
        assert len(set(wires)) == len(wires)
        dots = sorted(at(dot, "cx", "cy") for dot in having(self.root, "dot"))
        assert dots == sorted(point for point, count in self._ends.items() if count > 2)

    def _follow_labels(self):
        names = set()
        for label in having(self.root, "label"):
            name = label.find("text").text.replace("−", "-")
            if (circle := label.find("circle")) is not None:
                x, y = at(circle, "cx", "cy")
                radius = float(circle.get("r"))
                edge = [(x - radius, y), (x + radius, y), (x, y + radius)]
            else:
                upper, tip, _ = corners(label.find("polygon"))
                edge = [tip, (upper[0], tip[1])]
            (point,) = self._touching(edge)
            self._connect(point, name)
            names.add(name)
        return names

    def _touching(self, points):
        touching = [point for point in points if point in self._ends]
        for point in touching:
            self._ends[point] += 1
        return touching

    def _terminals(self, group):
        lines = [corners(line) for line in group.findall("polyline")]
        return self._touching(point for line in lines for point in (line[0], line[-1]))

    def _read(self, element, branch):
        terminals = self._terminals(element) + self._terminals(branch)
        assert len(terminals) == 2
        name = "".join(text.text for text in having(element, "name"))
        outlines = [corners(polygon) for polygon in branch.findall("polygon")]
        if having(element, "blade"):
            kind = "closed" if _blade_touches(element, branch) else "open"
        elif wipers := having(element, "wiper"):
            _, stud = at(branch.find("circle"), "cx", "cy")
            _, (_, tip), _ = corners(wipers[0].find("polygon"))
            kind = "closed" if tip + numbers(wipers[0].get("transform"))[1] == stud else "open"
            name += "." + min(having(element, "note"), key=lambda text: abs(at(text)[1] - stud)).text
        elif not outlines:
            kind = "lamp"
        elif len(outlines[0]) == 3:
            kind = "diode"
            bar = corners(branch.findall("polyline")[-1])
            terminals.sort(key=lambda point: -distance(point, *bar))
        else:
            (x1, y1), _, (x2, y2), _ = outlines[0]
            lies_along = (abs(x2 - x1) > abs(y2 - y1)) == (terminals[0][1] == terminals[1][1])
            kind = "resistor" if lies_along else "coil"
        return Seen(kind, name, tuple(map(self.net, terminals)), terminals[0][1], terminals[0][0])


def _blade_touches(element, branch):
    (hinge,) = [group for group in element.findall("g") if group.find("line") is not None]
    a, b, c, d, x, y = numbers(hinge.get("transform"))
    blade = hinge.find("line")
    angle = math.radians(numbers(blade.get("transform"))[0])
    steps = [(length * math.cos(angle), length * math.sin(angle)) for length in range(int(blade.get("x2")) + 1)]
    points = [(x + a * along + c * across, y + b * along + d * across) for along, across in steps]
    for stud in branch.findall("circle"):
        if any(math.dist(point, at(stud, "cx", "cy")) < float(stud.get("r")) + 1.5 for point in points):
            return True
    fixed = corners(branch.find("polyline"))
    return any(distance(point, *fixed[-2:]) < 1.5 for point in points)
