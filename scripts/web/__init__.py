"""A machine as one web page that runs its netlist."""

from .export import to_html

__all__ = ["to_html"]
