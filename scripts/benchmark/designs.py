"""Our compiler beside Verilator, on a folder of designs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...hdl.errors import BadInput, Failure
from ...sim.compiler.chip import Chip
from .folder import SAMPLES, Description, read_folder
from .measure import Rows, timed
from .pins import Harness
from .race import Disagreement, Timing, race
from .subjects import FORMS, Form, Subject

COLUMNS = ["Verilator", "ratio", "start (s)"]


def designs(folder: Path = SAMPLES, only: Sequence[str] = ()) -> Rows:
    """Millions of cycles a CPU second: ours, Verilator's and the ratio; then seconds from file to first cycle"""
    descriptions = read_folder(folder, only)
    yield ["design", *(heading for form in FORMS for heading in (form, *COLUMNS))]
    failed = []
    for description in descriptions:
        row = [description.name]
        for name, form in FORMS.items():
            try:
                row += _measure(description, form)
            except Failure as error:
                row += _remark(f"FAILED: {error}")
                failed.append(f"{description.name} from its {name}")
        yield row
    if failed:
        raise Failure(f"no result for {', '.join(failed)}")


def _remark(text: str) -> list[str]:
    """In place of one form's figures."""
    return [" ".join(text.split()).replace("|", "\\|"), *("" for _ in COLUMNS)]


def _measure(description: Description, form: Form) -> list[str]:
    try:
        subject = form.subject(description)
        start, harness = timed(partial(_compile, subject, form))
    except BadInput as refusal:
        return _remark(f"refused: {refusal}")
    ours, rival, mark = _race(subject, form, harness)
    return _figures(ours, rival, mark, start)


def _race(subject: Subject, form: Form, harness: Harness) -> tuple[Timing, Timing, str]:
    """Our timing, the rival's, and a mark for the table if their pins could not be compared."""
    with suppress(Disagreement):
        return *race(harness, form.rival(subject), subject.traffic), ""
    ours, rival = _compile(subject, form), form.rival(subject)  # From power-on again.
    if subject.rings:  # Its noise may have reached a pin.
        return *race(ours, rival, subject.traffic, compared=False), " (noise)"
    # Blocking assignments can race in a source, and Verilator may settle that otherwise than the chip does.
    return *race(ours, rival, subject.traffic, referee=subject.verilated_netlist()), " (race)"


def _figures(ours: Timing, rival: Timing, mark: str, start: float) -> list[str]:
    return [f"{ours.speed:.1f}", f"{rival.speed:.1f}{mark}", f"{ours.speed / rival.speed:.2f}", f"{start:.2f}"]


def _compile(subject: Subject, form: Form) -> Harness:
    netlist = form.read(subject)
    # Verilator logs the levels on the pads and nothing else, so we do the same.
    pads = {name: level for name, level in netlist.outputs.items() if not name.endswith("$enable")}
    chip = Chip(replace(netlist, outputs=pads))
    return Harness(chip, subject.pins.places(chip.inputs), subject.pins.places(chip.outputs))
