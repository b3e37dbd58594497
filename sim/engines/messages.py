"""Passes on what a running design prints, and stops at an assertion that fails or at a hang."""

import sys
from collections.abc import Callable

from ...hdl.errors import Failure
from ...hdl.panel import Machine
from ..compiler.chip import Chip
from ..compiler.source import Message


def hang(machine: Machine) -> Failure:
    cycles = machine.longest_busy
    return Failure(f"the machine has been busy for {cycles} cycles; if that is no hang, raise its longest_busy")


class MessageListener:
    """The chip must stop on each message's `count`, and `listen` be called after each run."""

    def __init__(self, messages: list[Message], chip: Chip) -> None:
        self._chip = chip
        self.say: Callable[[str], object] = lambda text: sys.stderr.write(text)  # A live view has a place of its own.
        self._counts = dict.fromkeys(messages, 0)

    def restart(self) -> None:
        self._counts = dict.fromkeys(self._counts, 0)

    def listen(self) -> None:
        for message, heard in self._counts.items():
            self._counts[message] = count = self._chip.get(message.count)
            if count == heard:
                continue
            text = "".join(char for char in message.text(self._chip.get) if char.isprintable() or char in "\n\t")
            if message.kind != "print":
                raise Failure(f"{message.place}: an {message.kind} has failed" + (f": {text.strip()}" if text else ""))
            self.say(text)
