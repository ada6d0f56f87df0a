"""Powers of e as text. A likelihood or an odds can lie far outside the range of a float."""

from math import exp, floor, log

from logreg_gui.text.numbers import number


def exponential(power: float, digits: int = 3) -> str:
    """e to this power as text, also far outside a float's range."""
    if abs(power) < 700:
        return number(exp(power), digits)
    tens = power / log(10)
    if abs(tens) > 1e9:
        return f"exp({number(power, digits)})"
    mantissa, carry = f"{10 ** (tens - floor(tens)):.{digits - 1}e}".split("e")
    return f"{mantissa}e{floor(tens) + int(carry)}".replace("-", "−")
