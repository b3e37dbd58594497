"""The values of settings, as schematics print them: `5s`, `4k7`, `40%`."""

import re
from collections.abc import Mapping
from fractions import Fraction

from ..errors import BadInput

MOST_POSITIONS, LONGEST_MS, MOST_OHMS = 100, 3_600_000, 10**9

MILLISECONDS = {"": 1, "ms": 1, "мс": 1}
TIMES = {**MILLISECONDS, "s": 1000, "с": 1000, "sec": 1000, "сек": 1000, "min": 60_000, "мин": 60_000}
TIMES |= {"h": LONGEST_MS, "ч": LONGEST_MS}
PERCENT = {"": 1, "%": 1}
PREFIXES = {"": 1, "k": 1000, "к": 1000, "m": 10**6, "м": 10**6}
OHMS = {prefix + unit: size for prefix, size in PREFIXES.items() for unit in ("", "r", "ω", "ohm", "ohms", "ом")}
UNITS = {"pick": TIMES, "drop": TIMES, "on": PERCENT, "off": PERCENT, "ohms": OHMS}


def is_unit(key: str, word: str) -> bool:
    return word.lower() in UNITS.get(key, ())


def read_whole_number(key: str, text: str) -> int:
    if key == "positions":  # Format 1 lets any number end in `ms`.
        units, least, most = MILLISECONDS, 2, MOST_POSITIONS
        wanted = f"a whole number from {least} to {most}"
    elif key in ("on", "off"):
        units, least, most = PERCENT, 1, 100
        wanted = f"a whole percentage of the supply, from {least} to {most}"
    else:
        units, least, most = TIMES, 1, LONGEST_MS
        wanted = f"whole milliseconds from {least} to {most}, which is an hour, written as 15 or 5s"
    value = _quantity(key, text, units)
    if value is None or value.denominator != 1 or not least <= value <= most:
        raise BadInput(f"{key}= takes {wanted}, not {text!r}")
    return int(value)


def read_ohms(text: str) -> Fraction:
    if re.search("[0-9][mм]", text):
        raise BadInput(f"ohms={text} could be milliohms or megohms; write 0.001 or 1M")
    with_point = re.sub(r"^([0-9]+)([^\W\d])([0-9]+)$", r"\1.\3\2", text)  # 4k7 is 4.7k.
    value = _quantity("ohms", with_point, OHMS)
    if not value or value > MOST_OHMS:
        raise BadInput(f"ohms= takes a number above 0 and up to 1000M, such as 470, 2.2 or 4.7k, not {text!r}")
    return value


def _quantity(key: str, text: str, units: Mapping[str, int]) -> Fraction | None:
    found = re.fullmatch(r"([0-9]{1,10}|[0-9]{0,10}[.,][0-9]{1,6})(\D*)", text.lower())
    if not found or found[2] not in units:
        return None
    number, unit = found.groups()
    if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", number):
        raise BadInput(f"the comma in {key}={text} could mark thousands or a fraction; leave it out, or write a point")
    return Fraction(number.replace(",", ".")) * units[unit]
