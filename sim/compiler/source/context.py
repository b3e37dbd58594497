"""What the parts of a design share while it is lowered."""

from collections.abc import Callable

from ..ice40.cell import Unsettled
from ..ice40.cells import settle_cells
from ..netlist import Netlist


class Context:
    """No net may be read until all have their drivers, so a part drives its nets now and reads the others `later`."""

    def __init__(self) -> None:
        self.netlist = Netlist()
        self.unsettled: Unsettled = []
        self.pads: dict[str, int] = {}  # The top's ports that pin cells sit on, with their pulled-up bits.
        self._jobs: list[Callable[[], None]] = []

    def later(self, job: Callable[[], None]) -> None:
        self._jobs.append(job)

    def finish(self) -> None:
        for job in self._jobs:
            job()
        settle_cells(self.unsettled)
