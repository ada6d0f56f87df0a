"""A row or a column that could be taken for something else is never misread in silence."""

import pytest

from logreg_gui.files.tables import ColumnChoice, read_table


def table_of(*above, first=str, labels=("0", "1")):
    rows = [f"{first(10 + row)},{row * 7 % 11}.5,{labels[row % 2]}" for row in range(12)]
    return read_table("\n".join([*above, *rows]))


@pytest.mark.parametrize("labels", [("0", "1"), ("no", "yes")])
@pytest.mark.parametrize("header", ["a,b,label", "a,b,c", "exam 1,exam 2,result"])
@pytest.mark.parametrize("row", ["ten,two,maybe", "nil,nil,nil"])
def test_a_first_row_of_words_is_refused_as_any_other(header, row, labels):
    table = table_of(header, row, labels=labels)
    with pytest.raises(ValueError, match=f"row 2, .*“{row.split(',')[0]}” is not a number"):
        table.points(table.choose(1, 2, 3))


def test_words_beside_a_numeric_label_are_no_header():
    table = table_of("ten,two,1")
    with pytest.raises(ValueError, match="row 1, column 1: “ten” is not a number"):
        table.points(table.choose(1, 2, 3))


@pytest.mark.parametrize("above", [("a,b,label", "ten,,"), ("ten,NA,no",)])
def test_a_first_row_with_a_word_and_a_gap_is_counted(above):
    table = table_of(*above, labels=("no", "yes"))
    points, dropped = table.points(table.choose(1, 2, 3))
    assert (len(points), dropped) == (12, 1)


def test_a_title_with_commas_is_no_header():
    table = table_of("Lab 3, spring term, first class", "a,b,c")
    assert ([column.name for column in table.columns], table.rows) == (["a", "b", "c"], 12)


@pytest.mark.parametrize("header", ["a,b,label", "a,b,c"])
@pytest.mark.parametrize("form", ["2024-01-{}", "12:{}", "{}%", "${}"])
def test_a_few_dates_or_prices_do_not_pass_for_the_label(header, form):
    table = table_of(header, first=form.format)
    assert table.guess.label == 2


def test_three_points_of_three_classes_need_no_flags():
    assert read_table("0,0,a\n0,1,b\n1,0,c").choose() == ColumnChoice((0, 1), (2,))
