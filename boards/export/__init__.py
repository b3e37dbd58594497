"""A machine as a Verilog module for other people's designs and simulators."""

from .verilog import to_verilog

__all__ = ["to_verilog"]
