"""Replaces each wire by what drives it.

A front end meets `y = x + 1` before `x = a & b`, and so makes ADD(wire x, 1). This pass makes that
ADD(AND(a, b), 1). A wire that leads back to itself is a combinational loop.
"""

from ....hdl.errors import BadInput
from ..logic import const, rebuild
from ..netlist import Netlist
from ..nodes import Node, Wire, deep_recursion


def connect_wires(netlist: Netlist) -> Netlist:
    resolved: dict[Node, Node] = {}
    following: dict[Wire, None] = {}  # The wires on the way to the present node, in order.

    def resolve(node: Node) -> Node:
        if node not in resolved:
            resolved[node] = follow(node) if isinstance(node, Wire) else rebuild(node, [resolve(a) for a in node.args])
        return resolved[node]

    def follow(wire: Wire) -> Node:
        if wire in following:
            loop = list(following)[list(following).index(wire) :]
            places = ", ".join(list(dict.fromkeys(wire.place for wire in loop if wire.place))[:4])
            raise BadInput(f"there is a combinational loop (through {places}); put a register in it")
        following[wire] = None
        driver = resolve(wire.driver) if wire.driver else const(0, wire.width)
        del following[wire]
        return driver

    with deep_recursion():
        return netlist.map_roots(resolve)
