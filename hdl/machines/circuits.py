"""The classic machines' circuits, as `.relay` text for their schematics. All three are reconstructions.

Names are the designators of a printed schematic, which need no translation. Each machine's notes explain them.
"""

from collections.abc import Iterable, Sequence


def knight(squares: Sequence[str], groups: Sequence[Sequence[str]]) -> str:
    """Contacts 1 and 2 of each relay are those that the magazine describes."""
    b1, b2, b3 = groups

    def group(names: Sequence[str], common: str, node: str) -> str:
        return "\n".join(f"make X.{name} {common} {node}" for name in names)

    def lamps(names: Sequence[str], common: str) -> str:
        return "\n".join(f"make X.{name} {common} at_{name}\nlamp {name} at_{name} -" for name in names)

    return f"""
        choice X {" ".join(squares)}
        button SB1 key=space
        button SB2 key=x

        break  SB2.1 + live1
        {group(b1, "live1", "B1")}
        make   SB1.1 B1 coil1
        make   P1.1  live1 coil1
        relay  P1    coil1 -

        # Without the diode, P3's hold would feed back into the group, and stand in for the plug.
        break  SB2.2 + live2
        make   P3.1  live2 coil3
        {group(b2, "live2", "B2")}
        make   P1.3  B2 anode3
        diode  anode3 coil3
        relay  P3    coil3 -
        make   P3.3  B2 armed2
        make   SB1.2 armed2 coil2
        make   P2.1  live2 coil2
        relay  P2    coil2 -

        break  SB2.3 + live3
        make   P5.1  live3 coil5
        {group(b3, "live3", "B3")}
        make   P2.3  B3 anode5
        diode  anode5 coil5
        relay  P5    coil5 -
        make   P5.3  B3 armed4
        make   SB1.3 armed4 coil4
        make   P4.1  live3 coil4
        relay  P4    coil4 -

        change P1.2 + asked1 answered1
        {lamps(b1, "asked1")}
        break  P3.2 answered1 at_f6
        lamp   f6   at_f6 -

        change P2.2 + asked2 answered2
        {lamps(b2, "asked2")}
        break  P5.2 answered2 at_g7
        lamp   g7   at_g7 -

        change P4.2 + asked3 answered3
        {lamps(b3, "asked3")}
        lamp   h8   answered3 -
        lamp   HL14 answered3 -
    """


def stepper(positions: int, objects: int, stops: Iterable[int]) -> str:
    drive = f"""
        button SB1
        switch KA
        switch KB
        switch KR

        make   SB1 + magnet
        make   KA  + turn
        break  K1  turn running
        make   KB  turn running
        make   KR  + homing
        break  S.0 homing running
        break  S   running magnet
        selector S magnet - positions={positions}
    """
    strategy = [f"make S.{stop} + stop" for stop in sorted(stops)]
    strategy.append("relay K1 stop -")

    # The wiper feeds one lamp, and the diodes pass that on to all the earlier ones.
    lamps = []
    for number in range(1, objects + 1):
        lamps += [f"make S.{number} + L{number}", f"lamp HL{number} L{number} -"]
        if number < objects:
            lamps.append(f"diode L{number + 1} L{number}")
    lamps += [f"make S.{number} + L{objects}" for number in range(objects + 1, positions)]
    return "\n".join([drive, *strategy, *lamps])


def toggle_panel(lamps: range) -> str:
    def stage(number: int) -> str:
        feed = "+" if number == lamps[0] else f"lit{number - 1}"
        return f"""
            switch SA{number}
            make   SA{number}    {feed} asked{number}
            make   KH            asked{number} coil{number}
            make   KA            {feed} coil{number}
            make   K{number}.1   {feed} held{number}
            break  SB1           held{number} coil{number}
            relay  K{number}     coil{number} -
            make   K{number}.2   + lit{number}
            lamp   HL{number}    lit{number} -
        """

    return "\n".join(["button SB1", "switch KA", "switch KH", *map(stage, lamps)])
