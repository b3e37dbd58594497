"""Turns a counterexample into something that a user can play: keys if they will do, or else calls on a `Bench`."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice
from typing import NamedTuple

from ...hdl.console.actions import Gesture
from ...hdl.errors import Failure
from ...hdl.panel import Machine, Toggle
from ...hdl.panel.controls import as_typed
from ..bench import Bench
from .replay import Move
from .watching import BROKEN_AT, watching

MOST_TRIMMED = 60  # Each word that might be left out costs a replay.
MOST_CHORDS = 30


@dataclass(frozen=True)
class Keys:
    """For `play --keys`, with `--gap` if there is one."""

    text: str
    gap: int | None = None


class Call(NamedTuple):
    method: str  # `type`, with no gap, or `wait`, `hold` or `release`.
    argument: str | int

    def __str__(self) -> str:
        return f"bench.{self.method}({self.argument!r}{', gap=0' if self.method == 'type' else ''})"


@dataclass(frozen=True)
class Script:
    """For a `Bench` that is `watching` the claim."""

    calls: list[Call]


Recipe = Keys | Script


@contextmanager
def _without_warnings() -> Iterator[None]:
    """A bench warns of a machine that does not settle, which is no news in a trial that the user does not see."""
    logger = logging.getLogger("igroteka")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


@_without_warnings()
def find_recipe(machine: Machine, claim: str, moves: Sequence[Move], end_ms: int) -> Recipe | None:
    """One that has been played, and has broken the claim. A contact can do some things that no script can."""
    try:
        bench = Bench(watching(machine, claim))
    except Failure as failure:
        return _at_power_on(machine, _time_of(failure))
    with bench:
        calls = list(_calls(machine, moves, end_ms))
        for words in _spellings(machine, calls):
            if keys := _keys(bench, machine, words, end_ms):
                return keys
        if _breaks_at(bench, partial(_perform, bench, calls)) is not None:
            return Script(calls)
    return None


def _at_power_on(machine: Machine, ms: int | None) -> Recipe | None:
    if ms is None:
        return None
    with Bench(machine) as plain:
        is_settled_there = plain.now == ms
        never_settles = plain.now > ms and not plain.probe("ready")
        return Keys("") if is_settled_there or never_settles else Script([])


def _calls(machine: Machine, moves: Sequence[Move], end_ms: int) -> Iterator[Call]:
    now = 0
    for move in moves:
        if call := _call(machine, move):
            if move.ms > now:
                yield Call("wait", move.ms - now)
            now = move.ms
            yield call
    yield Call("wait", end_ms - now + 1)


def _call(machine: Machine, move: Move) -> Call | None:
    """None for a move that does nothing."""
    control = machine.panel.controls.get(move.control)
    if control is None:
        return Call("type", "[" if move.value else "]")
    closes, opens = move.gesture is Gesture.CLOSE, move.gesture is Gesture.OPEN
    word = as_typed(control.first_words()[move.value])
    if move.control in machine.panel.held_buttons and (closes or opens):
        return Call("hold" if closes else "release", move.control)
    if isinstance(control, Toggle):
        is_there = closes if move.position else opens
        return None if is_there else Call("type", word)
    return None if opens else Call("type", word)


def _spellings(machine: Machine, calls: Sequence[Call]) -> Iterator[list[str]]:
    """A tap for each finger, then a chord for the fingers that are down at the end, and then other chords."""
    word_of = {name: as_typed(machine.panel.controls[name].words[0][0]) for name in machine.panel.held_buttons}
    typed: list[str] = []
    taps: list[str] = []
    down: list[str] = []
    for method, argument in calls:
        word = word_of.get(str(argument), "")
        if method == "type":
            typed.append(str(argument))
            taps.append(str(argument))
        elif method == "hold":
            taps.append(word)
            down.append(word)
        elif method == "release":
            down = [held for held in down if held != word]
    yield taps
    if machine.panel.chords and len(down) > 1:
        yield [*typed, "[", *down, "]"]
    if machine.panel.chords:  # A solver may also bring buttons together by taps and fingers that overlap.
        buttons = list(dict.fromkeys(word for word in reversed(taps) if word in word_of.values()))
        plain = [word for word in taps if word not in ("[", "]")]
        switches = [word for word in plain if word not in buttons]
        chords = (chord for size in range(2, len(buttons) + 1) for chord in combinations(buttons, size))
        for chord in islice(chords, MOST_CHORDS):
            yield [*switches, "[", *chord, "]"]
            yield [*(word for word in plain if word not in chord), "[", *chord, "]"]


def _keys(bench: Bench, machine: Machine, words: list[str], end_ms: int) -> Keys | None:
    def play(words: list[str], gap: int | None) -> None:
        bench.type("".join(words), gap=gap)
        if gap is None and not bench.probe("ready"):  # It never settles, and the bench may have given up too soon.
            bench.wait(end_ms)

    def breaks_at(words: list[str], gap: int | None = None) -> int | None:
        return _breaks_at(bench, partial(play, words, gap))

    if not words or breaks_at(words) is None:
        return None
    for place in reversed(range(len(words))[-MOST_TRIMMED:]):  # A solver also presses what does not matter.
        shorter = words[:place] + words[place + 1 :]
        if breaks_at(shorter) is not None:
            words = shorter
    text, ms = "".join(words), breaks_at(words)
    if not text or not text.isprintable() or ms is None:
        return None
    with Bench(machine) as plain:
        if _last_screen_shows(plain, Keys(text), ms):
            return Keys(text)
        _type_up_to_the_last(plain, Keys(text))
        plain.type(text[-1], gap=0)
        hurried = Keys(text, gap=max(0, ms - plain.now))
        ms = breaks_at(words, hurried.gap)
        return hurried if ms is not None and _last_screen_shows(plain, hurried, ms) else None


def _last_screen_shows(bench: Bench, keys: Keys, ms: int) -> bool:
    """Whether `play` ends on the panel of the fault at `ms`, or at least on all that changed in that moment."""
    _type_up_to_the_last(bench, keys)
    before = _panel(bench)
    bench.type(keys.text[-1], gap=0)
    if ms > bench.now:
        bench.wait(ms - bench.now - 1)
        before = _panel(bench)
        bench.wait(1)
    at_fault = _panel(bench)
    changed = [name for name in at_fault if at_fault[name] != before[name]]
    bench.restart()
    bench.type(keys.text, gap=keys.gap)
    last = _panel(bench)
    return all(last[name] == at_fault[name] for name in changed or at_fault)


def _type_up_to_the_last(bench: Bench, keys: Keys) -> None:
    bench.restart()
    list(islice(bench.typing(keys.text, gap=keys.gap), len(keys.text) - 1))


def _panel(bench: Bench) -> dict[str, object]:
    """As drawn, since a dim lamp reads as a dark one. For a value out of range, the message that `play` prints."""
    with suppress(Failure):
        return dict(bench.machine.panel.picture.read(bench.screen))
    panel: dict[str, object] = {}
    for name in bench:
        try:
            panel[name] = bench[name]
        except Failure as failure:
            panel[name] = str(failure)
    return panel


def _perform(bench: Bench, calls: Sequence[Call]) -> None:
    for method, argument in calls:
        getattr(bench, method)(argument, **({"gap": 0} if method == "type" else {}))


def _breaks_at(bench: Bench, play: Callable[[], None]) -> int | None:
    """The millisecond in which `play`, from power-on, breaks the claim that `bench` watches."""
    bench.restart()
    try:
        play()
    except Failure as failure:
        return _time_of(failure)
    return None


def _time_of(failure: Failure) -> int | None:
    found = re.search(rf"{BROKEN_AT} (\d+) ms", str(failure))
    return int(found[1]) if found else None
