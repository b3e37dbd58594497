"""Every machine on every board."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from ...boards.catalogue import BOARDS
from ...boards.toolchain.build import Design
from ...hdl.load import load
from ...hdl.machines import CATALOGUE
from .measure import Rows


def _figures(machine: str, board: str) -> str:
    report = Design(load(machine), BOARDS[board]).build().report
    return "{logic_cells} / {brams} / {fmax_mhz:.0f}".format(**report)


def boards() -> Rows:
    """Logic cells / block RAMs / Fmax in MHz, console included. A design that misses timing stops the run"""
    yield "machine", *BOARDS
    with ProcessPoolExecutor() as pool:
        # Every build is handed to the pool before any is waited for.
        rows = {machine: pool.map(partial(_figures, machine), BOARDS) for machine in CATALOGUE}
        for machine, figures in rows.items():
            yield f"`{machine}`", *figures
