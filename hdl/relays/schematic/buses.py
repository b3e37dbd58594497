"""The vertical wires in one channel, and the tracks that keep them apart."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Bus:
    """A net's vertical wire. Wires leave it to the left and to the right, on rows that are listed from the top."""

    left_rows: list[int] = field(default_factory=list)
    right_rows: list[int] = field(default_factory=list)
    track: int = 0  # Counted from the left of the channel.

    @property
    def top(self) -> int:
        return min(self.left_rows + self.right_rows)

    @property
    def bottom(self) -> int:
        return max(self.left_rows + self.right_rows)


def assign_tracks(buses: list[Bus]) -> int:
    """Orders the buses by inserting each where it crosses the fewest wires. Returns the number of crossings."""
    ordered: list[Bus] = []
    total = 0
    span = {bus: range(bus.top, bus.bottom + 1) for bus in buses}

    def crossings(left: Bus, right: Bus) -> int:
        over_left = sum(row in span[left] for row in right.left_rows)
        over_right = sum(row in span[right] for row in left.right_rows)
        return over_left + over_right

    for bus in buses:
        costs = [sum(crossings(bus, other) for other in ordered)]
        for other in ordered:
            costs.append(costs[-1] - crossings(bus, other) + crossings(other, bus))
        total += min(costs)
        ordered.insert(costs.index(min(costs)), bus)

    tall = [bus for bus in ordered if len(span[bus]) > 1]  # The others are straight wires, and need no track.
    for place, bus in enumerate(tall):
        beside = [other for other in tall[:place] if bus.top in span[other] or other.top in span[bus]]
        bus.track = max((other.track + 1 for other in beside), default=0)
    return total
