"""Gradient descent and its relatives. Throughout, g is ∇J(θ)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.objective import Objective
from logreg_gui.core.solvers.base import Memory
from logreg_gui.core.solvers.descent import AdaptiveSolver, RateSolver
from logreg_gui.errors import InputError

UpdateRule = Callable[[Floats, Floats, float], Any]


class GradientDescent(RateSolver):
    title = "Gradient descent"
    about = "Steps downhill, α times the slope."
    takes_l1 = True

    def update(self, theta: Floats, g: Floats, lr: float, memory: Memory, t: int) -> tuple[Floats, Memory]:
        return theta - lr * g, ()


class StochasticDescent(GradientDescent):
    title = "Stochastic (SGD)"
    about = "Steps downhill as a batch sees it."
    default_batch = 1


class Momentum(RateSolver):
    title = "Momentum"
    about = "Rolls downhill, keeping some speed."
    has_momentum = True
    slots = 1

    def natural_lr(self, objective: Objective) -> float:
        # At full speed a step is α / (1 − β) times the slope.
        slowdown = 1 - self.options.momentum
        return super().natural_lr(objective) * (slowdown if self.uses_batches else min(1, 2.5 * slowdown))

    def update(self, theta: Floats, g: Floats, lr: float, memory: Memory, t: int) -> tuple[Floats, Memory]:
        v = self.options.momentum * memory[0] + g
        return theta - lr * v, (v,)


class Nesterov(Momentum):
    title = "Nesterov"
    about = "Momentum that looks one step ahead."

    def update(self, theta: Floats, g: Floats, lr: float, memory: Memory, t: int) -> tuple[Floats, Memory]:
        beta = self.options.momentum
        v = beta * memory[0] + g
        return theta - lr * (g + beta * v), (v,)


class Adagrad(AdaptiveSolver):
    title = "AdaGrad"
    about = "Slows each θⱼ by all its past slopes."
    usual_rate = 1.0
    slots = 1

    def update(self, theta: Floats, g: Floats, lr: float, memory: Memory, t: int) -> tuple[Floats, Memory]:
        s = memory[0] + g * g
        return theta - lr * g / (np.sqrt(s) + 1e-10), (s,)


class RMSProp(AdaptiveSolver):
    title = "RMSProp"
    about = "Scales each θⱼ by its recent slope."
    usual_rate = 0.01
    slots = 1

    def update(self, theta: Floats, g: Floats, lr: float, memory: Memory, t: int) -> tuple[Floats, Memory]:
        s = 0.99 * memory[0] + 0.01 * g * g
        return theta - lr * g / (np.sqrt(s) + 1e-8), (s,)


class Adam(AdaptiveSolver):
    title = "Adam"
    about = "Momentum, scaled for each θⱼ."
    usual_rate = 0.05
    slots = 2

    def update(self, theta: Floats, g: Floats, lr: float, memory: Memory, t: int) -> tuple[Floats, Memory]:
        m = 0.9 * memory[0] + 0.1 * g
        v = 0.999 * memory[1] + 0.001 * g * g
        return theta - lr * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8), (m, v)


class OwnRule(RateSolver):
    title = "Your function"
    about = "Moves as your own function says."

    def update(self, theta: Floats, g: Floats, lr: float, memory: Memory, t: int) -> tuple[Floats, Memory]:
        rule = self.options.solver
        assert callable(rule)
        answer = rule(theta.copy(), g.copy(), lr)  # copies, so that `theta -= …` cannot rewrite the record
        try:
            return np.array(answer, dtype=float).reshape(theta.shape), ()
        except (TypeError, ValueError):
            given = "None" if answer is None else f"a {type(answer).__name__} that does not fit"
            raise InputError(
                f"{self.options.solver_name} must return the new θ, with shape {theta.shape}, but returned {given}."
            ) from None
