"""Texts in the user's language. English stands in the source, and Russian in the gettext catalogues of `ru/`."""

import gettext
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from io import BytesIO

LANGUAGES = ("en", "ru")

_language = ContextVar("language", default="en")


def system_language() -> str:
    """The language of the user's locale if we speak it, and English otherwise."""
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.getlocale()[0] or ""  # Windows sets none of the four.
    return "ru" if name.lower().startswith("ru") else "en"


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Within this block, `_` and `ngettext` answer in `language`."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def _(message: str) -> str:
    return catalogue(_language.get()).gettext(message) if message else message


def ngettext(singular: str, plural: str, count: int) -> str:
    return catalogue(_language.get()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For a word that other catalogues translate in another sense: a heap game's `first` is Петя."""
    return catalogue(_language.get()).pgettext(context, message)


def english_or(english: str, translated: str) -> str:
    """A library's own words, which it has only in English, or else ours."""
    return english if _language.get() == "en" else translated


def grouped(number: int) -> str:
    """With its thousands set apart: 10,000 in English and 10 000 in Russian."""
    return f"{number:,}".replace(",", english_or(",", " "))


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """All the `.po` files of a language. They are compiled here, so that no build step can leave them stale."""
    merged = gettext.NullTranslations()
    if language == "en":
        return merged

    from babel.messages.mofile import write_mo  # English does not wait for this import.
    from babel.messages.pofile import read_po

    for source in sorted(files(__package__).joinpath(language).iterdir(), key=lambda source: source.name):
        compiled = BytesIO()
        write_mo(compiled, read_po(BytesIO(source.read_bytes())))
        compiled.seek(0)
        merged.add_fallback(gettext.GNUTranslations(compiled))
    return merged
