"""One value of an indicator, as HTML. No two values differ by colour alone."""

from html import escape

from ...hdl.panel import Lamp, Scalar

# The usual looks of a lamp that is on, and the fitting that each stands for.
FITTINGS = {"(*)": "bulb", "O": "bulb", "o": "pip", "@": "bulb", "[#]": "relay", "[x]": "lever", "[^]": "lever"}


def widget(indicator: Scalar, raw: int, *, in_grid: bool) -> str:
    look = indicator.look(raw)
    if isinstance(indicator, Lamp) and (fitting := FITTINGS.get(indicator.look(1).text)):
        state = "on" if raw else "off"
        return f'<i class="{fitting} {state} {indicator.colour}" role="img" aria-label="{state}"></i>'
    if look.art:
        word = escape(str(indicator.reading(raw)).replace("_", " "))
        letter = f'<text x="5" y="7.4">{escape(look.letter)}</text>' * bool(look.letter)
        shape = f'<path d="{escape(look.art)}"/>{letter}'
        return f'<svg class="{look.colour}" viewBox="0 0 10 10" role="img" aria-label="{word}">{shape}</svg>'
    return f'<b class="{look.colour}{" sign" * (not in_grid)}">{escape(look.text.strip())}</b>'
