"""Copy as Python: a script that repeats a run. Labels and axis names enter it only as string literals."""

import ast
import inspect
import re
from collections.abc import Callable
from textwrap import dedent, indent
from typing import Any

import numpy as np

from logreg_gui.core.run.options import Options
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.solvers import RateSolver
from logreg_gui.files.export.python_points import array_code, points_code
from logreg_gui.text.numbers import counted

_HYPOTHESES = {
    "binary": "return 1 / (1 + np.exp(-A @ theta.T))",
    "ovr": "return 1 / (1 + np.exp(-A @ theta.T))",
    "softmax": """
        scores = A @ theta.T
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)""",
    "reference": """
        scores = np.column_stack([A @ theta.T, np.zeros(len(A))])  # the last class scores 0
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return (odds / odds.sum(axis=1, keepdims=True))[:, :-1]""",
}


def as_python(result: StepResult) -> str:
    """The script leaves this step's θ, in the data's units, in `theta`, and prints it."""
    solver, peer = result.segment.solver, _scikit_learn(result)
    if isinstance(solver, RateSolver) and isinstance(result.options.solver, str):
        run = [_terms(result), _hypothesis(result), _descent(result, solver)]
    else:
        run = [_through_fit(result), _terms(result) if peer else ""]
    data_imports, data = points_code(result)
    code = "\n\n".join(filter(None, [*run, peer]))
    standard = sorted({*data_imports, *(["math"] if "math." in code else [])})
    imports = [f"import {module}" for module in standard] + [""] * bool(standard) + ["import numpy as np"]
    imports += ["import logreg_gui as lg"] * ("lg.fit" in code)
    return re.sub(r"\n{4,}", "\n\n\n", "\n\n".join([_heading(result), "\n".join(imports), data, code])) + "\n"


def _steps(result: StepResult) -> int:
    diverged_at = result.segment.diverged_at
    return result.index if diverged_at is None else min(result.index, diverged_at)


def _heading(result: StepResult) -> str:
    title = f"Logistic regression, {result.model} model: {counted(_steps(result), 'step')} of {_solver_word(result)}."
    start = result.steps - result.index
    if start == 0:
        return f'"""{title}"""'
    return (
        f'"""{title}\n\nThe points or options changed at step {start:,}, so this starts from the θ of that step.\n"""'
    )


def _solver_word(result: StepResult) -> str:
    name = result.options.solver_name
    return name if isinstance(result.options.solver, str) or name.isidentifier() else "your_function"


def _terms(result: StepResult) -> str:
    """Defines the design A, and with standardising also `in_data_units`."""
    problem = result.problem
    powers = f"powers = [(n - k, k) for n in range({problem.degree + 1}) for k in range(n + 1)]  # of x₁ and x₂"
    products = "A = np.column_stack([{0}[:, 0] ** a * {0}[:, 1] ** b for a, b in powers])"
    if not problem.standardize:
        return (
            "A = np.column_stack([np.ones(len(X)), X])" if problem.degree == 1 else f"{powers}\n{products.format('X')}"
        )

    def spread(columns: str) -> str:
        if not problem.basis.constant:
            return f"{columns}.std(axis=0)"
        return (
            f"np.where(np.ptp({columns}, axis=0) > 1e-14 * abs({columns}).max(axis=0), {columns}.std(axis=0), np.inf)"
        )

    lines = [
        "# Standardize."
        + " A constant column gets an infinite spread, and so becomes 0." * bool(problem.basis.constant)
    ]
    lines += [f"mean, std = X.mean(axis=0), {spread('X')}"]
    if problem.degree == 1:
        lines += ["A = np.column_stack([np.ones(len(X)), (X - mean) / std])"]
        back = "return np.column_stack([theta[:, 0] - theta[:, 1:] @ (mean / std), theta[:, 1:] / std])"
    else:
        lines += ["U = (X - mean) / std", powers, products.format("U")]
        lines += [f"term_mean, term_std = A[:, 1:].mean(axis=0), {spread('A[:, 1:]')}"]
        lines += ["A[:, 1:] = (A[:, 1:] - term_mean) / term_std"]
        back = """
            def share(axis, n, k):  # of xᵏ in ((x − mean) / std)ⁿ
                return math.comb(n, k) * (-mean[axis] / std[axis]) ** max(n - k, 0) / std[axis] ** k

            theta = np.column_stack([theta[:, 0] - theta[:, 1:] @ (term_mean / term_std), theta[:, 1:] / term_std])
            return theta @ [[share(0, a, c) * share(1, b, d) for c, d in powers] for a, b in powers]"""
    return "\n".join(lines) + "\n\n" + _function("in_data_units(theta)", back)


def _hypothesis(result: StepResult) -> str:
    owners = list(result.problem.model.row_classes)
    targets = f"Y = y[:, None] == {owners}  # the 0 or 1 that each row of θ aims at"
    return _function("h(theta, A)", _HYPOTHESES[result.model]) + "\n" + targets


def _function(signature: str, body: str) -> str:
    return f"\ndef {signature}:\n{indent(dedent(body).strip(), '    ')}\n\n"


def _descent(result: StepResult, solver: RateSolver) -> str:
    problem, options, segment = result.problem, result.options, result.segment
    names, update = _update_rule(solver)
    scheduled = options.schedule != "constant"
    setup = [f"{'first_lr' if scheduled else 'lr'} = {solver.lr!r}"]
    setup += [f"momentum = {options.momentum!r}"] * solver.has_momentum
    setup += [f"penalised = np.arange({problem.shape[1]}) > 0  # all but the intercept"] * problem.penalised
    setup += [f"theta = {array_code(segment.init.theta_in(solver.basis))}"]
    memory = segment.memory or [np.zeros(problem.shape)] * len(names)
    setup += [f"{name} = {array_code(kept)}" for name, kept in zip(names, memory, strict=True)]

    age = f"step + {segment.age}" if segment.age else "step"
    loop = [f"t = step + {segment.age + 1}"] * any(re.search(r"\bt\b", line) for line in update)
    if scheduled:
        share = ast.unparse(_body(solver.schedule)[-1]).removeprefix("return ")
        loop += [f"lr = first_lr * ({share.replace('budget', str(options.steps))})"]
    if solver.uses_batches:
        size = solver.batch_size
        loop += [f"epoch, turn = divmod({age}, math.ceil(len(y) / {size}))", "if turn == 0 or step == 0:"]
        loop += [f"    order = np.random.default_rng([{options.seed}, 2, epoch]).permutation(len(y))"]
        loop += [
            f"batch = order[turn * {size} :][:{size}]",
            "g = (h(theta, A[batch]) - Y[batch]).T @ A[batch] / len(batch)",
        ]
    else:
        loop += ["g = (h(theta, A) - Y).T @ A / len(y)"]
    loop += [f"g += {problem.l2!r} / len(y) * theta * penalised  # L2"] * (problem.l2 > 0)
    loop += update
    if problem.l1:
        loop += [f"reach = lr * {problem.l1!r} / len(y) * penalised  # L1 moves each θⱼ this far towards 0"]
        loop += ["theta = np.sign(theta) * np.maximum(abs(theta) - reach, 0)"]
    end = ["theta = in_data_units(theta)"] * problem.standardize + ["print(theta)"]
    return "\n".join([*setup, f"for step in range({_steps(result)}):", *(f"    {line}" for line in loop), "", *end])


def _update_rule(solver: RateSolver) -> tuple[list[str], list[str]]:
    """The names of the solver's memory and the lines of its step, read from its own `update`."""
    *statements, last = _body(solver.update)
    assert isinstance(last, ast.Return) and isinstance(last.value, ast.Tuple)
    theta, memory = map(ast.unparse, last.value.elts)
    names = re.findall(r"\w+", memory)
    code = "\n".join([*map(ast.unparse, statements), f"theta = {theta}"]).replace("self.options.", "")
    return names, re.sub(r"memory\[(\d)\]", lambda found: names[int(found[1])], code).split("\n")


def _body(function: Callable[..., Any]) -> list[ast.stmt]:
    definition = ast.parse(dedent(inspect.getsource(function))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return definition.body[ast.get_docstring(definition) is not None :]


def _through_fit(result: StepResult) -> str:
    options, origin = result.options, result.segment.init
    chosen = {name: repr(value) for name, value in options.differences(Options()).items() if options.uses(name)}
    is_own = not isinstance(options.solver, str)
    chosen |= {"solver": _solver_word(result) if is_own else repr(options.solver), "tol": "0"}
    chosen.pop("test_fraction", None)  # X holds the training points alone
    # A schedule depends on the step limit, so there the step is picked from the history instead.
    scheduled = "schedule" in chosen
    chosen["steps"] = str(max(_steps(result), options.steps * scheduled))
    drawn = result.problem.start(options) if options.init == "random" else None
    lines = ["# Define your update function before this line."] * is_own
    if drawn is None or not np.array_equal(drawn.data_theta, origin.data_theta):
        chosen.pop("init", None)
        if origin.theta.any():
            lines += [f"start = {array_code(origin.data_theta)}"]
            chosen["init"] = "start"
    lines += [f"result = lg.fit(X, y, {', '.join(f'{name}={value}' for name, value in chosen.items())})"]
    lines += [f"theta = result.history.theta[{_steps(result)}]" if scheduled else "theta = result.theta"]
    return "\n".join([*lines, "print(theta)"])


def _scikit_learn(result: StepResult) -> str:
    """Empty where it has no such model, or where there is no optimum to find."""
    problem, model, optimum = result.problem, result.model, result.problem.known_optimum
    is_unmatched = (model != "binary" and problem.model.classes == 2) or (model == "reference" and problem.penalised)
    if is_unmatched or (optimum is not None and optimum.separable):
        return ""
    strength = problem.l1 + problem.l2
    settings = f"C=1 / {strength!r}" if strength else "C=np.inf"
    settings += f", l1_ratio={problem.l1 / strength!r}, solver='saga'" if problem.l1 else ", solver='newton-cg'"
    lines = [f"peer = LogisticRegression({settings}, tol=1e-9, max_iter=10_000)"]
    if model == "ovr":
        lines += [
            "best = np.array([np.append(peer.fit(A[:, 1:], y == k).intercept_, peer.coef_) for k in np.unique(y)])"
        ]
    else:
        lines += ["best = np.column_stack([peer.fit(A[:, 1:], y).intercept_, peer.coef_])"]
    lines += ["best = best[:-1] - best[-1]"] * (model == "reference")
    lines += ["best = in_data_units(best)"] * problem.standardize + ['print("scikit-learn:", best, sep="\\n")']
    return "\n".join(
        [
            "# The optimum that this run heads for, according to scikit-learn (1.8 or later).",
            "try:\n    from sklearn.linear_model import LogisticRegression",
            'except ImportError:\n    print("Install scikit-learn to compare with its answer.")\nelse:',
            *(f"    {line}" for line in lines),
        ]
    )
