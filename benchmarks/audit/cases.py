"""Draws a random run: points, with any faults that were planted in them, and options."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.shapes import SHAPES, generate
from logreg_gui.core.solvers import SOLVERS

Rule = Callable[[Floats, Floats, float], Floats]


def heavy_ball() -> Rule:
    velocity: Any = 0

    def step(theta: Floats, gradient: Floats, lr: float) -> Floats:
        nonlocal velocity
        velocity = 0.8 * velocity + gradient
        return np.asarray(theta - lr * velocity)

    return step


# Each makes a new function, so that none carries a state from one run to the next.
RIGHT_RULES: dict[str, Callable[[], Rule]] = {
    "plain": lambda: lambda theta, gradient, lr: theta - lr * gradient,
    "heavy ball": heavy_ball,
}
BROKEN_RULES: dict[str, Callable[[], Rule]] = {
    "climbs": lambda: lambda theta, gradient, lr: theta + lr * gradient,
    "forgets θ": lambda: lambda theta, gradient, lr: -lr * gradient,
    "decays θ": lambda: lambda theta, gradient, lr: 0.9 * theta - lr * gradient,
    "rounds θ": lambda: lambda theta, gradient, lr: np.round(theta - lr * gradient),
    "loses the sign": lambda: lambda theta, gradient, lr: theta - lr * np.abs(gradient),
}


@dataclass
class Case:
    """`options["solver"]` may be the name of a rule above. `far_rows` and `bend` are what was planted."""

    name: str
    frame: pd.DataFrame
    y: Ints
    weights: Floats | None = None
    far_rows: list[int] = field(default_factory=list)
    bend: tuple[str, str] | None = None
    options: dict[str, Any] = field(default_factory=dict)


def draw(rng: np.random.Generator) -> Case:
    def pick(*choices: Any) -> Any:
        return choices[rng.integers(len(choices))]

    is_shape = rng.random() < 0.3
    case = _shape(rng, pick) if is_shape else _table(rng, pick)
    m, n = case.frame.shape
    if rng.random() < 0.2:
        case.weights = pick(rng.integers(1, 5, m).astype(float), rng.uniform(0.2, 3, m))
    case.options = {
        "solver": pick(*SOLVERS, "gd", "gd", "sgd", "momentum", "newton", pick(*RIGHT_RULES), pick(*BROKEN_RULES)),
        "model": pick("softmax", "ovr", "reference") if case.y.max() > 1 else "binary",
        "standardize": pick(True, True, False),
        "steps": pick(5, 30, 300, 300, 1000, 3000),
        "degree": pick(1, 1, 1, 1, 1, 2, 2, 3) if n <= 2 else 1,
        "l2": pick(0, 0, 0, 0, 0, 0.1, 1, 1, 10 * m),
        "init": pick("zeros", "zeros", "random"),
        "seed": int(rng.integers(1000)),
    }
    options, solver = case.options, SOLVERS.get(case.options["solver"])
    if solver and solver.takes_l1 and rng.random() < 0.4:
        options |= {"l2": 0, "l1": pick(0.1, 1, 3, m / 5)}
    if rng.random() < 0.1:
        options |= {"test_fraction": 0.5, "standardize": True, "solver": "newton", "l1": 0, "steps": 300}
        options["degree"] = pick(1, 4, 6) if is_shape else 1
    elif solver is None or solver.has_lr:
        options["lr"] = None if rng.random() < 0.4 else float(f"{10 ** rng.uniform(-4, 2.5):.2g}")
        options["batch_size"] = pick(None, None, None, None, None, 8)
        options["schedule"] = pick(*["constant"] * 12, "inverse", "sqrt", "cosine")
        options["momentum"] = pick(0.9, 0.9, 0.9, 0.5, 0.999)
    if rng.random() < 0.02:
        options["tol"] = 0.05
    return case


def _shape(rng: np.random.Generator, pick: Callable[..., Any]) -> Case:
    name = pick(*SHAPES)
    points = generate(name, seed=int(rng.integers(10**6)))
    X = np.array(points.X)
    if rng.random() < 0.15:
        X = X * 10 ** rng.uniform(-1, 2.5, 2) + pick(0, 1) * 10 ** rng.uniform(0, 2.5, 2)
    if rng.random() < 0.04:
        X[:, 1] = 1.8 * X[:, 0] + 32
    return Case(name, pd.DataFrame(X, columns=["f0", "f1"]), np.array(points.y))


def _table(rng: np.random.Generator, pick: Callable[..., Any]) -> Case:
    n, classes = pick(1, 2, 3, 5, 8, 12, 20, 30, 60), pick(2, 2, 2, 3, 4)
    m = pick(100, 300, 600, 3000 if n <= 12 else 600)
    X, link = rng.normal(size=(m, n)), pick(0, 0.7)
    for column in range(1, n):
        X[:, column] = link * X[:, column - 1] + np.sqrt(1 - link**2) * X[:, column]
    scores = X @ (rng.normal(size=(n, classes)) * (np.arange(n) % 3 == 0)[:, None])
    scores -= scores.mean(axis=1, keepdims=True)
    scores *= pick(0.5, 1, 1.5) / scores.std()
    case = Case(f"{m} × {n}", pd.DataFrame(X, columns=[f"f{column}" for column in range(n)]), np.zeros(m, int))
    frame, planted = case.frame, set(np.array(_FAULTS)[rng.random(len(_FAULTS)) < 0.12].tolist())
    if rng.random() < 0.3:
        levels = rng.integers(pick(2, 4, 8), size=m)
        frame["kind"] = [f"k{level}" for level in levels]
        scores += rng.normal(size=(8, classes))[levels] / 2
    if "bend" in planted:
        case.bend = "f0", pick(*frame.columns[:n])
        scores[:, 0] += 4 * (frame["f0"] * frame[case.bend[1]] - (case.bend[1] == "f0"))
    if "rare" in planted:
        scores[:, -1] -= pick(3, 4.5)
    case.y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    case.y[: 4 * classes] = np.arange(4 * classes) % classes
    if "leak" in planted:
        frame["leak"] = (case.y == 0) * (rng.random(m) < pick(0.3, 1)) * 1.0
    if "twin" in planted:
        frame["twin"] = frame["f0"] + 0.03 * rng.normal(size=m)
    if "skewed" in planted:
        frame[f"f{n - 1}"] = np.exp(frame[f"f{n - 1}"])
    if "outlier" in planted:
        case.far_rows = sorted(rng.choice(m, pick(1, 1, 3), replace=False).tolist())
        frame.loc[case.far_rows, "f0"] = pick(9999, -99, 100)
    if "scale" in planted:
        frame[pick(*frame.columns[:n])] *= pick(1e-3, 100, 1e4)
    if "total" in planted:
        frame["total"] = frame["f0"] + frame[f"f{n // 2}"]
    case.name += "".join(f", {fault}" for fault in sorted(planted))
    return case


_FAULTS = ("bend", "rare", "leak", "twin", "skewed", "outlier", "scale", "total")
