"""What a machine declares. Key decoder, screen, waveforms and pins are all derived from it."""

from .captions import Caption
from .controls import DOWN, LEFT, RIGHT, SPACE, UP, Button, Choice, Control, Keypad, Toggle
from .indicators import Armature, Fitting, Grid, Indicator, Lamp, Number, Raw, Reading, Scalar, State
from .layout import Board, Cell, Group, Item, Layout, Note, Stack, When
from .look import Look
from .machine import Machine
from .options import Options, option
from .panel import Panel
from .phrase import Phrase

__all__ = [
    "DOWN",
    "LEFT",
    "RIGHT",
    "SPACE",
    "UP",
    "Armature",
    "Board",
    "Button",
    "Caption",
    "Cell",
    "Choice",
    "Control",
    "Fitting",
    "Grid",
    "Group",
    "Indicator",
    "Item",
    "Keypad",
    "Lamp",
    "Layout",
    "Look",
    "Machine",
    "Note",
    "Number",
    "Options",
    "Panel",
    "Phrase",
    "Raw",
    "Reading",
    "Scalar",
    "Stack",
    "State",
    "Toggle",
    "When",
    "option",
]
