import random
from pathlib import Path

import pytest
from amaranth import Module

from igroteka.hdl.machines.ghosts import Steering, Targeting
from tests.hdl.machines.ghosts.twin import NAMES, WAYS, distance, steer, target
from tests.support import simulate

SIZE = 28, 35  # The arcade's bottom corners are on row 34.


def answers(cases, rules="arcade"):
    """The target and the move for each case, from the two components alone."""
    m, found = Module(), []
    m.submodules.targeting = targeting = Targeting(*SIZE, rules)
    m.submodules.steering = steering = Steering(6)
    m.d.comb += [steering.offset[axis].eq(targeting.target[axis] - targeting.at[axis]) for axis in "xy"]

    async def bench(ctx):
        for name, at, player, facing, blinky, ways, scatter in cases:
            for port, (x, y) in (targeting.at, at), (targeting.player, player), (targeting.blinky, blinky):
                ctx.set(port, {"x": x, "y": y})
            ctx.set(targeting.who.as_value(), NAMES.index(name))
            ctx.set(targeting.facing.as_value(), list(WAYS).index(facing))
            ctx.set(targeting.scatter, scatter)
            ctx.set(steering.open, sum(1 << bit for bit, way in enumerate(WAYS) if way in ways))
            await ctx.tick()
            found.append(
                ((ctx.get(targeting.target.x), ctx.get(targeting.target.y)), ctx.get(steering.way).name.lower())
            )

    simulate(m, bench)
    return found


def test_the_400_arcade_cases():
    def tile(text):
        return tuple(map(int, text.split(",")))

    rows = [line.split() for line in Path(__file__).with_name("moves.txt").read_text().splitlines()[2:]]
    cases = [(row[0], tile(row[1]), tile(row[2]), row[3], tile(row[4]), row[5].split(","), False) for row in rows]
    assert len(rows) == 400
    assert answers(cases) == [(tile(row[6]), row[7]) for row in rows]


@pytest.mark.parametrize("rules", ["arcade", "article"])
def test_random_cases_with_ties_far_targets_and_all_round_clydes_circle(rules):
    chance = random.Random(rules)

    def tile():
        return chance.choice([0, 27, chance.randrange(28)]), chance.choice([0, 35, chance.randrange(36)])

    def case(name, at, player):
        ways = chance.sample(list(WAYS), chance.randrange(1, 5))
        return name, at, player, chance.choice(list(WAYS)), tile(), ways, chance.random() < 0.1

    cases = [case(chance.choice(NAMES), tile(), tile()) for _ in range(1500)]
    near = [(x, y) for x in range(28) for y in range(36) if distance((x, y), (13, 17)) < 110]
    cases += [case(name, (13, 17), player) for player in near for name in ("blinky", "clyde")]
    goals = [target(*row[:5], SIZE, rules, row[6]) for row in cases]
    assert answers(cases, rules) == [
        (goal, steer(row[1], row[5], goal)) for row, goal in zip(cases, goals, strict=True)
    ]
