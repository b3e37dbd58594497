"""The maze chase in plain Python, from its rules."""

from dataclasses import dataclass

WAYS = {"up": (0, -1), "left": (-1, 0), "down": (0, 1), "right": (1, 0)}
BACK = {"up": "down", "down": "up", "left": "right", "right": "left"}
NAMES = ["blinky", "pinky", "inky", "clyde"]
WAVES = [7, 20, 7, 20, 5, 20, 5, float("inf")]


def distance(a, b):
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def ahead(tile, way, tiles=1, *, quirk=False):
    dx, dy = (-1, -1) if quirk and way == "up" else WAYS[way]
    return tile[0] + tiles * dx, tile[1] + tiles * dy


def target(name, at, player, facing, blinky, size, rules="arcade", scatter=False):
    right, bottom = size[0] - 1, size[1] - 1
    corner = {"blinky": (right, 0), "pinky": (0, 0), "inky": (right, bottom), "clyde": (0, bottom)}[name]
    if scatter:
        return corner
    if name == "pinky":
        return ahead(player, facing, 4, quirk=True)
    if name == "inky":
        pivot = ahead(player, facing, 2, quirk=rules == "arcade")
        return 2 * pivot[0] - blinky[0], 2 * pivot[1] - blinky[1]
    if name == "clyde" and rules == "arcade":
        return player if distance(at, player) >= 64 else corner
    if name == "clyde":
        return player if distance(at, player) ** 0.5 > 9 else (right, bottom)
    return player


def steer(at, ways, goal):
    return min((way for way in WAYS if way in ways), key=lambda way: distance(ahead(at, way), goal))


@dataclass
class Actor:
    at: tuple
    heading: str = "left"
    mood: str = "hunting"
    turning: bool = False


class Twin:
    """`dice` is called for each turn of an actor, and gives the offset that a frightened ghost would aim at."""

    def __init__(self, text, dice, rules="arcade", pace=125):
        self.signs = {(x, y): sign for y, row in enumerate(text.splitlines()) for x, sign in enumerate(row)}
        self.dice, self.rules, self.pace = dice, rules, pace
        self.size = [last + 1 for last in max(self.signs)]
        (self.start,) = (tile for tile, sign in self.signs.items() if sign == "P")
        pens = [tile for tile, sign in self.signs.items() if sign == "G"]
        self.pens = (pens + pens[-1:] * 3)[:4]
        self.streets = self.flood([self.start], "#-")
        self.score, self.lives, self.level, self.events = 0, 3, 1, set()
        self.refill()

    def beside(self, tile, way):
        return tuple(coordinate % size for coordinate, size in zip(ahead(tile, way), self.size, strict=True))

    def flood(self, tiles, barred):
        """For each tile, the way back towards `tiles`."""
        found, queue = dict.fromkeys(tiles), list(tiles)
        for tile in queue:
            for way in WAYS:
                if (near := self.beside(tile, way)) not in found and self.signs[near] not in barred:
                    found[near] = BACK[way]
                    queue.append(near)
        return found

    def exits(self, tile):
        if tile in self.streets:
            return [way for way in WAYS if self.beside(tile, way) in self.streets]
        return [self.flood(self.streets, "#")[tile]]

    def refill(self):
        self.food = {tile: sign for tile, sign in self.signs.items() if sign in ".o"}
        self.place()

    def place(self):
        self.player, self.ghosts = Actor(self.start), [Actor(tile) for tile in self.pens]
        self.status, self.desired, self.beat, self.wave, self.wave_ms, self.fright_ms = "ready", "left", 0, 0, 0, 0
        for _ in range(10):
            self.dice()

    def aim(self, name, ghost):
        player, blinky = self.player, self.ghosts[0].at
        return target(name, ghost.at, player.at, player.heading, blinky, self.size, self.rules, self.wave % 2 == 0)

    def meet(self, ghost):
        if ghost.at != self.player.at or ghost.mood == "eaten":
            return False
        if ghost.mood == "frightened":
            ghost.mood, self.score, self.prize = "eaten", self.score + self.prize, self.prize * 2
            self.events.add(f"ate for {self.prize // 2}")
        else:
            self.status = "caught"
        return True

    def step(self):
        self.beat += 1
        if self.status == "caught" and self.beat > 8:
            self.place()
        elif self.status in ("ready", "playing"):
            self.status = "playing"
            self.pass_time(self.pace - 8 * (self.level - 1))
            self.move_player()
            for number, ghost in enumerate(self.ghosts):
                self.move_ghost(number, ghost, self.dice())
            for ghost in reversed(self.ghosts):
                self.meet(ghost)
            for _ in range(5):
                self.dice()
            if not self.food:
                self.level = min(7, self.level + 1)
                self.events.add("cleared")
                self.refill()
            elif self.status == "caught":
                self.lives, self.beat = self.lives - 1, 0
                self.status = "caught" if self.lives else "over"
                self.events.add(self.status)

    def pass_time(self, ms):
        if self.fright_ms > 0:
            self.fright_ms -= ms
        else:
            self.wave_ms += ms
        for ghost in self.ghosts:
            ghost.turning |= self.wave_ms >= 1000 * WAVES[self.wave]
            if self.fright_ms <= 0 and ghost.mood == "frightened":
                ghost.mood = "hunting"
        if self.wave_ms >= 1000 * WAVES[self.wave]:
            self.wave, self.wave_ms = self.wave + 1, 0
            self.events.add(f"wave {self.wave}")

    def move_player(self):
        self.dice()
        player = self.player
        open_ways = [way for way in (self.desired, player.heading) if way in self.exits(player.at)]
        if open_ways:
            way = open_ways[0]
            self.events |= {"tunnel"} if ahead(player.at, way) not in self.signs else set()
            player.at, player.heading = self.beside(player.at, way), way
        food = self.food.pop(player.at, None)
        self.score += {".": 10, "o": 50, None: 0}[food]
        if food == "o":
            self.fright_ms, self.prize = 6000, 200
            for ghost in self.ghosts:
                if ghost.mood != "eaten":
                    ghost.mood, ghost.turning = "frightened", True

    def move_ghost(self, number, ghost, offset):
        frightened = ghost.mood == "frightened"
        if ghost.mood == "eaten":
            way = self.flood(self.pens[-1:], "#")[ghost.at]
            ghost.mood = "eaten" if way else "hunting"
            self.events |= set() if way else {"revived"}
        elif self.meet(ghost) or self.beat < 16 * number or (self.beat % 2 if frightened else self.beat % 8 == 7):
            way = None
        else:
            exits, back = self.exits(ghost.at), BACK[ghost.heading]
            onwards = [way for way in exits if way != back]
            ways = [back] if ghost.turning and back in exits else onwards or exits
            goal = (ghost.at[0] + offset[0], ghost.at[1] + offset[1]) if frightened else self.aim(NAMES[number], ghost)
            way = steer(ghost.at, ways, goal)
        if way:
            ghost.at, ghost.heading, ghost.turning = self.beside(ghost.at, way), way, False

    def picture(self):
        """With the targets on."""
        cells = {tile: {"#": "wall", "-": "door"}.get(sign, "empty") for tile, sign in self.signs.items()}
        cells |= {tile: "dot" if sign == "." else "energiser" for tile, sign in self.food.items()}
        ghosts = list(zip(NAMES, self.ghosts, strict=True))[::-1]
        for name, ghost in ghosts:
            if ghost.mood == "hunting":
                aim = self.aim(name, ghost)
                mark = tuple(min(max(coordinate, 0), size - 1) for coordinate, size in zip(aim, self.size, strict=True))
                cells[mark] = f"{name}_target"
        fading = "recovering" if 6000 - self.fright_ms >= 4096 else "frightened"
        for name, ghost in ghosts:
            cells[ghost.at] = {"hunting": name, "eaten": "eyes", "frightened": fading}[ghost.mood]
        cells[self.player.at] = "caught" if self.status in ("caught", "over") else f"player_{self.player.heading}"
        return [[cells[x, y] for x in range(self.size[0])] for y in range(self.size[1])]
