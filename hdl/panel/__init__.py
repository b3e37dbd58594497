"""What a machine declares. Key decoder, screen, waveforms and pins are all derived from it."""

from .controls import DOWN, LEFT, RIGHT, SPACE, UP, Button, Choice, Control, Keypad, Toggle
from .indicators import Grid, Indicator, Lamp, Number, Raw, Reading, Scalar, State
from .look import Look
from .machine import Machine
from .options import Options, option
from .panel import Panel

__all__ = [
    "DOWN",
    "LEFT",
    "RIGHT",
    "SPACE",
    "UP",
    "Button",
    "Choice",
    "Control",
    "Grid",
    "Indicator",
    "Keypad",
    "Lamp",
    "Look",
    "Machine",
    "Number",
    "Options",
    "Panel",
    "Raw",
    "Reading",
    "Scalar",
    "State",
    "Toggle",
    "option",
]
