"""Reads a number or a date that the user typed, by the rules for a table's cells."""

import math

from logreg_gui.errors import InputError
from logreg_gui.files.tables.cells import number
from logreg_gui.files.tables.dates import days
from logreg_gui.files.tables.limits import quoted
from logreg_gui.i18n import _


def parse_number(text: str, *, whole: bool = False, percent: float = 100) -> float:
    """A finite number with either decimal mark. One that could be read in two ways, such as 45,000, is refused.

    With `whole` the answer is an exact int, so 50,000 and 50.000 have one meaning.
    A number that ends in % is divided by `percent`.
    """
    digits = text.strip().rstrip("%％").rstrip()
    is_percentage = digits != text.strip()
    digits = digits.replace("。", ".")  # what the key gives under a Chinese input method
    with_point, with_comma = number(digits, "."), number(digits, ",")
    readings = [value for value in (with_point, with_comma) if value is not None and math.isfinite(value)]
    if not readings:
        raise InputError(_("{text} is not a number.").format(text=quoted(text)))
    if whole:
        return _whole(text, readings)
    if len(set(readings)) > 1 and "." not in digits.replace("．", "."):  # the program itself writes 1.234
        message = _("{text} could be {large} or {small}. Type one of those two.")
        raise InputError(message.format(text=quoted(text), large=f"{readings[0]:.15g}", small=f"{readings[1]:.15g}"))
    return readings[0] / percent if is_percentage else readings[0]


def parse_date(text: str) -> float:
    """As days since 1970-01-01. One whose day and month could be either way round is refused."""
    readings = [value for value in {days(text), days(text, day_first=False)} if value is not None]
    if len(readings) != 1:
        raise InputError(_("{text} is not clearly a date. Type it as in 2024-01-31.").format(text=quoted(text)))
    return readings[0]


def _whole(text: str, readings: list[float]) -> int:
    value = max(readings, key=abs)
    if not value.is_integer():
        raise InputError(_("{text} is not a whole number.").format(text=quoted(text)))
    return int(text) if text.strip().isdecimal() else int(value)  # a float would round a long seed
