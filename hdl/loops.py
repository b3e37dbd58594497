"""Amaranth finds a combinational loop when it converts a design. This says where the loop is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from amaranth.hdl import CombinationalCycle

from .errors import BadInput

MOST_PLACES = 4
PLACE = re.compile(r"^  (.*:\d+): ", re.MULTILINE)  # Amaranth gives a line to each step of the loop.


@contextmanager
def refusing_loops() -> Iterator[None]:
    try:
        yield
    except CombinationalCycle as cycle:
        places = dict.fromkeys(PLACE.findall(str(cycle)))
        through = ", ".join(list(places)[:MOST_PLACES])
        raise BadInput(f"there is a combinational loop (through {through}); put a register in it") from None
