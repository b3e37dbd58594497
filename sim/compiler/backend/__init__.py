"""Writes tasks as a WebAssembly module, in the text format.

A task's sinks become `branches`, its nodes `expressions`, and the two together `statements`, which end in `stores`.
`module` puts them all into the loop of `run.wat`.
"""
