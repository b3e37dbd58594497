"""Proves a machine's claims for every sequence of inputs."""

from .recipes import Keys, Script
from .verdicts import Outcome, Report, Verdict, prove
from .watching import watching

__all__ = ["Keys", "Outcome", "Report", "Script", "Verdict", "prove", "watching"]
