"""The any/all recursion, straight from the format's description, with Python's own `eval` for expressions."""

from functools import cache

MOST = 5  # Moves that it looks ahead.


def prime(number):
    return number > 1 and all(number % factor for factor in range(2, number))


@cache
def compiled(text):
    return compile(text.strip(), "rule", "eval")


class Naive:
    def __init__(self, rules, most=MOST):
        self.rules, self.most = rules, most
        self.wins, self.loses = cache(self._wins), cache(self._loses)
        self.moves = cache(self._moves)
        self.credit = rules.get("counting", "credited") == "credited"

    def value(self, text, heaps, k=None):
        return eval(compiled(text), dict(zip("abc", heaps, strict=False), k=k, prime=prime))

    def start(self, **unknowns):
        return tuple(eval(str(heap), unknowns) for heap in self.rules["start"]), frozenset(), None, None

    def over(self, state):
        return self.value(self.rules["end"], state[0])

    def good(self, state):
        return self.value(self.rules.get("mover_wins_if", "True"), state[0])

    def options(self, state):
        """The state after each move of the panel, or None where it is not allowed."""
        heaps, used, last, before = state
        no_repeat = self.rules.get("no_repeat")
        banned = {"opponent": last, "own": before, None: None}[no_repeat]
        for number, move in enumerate(self.rules["moves"]):
            for k, after in self.results(move, heaps):
                made = number, k
                spent = used | {made} if isinstance(move, dict) and move.get("once") else used
                recent = {"opponent": (made, None), "own": (made, last), None: (None, None)}[no_repeat]
                yield (after, spent, *recent) if after and made != banned and made not in used else None

    def results(self, move, heaps):
        """Each value of the move's `for`, and the heaps that it leaves or None."""
        if isinstance(move, str):
            for index, heap in enumerate(heaps):
                size = -(-heap // int(move[2:])) if "^" in move else eval(f"({heap}){move}")
                yield None, (*heaps[:index], size, *heaps[index + 1 :]) if size >= 0 else None
            return
        values = [None]
        if "for" in move:
            low, high = (self.value(end, heaps) for end in move["for"].removeprefix("k =").split(".."))
            values = range(low, high + 1)
        for k in values:
            allowed = self.value(move.get("when", "1"), heaps, k)
            yield k, self.value(move["to"] + ",", heaps, k) if allowed else None

    def _moves(self, state):
        return list(filter(None, self.options(state)))

    def _wins(self, state, k):
        return k > 0 and any(
            self.good(after) if self.over(after) else self.loses(after, k - 1) for after in self.moves(state)
        )

    def _loses(self, state, k):
        return all(
            not self.good(after) and k >= self.credit if self.over(after) else self.wins(after, k)
            for after in self.moves(state)
        )

    def outcome(self, state):
        for k in range(self.most + 1):
            for letter, holds in ("W", self.wins), ("L", self.loses):
                if holds(state, k):
                    return f"{letter}{k}"
        return None

    def unlucky(self, state):
        replies = [reply for after in self.moves(state) if not self.over(after) for reply in self.moves(after)]
        return any(self.good(reply) if self.over(reply) else not self.moves(reply) for reply in replies)
