"""Running a machine: in a simulator or on a board, behind one `Bench`."""

from .bench import Bench

__all__ = ["Bench"]
