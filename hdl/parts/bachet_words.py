"""What the machines for Bachet's game say of its rules."""

from ..panel import Phrase


def takes(most: int) -> str:
    return Phrase("1 to {most}", most=most) if most > 1 else "1"


def last_one(outcome: str) -> str:
    if outcome == "wins":
        return Phrase("Whoever takes the last one wins.")
    return Phrase("Whoever takes the last one loses.")


def too_many(most: int) -> str:
    return Phrase("a move takes at most {most}", most=most)
