"""The programs that write a board's flash: how each is called, and how it tells that it worked."""

import re
from dataclasses import dataclass

UsbId = tuple[int, int]  # Vendor and product.

FTDI = 0x0403
FT2232H = (FTDI, 0x6010)  # It has two channels.


def usb_name(usb: UsbId) -> str:
    vendor, product = usb
    return f"{vendor:04x}:{product:04x}"


_COMPLAINT = re.compile(r"\bfail|^error|flash is blank", re.IGNORECASE)


@dataclass(frozen=True)
class Tool:
    name: str
    arguments: str = ""
    success: str = ""  # A pattern for what its last step prints. Without one, its exit status is to be trusted.
    by_address: str = ""  # The arguments that choose a board by its `bus` and `address`,
    by_serial: str = ""  # and by its `vendor`, `product` and `serial` number.
    fallback: UsbId | None = None  # What it programs unasked when the board is not there.
    needs_libusb: bool = True  # On Windows, in place of the driver that gives a COM port.

    def confirms(self, output: str) -> bool:
        """An earlier step may have failed even though the last one passed: the old design then starts again."""
        if not self.success:
            return True
        has_finished = re.search(self.success, output, re.IGNORECASE | re.MULTILINE) is not None
        return has_finished and not complaints(output)


def complaints(output: str) -> list[str]:
    return [line.strip() for line in output.splitlines() if _COMPLAINT.search(line)]


ICEPROG = Tool(
    "iceprog",
    by_address="-d d:{bus:03}/{address:03}",
    by_serial="-d s:{vendor:#06x}:{product:#06x}:{serial}",
    fallback=(FTDI, 0x6014),
)
ICESPROG = Tool("icesprog", success=r"^done\b", needs_libusb=False)
FUJPROG = Tool("fujprog", "-j flash", success=r"^Completed in", fallback=(FTDI, 0x6001), needs_libusb=False)

_BY_ADDRESS, _BY_SERIAL = "--busdev-num {bus}:{address}", "--ftdi-serial {serial}"
# Over SPI, openFPGALoader takes --ftdi-serial and ignores it.
OPENFPGALOADER_ICE40 = Tool("openFPGALoader", "-b ice40_generic --verify", r"CDONE:?\s*Done", _BY_ADDRESS)
OPENFPGALOADER_ULX3S = Tool("openFPGALoader", "-b ulx3s -f --verify", r"Refresh:\s*DONE", _BY_ADDRESS, _BY_SERIAL)
# Gowin's internal flash cannot be read back, so the checksum of the loaded design stands in for --verify.
OPENFPGALOADER_TANG = Tool("openFPGALoader", "-b tangnano9k -f", r"CRC check\s*:\s*Success", _BY_ADDRESS, _BY_SERIAL)
