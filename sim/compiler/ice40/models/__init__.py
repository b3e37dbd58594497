"""What each iCE40 cell does, in the nodes of a netlist. Each file has a family, and lists it as `MODELS`."""
