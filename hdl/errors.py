"""The two ways a job goes wrong. Each message names the cause and the cure."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from .language import _


class BadInput(ValueError):
    """A wrong call, option or file. The command line exits with 2."""


class Failure(RuntimeError):
    """The call was right but the work failed. The command line exits with 1."""


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Says where a wrong input was."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The cure for a name that does not exist: the near miss, or else the whole list."""
    names = {name.casefold(): name for name in known}
    if not names:
        return _("there are none")
    if close := get_close_matches(wrong.casefold(), names, n=1):
        return _("did you mean {name}?").format(name=names[close[0]])
    return _("choose from {names}").format(names=", ".join(names.values()))
