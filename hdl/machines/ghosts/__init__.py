"""The maze chase, with the four arcade personalities."""

from .machine import Ghosts
from .steering import Steering
from .targeting import Targeting

__all__ = ["Ghosts", "Steering", "Targeting"]
