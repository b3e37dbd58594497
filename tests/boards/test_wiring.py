import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from igroteka.boards.catalogue import BOARDS, find_board
from igroteka.boards.toolchain.build import Design
from igroteka.boards.toolchain.cache import cached, digest
from igroteka.boards.toolchain.tools import scratch_folder
from igroteka.boards.wiring.lamp_test import LampTest
from igroteka.boards.wiring.pinmap import header_pins, pin_map
from igroteka.boards.wiring.sheet import sheet
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.sim.engines.gates import RX, TX
from tests.boards.box import Box, package_pins, pin_table
from tests.support import ROOT, assert_refused, decoded, igroteka, needs, on_a_terminal, pin_chip

ICESTICK = find_board("icestick")
# Lattice's manual for the iCEstick.
HEADERS = {
    "PMOD": "78 79 80 81 - - 87 88 90 91",
    "J1": "- - 112 113 114 115 116 117 118 119",
    "J3": "- - 62 61 60 56 48 47 45 44",
}
PULLED_UP = """
import icebox
chip = icebox.iceconfig()
chip.read_file("top.asc")
for pin, *place in chip.pinloc_db("tq144"):
    (x, y, z), = (entry[3:] for entry in chip.ieren_db() if list(entry[:3]) == place)
    (bits,) = (entry[0] for entry in chip.tile_db(x, y) if entry[1:] == ["IoCtrl", f"REN_{z}"])
    if not icebox.tileconfig(chip.tile(x, y)).match(bits):  # The bit is active low.
        print(pin)
"""


def pulled_up(bitstream):
    """The pins, as IceStorm reads them."""
    listing = cached(digest([PULLED_UP, bitstream]), lambda: {"pins": list_pull_ups(bitstream)})["pins"]
    return set(listing.decode().split())


def list_pull_ups(bitstream):
    with scratch_folder({"top.bin": bitstream}) as folder:
        subprocess.run(["iceunpack", "top.bin", "top.asc"], cwd=folder, check=True)
        environment = {"PYTHONPATH": str(Path(shutil.which("icebox_vlog")).resolve().parent)}
        return subprocess.check_output([sys.executable, "-c", PULLED_UP], cwd=folder, env=environment)


def emulated_box(name, wiring, *, lamp_test=False, board=ICESTICK):
    design = Design(load(name), board, wiring=wiring, lamp_test=lamp_test)
    names = {pin.package: f"panel_{number}__io" for number, pin in enumerate(design.pin_map.pins)}
    rows = pin_table(sheet("", board, design.pin_map)["wiring.md"]) if design.pin_map.pins else []
    box = Box(pin_chip(design.netlist()), rows, {**names, "rx": RX, "tx": TX})
    box.wait(40)
    return box


@needs("iceunpack", "icebox_vlog", "verilator")
@pytest.mark.parametrize("wiring", ["direct", "shift"])
def test_the_decoded_bitstream_plays_a_knight_game_as_the_sheet_wires_it(wiring):
    build = Design(load("knight"), ICESTICK, wiring=wiring).build()
    rows = pin_table(build.files["wiring.md"])
    inputs, outputs = package_pins(rows)
    assert all(HEADERS[on].split()[int(pin) - 1] == package for on, pin, package, _, _ in rows if package)
    assert (len(inputs), len(outputs)) == ((11, 13) if wiring == "direct" else (1, 4))
    assert pulled_up(build.bitstream) & {*inputs, *outputs} == set(inputs)

    chip = decoded(build.bitstream, [9, *inputs], [8, 99, 98, 97, 96, 95, *outputs])
    box = Box(chip, rows, {pin: f"pin_{pin}" for pin in inputs + outputs} | {"rx": "pin_9", "tx": "pin_8"})
    for square, answer in ("d2", "f6"), ("g3", "g7"), ("h4", "h8 and lost"):
        box.move(f"plug {square}", closed=True)
        assert {lamp for lamp in box.lit() if lamp[0] != "p"} == {square}
        box.press("button")
        assert {lamp for lamp in box.lit() if lamp[0] != "p"} == {answer}
        box.move(f"plug {square}", closed=False)
    assert box.outputs >> 1 & 31 == 31  # The relays, on the board's LEDs.


def test_the_console_works_beside_the_panel():
    box = emulated_box("knight", "direct")
    box.move("plug b4", closed=True)
    assert "(*) f6" in on_a_terminal(box.screen(b" "))
    box.move("plug b4", closed=False)
    assert box.lit() == {"f6"}
    box.move("plug d2", closed=True)
    assert "(*) d2" in on_a_terminal(box.screen(b"r"))  # A new game does not forget a plug that is in.


def test_a_bouncing_button_counts_once_and_numbers_are_binary():
    box = emulated_box("number-guesser", "direct")
    for answer in ["yes", "no", "yes", "yes", "no", "no", "yes"]:
        box.press(answer)
    assert sum(int(re.search(r"\d+", lamp)[0]) for lamp in box.lit() if lamp.startswith("guess")) == 77


def test_a_keypad_and_a_grid_on_shift_registers():
    box = emulated_box("tictactoe", "shift")
    for key in "123":
        box.press(f"square {key}")
    assert box.lit() == {"cells 1,1 x", "cells 1,2 x", "cells 1,3 o", "cells 2,2 o", "foul"}
    box.press("new_game")
    assert box.lit() == set()


def test_switches_of_a_relay_circuit():
    box = emulated_box(str(ROOT / "examples/relays/staircase.relay"), "direct")
    for switch, closed, lit in [
        ("upstairs", True, {"light"}),
        ("downstairs", True, set()),
        ("upstairs", False, {"light"}),
    ]:
        box.move(switch, closed=closed)
        assert box.lit() == lit


def test_the_boards_own_button_starts_a_new_game():
    box = emulated_box("knight", "none", board=find_board("icebreaker"))
    for level, expected in (1, "(*) f6"), (0, "( ) f6"):
        box.line.drive("button_0__io", level)
        assert expected in on_a_terminal(box.screen(b"d2 " if level else b"\0"))


def test_the_lamp_test_walks_every_lamp_and_shows_a_switch():
    box, walked = emulated_box("knight", "direct", lamp_test=True), []
    for _ in range(13):
        walked += box.lit()
        box.wait(500)
    assert walked == [label for _, _, _, kind, label in box.rows if kind == "lamp"]
    box.move("plug c5", closed=True)
    assert box.lit() == {walked[2]}
    assert re.findall(r"\[x\] (plug ..)", on_a_terminal(box.screen())) == ["plug c5"]


def test_a_users_names_stay_text_on_the_sheet(tmp_path):
    (tmp_path / "x.relay").write_text("lamp <b>|&] + -")
    files = sheet("<i>", ICESTICK, pin_map(load(str(tmp_path / "x.relay")).panel, ICESTICK, "shift"))
    assert "<b>|&]" in "".join(ElementTree.fromstring(files["wiring.svg"]).itertext())
    assert b"<" not in files["wiring.md"]
    assert any("&#124;" in row.label for row in pin_table(files["wiring.md"]))  # A bare | would add a column.


def test_the_icesugars_sheet_has_the_numbers_of_its_schematic():
    board = find_board("icesugar")
    schematic = {"PMOD2": "46 44 42 37 GND 3V3 3V3 GND 36 38 43 45", "PMOD3": "34 31 27 25 GND 3V3 3V3 GND 23 26 28 32"}
    pins = header_pins(board)
    assert [schematic[pin.header].split()[int(pin.number) - 1] for pin in pins] == [pin.package for pin in pins]
    assert len(pins) == 16
    assert "5 and 8 are GND, 6 and 7 3V3" in sheet_text(board)


def sheet_text(board):
    return sheet("", board, pin_map(load("knight").panel, board, "shift"))["wiring.md"].decode()


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_a_sheet_gives_the_pmod_power_pins_only_where_they_are_true(board):
    assert ("5 and 11 are GND" in sheet_text(board)) == (board.name in ("icestick", "icebreaker", "nandland-go"))


def test_the_bulbs_supply_shares_its_ground():
    assert "Pin 9 joins that supply's ground and the board's GND" in sheet_text(ICESTICK)


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_lamp_test_fits_a_terminal_and_its_contacts_can_be_told_apart(name):
    pins = pin_map(load(name).panel, find_board("ulx3s-12f"), "shift")  # The board with the most buttons.
    panel = LampTest(pins, 115_200).panel
    screen = panel.picture.text(dict.fromkeys(panel.indicators, 0))
    labels = [label.strip() for label in re.findall(r"\[ \] ([^\[\n]+)", screen)]
    assert len(screen.splitlines()) <= 24
    assert len(set(labels[: len(pins.contacts)])) == len(pins.contacts)


def test_refusals(tmp_path):
    assert_refused(igroteka("build", "bachet-lamps", "--wiring", "direct", cwd=tmp_path), 1, "has 24", "--wiring shift")
    assert_refused(igroteka("build", "knight", "--lamp-test", cwd=tmp_path), 2, "--wiring")
    assert_refused(igroteka("build", "knight", "--wiring", "drect", cwd=tmp_path), 2, "did you mean direct")
