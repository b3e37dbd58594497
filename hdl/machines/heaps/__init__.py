"""Any heap game, as a circuit that solves it and plays it."""

from .machine import Heaps

__all__ = ["Heaps"]
