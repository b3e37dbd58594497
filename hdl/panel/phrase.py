"""A machine's own texts, which a page can say in another language."""

from typing import Self

from ..language import _


class Phrase(str):
    """The English `template` filled in with `values`. It keeps both, so that it can be translated later.

    A panel is declared once, and the chip prints it in English. A plain string is a user's, and is never translated.
    """

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> Self:
        phrase = super().__new__(cls, template.format(**values) if values else template)
        phrase.template, phrase.values = template, values
        return phrase


def translated(text: str) -> str:
    """In the language that is being spoken, if it is a `Phrase`."""
    if not isinstance(text, Phrase):
        return text
    values = {name: translated(value) if isinstance(value, str) else value for name, value in text.values.items()}
    return _(text.template).format(**values)
