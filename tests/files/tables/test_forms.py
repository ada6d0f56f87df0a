"""A table as people save it gives the same points as the clean one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from logreg_gui.files.tables import read_number_table, read_table

HEADER = ["a", "b", "result"]


def sample(count):
    X = (np.random.default_rng(3).normal(size=(count, 2)) * [1, 3000]).round(2)
    return X, [("Mild", "None")[i % 2] for i in range(count)]


def joined(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def cells(X, y, spell=repr):
    return [[spell(a), spell(b), label] for (a, b), label in zip(X.tolist(), y, strict=True)]


def with_comma(value):
    return repr(value).replace(".", ",")


def grouped(thousands, decimal):
    return lambda value: f"{value:,.2f}".translate({ord(","): thousands, ord("."): decimal})


def numbered(rows, name=str):
    return [[name(i), *row] for i, row in enumerate(rows)]


def under(*above, separator=","):
    return lambda X, y: "".join(line + "\n" for line in above) + joined(cells(X, y), separator)


def spelled(spell, separator):
    return lambda X, y: joined([HEADER, *cells(X, y, spell)], separator)


NAMED = {
    "clean": under("a,b,result"),
    "semicolons": spelled(repr, ";"),
    "tabs": spelled(repr, "\t"),
    "doubled tabs": lambda X, y: "a\tb\tresult\n" + joined(cells(X, y), "\t\t"),
    "spaces": spelled(repr, " "),
    "aligned spaces": spelled(lambda value: f"{value:10.2f}", " "),
    "spaces after commas": spelled(repr, ", "),
    "spaces around commas": spelled(repr, " , "),
    "markdown": lambda X, y: "```\n" + joined([["", *row, ""] for row in [HEADER, ["---"] * 3, *cells(X, y)]], " | "),
    "windows line ends": lambda X, y: joined([HEADER, *cells(X, y)], end="\r\n") + "\x1a",
    "old mac line ends": lambda X, y: joined([HEADER, *cells(X, y)], end="\r"),
    "doubled line ends": lambda X, y: joined([HEADER, *cells(X, y)], end="\r\r\n"),
    "no last line end": lambda X, y: joined([HEADER, *cells(X, y)]).rstrip(),
    "trailing separator": lambda X, y: joined([HEADER, *cells(X, y)], end=",\n"),
    "trailing separator in the rows alone": lambda X, y: "a,b,result\n" + joined(cells(X, y), end=",\n"),
    "empty rows": lambda X, y: ",,\n" + joined([HEADER, *cells(X, y)], end="\n,,\n , , \n"),
    "all quoted": lambda X, y: joined([[f'"{cell}"' for cell in row] for row in [HEADER, *cells(X, y)]]),
    "title": under("Lab 3, spring term", "", "a,b,result"),
    "title as wide as the table": under("Lab 3, spring, group B", "a,b,result"),
    "title padded by a spreadsheet": under("Lab 3,,", "Year,2024,", ",,", "a,b,result"),
    "prose": under("Data on 35 patients, 1 = yes and 0 = no,", "from chapter 5", "", "a b result", separator=" "),
    "long comment": under(*[f'# note {i}, "seed 7, 8' for i in range(400)], "a,b,result"),
    "comments between": lambda X, y: joined([HEADER, *cells(X, y)], end="\n# checked, 1, 2\n"),
    "commented header": under("# a b result", separator=" "),
    "commented header with commas": under("#a,b,result"),
    "commented header in another separator": under("# a b result"),
    "units": under("a,b,result", "cm,kg,"),
    "dashes for no units": under("a,b,result", "-,-,"),
    "units in brackets": under("a,b,result", "[m/s],(1/min),[-]"),
    "unheard-of units": under("a,b,result", "furlongs,firkins,"),
    "units and a key to the labels": under("a,b,result", "dollars,years,verdict"),
    "orange": under("a\tb\tresult", "continuous\tcontinuous\tMild None", "\t\tclass", separator="\t"),
    "declared separator": lambda X, y: "sep=;\n" + spelled(with_comma, ";")(X, y),
    "decimal commas": spelled(with_comma, ";"),
    "decimal commas and tabs": spelled(with_comma, "\t"),
    "decimal commas and spaces": spelled(with_comma, " "),
    "decimal commas in quotes": spelled(lambda value: f'"{with_comma(value)}"', ","),
    "english thousands": spelled(lambda value: f'"{value:,.2f}"', ","),
    "german thousands": spelled(grouped(".", ","), ";"),
    "french thousands": spelled(grouped("\u202f", ","), ";"),
    "spaced thousands and tabs": spelled(grouped(" ", ","), "\t"),
    "swiss thousands": spelled(grouped("'", "."), ";"),
    "exponents": spelled(lambda value: f"{value:+.18E}", ","),
    "typeset minus": spelled(lambda value: repr(value).replace("-", "−"), ","),
    "letter case": lambda X, y: under("a,b,result")(X, [s.upper() if i % 5 == 0 else s for i, s in enumerate(y)]),
    "pandas index": lambda X, y: joined([["", *HEADER], *numbered(cells(X, y))]),
    "id column": lambda X, y: joined([["Student ID", *HEADER], *numbered(cells(X, y), lambda i: str(7 * i + 90))]),
    "r row names": lambda X, y: joined([HEADER, *numbered(cells(X, y), lambda i: f'"car {i}"')], " "),
    "dates in words": lambda X, y: joined([["when", *HEADER], *numbered(cells(X, y), "{} May 2024 at 9".format)]),
    "lists in a cell": lambda X, y: joined([["tags", *HEADER], *numbered(cells(X, y), "3;4;5;{}".format)]),
    "label first": lambda X, y: joined([row[2:] + row[:2] for row in [HEADER, *cells(X, y)]]),
    "remarks on several lines": lambda X, y: joined(
        [[*HEADER, "remark"], *([*row, f'"seen, ""twice""\nby {i}"'] for i, row in enumerate(cells(X, y)))]
    ),
}
UNNAMED = {
    "clean": under(),
    "title": under("Lab 3, spring term"),
    "spaces": under(separator=" "),
    "decimal commas": lambda X, y: joined(cells(X, y, with_comma), ";"),
    "row numbers": lambda X, y: joined(numbered(cells(X, y))),
    "pandas' own names": under("0,1,2"),
    "pandas' own names and index": lambda X, y: ",0,1,2\n" + joined(numbered(cells(X, y))),
}


def check(source, X, y, axes):
    table = read_table(source)
    points, dropped = table.points(table.choose())
    assert (dropped, points.feature_names) == (0, axes)
    assert_array_equal(points.X, X)
    assert points.labels[points.y].tolist() == y


@pytest.mark.parametrize("count", [12, 9000], ids=["short", "several blocks"])
@pytest.mark.parametrize("form", NAMED)
def test_with_a_header(form, count):
    X, y = sample(count)
    check(NAMED[form](X, y).encode(), X, y, ("a", "b"))


@pytest.mark.parametrize("form", UNNAMED)
def test_without_a_header(form):
    X, y = sample(12)
    check(UNNAMED[form](X, y), X, y, ("x₁", "x₂"))


@pytest.mark.parametrize(
    ("encoding", "names", "labels"),
    [
        ("utf-8", ("Größe", "密度"), ["é", "是"]),
        ("utf-8-sig", ("a", "b"), ["no", "yes"]),
        ("utf-16", ("Größe", "Höhe"), ["ja", "nein"]),
        ("utf-16-le", ("a", "b"), ["no", "yes"]),
        ("cp1252", ("Größe", "Höhe"), ["bestanden", "ungenügend"]),
        ("gbk", ("密度", "含糖率"), ["否", "是"]),
        ("gbk", ("a", "b"), ["否", "是"]),
    ],
)
def test_encodings(encoding, names, labels):
    X, y = sample(12)[0], labels * 6
    check(joined([[*names, "label"], *cells(X, y)]).encode(encoding), X, y, names)


@pytest.mark.parametrize("separator", [", ", " ,", " , "])
def test_whole_numbers_beside_commas_have_no_decimal_comma(separator):
    check("5,2,x\n3,4,y\n".replace(",", separator), [[5, 2], [3, 4]], ["x", "y"], ("x₁", "x₂"))


@pytest.mark.parametrize("above", ["Details,,Other", "Lab 3, spring, group B"])
def test_a_heading_over_the_header_of_numbered_classes(above):
    X, y = sample(12)[0], [0, 1] * 6
    check(under(above, "x1,x2,y")(X, list(map(str, y))), X, y, ("x1", "x2"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32"])
def test_a_long_file_in_a_wide_encoding(encoding):
    X, y = sample(9000)
    check(under("a,b,result")(X, y).encode(encoding), X, y, ("a", "b"))


def test_the_only_accent_comes_late():
    X, y = sample(20_000)
    y[-1] = "Légère"
    check(under("a,b,result")(X, y).encode(), X, y, ("a", "b"))


def test_the_encoding_can_be_chosen():
    table = read_table("a,b,c\n1,2,да\n3,4,нет\n".encode("koi8-r"), encoding="koi8-r")
    assert (table.encoding, table.columns[2].classes) == ("koi8-r", ("да", "нет"))


def test_aligned_columns_may_hold_spaces():
    X, y = sample(12)[0], ["Iris setosa", "Iris virginica"] * 6
    rows = [["sepal length", "sepal width", "species"], *cells(X, y)]
    check(joined([[cell.ljust(15) for cell in row] for row in rows], ""), X, y, ("sepal length", "sepal width"))


@pytest.mark.parametrize("header", ["2019,2020,result", "age,2020,label", "Na,K,drug", "x1,x2,y", "# of rooms,%,sold"])
def test_a_header_that_looks_like_something_else(header):
    X, y = sample(12)[0], ["n", "y"] * 6
    check(under(header)(X, y), X, y, tuple(header.split(",")[:2]))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    rows=st.lists(
        st.tuples(st.floats(-1e9, 1e9), st.integers(-5, 5000), st.sampled_from(["no", "yes", "class 3"])),
        min_size=1,
        max_size=12,
    ),
    separator=st.sampled_from([",", ";", "\t", "|", ", "]),
    title=st.sampled_from(["", "My data\n", "# seed 1\n\n"]),
    header=st.booleans(),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_any_plain_table(rows, separator, title, header, end):
    written = [HEADER] * header + [[f"{a:.17e}", str(b), label] for a, b, label in rows]
    axes = ("a", "b") if header else ("x₁", "x₂")
    check(title + joined(written, separator, end), [row[:2] for row in rows], [row[2] for row in rows], axes)


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n0.5,-1,2e-3\n",
        "t0 t1 t2\n0 0 0\n0.5 -1 0.002\n",
        "θ₀;θ₁;θ₂\n0;0;0\n0,5;-1;0,002",
        "[0. 0. 0.]\n[ 0.5   -1.     0.002]\n",
        "[0, 0, 0]\n[0.5, -1, 0.002]\n",
    ],
)
def test_a_table_of_numbers(text):
    assert_array_equal(read_number_table(text).values, [[0, 0, 0], [0.5, -1, 0.002]])


def test_a_table_of_numbers_has_names_and_no_gaps():
    assert read_number_table("step,cost\n0,0.7\n1,0.6\n").names == ("step", "cost")
    with pytest.raises(ValueError, match="row 3, column “cost” has no value"):
        read_number_table("step,cost\n0,0.7\n1,\n2,0.5\n")
