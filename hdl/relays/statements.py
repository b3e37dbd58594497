"""The syntax of a `.relay` file: one statement a line."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ..errors import BadInput, blaming, suggest
from .circuit import MINUS
from .settings import MOST_POSITIONS, is_unit, read_ohms, read_whole_number


class Form(NamedTuple):
    """What follows a keyword."""

    operands: str
    fewest: int
    most: int
    settings: tuple[str, ...] = ()


MOST_PORTS = 200
COIL_SETTINGS = "pick", "drop", "ohms", "on", "off"
FORMS = {
    "button": Form("NAME", 1, 1, ("key",)),
    "switch": Form("NAME", 1, 1, ("key",)),
    "choice": Form(f"NAME POSITION POSITION..., with at most {MOST_POSITIONS} positions", 3, 1 + MOST_POSITIONS),
    "make": Form("NAME NODE NODE", 3, 3),
    "break": Form("NAME NODE NODE", 3, 3),
    "change": Form("NAME COMMON NC NO", 4, 4),
    "relay": Form("NAME NODE NODE", 3, 3, COIL_SETTINGS),
    "selector": Form("NAME NODE NODE", 3, 3, ("positions", *COIL_SETTINGS)),
    "lamp": Form("NAME NODE NODE", 3, 3, ("ohms",)),
    "diode": Form("[NAME] ANODE CATHODE", 2, 3),
    "resistor": Form("[NAME] NODE NODE", 2, 3, ("ohms",)),
    "part": Form(f"NAME PORT..., with at most {MOST_PORTS} ports", 1, 1 + MOST_PORTS),
    "end": Form("", 0, 0),
    "use": Form("PART INSTANCE ARGUMENT...", 2, 2 + MOST_PORTS),
}
CLAIMS = "always", "never", "possible"
DASHES = "−", "–", "—"

SECOND_WINDING = "a second winding is not modelled; feed the one coil from both places through diodes"
NOT_MODELLED = {
    "cap|conden|конденс": "a capacitor is not modelled; give the relay that it slows a longer drop= or pick=",
    "winding|coil2|second|обмотк": SECOND_WINDING,
    "polar|поляр": "a polarised relay is not modelled; use a plain relay in series with a diode",
}


@dataclass(frozen=True)
class Statement:
    line: int
    keyword: str
    operands: tuple[str, ...]  # For a claim, the words of its expression.
    settings: Mapping[str, str] = field(default_factory=dict)  # As they are written.
    numbers: Mapping[str, int] = field(default_factory=dict)  # The settings that are whole numbers.
    ohms: Fraction | None = None


def read_statements(text: str, file: str) -> list[Statement]:
    statements = []
    for number, line in enumerate(unicodedata.normalize("NFC", text).split("\n"), 1):
        if code := line.partition("#")[0].strip():
            with blaming(f"{file}:{number}"):
                statements.append(_read_statement(number, code))
    return statements


def _read_statement(line: int, code: str) -> Statement:
    first, *rest = words = code.split()
    if not "".join(words).isprintable():
        raise BadInput(f"{' '.join(words)!r} has an invisible character; type the line again")
    keyword = first.lower()
    if keyword in CLAIMS:
        if not rest:
            raise BadInput(f"write it as: {keyword} EXPRESSION")
        return Statement(line, keyword, tuple(rest))
    if keyword not in FORMS:
        _refuse_what_is_not_modelled(keyword)
        raise BadInput(f"there is no element {first!r}; {suggest(keyword, [*FORMS, *CLAIMS])}")

    operands, settings = _split(keyword, re.sub(" ?= ?", "=", " ".join(rest)).split())
    _check_count(keyword, operands)
    numbers = {key: read_whole_number(key, text) for key, text in settings.items() if key not in ("key", "ohms")}
    ohms = read_ohms(settings["ohms"]) if "ohms" in settings else None
    return Statement(line, keyword, tuple(operands), settings, numbers, ohms)


def _split(keyword: str, words: list[str]) -> tuple[list[str], dict[str, str]]:
    """The operands and the settings."""
    form = FORMS[keyword]
    operands: list[str] = []
    settings: dict[str, str] = {}
    last_key = ""
    for word in words:
        key, equals, value = word.partition("=")
        if equals:
            last_key = key.lower()
            if last_key not in form.settings:
                _refuse_what_is_not_modelled(key)
                raise BadInput(f"{keyword} has no setting {key!r}; {suggest(key, form.settings)}")
            if last_key in settings:
                raise BadInput(f"{key}= is given twice")
            settings[last_key] = value
        elif len(operands) >= form.fewest and is_unit(last_key, word):  # As in `pick=5 s`.
            settings[last_key] += word
        else:
            operands.append(MINUS if word in DASHES else word)
            last_key = ""
    return operands, settings


def _check_count(keyword: str, operands: list[str]) -> None:
    form = FORMS[keyword]
    if not form.fewest <= len(operands) <= form.most:
        for extra in operands[form.most :]:
            _refuse_what_is_not_modelled(extra)
        usage = [keyword, form.operands, *(f"[{key}=...]" for key in form.settings)]
        raise BadInput(f"write it as: {' '.join(usage).strip()}")


def _refuse_what_is_not_modelled(word: str) -> None:
    for pattern, message in NOT_MODELLED.items():
        if re.match(pattern, word.lower()):
            raise BadInput(message)
