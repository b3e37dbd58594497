"""The parameters of a hard block, whose bits lie scattered over the tiles near it."""

import re
from collections import Counter

from .chipdb import Bel
from .design import Design


def read_settings(design: Design, bel: Bel, group: str = "IpConfig") -> dict[str, int]:
    """`group` is the heading of the bits in their tiles."""
    values = Counter[str]()
    for entry, (x, y, name) in design.chip.bel_settings(bel).items():
        if name == "LOCKED" or name.isdigit():  # Not bits: a package that lacks the block, and the site of a pad.
            continue
        parameter, place = re.findall(r"^(.+?)(?:_(\d))?$", entry)[0]
        values[parameter] += design.configuration.flag(x, y, f"{group}.{name}") << int(place or 0)
    return dict(values)
