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

    with progress() as step:
        report = proof.prove(load_machine(machine, settings), out, only=only, seconds=seconds, progress=step)
    print_verdicts(report)
    if unproved := sum(it.outcome != proof.Outcome.PROVED for it in report.verdicts):
        raise Failure(f"not proved: {unproved} of the {len(report.verdicts)} claims")
