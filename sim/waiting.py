"""Waiting for a condition, as `Bench` and `VirtualBoard` both do."""

from collections.abc import Callable
from inspect import Parameter, signature


def wait_until(
    condition: Callable[..., object], subject: object, wait_1_ms: Callable[[], None], most: int
) -> int | None:
    """The milliseconds until `condition()` or `condition(subject)` holds, or None if that is more than `most`."""
    needs_subject = any(given.default is Parameter.empty for given in signature(condition).parameters.values())
    waited = 0
    while not (condition(subject) if needs_subject else condition()):
        if waited >= most:
            return None
        wait_1_ms()
        waited += 1
    return waited
