import pytest
from numpy.testing import assert_array_equal
from sklearn import datasets

from logreg_gui.files.bundled import DATASETS, read_bundled


@pytest.mark.parametrize("name", DATASETS)
def test_a_dataset_opens_on_its_usual_columns(name):
    dataset, table = DATASETS[name], read_bundled(name)
    assert table.sure and table.choose() == table.guess
    *features, label = (table.columns[place].name for place in table.guess.used)
    assert label == dataset.label and features == list(dataset.features or (each.name for each in table.columns[:-1]))


@pytest.mark.parametrize(
    ("name", "load"),
    [("iris", datasets.load_iris), ("wine", datasets.load_wine), ("breast-cancer", datasets.load_breast_cancer)],
)
def test_the_values_are_those_of_scikit_learn(name, load):
    table, bunch = read_bundled(name), load()
    for column, expected in zip(table.columns[:-1], bunch.data.T, strict=True):
        assert_array_equal(column.numbers(), expected)
    points = table.points(table.guess).points
    assert_array_equal(points.labels[points.y], bunch.target_names[bunch.target])


def test_two_penguins_were_not_measured():
    table = read_bundled("penguins")
    points, dropped = table.points(table.guess)
    assert (len(points), dropped, points.classes) == (342, 2, ("Adelie", "Chinstrap", "Gentoo"))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"x1": "body_mass_g"}, ["body_mass_g", "bill_depth_mm", "species"]),
        ({"x2": "body_mass_g"}, ["bill_length_mm", "body_mass_g", "species"]),
        ({"x1": "bill_depth_mm"}, ["bill_depth_mm", "bill_length_mm", "species"]),
        ({"label": "sex"}, ["bill_length_mm", "bill_depth_mm", "sex"]),
    ],
)
def test_one_column_can_be_changed_and_the_others_stay(given, expected):
    table = read_bundled("penguins")
    assert [table.columns[place].name for place in table.choose(**given).used] == expected


def test_an_unknown_name_lists_the_datasets():
    with pytest.raises(ValueError, match="iris, wine"):
        read_bundled("mnist")
