"""Words that follow from the values of several indicators. The printer looks them up, so they cost no logic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import TypeVar

from ..errors import BadInput, suggest
from .indicators import Indicator, Scalar
from .look import Look

T = TypeVar("T")
Case = tuple[int, ...]  # A raw value for each source.
MOST_CASES = 4096


@dataclass(frozen=True)
class Caption:
    """`say` is given the readings of the indicators named in `sources`, and returns what to show."""

    sources: Sequence[str]
    say: Callable[..., Look | str]


class CaptionTable:
    """A caption worked out for every case, in texts of one `width`. `sources` are among the `known` indicators."""

    def __init__(self, caption: Caption, known: Mapping[str, Indicator]) -> None:
        self.sources = find_sources(caption.sources, known)
        said = tabulate(self.sources, caption.say)
        looks = {case: Look(text) if isinstance(text, str) else text for case, text in said.items()}
        self.width = max(len(look.text) for look in looks.values())
        self.looks = {case: look.padded(self.width) for case, look in looks.items()}

    def parse(self, text: str, raws: Mapping[str, object]) -> dict[str, int]:
        """The values that give this text, and agree with those in `raws`. ValueError if there are none."""
        for case, look in self.looks.items():
            if look.text == text:
                values = dict(zip(self.sources, case, strict=True))
                if all(raws.get(name, raw) == raw for name, raw in values.items()):
                    return values
        raise ValueError(f"no values look like {text!r}")

    def tells_apart(self, names: Sequence[str]) -> bool:
        """Whether the values of these sources can be read from the text, if the others are known."""
        others = [place for place, name in enumerate(self.sources) if name not in names]
        evidence = {(look.text, *(case[place] for place in others)) for case, look in self.looks.items()}
        return len(evidence) == len(self.looks)


def find_sources(names: Sequence[str], known: Mapping[str, Indicator]) -> dict[str, Scalar]:
    scalars = {name: indicator for name, indicator in known.items() if isinstance(indicator, Scalar)}
    for name in names:
        if name not in scalars:
            raise BadInput(f"there is no indicator {name!r} with one value to depend on; {suggest(name, scalars)}")
    cases = prod(len(scalars[name].raws) for name in names)
    if cases > MOST_CASES:
        raise BadInput(f"{', '.join(names)} have {cases} values together; the limit is {MOST_CASES}")
    return {name: scalars[name] for name in names}


def tabulate(sources: Mapping[str, Scalar], function: Callable[..., T]) -> dict[Case, T]:
    """What `function` makes of the readings, in every case."""
    table = {}
    for case in product(*(source.raws for source in sources.values())):
        readings = (source.reading(raw) for source, raw in zip(sources.values(), case, strict=True))
        table[case] = function(*readings)
    return table
