"""Checks on the keys and values of a rules file."""

from collections.abc import Mapping, Sequence

from ..errors import BadInput, suggest
from ..language import _


def keyed(table: Mapping[str, object], keys: Sequence[str]) -> dict[str, object]:
    """The table with its keys in lower case. Each must be one of `keys`."""
    found = {}
    for given, value in table.items():
        key = given.lower()
        if key not in keys:
            raise BadInput(_("there is no key {key!r}; {cure}").format(key=given, cure=suggest(given, keys)))
        if key in found:
            raise BadInput(_("the key {key} is given twice").format(key=key))
        found[key] = value
    return found


def text_of(value: object) -> str:
    if not isinstance(value, str | int):
        raise BadInput(_("{value!r:.60} should be a whole number or an expression in quotes").format(value=value))
    return str(value)


def texts_of(value: object) -> list[str]:
    """Of a list, or of one value by itself."""
    return [text_of(item) for item in (value if isinstance(value, list) else [value])]


def one_of(value: object, words: Sequence[str]) -> str:
    word = str(value).strip().lower()
    if word not in words:
        raise BadInput(_("it cannot be {value!r:.60}; {cure}").format(value=value, cure=suggest(word, words)))
    return word
