import pytest

from logreg_gui.errors import InputError
from logreg_gui.files.tables import parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,25", 0.25),
        ("0,125", 0.125),
        ("０．５", 0.5),
        ("1.234,5", 1234.5),
        ("2.345,5", 2345.5),
        ("1,234.5", 1234.5),
        ("1,234,567", 1234567),
        ("45 000", 45000),
        ("1.234", 1.234),
        (" −1e-3 ", -0.001),
        ("25 %", 0.25),
    ],
)
def test_a_typed_number(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [("45,000", "45000 or 45"), ("1，250", "1250 or 1.25"), ("", "not a"), ("inf", "not a"), ("1,2,3", "not a")],
)
def test_what_is_ambiguous_or_no_number_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_number(text)


def test_a_whole_number_is_exact_and_has_one_meaning():
    assert [parse_number(text, whole=True) for text in ("50,000", "50.000", "5e4", "50000.0")] == [50_000] * 4
    assert parse_number(str(2**63 - 1), whole=True) == 2**63 - 1
    with pytest.raises(InputError, match="whole"):
        parse_number("2.5", whole=True)
