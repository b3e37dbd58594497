"""`prove`."""

from pathlib import Path

import click

from ...hdl.errors import Failure
from ..terminal.messages import progress
from .options import FOLDER, load_machine, takes_machine


@click.command()
@takes_machine
@click.option("--out", type=FOLDER, default=".", help="Where counterexamples go.  [default: here]")
@click.option(
    "--seconds", type=click.IntRange(1, 10**5), default=60, show_default=True, help="The time for each claim."
)
@click.option("--only", default="", metavar="WORDS", help="Only the claims that have these words.")
def prove(machine: str, settings: tuple[str, ...], out: Path, seconds: int, only: str) -> None:
    """Prove a machine's claims for every sequence of inputs."""
    from ...sim import proof
    from ..terminal.describe import print_verdicts
    from ..terminal.recipes import replay_command

    loaded = load_machine(machine, settings)
    with progress() as step:
        report = proof.prove(loaded, out, only=only, seconds=seconds, built_in=True, progress=step)
    print_verdicts(report, lambda verdict: replay_command(verdict, machine, settings))
    # A built-in claim that is too hard for its short time is no fault of the machine's.
    counted = [verdict for verdict in report.verdicts if only or not verdict.built_in or verdict.vcd]
    if unproved := sum(verdict.outcome != proof.Outcome.PROVED for verdict in counted):
        raise Failure(f"not proved: {unproved} of the {len(counted)} claims")
