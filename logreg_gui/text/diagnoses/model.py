"""What the debugger says about the model and the points, whatever the solver does."""

from logreg_gui.core.diagnoses.finding import Finding
from logreg_gui.core.run.result import StepResult
from logreg_gui.i18n import _, ngettext
from logreg_gui.text.diagnoses.wording import Wording, class_list
from logreg_gui.text.numbers import number, percent


def _figures(finding: Finding) -> dict[str, str]:
    """A finding's numbers as text: accuracies as percentages, and costs to two digits."""
    return {
        name: percent(value) if name.endswith("accuracy") else number(round(value, 4), 2)
        for name, value in finding.numbers.items()
    }


def _underfit(finding: Finding, result: StepResult) -> Wording:
    straight = _("A straight boundary gets about {accuracy} of the points right, at a cost of {cost}.")
    curved = _("Degree {degree} gets about {accuracy} of the points right, at a cost of {cost}.")
    better = _("Degree {degree} gets {new_accuracy}, at {new_cost}.")
    degree, is_slight = result.problem.degree, finding.case == "slight"
    return Wording(
        "note" if is_slight else "advice",
        _("A higher degree would fit better") if is_slight else _("The boundary needs to bend more"),
        [
            (straight if degree == 1 else curved).format(degree=degree, **_figures(finding)),
            better.format(degree=finding.fix["degree"], **_figures(finding)),
        ],
        _(
            "The boundary is where θᵀx = 0, so with the features alone as terms it can only be straight, and each "
            "degree allows a little more bending. More steps or another α cannot help, as even the best boundary of "
            "this kind misses the bend. Terms such as x₁² and x₁x₂ let the same method follow the classes."
        ),
    )


def _overfit(finding: Finding, result: StepResult) -> Wording:
    sentences = [
        _("The cost is {training} on the training points but {held_out} on the held-out ones."),
        _("A lower degree brings that to about {new_held_out}.")
        if "degree" in finding.fix
        else _("A stronger penalty brings that to about {new_held_out}."),
    ]
    return Wording(
        "advice",
        _("The model has learnt the noise"),
        [sentence.format(**_figures(finding)) for sentence in sentences],
        _(
            "With many terms and few points, the boundary can wind round single points that lie where they do by "
            "chance. That lowers the training cost, but new points meet confident mistakes. A penalty keeps θ small "
            "and the boundary smooth; fewer terms or more points help too."
        ),
    )


def _separable(finding: Finding, result: StepResult) -> Wording:
    title, fact = {
        "complete": (_("The classes can be separated perfectly"), _("A boundary can get all {count:,} points right.")),
        "classes": (
            ngettext("One class stands apart", "Some classes stand apart", len(finding.classes)),
            _("{classes} can be cut off from the rest ({accuracy} right in all)."),
        ),
        "points": (
            _("Some of the points can be separated"),
            _("A boundary cuts some points off without a mistake ({accuracy} right in all)."),
        ),
    }[finding.case]
    classes = finding.classes and class_list(result.class_names, finding.classes)
    return Wording(
        "note",
        title,
        [
            fact.format(count=result.problem.count, classes=classes, **_figures(finding)),
            _("So θ grows for ever, and there is no best θ. A penalty gives it one."),
        ],
        _(
            "Once a boundary has points on their right side and none on the wrong one, doubling θ keeps the boundary "
            "and makes the model surer of them, which lowers J. That never ends, so J has no minimum. Nothing is "
            "broken, but the probabilities drift to 0 and 1. A penalty makes a large θ costly."
        ),
    )


def _collinear(finding: Finding, result: StepResult) -> Wording:
    problem = result.problem
    title, fact = {
        "constant": (_("A feature never changes"), _("{name} is the same at every point, like the intercept's 1.")),
        "few_points": (_("There are more terms than points"), _("{count:,} points cannot fix {terms:,} terms.")),
        "sum": (
            _("One term repeats the others"),
            _("On these points {name} is a weighted sum of the terms before it."),
        ),
    }[finding.case]
    return Wording(
        "note",
        title,
        [
            fact.format(name=problem.terms.names[finding.terms[0]], count=problem.count, terms=problem.shape[1]),
            _("Many different θ give the same cost, so the coefficients mean little on their own."),
        ],
        _(
            "If one term can be built from the others, raising its coefficient and lowering theirs changes no score. "
            "J then has a flat trough in place of a lowest point, and where θ ends depends on the start and the "
            "solver. The predictions for these points are not affected. An L2 penalty picks the smallest such θ."
        ),
    )


def _never_predicted(finding: Finding, result: StepResult) -> Wording:
    problem, classes = result.problem, class_list(result.class_names, finding.classes)
    count = sum(int(problem.counts[problem.active[code]]) for code in finding.classes)
    fact = ngettext(
        "{classes} has {count:,} of the {total:,} points, but at every point another class is more likely.",
        "{classes} have {count:,} of the {total:,} points, but at every point another class is more likely.",
        len(finding.classes),
    )
    return Wording(
        "advice",
        ngettext("A class is never predicted", "Some classes are never predicted", len(finding.classes)),
        [fact.format(classes=classes, count=count, total=problem.count)],
        _(
            "The model predicts the most probable class. A class that is rare, mixed in with others or hemmed in by "
            "them can come second everywhere, and a strong penalty favours the largest class. Accuracy then hides the "
            "failure. The probabilities still show where the class is most likely."
        ),
    )


WORDINGS = {
    "underfit": _underfit,
    "overfit": _overfit,
    "separable": _separable,
    "collinear": _collinear,
    "never_predicted": _never_predicted,
}
