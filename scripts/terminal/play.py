"""`play`: from a script, or live in the machine's own time."""

import json
import os
import random
import textwrap
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypedDict, Unpack

from ...hdl.console.protocol import as_keys
from ...hdl.panel import Look, Machine
from ...hdl.panel.look import plain_text
from ...hdl.panel.russian_keys import aliases
from ...hdl.parts.chance import STIR_MS
from ...sim import Bench
from ...sim.engines.engine import open_engine
from ...sim.engines.ranges import may_leave_its_ranges
from ...sim.waves.diagram import Diagram
from ...sim.waves.waveform import asked_vcd
from .keyboard import Keyboard
from .messages import progress
from .pacing import frames
from .screen import Canvas, full_screen, wants_colour
from .slow_motion import SlowMotion


class EngineOptions(TypedDict):
    """As `Bench` takes them."""

    engine: str
    port: str | None
    vcd: Path | None
    signals: Sequence[str]


def scripted(
    machine: Machine,
    keys: str,
    gap: int | None,
    as_json: bool,
    *,
    diagram: Path | None,
    **options: Unpack[EngineOptions],
) -> str:
    keys = keys.translate(str.maketrans(aliases(machine.panel.keys)))
    if not diagram:
        return _play_script(machine, keys, gap, as_json, **options)
    # Only the rtl engine sees the panel change, and a script plays the same on any.
    drawing = Diagram(diagram, machine.panel.title)
    with Bench(machine, recorders=[drawing]) as bench:
        bench.type(keys, gap=gap)
    output = _play_script(machine, keys, gap, as_json, **options)
    drawing.save()  # Last, so that a wrong option leaves no diagram.
    return output


def _play_script(machine: Machine, keys: str, gap: int | None, as_json: bool, **options: Unpack[EngineOptions]) -> str:
    with progress(quiet=True) as step, Bench(machine, **options, progress=step) as bench:
        # Reading the panel is what finds a value out of range, and the next key may take that away.
        if not (as_json or may_leave_its_ranges(machine)):
            bench.type(keys, gap=gap)
            return bench.screen
        states = [json.dumps(dict(bench))]
        for _ in bench.typing(keys, gap=gap):
            states.append(json.dumps(dict(bench)))
        return "[\n" + ",\n".join(states) + "\n]" if as_json else bench.screen


def live(machine: Machine, *, engine: str, port: str | None, vcd: Path | None, signals: Sequence[str]) -> None:
    waveform = asked_vcd(vcd, signals)
    with progress(quiet=True) as step:
        running = open_engine(machine, engine, port, [waveform] if waveform else [], step)
    # The others show the panel through a serial line, which is too slow for what slow motion is to show.
    can_slow = engine == "rtl" and port is None
    hints = _hints(machine, can_slow=can_slow)
    motion = SlowMotion(refusal="" if can_slow else "Only the rtl engine has slow motion.")
    keyboard, canvas = Keyboard(machine), Canvas()
    panel: list[list[Look]] = []
    with closing(running), suppress(KeyboardInterrupt, EOFError), full_screen() as read_keys:
        keys = b""
        if machine.deals_at_power_on and port is None:  # Its chance comes from the time that passes.
            running.run(b"", random.randint(1, STIR_MS))
            keys = b"r"
        for wall_ms, typed in frames(read_keys):
            keys += keyboard.sift(motion.sift(typed), time.monotonic())
            if ms := motion.scaled(wall_ms):
                if (raws := running.run(as_keys(keys), ms)) is not None:
                    panel = machine.panel.picture.looks(raws)
                keys = b""
            lines = [*panel, motion.status(running.now) or hints] if panel else []
            canvas.draw([_painted(line) for line in _fitted(lines, canvas.measure())])


def _hints(machine: Machine, *, can_slow: bool) -> list[Look]:
    hints = [Look(" Ctrl-C", "green"), Look(" quit", "grey")]
    if can_slow:
        hints += [Look("   Ctrl-S", "green"), Look(" slow motion", "grey")]
    if machine.panel.held_buttons:
        hints += [Look("   Tab, then a button", "green"), Look(" hold it until typed again", "grey")]
    return hints


def _fitted(lines: list[list[Look]], size: os.terminal_size) -> list[list[Look]]:
    """What fits of the panel and its status line. If the panel is cut, the last rows say so."""
    panel = lines[:-1]
    columns = max((len(plain_text(line)) for line in panel), default=0)
    if len(panel) <= size.lines and columns <= size.columns:
        return lines[: size.lines]
    notice = f"Terminal too small: enlarge it to {columns} columns by {len(panel)} lines. Ctrl-C quits."
    rows = [[Look(row, "red")] for row in textwrap.wrap(notice, size.columns)][: size.lines]
    return panel[: size.lines - len(rows)] + rows


def _painted(line: list[Look]) -> str:
    colour = wants_colour()
    return "".join(look.painted if colour else look.text for look in line)
