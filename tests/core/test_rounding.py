from logreg_gui.core.rounding import round_down


def test_numbers_are_rounded_down_to_readable_values():
    assert [round_down(value) for value in (1, 1.99, 0.003, 4.9e-7, 99, 1000)] == [1, 1, 0.003, 3e-7, 50, 1000]
