"""Textbook nodal analysis, as an oracle. Nothing is ideal in it: what should be has an extreme resistance."""

from fractions import Fraction

WIRE, NEGLIGIBLE, LEAK = Fraction(1, 10**40), Fraction(1, 10**20), Fraction(10**20)


def linear(resistors, nodes):
    """Gauss-Jordan elimination on the conductance matrix. The last column is the current from plus."""
    place = {node: number for number, node in enumerate(nodes)}
    rows = [[Fraction(0)] * (len(nodes) + 1) for _ in nodes]
    for first, second, ohms in [*resistors, *((node, "-", LEAK) for node in nodes)]:
        for here, there in (first, second), (second, first):
            if here in place:
                row = rows[place[here]]
                row[place[here]] += 1 / ohms
                if there in place:
                    row[place[there]] -= 1 / ohms
                elif there == "+":
                    row[-1] += 1 / ohms
    for column, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot and row[column]:
                factor = row[column] / pivot[column]
                row[:] = [mine - factor * theirs for mine, theirs in zip(row, pivot, strict=True)]
    return {"+": 1, "-": 0} | {node: rows[number][-1] / rows[number][number] for node, number in place.items()}


def analyse(resistors, diodes):
    """The voltages, or None for a short. It flips the first diode that is wrong until none is (Murty's method)."""
    nodes = sorted({end for branch in (*resistors, *diodes) for end in branch[:2]} - {"+", "-"})
    conducting = set()
    while True:
        branches = [*resistors, *((*diode, WIRE) for diode in conducting)]
        volts = linear(branches, nodes)
        forward = {(anode, cathode): volts[anode] - volts[cathode] for anode, cathode in diodes}
        wrong = [diode for diode, drop in forward.items() if (drop < 0 if diode in conducting else drop > 0)]
        if not wrong:
            break
        conducting ^= {wrong[0]}
    if any(ohms == WIRE and abs(volts[first] - volts[second]) > 0.001 for first, second, ohms in branches):
        return None
    return volts


def percent(volts, first, second):
    """Rounded down, once what the extreme resistances add is rounded away."""
    return int(round(100 * abs(volts[first] - volts[second]), 10))
