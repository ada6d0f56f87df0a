"""ROC curves with the area under each: training beside held out for two classes, or each class against the rest."""

from dataclasses import replace

from logreg_gui.core.analysis.metrics import mean_of_known
from logreg_gui.core.run.result import StepResult
from logreg_gui.i18n import N_, _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import clipped
from logreg_gui.ui.charts.plot import HALVES, Axis, Curve, Dots, KeyEntry, Mark, Panel, Plot, dot_look
from logreg_gui.ui.drawing.markers import class_look
from logreg_gui.ui.tabs.metrics.view import SETS, WAITING, AssessmentView
from logreg_gui.ui.theme import Theme

_LISTED_IN_ORDER = 8  # with more classes the weakest come first, as the key may have no room for all


def area_text(area: float | None) -> str:
    """Never rounds to 1 while a pair of points is in the wrong order."""
    return "–" if area is None else "1" if area == 1 else f"{min(area, 0.999):.3f}"


class RocView(AssessmentView):
    name = "roc"
    tip = N_(
        "Each threshold is one place on the curve, and guessing gives the diagonal.\n"
        "AUC, the area under it, is the chance that a positive point scores above a negative one."
    )

    def plot(self, snapshot: Snapshot, result: StepResult, theme: Theme) -> Plot | str:
        assessment = self.measured
        if assessment is None or not assessment.curves:
            return _(WAITING)
        marks: list[Mark] = []
        if assessment.problem.model.is_binary:
            curves = [curves[0] for curves in assessment.curves]
            entries = [KeyEntry(_(SETS[0]), theme.accent_ink, width=2.2), KeyEntry(_(SETS[1]), theme.bad, None, 5, 1.6)]
            for entry, confusion in zip(entries, assessment.confusions, strict=False):
                specificity, recall = confusion.recalls
                if specificity is not None and recall is not None:
                    marks.append(Dots(1 - specificity, recall, dot_look(theme, entry.colour)))
            title, note = _("AUC"), _("dot: this threshold")
        else:
            curves, width = assessment.curves[self.chosen_set], 1.8 if len(self.classes) <= 8 else 1
            entries = [
                KeyEntry(clipped(name, 18), theme.class_colour(style), class_look(theme, style, size=10), width=width)
                for name, style in self.classes
            ]
            mean = area_text(mean_of_known([curve.area if curve else None for curve in curves]))
            title = (_("Mean AUC {area}, held out") if self.chosen_set else _("Mean AUC {area}")).format(area=mean)
            note = _("each against the rest")
        pairs = list(zip(entries, curves, strict=False))
        if len(pairs) > _LISTED_IN_ORDER:
            pairs.sort(key=lambda pair: pair[1].area if pair[1] else 2)
        marks.append(Curve((0, 1), (0, 1), theme.faint, 1, 3))
        marks += [
            Curve(curve.false_rates, curve.true_rates, entry.colour, entry.width, entry.dash)
            for entry, curve in reversed(pairs)
            if curve is not None
        ]
        key = [
            replace(entry, text=f"{entry.text}:  {area_text(curve.area if curve else None)}") for entry, curve in pairs
        ]
        x, y = (Axis(0, 1, name, ticks=HALVES) for name in (_("False positive rate"), _("True positive rate")))
        key = [KeyEntry(title, is_heading=True), *key, KeyEntry(self.lateness(snapshot) or note)]
        is_wide = self.size[0] > self.size[1] + 60 * theme.scale
        return Plot([Panel(x, y, marks, is_square=True)], key=key, key_side="right" if is_wide else "top")
