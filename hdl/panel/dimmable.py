"""A lamp that may glow without being lit."""

from amaranth import Cat, Value

from .indicators import Lamp, _Listed
from .look import Look

OFF, LIT, DIM = 0, 1, 2


class DimmableLamp(Lamp):
    """A lamp with two bits on its port: the lower says that it is lit, and the upper that it is dim.

    A dim lamp is drawn, but reads 0, and a light that is wired for it stays dark.
    """

    def __init__(self, on: str = "(*)", off: str = "( )", dim: str = "(.)", colour: str = "yellow") -> None:
        super().__init__(on, off, colour)
        _Listed.__init__(self, 2, {OFF: self.look(OFF), LIT: self.look(LIT), DIM: Look(dim, "orange")})

    @staticmethod
    def raw(lit: Value, glows: Value) -> Value:
        """For its port. A lamp that is lit glows too."""
        return Cat(lit, glows & ~lit)

    def reading(self, raw: int) -> int:
        return int(raw == LIT)

    def describe(self) -> str:
        return "lamp: 0 or 1, and 0 when dim"
