"""Finding boards among the computer's USB devices, by their serial ports."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from serial.tools import list_ports

from ..catalogue import BOARDS


@dataclass(frozen=True)
class Device:
    usb: tuple[int, int]
    serial_number: str
    ports: list[str]  # In the order of their channels.
    node: Path | None  # On Linux, what a programmer opens.

    @property
    def console(self) -> str:
        """Of an FT2232H's two channels, the first programs the flash."""
        return self.ports[-1]


def find_devices() -> list[Device]:
    """Never by description: newer iCEsticks have another."""
    known = {board.usb for board in BOARDS.values()}
    groups = defaultdict(list)
    for port in sorted(list_ports.comports()):
        if (port.vid, port.pid) in known:
            # Windows gives no location, but adds the channel's letter to the serial number.
            groups[
                port.vid, port.pid, (port.location or "").partition(":")[0] or (port.serial_number or "")[:-1]
            ].append(port)
    devices = []
    for (vendor, product, _), ports in groups.items():
        ports.sort(key=lambda it: (it.location or "", it.serial_number or ""))
        devices.append(
            Device((vendor, product), ports[0].serial_number or "", [it.device for it in ports], _node(ports[0]))
        )
    return devices


def _node(port: Any) -> Path | None:
    with suppress(AttributeError, OSError, TypeError, ValueError):
        bus, number = (int(Path(port.usb_device_path, name).read_text()) for name in ("busnum", "devnum"))
        return Path(f"/dev/bus/usb/{bus:03}/{number:03}")
    return None
