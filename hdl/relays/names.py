"""Finding the element that a word means, and saying why there is none."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches

from ..errors import suggest

# Cyrillic and Greek letters, and the Latin ones that they pass for.
LOOKALIKES = str.maketrans(
    "АВЕКМНОРСТУХІЈЅаекорсухіјѕΑΒΕΖΗΙΚΜΝΟΡΤΥΧο",
    "ABEKMHOPCTYXIJSaekopcyxijsABEZHIKMNOPTYXo",
)


def split_label(label: str) -> tuple[str, str]:
    """The owner, and the rest: `S.7` has a position, and `K1.1` and `Р1/1` the number of a contact."""
    if "." in label:
        name, dot, position = label.partition(".")
        return name, dot + position
    numbered = re.fullmatch("(.+)(/[0-9]+)", label)
    return (numbered[1], numbered[2]) if numbered else (label, "")


def find_name(word: str, names: Collection[str]) -> str:
    """`word`, or the only name that differs from it in letter case alone, or else nothing."""
    if word in names:
        return word
    alike = [name for name in names if name.casefold() == word.casefold()]
    return alike[0] if len(alike) == 1 else ""


def hint(wrong: str, names: Iterable[str]) -> str:
    """The cure for a name that does not exist: the near miss, or else the whole list."""
    names = list(names)
    return near_miss(wrong, names) or suggest(wrong, names)


def near_miss(wrong: str, names: Collection[str]) -> str:
    """The offer of a name that is close to `wrong`, if there is one. One that looks the same comes with the reason."""
    for name in names:
        if _shape(name.upper()) == _shape(wrong.upper()) and name.upper() != wrong.upper():
            return f"did you mean {name}? {_difference(wrong, name)}"
    is_close = get_close_matches(wrong.casefold(), [name.casefold() for name in names])
    return suggest(wrong, names) if is_close else ""


def lookalikes(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each name that differs from an earlier one in alphabet alone, with the words that point this out."""
    first_with: dict[str, str] = {}
    for name in names:
        first = first_with.setdefault(_shape(name), name)
        if first != name:
            yield name, f"{name} and {first} look the same, but are two names. {_difference(name, first)}"


def _shape(name: str) -> str:
    return name.translate(LOOKALIKES)


def _difference(this: str, other: str) -> str:
    pairs = zip(this, other, strict=False)
    here, there = next((first, second) for first, second in pairs if first.upper() != second.upper())
    return f"The {here} here is {_alphabet(here)}, and the {there} there is {_alphabet(there)}"


def _alphabet(letter: str) -> str:
    return unicodedata.name(letter).split()[0].title()
