"""Each pass takes a netlist and gives a simpler one, or what the back end needs to know of it."""
