"""The real data that ships with the program."""

from dataclasses import dataclass, replace

from logreg_gui.errors import InputError
from logreg_gui.files import tables


@dataclass(frozen=True)
class BundledDataset:
    title: str
    about: str
    credit: str
    x1: str
    x2: str
    label: str


DATASETS = {
    "iris": BundledDataset(
        title="Iris",
        about="150 flowers of three species, by the size of their sepals and petals.",
        credit="R. A. Fisher (1936), from the UCI Machine Learning Repository. CC BY 4.0.",
        x1="sepal length (cm)",
        x2="sepal width (cm)",
        label="species",
    ),
    "wine": BundledDataset(
        title="Wine",
        about="178 Italian wines of three cultivars, by 13 chemical measurements.",
        credit="M. Forina and others, from the UCI Machine Learning Repository. CC BY 4.0.",
        x1="alcohol",
        x2="flavanoids",
        label="cultivar",
    ),
    "breast-cancer": BundledDataset(
        title="Breast cancer",
        about="569 tumours, benign or malignant, by 30 measurements of their cell nuclei.",
        credit="W. Wolberg, N. Street and O. Mangasarian (1995), from the UCI Machine Learning Repository. CC BY 4.0.",
        x1="mean radius",
        x2="mean texture",
        label="diagnosis",
    ),
    "penguins": BundledDataset(
        title="Palmer penguins",
        about="344 Antarctic penguins of three species, by bill, flipper and weight.",
        credit="K. Gorman and Palmer Station LTER, published by A. Horst, A. Hill and K. Gorman. CC0.",
        x1="bill_length_mm",
        x2="bill_depth_mm",
        label="species",
    ),
}


def read_bundled(name: str) -> "tables.Table":
    """The dataset as a table whose guess is its usual two columns and label."""
    from importlib.resources import files  # slow to import, and every command imports this module

    if name not in DATASETS:
        raise InputError(f"There is no dataset {name!r}. The datasets are {', '.join(DATASETS)}.")
    dataset = DATASETS[name]
    table = tables.read_table((files("logreg_gui.datasets") / f"{name}.csv").read_bytes(), name=name, encoding="utf-8")
    return replace(table, usual=table.choose(dataset.x1, dataset.x2, dataset.label))
