"""The any/all recursion, straight from the format's description, with Python's own `eval` for expressions."""

from functools import cache

MOST = 4  # Moves that it looks ahead.


class Naive:
    def __init__(self, rules, most=MOST):
        self.rules, self.most = rules, most
        self.wins, self.loses = cache(self._wins), cache(self._loses)
        self.credit = rules.get("counting", "credited") == "credited"

    def value(self, text, heaps):
        return eval(text, dict(zip("abc", heaps, strict=False)))

    def start(self, **unknowns):
        return tuple(eval(str(it), unknowns) for it in self.rules["start"]), frozenset(), None, None

    def over(self, state):
        return self.value(self.rules["end"], state[0])

    def good(self, state):
        return self.value(self.rules.get("mover_wins_if", "True"), state[0])

    def options(self, state):
        """The state after each move of the panel, or None where it is not allowed."""
        heaps, used, last, before = state
        banned = {"opponent": last, "own": before, None: None}[self.rules.get("no_repeat")]
        for number, move in enumerate(self.rules["moves"]):
            if isinstance(move, str):
                sizes = [-(-it // int(move[2:])) if "^" in move else eval(f"({it}){move}") for it in heaps]
                found = [(*heaps[:at], it, *heaps[at + 1 :]) if it >= 0 else None for at, it in enumerate(sizes)]
            else:
                found = [self.value(move["to"] + ",", heaps) if self.value(move.get("when", "1"), heaps) else None]
            spent = used | {number} if isinstance(move, dict) and move.get("once") else used
            recent = {"opponent": (number, None), "own": (number, last), None: (None, None)}[
                self.rules.get("no_repeat")
            ]
            for after in found:
                yield (after, spent, *recent) if after and number != banned and number not in used else None

    def moves(self, state):
        return list(filter(None, self.options(state)))

    def _wins(self, state, k):
        return k > 0 and any(self.good(it) if self.over(it) else self.loses(it, k - 1) for it in self.moves(state))

    def _loses(self, state, k):
        return all(
            not self.good(it) and k >= self.credit if self.over(it) else self.wins(it, k) for it in self.moves(state)
        )

    def outcome(self, state):
        for k in range(self.most + 1):
            for letter, holds in ("W", self.wins), ("L", self.loses):
                if holds(state, k):
                    return f"{letter}{k}"
        return None

    def unlucky(self, state):
        replies = [reply for it in self.moves(state) if not self.over(it) for reply in self.moves(it)]
        return any(self.good(it) if self.over(it) else not self.moves(it) for it in replies)
