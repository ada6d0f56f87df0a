import random
from math import exp, isfinite, log, pi, sqrt

import pytest

from logreg_gui.errors import InputError
from logreg_gui.files.tables import parse_number
from logreg_gui.state.lessons.arithmetic import sum_value

SUMS = {
    "-ln(0.25)": -log(0.25),
    "−log 0,25": -log(0.25),
    "1/(1 + e^-2)": 1 / (1 + exp(-2)),
    "2 ln 3 + 1": 2 * log(3) + 1,
    "-1 + 2·2 + 1×(−1.5)": 1.5,
    "-2^2": -4,
    "3(1-.5)(2)": 3,
    "e⁻² + 1½": exp(-2) + 1.5,
    "√2π": sqrt(2) * pi,
    "25%": 0.25,
    "1e-3": 0.001,
    "log10(100)": 2,
    "－ln（０.５）": log(2),
}


@pytest.mark.parametrize("text", SUMS)
def test_a_sum_is_worked_out(text):
    assert sum_value(text, parse_number) == pytest.approx(SUMS[text])


@pytest.mark.parametrize(
    "text", ["", "abc", "1 2", "1/0", "ln(0)", "(-8)^0.5", "9^9^9^9", "ln", "(1", "7//2", "print(1)", "e.real", "()"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        sum_value(text, parse_number)


def test_any_typing_gives_a_number_or_a_refusal():
    rng, values = random.Random(0), []
    for _ in range(3000):
        text = "".join(rng.choices([*"0123.,+-*/^() e%²½", "ln", "exp", "1e308"], k=rng.randint(1, 8)))
        try:
            values.append(sum_value(text, parse_number))
        except InputError:
            continue
    assert len(values) > 100 and all(map(isfinite, values))
