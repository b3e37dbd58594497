"""Choosing an installed programmer, and the arguments that keep it to the right board."""

import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ...hdl.errors import Failure
from ..catalogue import Board
from .devices import Device, find_devices, no_board
from .programmers import Tool

# By programmer, then by `sys.platform`.
INSTALL = {
    "iceprog": {"linux": "sudo apt install fpga-icestorm"},
    "openFPGALoader": {
        "linux": "sudo apt install openfpgaloader",
        "darwin": "brew install openfpgaloader",
        "win32": "in MSYS2, pacman -S mingw-w64-ucrt-x86_64-openFPGALoader",
    },
}


class Command(NamedTuple):
    tool: Tool
    words: list[str]  # The bitstream's name comes after them.


def cad_suite_setup() -> str:
    if sys.platform == "win32":  # Its programs need libraries from outside the bin folder.
        return "run the OSS CAD Suite's environment.bat in this window first"
    return "put the OSS CAD Suite's bin folder on PATH"


def installed_commands(board: Board) -> list[Command]:
    """Best first, and at least one."""
    commands = []
    for tool in board.programmers:
        if path := shutil.which(tool.name):
            commands.append(Command(tool, [path, *tool.arguments.split()]))
    if not commands:
        raise _no_programmer(board)
    if sys.platform == "win32" and find_devices([board.usb]):  # It has a COM port, and so its own driver.
        return [command for command in commands if not command.tool.needs_libusb] or commands
    return commands


def _no_programmer(board: Board) -> Failure:
    names = [tool.name for tool in board.programmers]
    if sys.platform == "win32":  # Prefer one that needs no change of driver.
        names = [tool.name for tool in board.programmers if not tool.needs_libusb] or names
    cures = [INSTALL[name][sys.platform] for name in names if sys.platform in INSTALL.get(name, {})]
    how = cures[0] if cures else f"it comes with the OSS CAD Suite; {cad_suite_setup()}"
    return Failure(f"no programmer found for the {board.name}; install {' or '.join(names)}: {how}")


def command_for(board: Board, device: Device | None, devices: Sequence[Device]) -> Command:
    """One that can reach none of `devices` but `device`."""
    commands = installed_commands(board)
    if device is None:  # The board may still be there, without a serial driver.
        fallback = commands[0].tool.fallback
        if fallback and find_devices([fallback]):
            raise no_board([board.usb])
        return commands[0]
    others = [other for other in devices if other != device]
    for tool, words in commands:
        selection = _selection(tool, device, others)
        if selection or not others:
            return Command(tool, words + selection)
    names = " and ".join(command.tool.name for command in commands)
    ports = ", ".join(other.console for other in others)
    raise Failure(f"{names} cannot tell the board at {device.console} from the others; unplug {ports}")


def _selection(tool: Tool, device: Device, others: Sequence[Device]) -> list[str]:
    """The arguments that single the device out, if there are any."""
    if device.address:  # Even if it seems alone: a programmer may have detached another board's serial driver.
        bus, address = device.address
        return tool.by_address.format(bus=bus, address=address).split()
    serial = device.serial_number
    if serial and others and all(other.serial_number not in (serial, None) for other in others):
        vendor, product = device.usb
        return [word.format(vendor=vendor, product=product, serial=serial) for word in tool.by_serial.split()]
    return []
