"""Where things are in the module's memory. Every value has eight bytes."""

from ..nodes import Memory, Node, Op

SLOT = 8
EVENTS, EVENT_SIZE = 2**14, 16  # The room in the stimulus, and in the log.
# An event is a cycle and a place, of four bytes each, and a value. The place of an input is its address, and
# that of an output its number.

STIMULUS = 0
LOG = STIMULUS + EVENTS * EVENT_SIZE
RESULTS = LOG + EVENTS * EVENT_SIZE  # Four bytes each: cycles, those skipped, logged events, and whether it hung.
STATE = RESULTS + 16


class Layout:
    """Gives each thing an address from `STATE` on when it is first asked for. `image` is their power-on content."""

    def __init__(self) -> None:
        self.image = bytearray()
        self._addresses: dict[object, int] = {}

    def address(self, thing: object, slots: int = 1) -> int:
        if thing not in self._addresses:
            self._addresses[thing] = STATE + len(self.image)
            values = [thing.number] if isinstance(thing, Node) and thing.op is Op.STATE else []
            if isinstance(thing, Memory):
                values, slots = thing.contents, 1 << thing.address_width
            self.image += b"".join(value.to_bytes(SLOT, "little") for value in values).ljust(slots * SLOT, b"\0")
        return self._addresses[thing]
