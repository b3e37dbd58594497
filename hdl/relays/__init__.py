"""Relay circuits: from a `.relay` file to a machine.

reader -> circuit -> network (by way of paths) -> machine, with its panel and its faults
"""

from .machine import RelayCircuit

__all__ = ["RelayCircuit"]
