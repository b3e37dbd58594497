"""Relay circuits: from a `.relay` file to a machine.

| Step | Files |
|---|---|
| Text to a flat `Circuit` | `reader`, with `statements`, `settings`, `parts`, `names`, `keys` and `conditions` |
| The circuit as `logic` | `compiler`, which joins the next two |
| Which rail each node takes | `network`, with `paths` and `graphs` |
| What loads in series get | `shares`, with `diagrams` and `ohm` |
| The machine | `machine`, with `signals`, `panel` and `tables` |
| What `prove` asks of it | `claims`, with `settling` and `faults` |
| Any machine's schematic | `drawing`, with `likeness` for its claim and `schematic` for its layout |
"""

from .drawing import Schematic, draw, schematic_of
from .likeness import claim_true_to_machine
from .machine import RelayCircuit

__all__ = ["RelayCircuit", "Schematic", "claim_true_to_machine", "draw", "schematic_of"]
