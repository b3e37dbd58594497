"""Integer expressions, parsed once into a small tree that the solver and the chip both interpret."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import reduce
from itertools import pairwise
from typing import TypeVar, cast

from .errors import BadInput, suggest
from .language import _, grouped

T = TypeVar("T")
# A number, a name, or an operator with two operands. `prime(a)` has 0 for its second.
Tree = int | str | tuple[str, "Tree", "Tree"]
Algebra = Mapping[str, Callable[[T, T], T]]  # What each operator does to some kind of value.

MOST_CHARACTERS, MOST_TERMS, MOST_DIGITS = 500, 2000, 100
MOST_POWER_DIGITS = 1000
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.And: "and", ast.Or: "or"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
# As pasted from a task, or typed on a Russian keyboard.
_SIGNS = {"×·⋅∙∗": "*", "−–—‐": "-", "≥⩾": ">=", "≤⩽": "<=", "≠": "!=", "÷:": "/", "а": "a", "с": "c", "к": "k"}
_PLAIN = str.maketrans({sign: plain for signs, plain in _SIGNS.items() for sign in signs})


def plain(text: str) -> str:
    """In lower case, with ASCII signs and single spaces."""
    if any(unicodedata.category(character) == "No" for character in text):  # Folding would make 2² into 22.
        raise BadInput(_("{text!r} has a power or a fraction; write it with ** and //").format(text=text))
    folded = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN)
    return " ".join(folded.replace("=>", ">=").replace("=<", "<=").split())


def parse(text: str, names: Iterable[str]) -> list[Tree]:
    """The expressions in `text`, which has commas between them."""
    if len(text) > MOST_CHARACTERS:
        message = _("an expression has at most {limit} characters, not {count}")
        raise BadInput(message.format(limit=MOST_CHARACTERS, count=len(text)))
    known = {plain(name): name for name in names}
    try:
        body = ast.parse(_as_python(text, known), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise BadInput(_("cannot read {text!r}; check its brackets and signs").format(text=text)) from None
    nodes = body.elts if isinstance(body, ast.Tuple) else [body]
    lowering = _Lowering(known)
    return [lowering.lower(node) for node in nodes]


def _as_python(text: str, known: Container[str]) -> str:
    def after_digit(word: re.Match[str]) -> str:
        sign = "*" if _factors(word[1], known) else " "  # 2a is a product, and 2and is not.
        return sign + word[1]

    if "@" in plain(text) or "#" in plain(text):
        raise SyntaxError
    source = plain(text).replace(";", ",")
    source = re.sub(r"(?<![<>=!])=(?![=<>])", "==", source)
    source = re.sub(r"(?<=\d) ?([^\W\d]\w*)", after_digit, source)
    return source.replace("/^", "@")  # Python has no division that rounds up, and @ binds as tightly as one.


def _factors(word: str, known: Container[str]) -> list[str]:
    """The names that a word multiplies, as `ab` does; none if it is not made of names."""
    if word in known:
        return [word]
    is_product = len(set(word)) == len(word) and all(letter in known for letter in word)
    return list(word) if is_product and word not in ("or", "and", "not") else []


class _Lowering:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names: dict[str, Tree] = {**names, "true": 1, "false": 0}
        self._terms = 0

    def lower(self, node: ast.expr) -> Tree:
        self._terms += 1
        if self._terms > MOST_TERMS:
            raise BadInput(_("it is nested too deeply: the limit is {limit} terms").format(limit=MOST_TERMS))
        lower = self.lower
        match node:
            case ast.Constant(int(number)):
                if number >= 10**MOST_DIGITS:
                    raise BadInput(_("a number has at most {limit} digits").format(limit=MOST_DIGITS))
                return number
            case ast.Name(name):
                return self._product(name)
            case ast.UnaryOp(ast.UAdd(), operand):
                return lower(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return "-", 0, lower(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return "==", lower(operand), 0
            case ast.BinOp(op=ast.Div()):
                raise BadInput(_("/ does not say how to round; write // to round down, or /^ to round up"))
            case ast.BinOp(op=ast.BitXor()):
                raise BadInput(_("^ is not allowed; write ** for a power"))
            case ast.BinOp(left, ast.Pow(), right):
                return _power(lower(left), lower(right))
            case ast.BinOp(left, ast.MatMult(), right):
                padded = "+", lower(left), ("-", lower(right), 1)
                return "//", padded, lower(right)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)], lower(left), lower(right)
            case ast.BoolOp(word, operands):
                return join(_OPERATORS[type(word)], map(lower, operands))
            case ast.Compare(first, signs, rest) if all(type(sign) in _OPERATORS for sign in signs):
                links = zip(signs, pairwise([first, *rest]), strict=True)
                comparisons = [(_OPERATORS[type(sign)], lower(left), lower(right)) for sign, (left, right) in links]
                return join("and", comparisons)
            case ast.Call(ast.Name("min" | "max" as name), operands, []) if len(operands) > 1:
                return join(name, map(lower, operands))
            case ast.Call(ast.Name("abs"), [operand], []):
                return "max", lower(operand), ("-", 0, lower(operand))
            case ast.Call(ast.Name("prime"), [operand], []):
                return "prime", lower(operand), 0
        message = _(
            "{text!r} is not allowed; use whole numbers, + - * // % **, comparisons, "
            "and, or, not, min(a, b), max(a, b), abs(a) and prime(a)"
        )
        raise BadInput(message.format(text=ast.unparse(node)))

    def _product(self, word: str) -> Tree:
        factors = _factors(word, self._names)
        if not factors:
            cure = suggest(word, (name for name in self._names.values() if isinstance(name, str)))
            raise BadInput(_("{name!r} means nothing here; {cure}").format(name=word, cure=cure))
        return join("*", (self._names[factor] for factor in factors))


def _power(base: Tree, exponent: Tree) -> Tree:
    """A power of two numbers is worked out now, so that `10**6` counts among a game's constants."""
    if not (isinstance(base, int) and isinstance(exponent, int)):
        return "**", base, exponent
    if is_huge_power(base, exponent):
        raise BadInput(_("a power has at most {limit} digits").format(limit=grouped(MOST_POWER_DIGITS)))
    return int(base**exponent)


def is_huge_power(base: int, exponent: int) -> bool:
    """Whether the power is past the limit, without working it out."""
    return abs(base) > 1 and exponent >= MOST_POWER_DIGITS / math.log10(abs(base))


def join(sign: str, trees: Iterable[Tree]) -> Tree:
    return reduce(lambda left, right: (sign, left, right), trees)


def evaluate(tree: Tree, values: Mapping[str, T], algebra: Algebra[T], number: Callable[[int], T] | None = None) -> T:
    """`number` turns a constant into the algebra's kind of value, if the algebra does not take it as it is."""
    if isinstance(tree, str):
        return values[tree]
    if isinstance(tree, int):
        return number(tree) if number else cast(T, int(tree))
    sign, left, right = tree
    return algebra[sign](evaluate(left, values, algebra, number), evaluate(right, values, algebra, number))


def terms(tree: Tree) -> Iterator[Tree]:
    yield tree
    if isinstance(tree, tuple):
        yield from terms(tree[1])
        yield from terms(tree[2])


def substitute(tree: Tree, replacements: Mapping[Tree, Tree]) -> Tree:
    if tree in replacements:
        return replacements[tree]
    if isinstance(tree, tuple):
        sign, left, right = tree
        return sign, substitute(left, replacements), substitute(right, replacements)
    return tree


def unparse(tree: Tree) -> str:
    """As a rule would have it, with brackets round every operand that is more than a name or a number."""
    if not isinstance(tree, tuple):
        return str(tree)
    sign, left, right = tree
    if sign == "prime":
        return f"prime({unparse(left)})"
    if sign in ("min", "max"):
        return f"{sign}({unparse(left)},{unparse(right)})"
    operands = [text if text.isalnum() else f"({text})" for text in (unparse(left), unparse(right))]
    return (f" {sign} " if sign.isalpha() else sign).join(operands)
