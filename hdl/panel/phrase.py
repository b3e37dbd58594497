"""A machine's own texts, which a page can say in another language."""

from collections.abc import Callable
from typing import Self

from ..language import _, speaking


class Spoken(str):
    """What `say` returns in English. It keeps `say`, so that it can be had in another language later.

    A panel is declared once, and the chip prints it in English. A plain string is a user's, and is never translated.
    """

    say: Callable[[], str]

    def __new__(cls, say: Callable[[], str]) -> Self:
        with speaking("en"):
            text = super().__new__(cls, say())
        text.say = say
        return text

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # A function cannot be pickled, so a copy is only the English.


class Phrase(Spoken):
    """A `template` from the catalogues, filled in with `values`."""

    def __new__(cls, template: str, **values: object) -> Self:
        def say() -> str:
            said = {name: value.say() if isinstance(value, Spoken) else value for name, value in values.items()}
            return _(template).format(**said)

        return super().__new__(cls, say)


def translated(text: str) -> str:
    """In the language that is being spoken, if it is one of our own."""
    return text.say() if isinstance(text, Spoken) else text
