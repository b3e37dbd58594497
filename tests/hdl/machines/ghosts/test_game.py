import random

import pytest

from igroteka.hdl.console.protocol import FRAME_END
from igroteka.hdl.errors import BadInput
from igroteka.hdl.machines import Ghosts
from igroteka.hdl.machines.ghosts.modes import Modes
from tests.hdl.machines.ghosts.twin import BACK, WAYS, Twin, distance
from tests.support import ROOT, emulated, simulate

MAZE = (ROOT / "hdl/machines/ghosts/maze.txt").read_text()
SMALL = (ROOT / "examples/small_maze.txt").read_text()
KEYS = dict(zip(WAYS, "wasd", strict=True))


def dice():
    """The shift register of seed 1. No tick comes between single steps, so only draws move ghost."""
    bits = pow(3, 1001, 2**17 - 1)

    def draw():
        nonlocal bits
        offset = [(bits >> shift & 3) - (bits >> shift & 4) for shift in (0, 3)]
        bits = (bits << 1 | (bits >> 16 ^ bits >> 13) & 1) % 2**17
        return offset

    return draw


def shrewd(twin, chance):
    """Makes for the nearest food by a way that passes no hunter."""
    hunters = [ghost.at for ghost in twin.ghosts if ghost.mood == "hunting"]
    goals = [ghost.at for ghost in twin.ghosts if ghost.mood == "frightened" and ghost.at in twin.streets] or twin.food
    queue, seen = [(twin.player.at, None)], set()
    for tile, first in queue:
        if tile in goals and first:
            return first
        for way in chance.sample(exits := twin.exits(tile), len(exits)):
            if (near := twin.beside(tile, way)) not in seen and all(distance(near, hunter) > 2 for hunter in hunters):
                seen.add(near)
                queue.append((near, first or way))
    return BACK[twin.player.heading]


def play_beside_the_twin(bench, twin, steps, chance):
    bench.type("v")
    for step in range(steps):
        shown = [bench[name] for name in ("status", "score", "lives", "level", "maze")]
        assert shown == [twin.status, twin.score, twin.lives, twin.level, twin.picture()], step
        if twin.status == "over":
            break
        careless = twin.level > 1 and step % 400 > 200
        twin.desired = chance.choice(list(WAYS)) if careless else shrewd(twin, chance)
        before = twin.player.at, [(ghost.at, ghost.mood) for ghost in twin.ghosts], twin.score
        bench.type(KEYS[twin.desired] + "n")
        twin.step()
        assert all(twin.signs[actor.at] != "#" for actor in [twin.player, *twin.ghosts])
        for (was, mood), ghost in zip(before[1], twin.ghosts, strict=True):
            swapped = (was, ghost.at) == (twin.player.at, before[0]) and twin.status == "playing"
            assert not swapped or "eaten" in (mood, ghost.mood)
    return twin.events


@pytest.mark.parametrize("rules", ["arcade", pytest.param("article", marks=pytest.mark.sweep)])
def test_whole_games_match_the_twin(long_play, rules):
    twin = Twin(MAZE, dice(), rules)
    events = play_beside_the_twin(long_play(Ghosts(rules=rules)), twin, 1500, random.Random(0))
    assert events >= {"tunnel", "cleared", "caught", "over", "revived", "ate for 1600", "wave 1"}


def test_a_users_maze_matches_the_twin(play):
    bench = play(Ghosts(maze=ROOT / "examples/small_maze.txt"))
    assert play_beside_the_twin(bench, Twin(SMALL, dice()), 300, random.Random(0)) >= {"cleared", "caught"}


def test_the_waves_wait_for_a_fright_and_end_in_chase():
    modes, switches = Modes(), []

    async def bench(ctx):
        ctx.set(modes.period, 250)
        for step in range(1, 600):
            ctx.set(modes.scare, step == 10)
            for level in 1, 0, 0:
                ctx.set(modes.step, level)
                await ctx.tick()
            switches.extend([(step / 4, ctx.get(modes.scatter))] * ctx.get(modes.switched))

    simulate(modes, bench)
    assert switches == [(13, 0), (33, 1), (40, 0), (60, 1), (65, 0), (85, 1), (90, 0)]


def test_it_waits_for_a_key_then_keeps_time_and_pauses(play):
    bench = play(Ghosts())
    bench.wait(300)
    bench.type("\x1b[C")
    assert bench.until(lambda: bench["score"] == 10) == 125
    bench.wait(3 * 125)
    bench.type("p")
    bench.wait(500)
    assert bench["score"] == 40
    bench.type("r")
    assert (bench["score"], bench["status"], bench["maze"][13][14]) == (0, "ready", "dot")


def test_the_console_draws_every_step_in_colour_without_clearing():
    line = emulated("ghosts")
    line.drain(200)
    line.write(b"a")
    frames = line.drain(2100).split(FRAME_END.encode())[:-1]
    assert len(frames) >= 17 and len(set(frames)) >= 15
    assert all(b"\x1b[91mBB" in frame and b"\x1b[2J" not in frame for frame in frames)


@pytest.mark.parametrize(
    ("line", "column", "new", "words"),
    [
        (2, 27, "", "this row has 26 tiles"),
        (4, 1, ".", "the edge is open"),
        (8, 2, ".", "cut off"),
        (2, 3, "x", "'x' means nothing"),
        (18, 2, "P", "one player"),
        (1, 33, "#" * 6, "not 33 by 19"),
    ],
)
def test_a_wrong_maze_is_placed(tmp_path, line, column, new, words):
    rows = MAZE.splitlines()
    rows[line - 1] = rows[line - 1][: column - 1] + new + rows[line - 1][column:]
    (tmp_path / "maze.txt").write_text("\n".join(rows))
    with pytest.raises(BadInput, match=f"line {line}, column {column}: .*{words}"):
        Ghosts(maze=tmp_path / "maze.txt")


def test_a_maze_as_people_save_it(tmp_path):
    rows = [row.replace("_", " ").replace("o", "O").rstrip() for row in MAZE.splitlines()]
    (tmp_path / "maze.txt").write_bytes("\r\n  ".join(["\ufeff", *rows, ""]).encode())
    assert Ghosts(maze=tmp_path / "maze.txt").layout.sites == Ghosts().layout.sites
