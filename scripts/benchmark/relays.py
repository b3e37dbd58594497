"""How the relay compiler's time grows."""

import random
from contextlib import suppress
from functools import partial
from pathlib import Path

from amaranth.back import rtlil

from ...boards.toolchain.tools import scratch_folder
from ...hdl.errors import BadInput
from ...hdl.relays import RelayCircuit
from .measure import Rows, timed

BUTTONS = [f"button S{number}" for number in range(8)]


def ladder(relays: int) -> str:
    """Five contacts to a relay: it holds itself, and every fifth rung is a bridge. Every third has a lamp."""
    chance, lines = random.Random(relays), list(BUTTONS)
    for n in range(relays):
        near = [f"K{(n + step) % relays}" for step in range(-4, 5) if step] + [f"S{it}" for it in range(8)]
        ways = ["+ a", "+ b", "a c", "b c", "a b"] if n % 5 == 0 else ["+ a", "a b", "+ b", "b d", "d c"]
        for at, way in enumerate(ways):
            ends = " ".join(end if end == "+" else f"{end}{n}" for end in way.split())
            lines.append(
                f"make K{n} {ends}"
                if at == 2
                else f"{chance.choice(['make', 'break'])} {near.pop(chance.randrange(len(near)))} {ends}"
            )
        lines += [f"relay K{n} c{n} -"] + [f"lamp L{n} c{n} -"] * (n % 3 == 0)
    return "\n".join(lines)


def mesh(nodes: int, contacts: int) -> str:
    chance, names = random.Random(nodes), ["+", *(f"n{number}" for number in range(nodes))]
    lines = [f"make K{number % nodes} {' '.join(chance.sample(names, 2))}" for number in range(contacts)]
    return "\n".join([*lines, *(f"relay K{number} n{number} -" for number in range(nodes))])


def _compile(path: Path) -> bool:
    with suppress(BadInput):
        return bool(rtlil.convert(RelayCircuit(path), emit_src=False))
    return False


def relays() -> Rows:
    """Seconds from a .relay file to the input of synthesis"""
    yield "circuit", "contacts", "time (s)", "each contact (ms)"
    circuits = {f"a ladder of {size} relays": ladder(size) for size in (30, 100, 300)}
    circuits |= {f"a random mesh of {size} nodes": mesh(size, 6 * size) for size in (15, 60, 500)}
    for name, text in circuits.items():
        with scratch_folder({"circuit.relay": text}) as folder:
            seconds, compiled = timed(partial(_compile, folder / "circuit.relay"))
        contacts = text.count("make") + text.count("break")
        yield name, contacts, f"{seconds:.2f}", f"{1000 * seconds / contacts:.1f}" if compiled else "refused"
