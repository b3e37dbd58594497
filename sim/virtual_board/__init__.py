"""Any design on an emulated iCE40 board.

`loading` reads the design, `soldered` says what the board has on each pin, `pads` joins the two, and `board` runs it.
"""

from .board import VirtualBoard

__all__ = ["VirtualBoard"]
