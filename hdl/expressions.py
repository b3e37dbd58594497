"""Integer expressions, parsed once into a small tree that the solver and the chip both interpret."""

import ast
import operator
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

from .errors import BadInput, suggest

Tree = int | str | tuple[str, "Tree", "Tree"]  # A number, a name, or an operator with two operands.
Algebra = Mapping[str, Callable[[Any, Any], Any]]

MOST_CHARACTERS, MOST_TERMS, MOST_DIGITS = 500, 2000, 100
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
        raise BadInput(f"{text!r} has a power or a fraction; write it with * and //")
    folded = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN)
    return " ".join(folded.replace("=>", ">=").replace("=<", "<=").split())


def parse(text: str, names: Iterable[str]) -> list[Tree]:
    """The expressions in `text`, which has commas between them."""
    if len(text) > MOST_CHARACTERS:
        raise BadInput(f"an expression has at most {MOST_CHARACTERS} characters, not {len(text)}")
    known = {plain(name): name for name in names}
    source = plain(text).replace(";", ",")
    source = re.sub(r"(?<![<>=!])=(?![=<>])", "==", source)
    source = re.sub(  # 2a is 2*a.
        r"(?<=\d) ?([^\W\d]\w*)", lambda word: ("*" if _factors(word[1], known) else " ") + word[1], source
    )
    try:
        if "@" in source or "#" in source:
            raise SyntaxError
        body = ast.parse(source.replace("/^", "@"), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise BadInput(f"cannot read {text!r}; check its brackets and signs") from None
    lower = _Lowering(known).lower
    return [lower(it) for it in (body.elts if isinstance(body, ast.Tuple) else [body])]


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
            raise BadInput(f"it is nested too deeply: the limit is {MOST_TERMS} terms")
        lower = self.lower
        match node:
            case ast.Constant(int(number)):
                if number >= 10**MOST_DIGITS:
                    raise BadInput(f"a number has at most {MOST_DIGITS} digits")
                return number
            case ast.Name(name):
                if not (factors := _factors(name, self._names)):
                    cure = suggest(name, (it for it in self._names.values() if isinstance(it, str)))
                    raise BadInput(f"{name!r} means nothing here; {cure}")
                return join("*", (self._names[factor] for factor in factors))
            case ast.UnaryOp(ast.UAdd(), operand):
                return lower(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return "-", 0, lower(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return "==", lower(operand), 0
            case ast.BinOp(_, ast.Div(), _):
                raise BadInput("/ does not say how to round; write // to round down, or /^ to round up")
            case ast.BinOp(left, ast.MatMult(), right):
                return "//", ("+", lower(left), ("-", lower(right), 1)), lower(right)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)], lower(left), lower(right)
            case ast.BoolOp(word, operands):
                return join(_OPERATORS[type(word)], map(lower, operands))
            case ast.Compare(first, signs, rest) if all(type(sign) in _OPERATORS for sign in signs):
                pairs = zip(signs, pairwise([first, *rest]), strict=True)
                return join("and", ((_OPERATORS[type(sign)], lower(a), lower(b)) for sign, (a, b) in pairs))
            case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as operands, []):
                return join(name, map(lower, operands))
            case ast.Call(ast.Name("abs"), [operand], []):
                return "max", lower(operand), ("-", 0, lower(operand))
        raise BadInput(
            f"{ast.unparse(node)!r} is not allowed; use whole numbers, + - * // %, comparisons, "
            "and, or, not, min(a, b), max(a, b) and abs(a)"
        )


def join(sign: str, trees: Iterable[Tree]) -> Tree:
    return reduce(lambda left, right: (sign, left, right), trees)


def evaluate(tree: Tree, values: Mapping[str, Any], algebra: Algebra, number: Callable[[int], Any] = int) -> Any:
    if isinstance(tree, tuple):
        sign, left, right = tree
        return algebra[sign](evaluate(left, values, algebra, number), evaluate(right, values, algebra, number))
    return values[tree] if isinstance(tree, str) else number(tree)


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


def divides_by_zero(tree: Tree) -> Tree:
    """An expression that is true where this one has no value. `and` and `or` guard their right sides."""
    if not isinstance(tree, tuple):
        return 0
    sign, left, right = tree
    risks = [divides_by_zero(left), divides_by_zero(right)]
    if sign in ("and", "or") and risks[1]:
        risks[1] = "and", ("!=" if sign == "and" else "==", left, 0), risks[1]
    if sign in ("//", "%") and not (isinstance(right, int) and right):
        risks.append(("==", right, 0))
    return join("or", filter(None, risks)) if any(risks) else 0
