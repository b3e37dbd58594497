"""The expressions of `always`, `never` and `possible`.

A circuit's names are any words, and the parser's are not. So each goes to the parser under an alias.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import BadInput
from ..expressions import COMPARISONS, MOST_CHARACTERS, Tree, parse, substitute, terms
from .circuit import Circuit, Claim, Reference
from .names import find_name, hint, split_label
from .parts import Scope
from .statements import Statement

SETTLED, FUSE = "settled", "fuse"
CONNECTIVES = "and", "or", "not"
OPERATORS = {"and", "or", "+", "-", "*", *COMPARISONS}
ALLOWED = "use names, settled, whole numbers, + - *, comparisons, and, or, not and brackets"
LONGEST_LINE = 4 * MOST_CHARACTERS  # The parser's limit is on the line with its short aliases.


class Token(NamedTuple):
    text: str  # With the full name, if it is one.
    reference: Reference | None = None
    number: int | None = None  # What the word for a choice's position stands for.

    @property
    def is_name(self) -> bool:
        return self.reference is not None or (self.number is None and self.text in (SETTLED, FUSE))


def read_claim(statement: Statement, scope: Scope, circuit: Circuit) -> Claim:
    written = " ".join(statement.operands)
    if len(written) > LONGEST_LINE:
        raise BadInput(f"a claim has at most {LONGEST_LINE} characters, not {len(written)}; split it")
    tokens = list(_Tokenizer(scope, circuit).split(written))
    expression = "".join(token.text for token in tokens)
    references = {token.text: token.reference for token in tokens if token.reference}
    condition = _parse(tokens, written)
    return Claim(statement.line, statement.keyword, f"{statement.keyword} {expression}", condition, references)


def choice_values(positions: list[str]) -> list[int]:
    """What a choice is worth at each position: its number, if numbers name them all, or else its place from 0."""
    if all(re.fullmatch("[0-9]{1,9}", word) for word in positions):
        return [int(word) for word in positions]
    return list(range(len(positions)))


def _parse(tokens: list[Token], written: str) -> Tree:
    names = dict.fromkeys(token.text for token in tokens if token.is_name)
    aliases = {name: f"v{number}" for number, name in enumerate(names)}

    def for_parser(token: Token) -> str:
        if token.number is not None:
            return str(token.number)
        return aliases[token.text] if token.is_name else token.text

    neutral = "".join(map(for_parser, tokens))
    neutral = re.sub(r" ?([^\w ]) ?", r"\1", neutral)
    if len(neutral) > MOST_CHARACTERS:
        raise BadInput("the claim is too long; split it")
    try:
        trees = parse(neutral, aliases.values())
    except BadInput:  # Its message would have the aliases, and offer what only a heap game may use.
        raise BadInput(f"cannot read {written!r}; {ALLOWED}") from None
    signs = {term[0] for tree in trees for term in terms(tree) if isinstance(term, tuple)}
    if len(trees) != 1 or not signs <= OPERATORS:
        raise BadInput(f"cannot read {written!r}; {ALLOWED}")
    return substitute(trees[0], {alias: name for name, alias in aliases.items()})


class _Tokenizer:
    def __init__(self, scope: Scope, circuit: Circuit) -> None:
        self._scope, self._circuit = scope, circuit
        self._elements = circuit.controls | circuit.loads
        suffixes = ["9999", *(word for name in circuit.controls for word in circuit.positions(name))]
        longest_name = max(map(len, [*self._elements, *scope.arguments]), default=0)
        self._longest_label = longest_name + 1 + max(map(len, suffixes))

    def split(self, text: str) -> Iterator[Token]:
        while text:
            token, length = self._name(text) or self._other(text)
            text = text[length:]
            yield token
            if token.reference and (position := self._compared_position(token.reference, text)):
                sign, token, length = position
                text = text[length:]
                yield from (Token(sign), token)

    def _name(self, text: str) -> tuple[Token, int] | None:
        """The longest name at the start of `text`. It may have signs in it, as `K-1` has."""
        chunk = text[: self._longest_label + 1].partition(" ")[0]
        ends = [boundary.start() for boundary in re.finditer(r"(?<=.)(?:[^\w.]|$)", chunk)]
        for end in reversed(ends):
            word = chunk[:end]
            if end > self._longest_label or word.lower() in CONNECTIVES:
                continue
            if token := self._reference(word):
                if word in (SETTLED, FUSE) or word.isdecimal():
                    raise BadInput(f"{word} could also mean the element {token.text}; rename that")
                return token, end
        return None

    def _reference(self, word: str) -> Token | None:
        label = self._scope.label(word)
        for written, suffix in (label, ""), split_label(label):
            if name := find_name(written, self._elements):
                positions = self._circuit.positions(name)
                if suffix[1:].lower() in positions and suffix.startswith("."):
                    return Token(name + suffix, Reference(name, positions.index(suffix[1:].lower())))
                if not suffix or (suffix[1:].isdecimal() and not positions):
                    return Token(name + suffix, Reference(name))
        return None

    def _compared_position(self, reference: Reference, text: str) -> tuple[str, Token, int] | None:
        """The rest of `mode == auto`, where a choice is compared with the word for one of its positions."""
        found = re.match(r"( ?(?:==?|!=|≠) ?)([^ ()]+)", text)
        if not found or reference.position is not None or reference.owner not in self._circuit.controls:
            return None
        sign, word = found.groups()
        positions = self._circuit.positions(reference.owner)
        if word.lower() not in positions:
            return None
        number = choice_values(positions)[positions.index(word.lower())]
        return sign, Token(word, number=number), found.end()

    def _other(self, text: str) -> tuple[Token, int]:
        """A keyword, a number, or one sign."""
        found = re.match(r"\w[\w.]*", text)
        if not found:
            return Token(text[0]), 1
        word = found[0]
        if word.isdecimal() or word.lower() in (*CONNECTIVES, SETTLED, FUSE):
            return Token(word.lower()), len(word)
        owner, suffix = split_label(self._scope.label(word))
        if suffix and owner in self._elements:
            raise BadInput(f"{self._elements[owner].kind} {owner} has no position {suffix[1:]!r}")
        known = [*self._scope.arguments, *sorted(self._scope.names), *self._elements, SETTLED, *CONNECTIVES]
        raise BadInput(f"there is no lamp, relay, control or selector {word}; {hint(word, known)}")
