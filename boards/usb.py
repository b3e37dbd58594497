"""Finding the board among the computer's USB devices."""

from serial.tools.list_ports import comports

from ..hdl.errors import Failure

FT2232H = (0x0403, 0x6010)


def console_port() -> str:
    """The serial port of the one board that is plugged in."""
    ports = [port for port in comports() if (port.vid, port.pid) == FT2232H]
    if not ports:
        raise Failure("no board is plugged in (USB 0403:6010); plug it in, or name its port with --port")
    if len({(port.location or "").partition(":")[0] for port in ports}) > 1:
        names = ", ".join(port.device for port in sorted(ports))
        raise Failure(f"several boards are plugged in; choose from {names} with --port")
    return str(max(ports).device)  # Channel A programs the flash, and channel B is the console.
