"""What runs a machine behind a `Bench`: its source, its netlist, or a flashed board."""
