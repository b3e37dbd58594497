"""A folder of designs, each described by a `design.json`. The format is in docs/performance.md."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ...boards.catalogue import Board, find_board
from ...boards.toolchain.reading import VerilogSources
from ...hdl.errors import BadInput, blaming, suggest

SAMPLES = Path(__file__).with_name("samples")


@dataclass(frozen=True)
class Description:
    name: str
    sources: VerilogSources
    clock: str | None  # The pin, unless the design has an oscillator inside.
    pin_hz: Fraction
    core_hz: Fraction  # After any PLL.
    hold: Mapping[str, int]  # The levels of inputs that never change.
    rx: str | None  # The serial input.
    baud: int
    board: Board | None
    pcf: Path | None
    bitstream: Path  # There may be no such file.

    @property
    def oscillators(self) -> dict[str, Fraction]:
        return {self.clock: self.pin_hz} if self.clock else {}


def read_folder(folder: Path, only: Sequence[str] = ()) -> list[Description]:
    files = {file.parent.name: file for file in sorted(folder.glob("*/design.json"))}
    if not files:
        raise BadInput(f"no folder in {folder} has a design.json")
    for name in only:
        if name not in files:
            raise BadInput(f"there is no design {name} in {folder}; {suggest(name, files)}")
    return [_read(files[name]) for name in only or files]


def _read(file: Path) -> Description:
    with blaming(str(file)):
        try:
            fields = json.loads(file.read_bytes())
            sources = VerilogSources(
                folder=(file.parent / fields.get("folder", ".")).resolve(),
                files=[Path(name) for name in fields["files"]],
                top=fields["top"],
                defines={name: str(value) for name, value in dict(fields.get("defines", {})).items()},
                parameters=dict(fields.get("parameters", {})),
            )
            core_hz = Fraction(str(fields["core_mhz"])) * 1_000_000
            board = find_board(fields["board"]) if "board" in fields else None
            return Description(
                name=file.parent.name,
                sources=sources,
                clock=fields.get("clock"),
                pin_hz=Fraction(board.platform().default_clk_frequency) if board else core_hz,
                core_hz=core_hz,
                hold=dict(fields.get("hold", {})),
                rx=fields.get("rx"),
                baud=int(fields["baud"]) if "rx" in fields else 0,
                board=board,
                pcf=sources.folder / fields["pcf"] if "pcf" in fields else None,
                bitstream=file.with_name("top.bin"),
            )
        except KeyError as missing:
            raise BadInput(f"{missing} is missing") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise BadInput(str(error)) from None
