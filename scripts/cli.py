"""The `igroteka` command. Each subcommand imports what it uses, so that `--help` starts at once."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..hdl.errors import BadInput, Failure, blaming
from .messages import explain, printable, progress

if TYPE_CHECKING:
    from ..boards.build import Build
    from ..hdl.panel import Machine

FOLDER = click.Path(path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def takes_machine(command: Callable[..., None]) -> Callable[..., None]:
    settings = click.option(
        "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set an option of the machine."
    )
    return click.argument("machine")(settings(command))


board_option = click.option("--board", default="icestick", show_default=True, help="See `igroteka boards`.")
device_option = click.option("--device", metavar="PORT", help="Which of several boards: its serial port or number.")


def takes_wiring(command: Callable[..., None]) -> Callable[..., None]:
    wiring = click.option("--wiring", default="none", metavar="direct|shift", help="Add real lamps and switches.")
    return wiring(
        click.option("--lamp-test", is_flag=True, help="Walk the lamps and show the switches instead.")(command)
    )


def _load(name: str, settings: tuple[str, ...]) -> "Machine":
    from ..hdl.load import load

    options = {}
    for setting in settings:
        option, equals, value = setting.partition("=")
        if not equals:
            raise BadInput(f"--set takes name=value, not {setting!r}")
        options[option.strip().lower().replace("-", "_")] = value.strip()
    return load(name, options)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="igroteka")
def igroteka() -> None:
    """Game-playing automata as FPGA logic. Try: igroteka play knight

    MACHINE is a name from `igroteka list`, a heap game (.toml), a relay circuit (.relay), or file.py:Class.
    """


@igroteka.command("list")
def list_machines() -> None:
    """Name the machines."""
    from .describe import print_catalogue

    print_catalogue()


@igroteka.command()
@takes_machine
def info(machine: str, settings: tuple[str, ...]) -> None:
    """Show a machine's rules, keys, options and indicators."""
    from .describe import print_machine

    print_machine(_load(machine, settings))


@igroteka.command()
@takes_machine
@click.option("--engine", default="rtl", metavar="rtl|gates", help="Simulate the source, or emulate the chip.")
@click.option("--port", metavar="DEVICE|auto", help="Play a flashed board instead.")
@click.option("--vcd", type=FILE, help="Record a waveform.")
@click.option("--diagram", type=FILE, help="Draw a scripted game's timing diagram, as SVG.")
@click.option("--keys", metavar="TEXT", help="Type these, print the last screen and stop.")
@click.option("--gap", type=click.IntRange(min=0), metavar="MS", help="Wait this long after each key, not until ready.")
@click.option("--json", "as_json", is_flag=True, help="Print the indicators at power-on and after each key.")
def play(machine: str, settings: tuple[str, ...], keys: str | None, gap: int | None, as_json: bool, **how: Any) -> None:
    """Play in the terminal. Ctrl-C quits."""
    from . import play

    loaded = _load(machine, settings)
    if keys is None and not sys.stdin.isatty():
        keys = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    if keys is not None:
        click.echo(play.scripted(loaded, keys, gap, as_json, **how))
    elif as_json or gap is not None or how.pop("diagram") or not sys.stdout.isatty():
        raise BadInput("without a terminal to draw on, and with --json, --gap or --diagram, play needs --keys")
    else:
        play.live(loaded, **how)


def _build(machine: "Machine", board: str, panel: dict[str, Any]) -> "Build":
    from ..boards.build import Design
    from ..boards.catalogue import find_board

    with progress() as step:
        built = Design(machine, find_board(board), step, **panel).build()
    click.echo(
        "{board}: {logic_cells} of {logic_cells_available} logic cells, {brams} of {brams_available} block RAMs, "
        "Fmax {fmax_mhz:.1f} MHz (clock {clock_mhz:g} MHz)".format(**built.report)
        + (", from the cache" if built.from_cache else "")
    )
    return built


@igroteka.command()
@takes_machine
@board_option
@takes_wiring
@click.option("--out", type=FOLDER, default="build", show_default=True, help="Where to write.")
def build(machine: str, settings: tuple[str, ...], board: str, out: Path, **panel: Any) -> None:
    """Build a bitstream."""
    from ..boards.output import OutputFolder

    folder = OutputFolder(out)
    try:
        folder.clear()
        built = _build(_load(machine, settings), board, panel)
        folder.publish(built)
    finally:
        for path, backup in folder.moved.items():
            click.echo(printable(f"{path} was not a build's own file, so it is now {backup}"))
    click.echo(printable(f"Wrote {', '.join(built.files)} and report.json to {out}"))


@igroteka.command()
@takes_machine
@board_option
@takes_wiring
@device_option
def flash(machine: str, settings: tuple[str, ...], board: str, device: str | None, **panel: Any) -> None:
    """Build if needed, and program the board."""
    from ..boards.catalogue import find_board
    from ..boards.flash import Programmer

    loaded = _load(machine, settings)
    programmer = Programmer(find_board(board), device)
    built = _build(loaded, board, panel)
    with progress() as step:
        step("Programming")
        programmer.flash(built.bitstream)
    click.echo(f"Flashed. Play it with --port auto, or in any serial terminal at {loaded.baud} baud.")


@igroteka.command()
@takes_machine
@click.argument("file", type=FILE)
def export(machine: str, settings: tuple[str, ...], file: Path) -> None:
    """Write the bare machine as Verilog (FILE.v), or a playable web page (FILE.html)."""
    if file.suffix.lower() == ".v":
        from ..boards.verilog import to_verilog as convert
    elif file.suffix.lower() in (".html", ".htm"):
        from .page import to_html as convert
    else:
        raise BadInput(f"cannot tell what to write to {file}; end its name in .v for Verilog, or .html for a page")
    with progress() as step:
        text = convert(_load(machine, settings), step)
    file.write_text(text, encoding="utf-8")
    click.echo(printable(f"Wrote {file}"))


@igroteka.command()
@takes_machine
@click.option("--out", type=FOLDER, default=".", help="Where counterexamples go.  [default: here]")
@click.option(
    "--seconds", type=click.IntRange(1, 10**5), default=60, show_default=True, help="The time for each claim."
)
@click.option("--only", default="", metavar="WORDS", help="Only the claims that have these words.")
def prove(machine: str, settings: tuple[str, ...], out: Path, seconds: int, only: str) -> None:
    """Prove a machine's claims for every sequence of inputs."""
    from ..sim import proof
    from .describe import print_verdicts

    with progress() as step:
        report = proof.prove(_load(machine, settings), out, only=only, seconds=seconds, progress=step)
    print_verdicts(report)
    if unproved := sum(it.outcome != proof.Outcome.PROVED for it in report.verdicts):
        raise Failure(f"not proved: {unproved} of the {len(report.verdicts)} claims")


@igroteka.command()
@click.argument("game", required=False)
@click.option("--moves", metavar="TEXT", help='Instead of a file: the moves, as "+1 +3 *2".')
@click.option("--end", metavar="TEXT", help='When the game ends, as ">=39".')
@click.option("--start", metavar="TEXT", help='The heaps, as "5, S".  [default: S]')
@click.option("--range", "ranges", multiple=True, metavar="S=LOW..HIGH", help="[default: S=1..inf]")
@click.option("--mover-wins-if", metavar="TEXT", help="Otherwise whoever ends the game loses.")
@click.option("--where", metavar="TEXT", default="True", help='Only these starts, as "K == 6".')
@click.option("--explain", "explained", metavar="START", help="Print this start's winning strategy.")
@click.option("--json", "as_json", is_flag=True, help="Print a row for each start.")
def solve(
    game: str | None, ranges: tuple[str, ...], where: str, explained: str | None, as_json: bool, **rules: object
) -> None:
    """Answer the exam tasks on a heap game (GAME.toml)."""
    from ..hdl.games import answers
    from ..hdl.games.rules import condition_of
    from . import solve

    loaded = solve.game_from(game, rules, ranges)
    if explained is not None:
        if as_json:
            raise BadInput("--explain prints a tree; it does not go with --json")
        click.echo("\n".join(solve.explain(loaded, explained)))
        return
    with blaming("--where"):
        chosen = condition_of(where, list(loaded.unknowns))
    found = answers.solve(loaded, chosen)
    click.echo(solve.as_json(found) if as_json else "\n".join(solve.report(found)))


@igroteka.command()
def boards() -> None:
    """Name the boards."""
    from .describe import print_boards

    print_boards()


@igroteka.command()
@board_option
@device_option
def doctor(board: str, device: str | None) -> None:
    """Say what stands between this computer and a flashed board."""
    from ..boards.catalogue import find_board
    from ..boards.doctor import examine

    findings = list(examine(find_board(board), device))
    for fine, text in findings:
        click.echo(click.style("ok       " if fine else "problem  ", fg="green" if fine else "red") + printable(text))
    if not all(it.fine for it in findings):
        raise Failure(f"the {board} cannot be flashed yet; see the problems above")


def main() -> None:
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):  # Unwind, to restore the terminal and remove temporary folders.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _frame: sys.exit(128 + number))
    try:
        sys.exit(igroteka(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(130)
    except Exception as error:
        message, status = explain(error)
        click.echo(f"igroteka: {printable(message)}", err=True)
        sys.exit(status)
