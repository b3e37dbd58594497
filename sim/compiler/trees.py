"""Walks and rewrites trees of nodes. The multiplexers at the top of one are the `if` and `case` of the source."""

from collections.abc import Callable, Iterable, Mapping

from .logic import mux, rebuild
from .nodes import Node, Op


def leaves(tree: Node) -> list[Node]:
    """The values that it chooses between."""
    seen = {tree: None}
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        for arm in node.args[1:] if node.op is Op.MUX else ():
            if arm not in seen:
                seen[arm] = None
                waiting.append(arm)
    return [node for node in seen if node.op is not Op.MUX]


def map_leaves(tree: Node, change: Callable[[Node], Node]) -> Node:
    """The same choice between other values, which may have another width."""
    changed: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node not in changed:
            if node.op is Op.MUX:
                condition, if_set, if_clear = node.args
                changed[node] = mux(condition, visit(if_set), visit(if_clear))
            else:
                changed[node] = change(node)
        return changed[node]

    return visit(tree)


def substituted(nodes: Iterable[Node], replacements: Mapping[Node, Node]) -> dict[Node, Node]:
    """What each node folds to, given the replacements. The nodes come after their operands."""
    new = dict(replacements)
    for node in nodes:
        if node not in new:
            new[node] = rebuild(node, [new[arg] for arg in node.args])
    return new
