"""Which of two classes is y = 1."""

from logreg_gui.core.data.dataset import Dataset, label_order


def positive_class(points: Dataset, active: tuple[int, ...], wanted: str | None) -> int | None:
    """The active class that is called so: exactly, or else as a number or in another letter case."""
    if wanted is None:
        return None
    exact = [index for index in active if points.names[index] == wanted]
    is_text, number = label_order(wanted)[:2]
    alike = [
        index
        for index in active
        if points.names[index].casefold() == wanted.casefold()
        or (not is_text and label_order(points.classes[index])[:2] == (is_text, number))
    ]
    return next(iter(exact + alike), None)
