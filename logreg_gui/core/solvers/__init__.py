"""The solvers. A new one is a small class and a row in this table."""

from logreg_gui.core.solvers.auto import Auto
from logreg_gui.core.solvers.base import Memory, Solver, State, UpdateRule
from logreg_gui.core.solvers.descent import RateSolver
from logreg_gui.core.solvers.gradient import (
    Adagrad,
    Adam,
    GradientDescent,
    Momentum,
    Nesterov,
    OwnRule,
    RMSProp,
    StochasticDescent,
)
from logreg_gui.core.solvers.newton import Newton
from logreg_gui.core.solvers.searching import BFGS, LBFGS, LineSearch

__all__ = ["SOLVERS", "Memory", "RateSolver", "Solver", "State", "UpdateRule", "solver_type"]

SOLVERS: dict[str, type[Solver]] = {
    "gd": GradientDescent,
    "sgd": StochasticDescent,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": Adagrad,
    "rmsprop": RMSProp,
    "adam": Adam,
    "line-search": LineSearch,
    "newton": Newton,
    "bfgs": BFGS,
    "lbfgs": LBFGS,
    "auto": Auto,
}


def solver_type(solver: str | UpdateRule) -> type[Solver]:
    return SOLVERS[solver] if isinstance(solver, str) else OwnRule
