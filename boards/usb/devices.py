"""Finding boards among the computer's USB devices, by their serial ports."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from ...hdl.errors import Failure
from ..catalogue import BOARDS
from .programmers import FT2232H, FTDI, UsbId, usb_name

BOARD_IDS = list(dict.fromkeys(board.usb for board in BOARDS.values()))
ZADIG = "in Zadig, give interface 0, and only that, libusbK"


@dataclass(frozen=True)
class Device:
    usb: UsbId
    ports: list[str]  # In the order of their channels.
    serial_number: str | None  # Empty if it has none, and None if the system hides it.
    address: tuple[int, int] | None = None  # On Linux, its bus and its number on that bus.

    @property
    def console(self) -> str:
        """Of an FT2232H's two channels, the first programs the flash."""
        return self.ports[-1]

    @property
    def node(self) -> str | None:
        """The file that a programmer opens."""
        return "/dev/bus/usb/{:03}/{:03}".format(*self.address) if self.address else None

    def is_called(self, name: str) -> bool:
        """By a port, or by its serial number, which may have the channel's letter as Windows shows it."""
        serial_numbers = [self.serial_number + letter for letter in ("", "A", "B")] if self.serial_number else []
        return name in self.ports or name in serial_numbers


def find_devices(wanted: Collection[UsbId] = BOARD_IDS) -> list[Device]:
    """Never by description: newer iCEsticks have another."""
    ports = sorted(list_ports.comports())
    devices: list[Device] = []
    for usb in wanted:
        matching = [port for port in ports if (port.vid, port.pid) == usb]
        devices += _by_location(usb, [port for port in matching if port.location])
        devices += _by_serial_number(usb, [port for port in matching if not port.location])
    return devices


def _by_location(usb: UsbId, ports: Sequence[ListPortInfo]) -> Iterator[Device]:
    """A location is a socket, then perhaps a colon and an interface."""
    sockets = defaultdict(list)
    for port in sorted(ports, key=lambda port: port.location):
        sockets[port.location.partition(":")[0]].append(port)
    for channels in sockets.values():
        first = channels[0]
        yield Device(usb, [port.device for port in channels], first.serial_number or "", _address(first))


def _by_serial_number(usb: UsbId, ports: Sequence[ListPortInfo]) -> Iterator[Device]:
    """FTDI's driver for Windows gives no location, but adds the channel's letter to the serial number.

    For a chip with no serial number it gives a digit that other chips share. A port that cannot be
    paired for certain counts as a device of its own, so that two boards are never taken for one.
    """
    vendor, _ = usb
    chips = defaultdict(list)  # The letter and the port of each channel, by serial number.
    for port in ports:
        reported = port.serial_number or ""
        serial_number, letter = reported[:-1], reported[-1:]
        if vendor == FTDI and serial_number and letter in ("A", "B"):
            chips[serial_number].append((letter, port.device))
        else:
            yield Device(usb, [port.device], None)
    for serial_number, channels in chips.items():
        letters, names = zip(*sorted(channels), strict=True)
        if len(set(letters)) == len(letters):
            yield Device(usb, list(names), serial_number)
        else:  # Several chips share the number. Each is known by its console's port alone.
            yield from (Device(usb, [name], serial_number) for letter, name in channels if letter == letters[-1])


def _address(port: ListPortInfo) -> tuple[int, int] | None:
    if folder := getattr(port, "usb_device_path", None):
        with suppress(OSError):  # It has just been unplugged.
            return int(Path(folder, "busnum").read_text()), int(Path(folder, "devnum").read_text())
    return None


def no_board(wanted: Collection[UsbId]) -> Failure:
    ids = ", ".join(map(usb_name, wanted))
    cure = "plug it in, with a cable that carries data"
    if sys.platform == "win32":
        cure += "; if Zadig took its COM port away, uninstall that driver in Device Manager"
    return Failure(f"no board is plugged in (USB {ids}); {cure}")


def the_only(devices: Sequence[Device], option: str) -> Device:
    """`option` is the one with which a user could choose."""
    if len(devices) == 1:
        return devices[0]
    names = ", ".join(device.console for device in devices)
    message = f"several boards or FTDI devices are plugged in; choose from {names} with {option}"
    unpaired = [device for device in devices if device.usb == FT2232H and device.serial_number is None]
    if len(unpaired) > 1:
        message += f". A single board with no serial number looks the same until its driver is changed: {ZADIG}"
    raise Failure(message)


def choose_device(devices: Sequence[Device], board_name: str, chosen: str | None) -> Device | None:
    """The one that `--device` names, or else the only one, if any."""
    if chosen is None:
        return the_only(devices, "--device") if devices else None
    if matching := [device for device in devices if device.is_called(chosen)]:
        return the_only(matching, "--device")
    there = ", ".join(device.console for device in devices) or "none"
    raise Failure(f"no {board_name} is at {chosen}; --device takes a board's serial port, and there are: {there}")


def console_port() -> str:
    if devices := find_devices():
        return the_only(devices, "--port").console
    raise no_board(BOARD_IDS)
