"""Designs under Verilator, on Yosys's own cell models: the rival, and the tests' oracle."""

from .chip import VerilatedChip, VerilatedSource

__all__ = ["VerilatedChip", "VerilatedSource"]
