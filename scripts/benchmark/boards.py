"""Every machine on every board."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from ...boards.catalogue import BOARDS
from ...boards.toolchain.build import Design
from ...hdl.load import load
from ...hdl.machines import CATALOGUE
from .measure import Rows


def _figures(machine: str, board: str) -> str:
    return "{logic_cells} / {brams} / {fmax_mhz:.0f}".format(**Design(load(machine), BOARDS[board]).build().report)


def boards() -> Rows:
    """Logic cells / block RAMs / Fmax in MHz, console included. A design that misses timing stops the run"""
    yield "machine", *BOARDS
    with ProcessPoolExecutor() as pool:
        for machine, figures in {it: pool.map(partial(_figures, it), BOARDS) for it in CATALOGUE}.items():
            yield f"`{machine}`", *figures
