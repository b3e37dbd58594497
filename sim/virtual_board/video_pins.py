"""Finds the pins that carry a picture: by their usual names, or by the names that the user gives."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...hdl.errors import BadInput, suggest

VideoPins = dict[str, list[str]]  # The pins of each role, lowest bit first.

SYNCS = ("hsync", "vsync")
COLOURS = ("red", "green", "blue")
ROLES = (*SYNCS, "de", *COLOURS, "rgb")

_SPELLINGS = {
    "hsync": "h(?:or|oriz|orizontal)?_?sync?|sync_?h|hs",
    "vsync": "v(?:er|ert|ertical)?_?sync?|sync_?v|vs",
    "de": "den?|data_?en(?:able)?|n?blank",
    "red": "red|r",
    "green": "green|grn|gre|g",
    "blue": "blue|blu|b",
    "rgb": "rgb|rrggbb|colou?r",
}
_VIDEO = "vga|dvi|hdmi|lcd|tft|video|vid"
_SUFFIX = "(?:_?(?:o|out|io|n|pin|pad))*"
_NAMES = {
    role: re.compile(rf"(?P<prefix>|.*_|.*(?:{_VIDEO})|o)(?:{spelling}){_SUFFIX}_?(?P<bit>\d*){_SUFFIX}")
    for role, spelling in _SPELLINGS.items()
}
_VIDEO_PREFIX = re.compile(rf"(?:{_VIDEO}|o|out|io|pin|pmod|\d|_)*")


def find_video_pins(pins: Sequence[str], named: Mapping[str, str]) -> VideoPins:
    """`named` gives a role a pin, a bus, or several joined by `+`, highest first. Other roles go by the usual names."""
    found = _by_usual_names(pins)
    if "rgb" in named:
        found = {role: bits for role, bits in found.items() if role not in COLOURS}
    for role, names in named.items():
        if role not in ROLES:
            raise BadInput(f"a monitor has no input {role!r}; {suggest(role, ROLES)}")
        found[role] = [pin for name in reversed(names.split("+")) for pin in _bits_of(name.strip(), pins)]
        if role in (*SYNCS, "de") and len(found[role]) > 1:
            raise BadInput(f"a monitor's {role} is one pin, and {names} is {len(found[role])}")
    packed = found.pop("rgb", [])
    if packed and not found.keys() & COLOURS:
        found |= _unpacked(packed)
    return found


def missing_roles(found: VideoPins) -> list[str]:
    missing = [role for role in SYNCS if role not in found]
    return missing if found.keys() & COLOURS else [*missing, "colours"]


def _bits_of(name: str, pins: Sequence[str]) -> list[str]:
    if name in pins:
        return [name]
    bits = {int(match[1]): pin for pin in pins if (match := re.fullmatch(rf"{re.escape(name)}\[(\d+)]", pin))}
    if not bits:
        raise BadInput(f"the design has no pin {name!r} for the monitor; {suggest(name, pins)}")
    return [bits[index] for index in sorted(bits)]


def _by_usual_names(pins: Sequence[str]) -> VideoPins:
    """A role's pins share a prefix: that of the syncs if possible. So `led_r` is no colour beside `vga_hs`."""
    found: VideoPins = {}
    sync_prefix = ""
    for role in ROLES:
        groups = _by_prefix(role, pins)
        prefixes = [prefix for prefix in groups if _VIDEO_PREFIX.fullmatch(prefix)]
        if sync_prefix in groups:
            prefixes.insert(0, sync_prefix)
        elif role in SYNCS:
            prefixes += groups
        if prefixes:
            found[role] = groups[prefixes[0]]
            if role == "hsync":
                sync_prefix = prefixes[0]
    return found


def _by_prefix(role: str, pins: Sequence[str]) -> dict[str, list[str]]:
    numbered = defaultdict(list)
    for pin in pins:
        plain = re.sub("[^a-z0-9]+", "_", pin.lower()).strip("_")
        if match := _NAMES[role].fullmatch(plain):
            numbered[match["prefix"]].append((int(match["bit"] or 0), pin))
    return {prefix: [pin for _, pin in sorted(bits)] for prefix, bits in numbered.items()}


def _unpacked(bits: list[str]) -> VideoPins:
    """One bus, red highest. Spare bits go to green and then red, as in 5-6-5 and 3-3-2. A narrower bus is grey."""
    if len(bits) < len(COLOURS):
        return dict.fromkeys(COLOURS, bits)
    blue_end = len(bits) // 3
    green_end = blue_end + (len(bits) + 2) // 3
    return {"blue": bits[:blue_end], "green": bits[blue_end:green_end], "red": bits[green_end:]}
