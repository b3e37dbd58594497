"""Reads and forces a running design's signals, at no cost until the first is asked for.

The compiler drops what no output needs, and folds registers that never change, so the chip that plays cannot answer.
The first probe or force compiles the design again with `instruments`, and `history` brings that to the same moment.
"""

from .history import ReplayingChip
from .prober import Forced, Prober, Signals, check_cycles, named_signals
from .wiring import SignalPath

__all__ = ["Forced", "Prober", "ReplayingChip", "SignalPath", "Signals", "check_cycles", "named_signals"]
