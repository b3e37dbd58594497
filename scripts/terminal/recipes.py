"""The commands that replay a counterexample."""

import io
import shlex
from collections.abc import Sequence

from ...hdl.writing import OutputFile
from ...sim.proof import Keys, Script, Verdict

SCRIPT = """\
# Replays a counterexample. It stops with a Failure in the cycle that breaks the claim.
from igroteka.hdl.load import load
from igroteka.sim import Bench
from igroteka.sim.proof import watching

machine = load({name!r}, {settings!r})
bench = Bench(watching(machine, {claim!r}))
"""


def replay_command(verdict: Verdict, name: str, settings: Sequence[str]) -> str:
    """For a POSIX shell, or empty if there is none. A script is written beside the waveform."""
    recipe = verdict.recipe
    if isinstance(recipe, Keys):
        options = [word for setting in settings for word in ("--set", setting)]
        gap = [] if recipe.gap is None else ["--gap", str(recipe.gap)]
        return shlex.join(["igroteka", "play", name, *options, "--keys", recipe.text, *gap])
    if isinstance(recipe, Script) and verdict.vcd:
        path = verdict.vcd.with_suffix(".py")
        values = {option.strip(): value.strip() for option, value in (text.split("=", 1) for text in settings)}
        heading = SCRIPT.format(name=name, settings=values, claim=verdict.claim)
        calls = "".join(f"{call}\n" for call in recipe.calls)
        OutputFile(path).write(io.BytesIO((heading + calls).encode()))
        return shlex.join(["python", str(path)])
    return ""
