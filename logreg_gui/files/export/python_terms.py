"""The part of a "Copy as Python" script that makes the design A from X, and converts θ back to the data's units."""

from collections.abc import Iterator

from logreg_gui.core.model.terms import Factor
from logreg_gui.core.problem import Problem

_LINEAR_BACK = """
def in_data_units(theta):
    return np.column_stack([theta[:, 0] - theta[:, 1:] @ (mean / std), theta[:, 1:] / std])
"""
_PRODUCTS_BACK = """
def in_data_units(theta):
    theta = np.column_stack([theta[:, 0] - theta[:, 1:] @ (term_mean / term_std), theta[:, 1:] / term_std])
    places = {term: place for place, term in enumerate([(), *((j,) for j in range(len(mean))), *products])}
    result = np.zeros_like(theta)
    for term, place in places.items():
        # Multiply out the term's factors (x − mean) / std: each gives either its x or its mean.
        for gives_x in itertools.product([True, False], repeat=len(term)):
            share = np.prod([(1 if is_x else -mean[j]) / std[j] for j, is_x in zip(term, gives_x)])
            result[:, places[tuple(itertools.compress(term, gives_x))]] += share * theta[:, place]
    return result
"""


def terms_code(problem: Problem) -> Iterator[str]:
    """The lines that define A, and with standardizing also `in_data_units`."""
    terms, inputs = problem.terms, "X"
    if not terms.inputs_are_features:
        inputs = "inputs"
        columns = "".join(f"    {' * '.join(map(_factor_code, term))},\n" for term in terms.inputs)
        yield f"inputs = np.column_stack([\n{columns}]).astype(float)" if columns else "inputs = X[:, :0]"
    if problem.standardize:
        yield from _mean_and_std(problem)
        yield f"mean, std = mean_and_std({inputs})"
        yield f"U = ({inputs} - mean) / std"
        inputs = "U"
    if not terms.products:
        yield f"A = np.column_stack([np.ones(len(X)), {inputs}])"
    else:
        yield f"numeric = {list(terms.numeric)}  # the columns to multiply, up to degree {terms.degree}"
        orders = f"range(2, {(terms.degree or 1) + 1})"
        yield f"products = [p for n in {orders} for p in itertools.combinations_with_replacement(numeric, n)]"
        yield f"A = np.column_stack([np.ones(len(X)), {inputs}, *({inputs}[:, p].prod(axis=1) for p in products)])"
    if problem.standardize and terms.products:
        yield "term_mean, term_std = mean_and_std(A[:, 1:])"
        yield "A[:, 1:] = (A[:, 1:] - term_mean) / term_std"
    if problem.standardize:
        yield "\n" + (_PRODUCTS_BACK if terms.products else _LINEAR_BACK)


def _factor_code(factor: Factor) -> str:
    column = f"X[:, {factor.feature}]"
    if factor.level is not None:
        return f"({column} == {factor.level!r})"
    if factor.function:
        column = f"np.{factor.function}({column})"
    return column if factor.power == 1 else f"{column} ** {float(factor.power)!r}"


def _mean_and_std(problem: Problem) -> Iterator[str]:
    yield "\ndef mean_and_std(columns):"
    if problem.row_weights is None:
        yield "    mean, std = columns.mean(axis=0), columns.std(axis=0)"
    else:
        yield "    mean = np.average(columns, axis=0, weights=weights)"
        yield "    std = np.sqrt(np.average((columns - mean) ** 2, axis=0, weights=weights))"
    if problem.basis.constant:
        yield "    std[np.ptp(columns, axis=0) <= 1e-14 * abs(columns).max(axis=0)] = np.inf  # a constant becomes 0"
    yield "    return mean, std\n\n"
