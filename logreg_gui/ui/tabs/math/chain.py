"""The Math tab's page: one point followed from its score to the gradient, and then the update."""

import numpy as np

from logreg_gui.core.analysis.worked_step import WorkedStep
from logreg_gui.core.model.basis import term_names
from logreg_gui.state.subject import Subject
from logreg_gui.text.numbers import counted, number, subscript
from logreg_gui.text.powers import exponential
from logreg_gui.ui.tabs.math.blocks import Block, Line, Note, Page, Row, Rule, Stage, Table, figure, signed
from logreg_gui.ui.tabs.math.update import update_stage

_HYPOTHESES = {
    "binary": r"h = g(z) = \dfrac{1}{1 + e^{-z}}",
    "ovr": r"h = g(z) = \dfrac{1}{1 + e^{-z}}",
    "softmax": r"h = \dfrac{e^{z}}{e^{z_1} + \cdots + e^{z_K}}",
    "reference": r"h = \dfrac{e^{z}}{1 + e^{z_1} + \cdots + e^{z_{K-1}}}",
}


@np.errstate(all="ignore")
def page_of(subject: Subject) -> Page:
    """It makes passes over all the points."""
    step = WorkedStep.at(subject.result, subject.sides.row)
    chain, steps = _Chain(subject, step), step.result.steps
    stages = [chain.score(), chain.probability(), chain.cost(), chain.gradient(), update_stage(step)]
    return Page(f"Step {steps:,} → {steps + 1:,}, point {chain.index + 1:,}", chain.preface(), stages)


class _Chain:
    def __init__(self, subject: Subject, step: WorkedStep) -> None:
        self.subject, self.step, self.row = subject, step, step.row
        self.problem, self.model, held_out = step.problem, subject.model, subject.points.held_out
        self.batch = step.batch if step.batch is None or held_out is None else np.flatnonzero(~held_out)[step.batch]
        self.index = subject.followed if subject.is_selected or self.batch is None else int(self.batch[0])
        self.is_held_out = held_out is not None and bool(held_out[self.index])
        self.raw, codes = subject.points.X[[self.index]], self.problem.codes[[self.index]]
        self.code, self.terms = int(codes[0]), list(term_names(self.problem.degree))
        self.x = self.problem.basis.expand(self.raw)[:, 0]
        self.scores = step.result.classifier.scores(self.raw)
        self.z = float(self.scores[self.row, 0])
        self.h = float(self.model.hypotheses(self.scores)[self.row, 0])
        self.y = float(self.model.targets(codes)[self.row, 0])
        self.own_cost = float(subject.sides_of(step.result.classifier).costs(self.scores, codes)[0])

    def preface(self) -> str:
        subject, parts = self.subject, []
        if not subject.is_selected:
            parts.append("Click a point on the plane to follow it.")
        if self.model.name != "binary":
            shown = self.model.row_classes[self.row]
            if shown != subject.sides.code:
                parts.append(f"{subject.name()} is the reference class, whose θ stays 0.")
            parts.append(f"This is the θ of {subject.name(shown)}; choose a class to see another.")
        if self.problem.standardize:
            parts.append("Standardize is on: x and θ are the scaled ones that the step uses.")
        return " ".join(parts)

    def score(self) -> Stage:
        theta, basis = self.step.theta[self.row], self.problem.basis
        products = theta * self.x
        blocks: list[Block] = [Rule(r"z = \theta^T x = \sum_j \theta_j x_j")]
        if self.problem.standardize and self.problem.degree == 1:
            for axis, (raw, centre, scale) in enumerate(zip(self.raw[0], basis.centre, basis.scale, strict=True)):
                # An offset such as a timestamp's needs more digits before the difference shows.
                digits = 5 + int(np.clip(np.log10(abs(centre) / scale + 1), 0, 11))
                difference = f"{number(raw, digits)} {'+' if centre < 0 else '−'} {number(abs(centre), digits)}"
                scaled = figure(self.x[axis + 1])
                blocks.append(Line(f"x{subscript(axis + 1)} = ({difference}) / {number(scale, 5)} = {scaled}"))
        rows = [Row.of(r"\theta_j", theta), Row.of("x_j", self.x), Row.of(r"\theta_j x_j", products)]
        total = f"{figure(products[0])} {signed(products[1])} {signed(products[2])}"
        if len(products) > 3:
            total += f" {signed(products[3:].sum())} (the other {len(products) - 3})"
        return Stage("Score", [*blocks, Table(self.terms, rows), Line(f"z = {total} = **{figure(self.z)}**")])

    def probability(self) -> Stage:
        rule, h = Rule(_HYPOTHESES[self.model.name]), f"**{figure(self.h)}**"
        if self.model.uses_sigmoid:
            return Stage("Probability", [rule, Line(f"h = 1 / (1 + e^{{{figure(-self.z)}}}) = {h}")])
        scores = self.model.class_scores(self.scores)[:, 0]
        # The two classes that the later stages need come first, in case the rest find no room.
        order = list(range(len(scores)))
        if len(order) > 4:
            order = list(dict.fromkeys([self.row, self.code, *order]))
        chances = self.model.probabilities(self.scores)[:, 0]
        table = Table(
            [self.subject.name(code) for code in order], [Row.of("z_k", scores[order]), Row.of("h_k", chances[order])]
        )
        total = exponential(float(np.logaddexp.reduce(scores)), 5)
        return Stage("Probability", [rule, table, Line(f"h = {exponential(self.z, 5)} / {total} = {h}")])

    def cost(self) -> Stage:
        problem, step, own = self.problem, self.step, f"**{figure(self.own_cost)}**"
        chance = exponential(-self.own_cost, 4)
        if self.model.uses_sigmoid:
            rule = r"c = -y \log h - (1 - y) \log(1 - h)"
            line = f"y = {self.y:g}, so c = −log{' h' if self.y else '(1 − h)'} = −log {chance} = {own}"
        else:
            rule, line = r"c = -\log h_{\text{own class}}", f"c = −log {chance} = {own}"
        mean = r"J = \sum_k \frac{1}{m} \sum_i c_{ik}" if self.model.name == "ovr" else r"J = \frac{1}{m} \sum_i c_i"
        mean += r" + \frac{\lambda_2}{2m} \sum_{j \geq 1} \theta_j^2" * (problem.l2 > 0)
        mean += r" + \frac{\lambda_1}{m} \sum_{j \geq 1} |\theta_j|" * (problem.l1 > 0)
        total = f"{figure(step.loss * problem.count)} / {problem.count:,}"
        total += f" + {figure(step.penalty_cost)}" * problem.penalised
        title = f"Cost (this point's class is {self.subject.name(self.code)})"
        return Stage(title, [Rule(rule), Line(line), Rule(mean), Line(f"J = {total} = **{figure(step.cost)}**")])

    def gradient(self) -> Stage:
        step, problem, row = self.step, self.problem, self.row
        count = "m" if self.batch is None else "b"
        mean = rf"\frac{{1}}{{{count}}} \sum (h - y) x_j"
        error = self.h - self.y
        if self.y and self.h > 0.999:
            error = float(np.expm1(-self.own_cost))  # h − 1 would round away
        rows = [Row.of("(h - y) x_j", error * self.x)]
        if problem.l2:
            ridge = step.penalty_gradient[row]
            rows += [Row.of(r"\text{mean pull}", step.gradient[row] - ridge), Row.of(r"\lambda_2 \theta_j / m", ridge)]
        rows.append(Row.of(r"\nabla J", step.gradient[row], True))
        rule = rf"\nabla J_j = {mean}" + r" + \frac{\lambda_2}{m} \theta_j \quad (\text{not for } \theta_0)" * (
            problem.l2 > 0
        )
        line = Line(f"h − y = {figure(self.h)} − {self.y:g} = **{figure(error)}**")
        return Stage("Gradient", [Rule(rule), line, Table(self.terms, rows), Note(self._whose_pulls())])

    def _whose_pulls(self) -> str:
        if self.is_held_out:
            return "This point is held out: its pull is left out of the mean."
        if self.batch is None:
            return f"The first row is this point's pull, one of m = {self.problem.count:,}."
        if len(self.batch) == 1:
            own = self.index in self.batch
            return "The batch is this point alone." if own else f"The batch is point {self.batch[0] + 1:,} alone."
        among = "with" if self.index in self.batch else "without"
        return f"The batch has b = {counted(len(self.batch), 'point')}, {among} this one."
