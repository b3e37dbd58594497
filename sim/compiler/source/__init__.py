"""The front end for source. Amaranth and Verilog both arrive as RTLIL, Yosys's language, with their branches intact.

`rtlil` parses it. `lower` walks down the hierarchy and tells `nets` what drives each wire: a process (`processes`),
an operator (`operators`), a memory (`memories`) or one of the iCE40's cells (`instances`).
"""

from .amaranth import read_amaranth, read_rtlil
from .design import SourceDesign, SourceSignal
from .messages import Message
from .verilog import read_verilog

__all__ = ["Message", "SourceDesign", "SourceSignal", "read_amaranth", "read_rtlil", "read_verilog"]
