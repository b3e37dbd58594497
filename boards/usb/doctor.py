"""What stands between this computer and a flashed board."""

import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from ...hdl.errors import Failure
from ..catalogue import Board
from .command import command_for, installed_commands
from .devices import ZADIG, Device, choose_device, find_devices, no_board
from .programmers import FT2232H, Tool, UsbId, usb_name


class Finding(NamedTuple):
    fine: bool
    text: str


def permission_cure(usb: UsbId) -> str:
    vendor, product = usb
    rule = f'ATTRS{{idVendor}}=="{vendor:04x}", ATTRS{{idProduct}}=="{product:04x}", MODE="0660", TAG+="uaccess"'
    return f"put the line {rule} in /etc/udev/rules.d/53-igroteka.rules, and plug the board in again"


def examine(board: Board, chosen: str | None = None) -> Iterator[Finding]:
    """It goes on past a problem, so that one run tells all that must be put right."""
    devices = find_devices([board.usb])
    device = command = None
    try:
        device = choose_device(devices, board.name, chosen)
        if device is None:
            raise no_board([board.usb])
        yield Finding(True, f"a board is plugged in (USB {usb_name(device.usb)})")
    except Failure as failure:
        yield Finding(False, str(failure))
    try:
        command = command_for(board, device, devices) if device else installed_commands(board)[0]
        yield Finding(True, f"the programmer is {command.words[0]}")
    except Failure as failure:
        yield Finding(False, str(failure))
    if device is None:
        return
    if sys.platform == "linux":
        yield from _permissions(device)
    if sys.platform == "win32" and command:
        yield from _driver(board, device, command.tool)
    others = "".join(f", not {port}" for port in device.ports[:-1])
    yield Finding(True, f"the console is {device.console}{others}")


def _permissions(device: Device) -> Iterator[Finding]:
    paths = filter(None, [device.node, device.console])
    if barred := [path for path in paths if not os.access(path, os.R_OK | os.W_OK)]:
        yield Finding(False, f"no permission for {' and '.join(barred)}; {permission_cure(device.usb)}")


def _driver(board: Board, device: Device, tool: Tool) -> Iterator[Finding]:
    """A channel is a COM port only while it has FTDI's driver, through which libusb cannot reach it."""
    if not tool.needs_libusb:
        return
    if device.usb != FT2232H:  # Its one channel is both the programmer's and the console's.
        better = " or ".join(other.name for other in board.programmers if not other.needs_libusb)
        yield Finding(
            False,
            f"{tool.name} cannot use FTDI's driver, and Zadig would take the console's port away; "
            f"install {better}, which comes with the OSS CAD Suite",
        )
    elif len(device.ports) > 1:
        yield Finding(False, f"the programmer needs another driver; {ZADIG}")
