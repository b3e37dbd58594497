"""Joins the chip's wires into nets, through the switches that are on."""

import numpy as np

from .chipdb import LOGIC_INPUT
from .configuration import Configuration

FIRST_NET = 2  # As Yosys numbers them.


class Routing:
    """A union-find over the wires. A net is numbered after the root of its set."""

    def __init__(self, configuration: Configuration) -> None:
        chip = configuration.chip
        self._parents: dict[int, int] = {}
        self.sinks: set[int] = set()  # The wires that a switch drives.
        for source, sink in _pips_in_use(configuration):
            self._parents[self._root(sink)] = self._root(source)
            self.sinks.add(sink)
        self.routed = {*self._parents, *self._parents.values()}  # The wires at either end of one.
        sinks = np.fromiter(self.sinks, int)
        logic_inputs = sinks[chip.wires["kind"][sinks] == LOGIC_INPUT].tolist()
        # The driven inputs of the look-up tables, by tile and name.
        self.logic_inputs = {chip.wire_name(wire): wire for wire in logic_inputs}

    def net(self, wire: int) -> int:
        return FIRST_NET + self._root(wire)

    def _root(self, wire: int) -> int:
        while (parent := self._parents.get(wire, wire)) != wire:
            wire = parent
        return wire


def _pips_in_use(configuration: Configuration) -> list[tuple[int, int]]:
    """A pip is on when its switch's bits, first one highest, equal its mask.

    The pips that nextpnr invents, to route through a look-up table or to swap its inputs, have no bits.
    """
    switches, pips = configuration.chip.switches, configuration.chip.pips
    values = np.zeros(len(switches), np.int16)
    for place in range(switches["bits"].shape[1]):  # One bit of every switch at a time.
        rows, columns = switches["bits"][:, place].T
        bit = configuration.tiles[switches["x"], switches["y"], rows, columns]
        has_bit = place < switches["size"]
        values = np.where(has_bit, values << 1 | bit, values)
    values[values == 0] = -1  # An open switch must not match the empty mask of an invented pip.
    on = pips[values[pips["switch"]] == pips["mask"]]
    return list(zip(on["source"].tolist(), on["sink"].tolist(), strict=True))
