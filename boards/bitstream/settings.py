"""The parameters of a hard block, whose bits lie scattered over the tiles near it."""

import re
from collections import Counter

from .chipdb import Bel
from .design import Design

NUMBERED_BIT = re.compile(r"(.+)_(\d)")  # DIVF_3 is bit 3 of DIVF.


def read_settings(design: Design, bel: Bel, group: str = "IpConfig") -> dict[str, int]:
    """`group` is the heading of the bits in their tiles."""
    values = Counter[str]()
    for entry, (x, y, name) in design.chip.bel_settings(bel).items():
        if name == "LOCKED" or name.isdigit():  # Not bits: a package that lacks the block, and the site of a pad.
            continue
        numbered = NUMBERED_BIT.fullmatch(entry)
        parameter, place = (numbered[1], int(numbered[2])) if numbered else (entry, 0)
        values[parameter] += design.configuration.flag(x, y, f"{group}.{name}") << place
    return dict(values)
