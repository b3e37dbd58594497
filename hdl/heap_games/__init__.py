"""Heap games in plain Python: their rules and their solver. Nothing here imports Amaranth."""
