"""What stands between this computer and a flashed board."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...hdl.errors import Failure
from ..catalogue import BOARDS, FT2232H, Board
from .devices import Device, find_devices

# By programmer, then by `sys.platform`.
INSTALL = {
    "iceprog": {"linux": "sudo apt install fpga-icestorm"},
    "openFPGALoader": {
        "linux": "sudo apt install openfpgaloader",
        "darwin": "brew install openfpgaloader",
        "win32": "in MSYS2, pacman -S mingw-w64-ucrt-x86_64-openFPGALoader",
    },
}
ELSEWHERE = "it comes with the OSS CAD Suite, whose bin folder must be on PATH"


class Finding(NamedTuple):
    fine: bool
    text: str


def usb_id(usb: tuple[int, int]) -> str:
    return f"{usb[0]:04x}:{usb[1]:04x}"


def find_programmer(board: Board) -> list[str]:
    """The command that takes a bitstream's name as its last argument."""
    commands = [it.split() for it in board.programmers]
    for name, *arguments in commands:
        if path := shutil.which(name):
            return [path, *arguments]
    names = [name for name, *_ in commands]
    how = next(filter(None, (INSTALL.get(name, {}).get(sys.platform) for name in names)), ELSEWHERE)
    raise Failure(f"no programmer found for the {board.name}; install {' or '.join(names)}: {how}")


def the_only(devices: Sequence[Device], wanted: str, option: str) -> Device:
    if not devices:
        raise Failure(f"no board is plugged in (USB {wanted}); plug it in, with a cable that carries data")
    if len(devices) > 1:
        names = ", ".join(it.console for it in devices)
        raise Failure(f"several boards or FTDI devices are plugged in; choose from {names} with {option}")
    return devices[0]


def console_port() -> str:
    return the_only(
        find_devices(), ", ".join(dict.fromkeys(usb_id(it.usb) for it in BOARDS.values())), "--port"
    ).console


def devices_of(board: Board, chosen: str | None) -> list[Device]:
    """`chosen` is one of a device's serial ports, or its serial number."""
    devices = [it for it in find_devices() if it.usb == board.usb]
    matching = [it for it in devices if chosen is None or chosen in (*it.ports, it.serial_number)]
    if chosen is not None and not matching:
        there = ", ".join(it.console for it in devices) or "none"
        raise Failure(f"no {board.name} is at {chosen}; --device takes a board's serial port, and there are: {there}")
    return matching


def permission_cure(usb: tuple[int, int] = FT2232H) -> str:
    rule = f'ATTRS{{idVendor}}=="{usb[0]:04x}", ATTRS{{idProduct}}=="{usb[1]:04x}", MODE="0660", TAG+="uaccess"'
    return f"put the line {rule} in /etc/udev/rules.d/53-igroteka.rules, and plug the board in again"


def examine(board: Board, chosen: str | None = None) -> Iterator[Finding]:
    try:
        yield Finding(True, f"the programmer is {find_programmer(board)[0]}")
    except Failure as failure:
        yield Finding(False, str(failure))
    try:
        device = the_only(devices_of(board, chosen), usb_id(board.usb), "--device")
    except Failure as failure:
        yield Finding(False, str(failure))
        return
    yield Finding(True, f"a board is plugged in (USB {usb_id(device.usb)})")
    paths = [it for it in (device.node, device.console) if it and sys.platform == "linux"]
    if barred := [str(it) for it in paths if not os.access(it, os.R_OK | os.W_OK)]:
        yield Finding(False, f"no permission for {' and '.join(barred)}; {permission_cure(device.usb)}")
    if sys.platform == "win32" and len(device.ports) > 1:  # The first channel is a COM port only with FTDI's driver.
        yield Finding(False, "the programmer needs another driver; in Zadig, give interface 0, and only that, libusbK")
    others = "".join(f", not {it}" for it in device.ports[:-1])
    yield Finding(True, f"the console is {device.console}{others}")
