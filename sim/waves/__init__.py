"""Waveforms: which signals are recorded, and the files that they go to."""
