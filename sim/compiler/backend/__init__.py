"""Writes tasks as a WebAssembly module, in the text format: `branches`, then `expressions`, `stores` and `module`."""
