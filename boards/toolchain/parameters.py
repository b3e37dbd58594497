"""The value of a Verilog parameter, from the command line to the source."""

import re
from collections.abc import Mapping

#     12   1_000   2.5e1   8'hff   'sd3
NUMBER = r"-?([0-9][0-9_]*(\.[0-9]+)?([eE][-+]?[0-9]+)?|[0-9]*'[sS]?[bodhBODH][0-9a-fA-F_]+)"


class VerilogNumber(str):
    """Text that `NUMBER` matches, such as 8'hff or 12e6. It has a width or a type that an `int` would lose."""


def parameter_value(setting: object) -> int | str:
    """Text becomes the number that it spells, unless it is in quotation marks."""
    if isinstance(setting, int):
        return int(setting)
    text = str(setting)
    if re.fullmatch(r"-?[0-9][0-9_]*", text):
        return int(text.replace("_", ""))
    if re.fullmatch(r"-?0(x[0-9a-f]+|b[01]+)", text, re.IGNORECASE):
        return int(text, 0)
    if re.fullmatch(NUMBER, text):
        return VerilogNumber(text)
    quoted = re.fullmatch(r'"(.*)"', text)
    return quoted[1] if quoted else text


def _literal(value: int | str) -> str:
    """A string's punctuation is escaped, so that nothing in it can be taken for code."""
    if isinstance(value, VerilogNumber):
        return value
    if isinstance(value, str):
        escaped = re.sub(rb"[^\w.]", lambda character: b"\\%03o" % ord(character[0]), value.encode())
        return f'"{escaped.decode()}"'
    width = max(32, value.bit_length() + 1)  # As a plain number in Verilog is.
    twos_complement = value % (1 << width)
    return f"{width}'sh{twos_complement:x}"


def parameter_list(parameters: Mapping[str, int | str]) -> str:
    """For an instance: `#(.WIDTH(8))`, or nothing if there are none."""
    settings = ", ".join(f".{name}({_literal(value)})" for name, value in parameters.items())
    return f"#({settings})" if settings else ""
