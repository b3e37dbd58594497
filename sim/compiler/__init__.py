"""One compiler for source and netlist: from a design to a WebAssembly module that runs it, cycle for cycle.

    source/  Amaranth or Verilog --.
    ice40/   iCE40 cells ----------+--> netlist --> passes/ --> backend/ --> chip

`nodes`, `logic` and `netlist` are what all of those share. `pipeline` lists the passes in their order.
"""
