"""Proves a machine's claims for every sequence of inputs."""

from .verdicts import Outcome, Report, Verdict, prove

__all__ = ["Outcome", "Report", "Verdict", "prove"]
