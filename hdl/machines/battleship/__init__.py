"""Battleship, with the Russian fleet: ten ships that never touch."""

from .machine import Battleship

__all__ = ["Battleship"]
