"""Rounds a number that the program chooses to one that reads well."""

from math import floor, log10


def round_down(value: float) -> float:
    """The nearest of 1, 2, 3, 5, 10, 20, … that is not larger."""
    exponent = floor(log10(value) + 1e-9)
    leading = value / 10.0**exponent + 1e-6
    return float(f"{max(digit for digit in (1, 2, 3, 5) if digit <= leading)}e{exponent}")
