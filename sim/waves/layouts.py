"""The files beside a VCD that make a viewer open on the whole run, with its signals in groups."""

from collections.abc import Sequence
from io import StringIO
from math import log2
from pathlib import Path

from vcd.gtkw import GTKWColor, GTKWSave

from ...hdl.writing import BLANK_SEAL, write_unless_edited
from .trace import ROOT, Group, Trace

MOST_OTHER_SIGNALS = 40  # The rest are in the viewer's tree.
WINDOW = 1400, 900  # In pixels, as are the next three.
NAMES_WIDTH = 300
WAVES_WIDTH = 1000
FRAME_WIDTH = 200  # At zoom z, GTKWave draws 2**-z units of time in this width.
_COLOURS = {Group.CLAIM: GTKWColor.red, Group.RELAYS: GTKWColor.orange, Group.LAMPS: GTKWColor.yellow}

Groups = dict[Group, list[Trace]]


def write_layouts(vcd: Path, traces: Sequence[Trace], end_ns: int) -> None:
    """`vcd` is absolute, and the traces are named as they are in it."""
    groups = {group: [trace for trace in traces if trace.group is group] for group in Group}
    del groups[Group.SIGNALS][MOST_OTHER_SIGNALS:]
    groups = {group: members for group, members in groups.items() if members}
    write_unless_edited(vcd.with_suffix(".gtkw"), _for_gtkwave(vcd, groups, end_ns))
    write_unless_edited(vcd.with_suffix(".sucl"), _for_surfer(groups))


def _for_gtkwave(vcd: Path, groups: Groups, end_ns: int) -> str:
    text = StringIO()
    layout = GTKWSave(text)
    layout.comment(BLANK_SEAL)
    if str(vcd).isprintable():  # The format has no escapes.
        layout.dumpfile(str(vcd))
        layout.savefile(str(vcd.with_suffix(".gtkw")))  # From the two, GTKWave finds a pair that has been moved.
    layout.timestart(0)
    layout.size(*WINDOW)
    layout.zoom_markers(-log2(max(end_ns, WAVES_WIDTH) * FRAME_WIDTH / WAVES_WIDTH))
    layout.treeopen(ROOT)
    layout.signals_width(NAMES_WIDTH)
    layout.sst_expanded(False)
    for group, traces in groups.items():
        with layout.group(group):
            for trace in traces:
                is_vector = trace.width > 1 and not trace.is_text
                layout.trace(
                    f"{ROOT}.{trace.path}" + (f"[{trace.width - 1}:0]" if is_vector else ""),
                    alias="/".join((*trace.scope[1:], trace.name)),  # It hides all before a dot.
                    color=_COLOURS.get(group),
                    datafmt="signed" if trace.signed else "dec",
                )
    return text.getvalue()


def _for_surfer(groups: Groups) -> str:
    """A command file."""
    lines = [f"# {BLANK_SEAL}"]
    for group, traces in groups.items():
        lines.append(f"divider_add {group}")
        lines += [f"variable_add {ROOT}.{trace.path}" for trace in traces]
    return "\n".join([*lines, "zoom_fit", ""])
