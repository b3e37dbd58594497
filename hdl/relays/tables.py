"""A circuit as `info` lists it."""

from collections.abc import Mapping

from .circuit import Branch, Circuit, Load
from .shares import Share

Table = list[list[object]]
MOST_LISTED = 6


def circuit_tables(circuit: Circuit, shares: Mapping[str, Share]) -> list[Table]:
    """The elements and the claims. Each table begins with its heading."""
    rows: list[tuple[int, list[object]]] = []
    for control in circuit.controls.values():
        keys = " ".join(key.replace(" ", "space") for key in control.keys)
        settings = keys if control.kind == "choice" else f"key={keys}"
        rows.append((control.line, [control.kind, control.name, "", settings, ""]))
    for branch in sorted(circuit.branches, key=lambda branch: branch.order):
        if isinstance(branch, Load):
            name, gets = branch.name, _percentages(shares[branch.name].percentages)
        else:
            name, gets = branch.label or branch.name, ""
        rows.append((branch.line, [branch.kind, name, " ".join(branch.ends), _settings(branch), gets]))

    elements: Table = [["line", "element", "name", "between", "with", "gets"]]
    elements += ([line, *cells] for line, cells in sorted(rows, key=lambda row: row[0]))
    claims: Table = [["line", "claim"], *([claim.line, claim.text] for claim in circuit.claims)]
    return [elements, claims] if circuit.claims else [elements]


def _settings(branch: Branch) -> str:
    words = [f"{key}={value}" for key, value in branch.settings.items()] if isinstance(branch, Load) else []
    if branch.ohms:
        words.append(f"ohms={float(branch.ohms):.15g}")
    return " ".join(words)


def _percentages(percentages: list[int]) -> str:
    if len(percentages) > MOST_LISTED:
        return f"{percentages[0]}% to {percentages[-1]}%"
    return " ".join(f"{percent}%" for percent in percentages or [0])
