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
BRIDGE = "+ a", "+ b", "a c", "b c", "a b"
PLAIN_RUNG = "+ a", "a b", "+ b", "b d", "d c"
HOLDING_CONTACT = 2


def ladder(relays: int) -> str:
    """Five contacts to a relay: it holds itself, and every fifth rung is a bridge. Every third has a lamp."""
    chance, lines = random.Random(relays), list(BUTTONS)
    for rung in range(relays):
        owners = [f"K{(rung + step) % relays}" for step in range(-4, 5) if step]
        owners += [f"S{number}" for number in range(len(BUTTONS))]
        for place, way in enumerate(BRIDGE if rung % 5 == 0 else PLAIN_RUNG):
            ends = " ".join(end if end == "+" else f"{end}{rung}" for end in way.split())
            if place == HOLDING_CONTACT:
                lines.append(f"make K{rung} {ends}")
            else:
                kind = chance.choice(["make", "break"])
                lines.append(f"{kind} {owners.pop(chance.randrange(len(owners)))} {ends}")
        lines.append(f"relay K{rung} c{rung} -")
        if rung % 3 == 0:
            lines.append(f"lamp L{rung} c{rung} -")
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
