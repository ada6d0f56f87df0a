"""What one point costs: −log h if its y is 1, and −log(1 − h) if it is 0."""

import numpy as np

from logreg_gui.i18n import _
from logreg_gui.state.subject import Subject
from logreg_gui.text.numbers import steady
from logreg_gui.text.powers import exponential
from logreg_gui.ui.charts.plot import HALVES, Axis, Curve, Label, Mark, Panel, Plot
from logreg_gui.ui.concepts.view import ConceptView, beyond, chance, side_colours
from logreg_gui.ui.theme import Theme

_LEAST_TOP, _HIGHEST_TOP = 4.2, 10.5


class PointCostView(ConceptView):
    """Softmax charges a point for its own class alone, so there all the points share one curve."""

    name = "point-cost"

    def about_classes(self, subject: Subject) -> str:
        if subject.model.uses_sigmoid:
            return super().about_classes(subject)
        return _("Each point pays for the probability h that the model gives to its own class.")

    def formulas(self, subject: Subject) -> list[str]:
        cost, h = subject.costs[-1], subject.h[-1]
        if subject.y[-1] or not subject.model.uses_sigmoid:
            return [f"−log h = −log {exponential(-cost)} = **{steady(cost)}**"]
        rest = f"1 − {chance(h)}" if h < 0.999 else exponential(-cost)
        return [f"−log(1 − h) = −log({rest}) = **{steady(cost)}**"]

    def remarks(self, subject: Subject) -> list[str]:
        return [beyond(subject.costs > _HIGHEST_TOP)]

    def picture(self, subject: Subject, theme: Theme) -> Plot:
        top = min(max(1.05 * float(subject.costs.max()), _LEAST_TOP), _HIGHEST_TOP)
        costs = top * np.linspace(0, 1, 70) ** 2
        chances, height = np.exp(-costs), 0.92 * top
        marks: list[Mark]
        if subject.model.uses_sigmoid:
            (rest, own), title, h = side_colours(subject, theme), _("h, the predicted P(y = 1)"), subject.h
            marks = [
                Curve(chances, costs, own, 2),
                Curve(1 - chances, costs, rest, 2),
                Label("**y = 1:  −log h**", 0.08, height, colour=own),
                Label("**y = 0:  −log(1 − h)**", 0.92, height, colour=rest, anchor=1),
            ]
        else:
            title, h = _("h, the probability of the point's own class"), np.exp(-subject.costs)
            marks = [Curve(chances, costs, theme.ink, 2), Label("**−log h**", 0.08, height)]
        marks.append(self.points(subject, theme, h, np.minimum(subject.costs, top)))
        return Plot([Panel(Axis(-0.01, 1.01, title, ticks=HALVES), Axis(0, top), marks)])
