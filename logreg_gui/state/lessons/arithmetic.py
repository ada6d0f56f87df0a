"""Works out a typed sum, such as -ln(0.25) or 1/(1 + e^-2). The text is parsed, and never run."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from logreg_gui.errors import InputError
from logreg_gui.i18n import _

MAX_LENGTH = 80
_CONSTANTS = {"e": math.e, "pi": math.pi}
# As in the lessons, log is the natural logarithm.
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "ln": math.log,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "⁄": "/", "^": "**", "√": "sqrt ", "π": " pi ", "。": "."}
)
_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?%?"
_TOKEN = re.compile(rf"{_NUMBER}|log(?:2|10)(?=\s*\()|[a-z]+|\S")


def sum_value(text: str, parse_number: Callable[[str], float]) -> float:
    """`parse_number` reads each number. Raises InputError for anything that is not a sum with a finite value."""
    raised = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^(\g<0>)", text)
    apart = re.sub(r"(\d*)([¼-¾⅐-⅞])", lambda found: f"({found[1] or 0}+{found[2]})", raised)
    plain = unicodedata.normalize("NFKC", apart).lower().translate(_SIGNS)
    try:
        if len(text) <= MAX_LENGTH:
            value = _value(ast.parse(_explicit(_TOKEN.findall(plain), parse_number), mode="eval").body)
            if math.isfinite(value):
                return value
    except InputError:
        raise
    except (SyntaxError, KeyError):
        pass
    except (ArithmeticError, ValueError):
        raise InputError(_("That sum has no value. Look for a division by 0, or the log of 0 or less.")) from None
    raise InputError(_("Type a number or a sum, such as −0.25, 1/4 or −ln(0.25)."))


def _explicit(tokens: list[str], parse_number: Callable[[str], float]) -> str:
    """The sum with the signs and brackets that people leave out, as in 2 ln 3."""
    written, before = [], ""
    for token in tokens:
        is_number = re.fullmatch(_NUMBER, token) is not None
        if not (is_number or token in _CONSTANTS or token in _FUNCTIONS or token in "+-*/()"):
            raise KeyError(token)
        word = repr(float(parse_number(token))) if is_number else token
        if before in _FUNCTIONS and (is_number or token in _CONSTANTS):
            word = f"({word})"
        elif before and before not in _FUNCTIONS and before not in "+-*/(" and token not in "+-*/)":
            if is_number and before != ")":
                raise KeyError(token)
            word = "*" + word
        written.append(word)
        before = token
    return "".join(written)


def _value(node: Any) -> float:
    match node:
        case ast.Constant(value=float(number)):
            return number
        case ast.Name(id=name):
            return _CONSTANTS[name]
        case ast.UnaryOp(op=sign, operand=operand):
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left=left, op=sign, right=right):
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
            return _FUNCTIONS[name](_value(argument))
    raise KeyError(node)
