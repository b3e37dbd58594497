"""IceStorm's reading of a bitstream under Verilator, with its answers kept in the cache."""

from importlib.resources import files

import numpy as np

from igroteka.boards.toolchain.cache import cached, digest
from igroteka.boards.toolchain.tools import tool_version
from igroteka.scripts.benchmark import verilator
from tests.support import decoded


class RememberedChip:
    """As `decoded`, which simulates every cycle and is slow.

    An answer is keyed by the bitstream, the oracle's own code and all the stimulus since power-on. Only one that is
    not in the cache is simulated, after the runs that led up to it.
    """

    def __init__(self, bitstream):
        self._chip = decoded(bitstream)
        self.inputs, self.outputs = self._chip.inputs, self._chip.outputs
        code = sorted(path.read_bytes() for path in files(verilator).iterdir() if path.is_file())
        self._key = digest([bitstream, *self.inputs, *self.outputs, *code, tool_version("yosys")])
        self._unsimulated = []

    def run(self, cycles, stimulus):
        self._key = digest([self._key, np.array([*stimulus, (cycles, 0, 0)], np.int64).tobytes()])
        self._unsimulated.append((cycles, stimulus))
        log = cached(self._key, self._catch_up)["log"]
        return np.frombuffer(log, np.int64).reshape(-1, 3)

    def _catch_up(self):
        logs = [self._chip.run(cycles, stimulus) for cycles, stimulus in self._unsimulated]
        self._unsimulated.clear()
        return {"log": logs[-1].tobytes()}
