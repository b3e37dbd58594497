"""The `gates` engine: a compiler from iCE40 cells to WebAssembly, and what runs its output.

cells -> netlist -> coasting, units -> formula, emit -> chip -> engine
"""
