"""Which columns are used when flags name some of them, or none."""

import pytest

from logreg_gui.files.tables import ColumnChoice, UnclearColumns, read_table


def table_of(header, *makers, rows=40):
    return read_table(header + "\n" + "".join(",".join(str(make(i)) for make in makers) + "\n" for i in range(rows)))


def measured(i):
    return round(i * 7.3 % 11, 2)


def flag(i):
    return i % 2


def grade(i):
    return i % 4


def word(i):
    return ["no", "yes"][i % 2]


def kind(i):
    return "pqr"[i % 3]


def truth(i):
    return str(i % 3 == 0).upper()


@pytest.mark.parametrize(
    ("header", "makers", "features", "label", "sure"),
    [
        ("a,b,c", (measured, measured, flag), (0, 1), 2, True),
        ("a,b,c", (flag, measured, measured), (1, 2), 0, True),
        ("a,b,c", (measured, grade, flag), (0, 1), 2, True),
        ("a,b,c", (flag, measured, grade), (1, 2), 0, False),
        ("a,b,c", (measured, word, grade), (0, 2), 1, True),
        ("hours,senior,b", (measured, truth, flag), (0, 1), 2, False),
        ("target,b,c", (grade, measured, flag), (1, 2), 0, True),
        ("", (measured, flag, flag), (0, 1), 2, True),
        ("a,b", (measured, kind), (0,), 1, True),
        ("hours,b", (str, flag), (0,), 1, True),
        ("flight,a,c", (str, measured, word), (1,), 2, True),
        ("x1,x2,c", (str, measured, word), (0, 1), 2, True),
        ("PassengerId,a,b,c", (lambda i: 900 - 7 * i, measured, measured, flag), (1, 2), 3, True),
        ("name,a,b,c", ("n{}".format, measured, measured, flag), (1, 2), 3, True),
        ("x,y,weight,class", (measured, measured, measured, word), (0, 1), 3, True),
        ("x1,x2,x3,y", (measured, measured, measured, flag), (0, 1, 2), 3, True),
        ("a,b,c,d", (word, measured, measured, word), (0, 1, 2), 3, False),
        ("a,share,b,c", (measured, lambda i: f"{i * 7 % 50}%", measured, word), (0, 1, 2), 3, True),
        ("a,b,c", (measured, measured, measured), (0, 1), 2, False),
        ("a,b,c,d", (measured, flag, measured, measured), (0, 2, 3), 1, False),
        ("a,b", (measured, measured), (0,), 1, False),
        ("a,b,class", (kind, truth, word), (0, 1), 2, True),
    ],
)
def test_the_guess(header, makers, features, label, sure):
    table = table_of(header, *makers)
    assert (table.guess, table.sure) == (ColumnChoice(features, (label,)), sure)


@pytest.mark.parametrize(
    ("header", "makers", "label"),
    [
        ("PassengerId,Survived,Pclass,Sex,Age,Embarked", (str, flag, grade, word, measured, kind), "Survived"),
        ("survived,sex,age,class,adult_male,alive,alone", (flag, word, measured, kind, truth, word, truth), "survived"),
        (",default,student,balance,income", (str, word, word, measured, measured), "default"),
        ("Survived,Age,female,male", (lambda i: i % 3 // 2, measured, flag, lambda i: 1 - i % 2), "Survived"),
        ("admit,gre,gpa,rank", (flag, measured, measured, grade), "admit"),
        ("species,island,bill,sex,year", (kind, kind, measured, word, grade), "species"),
        ("sbp,famhist,age,chd", (measured, word, measured, flag), "chd"),
        ("age,default,housing,balance,y", (measured, word, word, measured, word), "y"),
        ("age,sex,hours,income", (measured, word, measured, word), "income"),
        ("mpg,cyl,vs,am,gear", (measured, grade, flag, flag, grade), "am"),
        ("age,ed,default,preddef", (measured, grade, flag, measured), "default"),
        ("gender,Married,Income,Loan_Status", (word, word, measured, word), "Loan_Status"),
    ],
)
def test_the_label_that_is_suggested_on_well_known_headers(header, makers, label):
    table = table_of(header, *makers)
    assert table.columns[table.guess.label].name == label


def test_columns_are_chosen_by_name_number_or_range():
    table = table_of('Sepal Length,"b, cm",c,d,kind', measured, measured, measured, measured, word)
    assert table.choose("sepal length", "3") == table.choose(1, "c", "kind") == ColumnChoice((0, 2), (4,))
    assert table.choose(features="d,b, cm,1").features == table.choose(features=[4, "b, cm", 1]).features == (3, 1, 0)
    assert table.choose(features="2-4").features == (1, 2, 3)
    assert table_of("a,b,c", flag, measured, grade).choose(label="a") == ColumnChoice((1, 2), (0,))
    assert table_of("a,b,c", measured, measured, flag).choose(x2="a").features == (1, 0)


def test_with_the_features_named_the_only_column_of_classes_is_the_label():
    assert table_of("a,b,c,d", measured, flag, measured, measured).choose("a", "c").label == 1


def test_all_overrides_the_names_x_and_y():
    assert table_of("x,y,w,class", measured, measured, measured, word).choose(features="all").features == (0, 1, 2)


def test_a_column_named_as_categorical_stays_usable():
    table = table_of("site_id,rooms,c", grade, lambda i: "4+" if i == 7 else i % 3, word)
    assert table.choose(label="c").features == (1,)
    points = table.points(table.choose(label="c", categorical=["site_id", "rooms"])).points
    assert points.feature_names == ("site_id", "rooms") and points.features[1].levels == ("0", "1", "2", "4+")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ((1,), "not obvious"),
        (("z",), "no column “z”"),
        ((9,), "no column “9”"),
        ((1, 1), "different"),
        (("b",), "several"),
    ],
)
def test_a_choice_that_cannot_be_made_lists_the_columns_and_flags(given, cause):
    with pytest.raises(ValueError, match=rf"(?s){cause}.*4  kind \(text, 2 different\).*--label 4 --features 1"):
        table_of("a,b,b,kind", measured, measured, measured, word).choose(*given)


def test_what_is_left_out_is_told():
    header = "id,name,cabin,ship,size,a,c"
    table = table_of(
        header, str, "n{}".format, lambda i: "" if i else 3, f"S{0}".format, "{} kg".format, measured, word
    )
    assert [(note.code, note.names) for note in table.extract(table.choose()).notes] == [
        ("id", ("id",)),
        ("many_levels", ("name",)),
        ("mostly_empty", ("cabin",)),
        ("one_level", ("ship",)),
        ("not_numbers", ("0 kg",)),
    ]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("dose,size,killed\n1.1,59,6\n1.3,60,13\n1.5,62,18\n1.9,56,48", {"labels": (2,), "trials": 1}),
        ("dose,dead,n\n1,0,20\n2,2,20\n3,9,20\n4,9,20\n5,20,20\n6,20,20", {"labels": (1,), "trials": 2}),
        ("snores,yes,no\nnever,2,130\nsome,5,60\noften,9,19", {"labels": (1,), "failures": 2}),
        ("smokes,ill,well\nnever,2,130\nsome,5,60\noften,29,19", {"labels": (1,), "failures": 2}),
        (
            "sex,dose,hit,total\nm,1,1,20\nm,2,4,20\nm,4,9,20\nf,1,0,20\nf,2,2,20\nf,4,6,20",
            {"labels": (2,), "trials": 3},
        ),
        ("dose,outcome,count\n1,0,9\n1,1,2\n2,0,5\n2,1,7\n3,1,12", {"labels": (1,), "weights": 2}),
        ("sex,people,voted\nm,31,no\nm,12,yes\nf,25,no\nf,40,yes", {"labels": (2,), "weights": 1}),
    ],
)
def test_a_table_that_looks_like_counts_asks(text, roles):
    with pytest.raises(UnclearColumns, match=r"counts.*--weights") as asked:
        read_table(text).choose()
    assert {role: getattr(asked.value.suggestion, role) for role in roles} == roles


def test_counts_are_taken_as_points_only_when_both_roles_are_named_and_then_with_a_note():
    table = read_table("dose,outcome,count\n1,0,9\n1,1,2\n2,0,5\n2,1,7")
    with pytest.raises(UnclearColumns):
        table.choose(label="outcome")
    assert [note.code for note in table.extract(table.choose(label="outcome", features="all")).notes] == ["like_counts"]


def test_measurements_that_are_whole_numbers_are_no_counts():
    assert table_of("age,count,passed", lambda i: 20 + i * 7 % 31, lambda i: i * 5 % 23, flag).sure


def test_a_role_moves_from_one_column_to_another():
    choice = ColumnChoice((0, 2), (3,), weights=1)
    assert choice.with_role(1, "category") == ColumnChoice((0, 1, 2), (3,), (1,))
    assert choice.with_label(0) == ColumnChoice((2,), (0,), weights=1)
    assert ColumnChoice((0,), (1,)).with_label(0) == ColumnChoice((1,), (0,))
