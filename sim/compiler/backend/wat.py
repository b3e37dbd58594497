"""Pieces of WebAssembly's text format. A value of up to 32 bits is an i32, and a wider one an i64."""


def type_of(width: int) -> str:
    return "i32" if width <= 32 else "i64"


def number(value: int, width: int = 32) -> str:
    return f"({type_of(width)}.const {value:d})"


def op(name: str, width: int, *operands: str) -> str:
    return f"({type_of(width)}.{name} {' '.join(operands)})"


def convert(value: str, width: int, new_width: int) -> str:
    """To the type of `new_width`, without clearing any bits."""
    if type_of(width) == type_of(new_width):
        return value
    return f"(i64.extend_i32_u {value})" if width < new_width else f"(i32.wrap_i64 {value})"


def truncate(value: str, width: int) -> str:
    return value if width in (32, 64) else op("and", width, value, number((1 << width) - 1, width))


def get(local: str) -> str:
    return f"(local.get {local})"


def let(local: str, value: str) -> str:
    return f"(local.set {local} {value})\n"


def tee(local: str, value: str) -> str:
    return f"(local.tee {local} {value})"


def when(condition: str, then: str, otherwise: str = "") -> str:
    return f"(if {condition} (then\n{then})" + (f" (else\n{otherwise})" if otherwise else "") + ")\n"
