"""The buttons under the panel. Each only types its keys: the cabinet gives them their meaning."""

from html import escape
from itertools import product

from ...hdl.panel import Button, Control, Grid, Panel, Toggle
from ...hdl.panel.controls import ARROWS, KEY_NAMES, as_typed, spell


def typing(word: str) -> str:
    return f'data-types="{as_typed(word).encode().hex()}"'


def control_desk(panel: Panel) -> str:
    grids = [it for it in panel.outputs.values() if isinstance(it, Grid)]
    on_squares = {it.keys(*at) for it in grids if it.keys for at in product(range(it.rows), range(it.columns))}
    desk = []
    for name, control in [*panel.controls.items(), *([("", panel.chords)] if panel.chords else [])]:
        word, about = control.words[0][0], escape(control.about)
        if any(it in on_squares for it, _ in control.words):
            desk.append(f'<div class="control"><span>{about}: tap a square, or type {_key(control)}</span></div>')
        elif isinstance(control, Toggle) and name in panel.indicators:
            continue
        elif isinstance(control, Button | Toggle):
            kind = "small" if name == "new_game" else ""
            label = f"<span>{about} {_key(control)}</span>"
            desk.append(f'<button class="control push {kind}" {typing(word)}><i></i>{label}</button>')
        else:
            keys = control.first_words().values()
            pad = "".join(
                f"<button {typing(it)}>{escape(it if it in ARROWS else KEY_NAMES.get(it, it))}</button>" for it in keys
            )
            group = f'<div class="pad" role="group" aria-label="{about}">{pad}</div>'
            desk.append(f'<div class="control">{group}<span>{about}</span></div>')
    return "\n".join(desk)


def _key(control: Control) -> str:
    return f"<kbd>{escape(spell([control]))}</kbd>"
