"""J over two of θ's parameters, in the working coordinates, with the others held still."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, blocks
from logreg_gui.core.model.basis import Basis, Pair, change_of_basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.models import softplus
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.thinning import ladder

SAMPLE_SIZE = 2000
Parameters = tuple[int, int]  # places in the flattened θ: across, and up

_NODES = 72  # along each side of the grid
_RINGS = 10
_CELLS = 1 << 15  # scores worked out at a time
_MOST_SPANS = 60
_FARTHEST = 1e150


@dataclass(frozen=True, eq=False)
class Relief:
    """Each region is where J is below one level, as outlines in the two parameters. The widest comes first."""

    levels: list[float]
    regions: list[list[Floats]]


class Landscape:
    """The slice passes through the optimum or, where there is none, through `current`.

    Where many θ give the same J, as under softmax, each is shown as the one among them that is nearest to the
    slice. So a point of the slice shows as itself, and every run that converges ends on the same spot.
    """

    @np.errstate(all="ignore")
    def __init__(self, problem: Problem, parameters: Parameters, current: Classifier) -> None:
        self.problem, self.parameters, self.basis = problem, parameters, problem.basis
        self.has_optimum = problem.optimum.exists
        self._shown = list(parameters)
        self._rows, self._terms = np.divmod(parameters, problem.shape[1])
        through = problem.optimum.classifier if self.has_optimum else current
        theta = through.theta_in(self.basis).ravel()
        self._shift, self._amounts, self.floor = _gauge(_flat_directions(problem), self._shown)
        self._anchor = (theta - self._shift @ (self._amounts @ theta)).reshape(problem.shape)
        self.centre: Floats = self._anchor.ravel()[self._shown]
        self._to_plane = np.equal.outer(range(theta.size), parameters) - (self._shift[self._shown] @ self._amounts).T

        chosen = problem.sample(SAMPLE_SIZE)
        self.sampled = len(chosen) if len(chosen) < problem.count else None
        self._objective = problem.objective_in(self.basis, chosen)
        self._features = self.basis.design(problem.X[chosen])[self._terms]
        self._scores = through.scores(problem.X[chosen])
        self._hypotheses = problem.model.hypotheses(self._scores)[self._rows]
        others = np.delete(problem.model.class_scores(self._scores), self._rows, axis=0)
        self._rest = np.logaddexp.reduce(others, axis=0, initial=-np.inf)
        if self.has_optimum and not problem.l1:
            self._cost, self._slope = problem.optimum.cost, np.zeros(problem.shape)
        else:
            value = problem.objective.evaluate(self._anchor)
            self._cost, self._slope = value.cost, value.gradient
        # A sample's own lowest point is not the optimum. Tilting its J to the true slope puts that right.
        self._tilt = self._slope - self._objective.evaluate(self._anchor).gradient if self.sampled else 0

    @property
    def is_shifted(self) -> bool:
        """Whether a θ may be shown as another with the same J."""
        return bool(np.abs(self._shift[self._shown] @ self._amounts).max() > 1e-9)

    @property
    def held(self) -> Floats:
        """The values of the parameters that are not shown."""
        return np.delete(self._anchor, self._shown)

    def fits(self, problem: Problem) -> bool:
        return problem.model == self.problem.model and problem.degree == self.problem.degree

    def classifier(self, place: Pair) -> Classifier:
        theta = self._anchor.copy()
        theta.flat[self._shown] = place
        return Classifier(self.problem.model, self.basis, theta)

    def place(self, classifier: Classifier) -> Floats:
        spot: Floats = self._places(classifier.theta[None], classifier.basis)[0]
        return spot

    @np.errstate(all="ignore")
    def _places(self, thetas: Floats, basis: Basis) -> Floats:
        to_plane = self._to_plane
        if basis is not self.basis:
            to_plane = (change_of_basis(basis, self.basis) @ to_plane.reshape(*self.problem.shape, 2)).reshape(-1, 2)
        places: Floats = thetas.reshape(len(thetas), -1) @ to_plane
        return places if np.abs(places).max() < _FARTHEST else np.nan_to_num(places).clip(-_FARTHEST, _FARTHEST)

    def path(self, run: Run, step: int) -> Floats:
        """(n, 2): the early steps and the latest ones, with ever fewer between them."""
        pieces = list(run.pieces(step))
        parts = []
        for span, last in pieces[:-1][:: len(pieces) // _MOST_SPANS + 1] + pieces[-1:]:
            segment = span.segment
            if last == 0 or not segment.is_ready:
                parts.append(self.place(segment.init)[None])
            else:
                rungs = ladder(last, 16)  # in pairs, so that a zigzag is still seen where most are left out
                wanted = np.concatenate([rungs, rungs + 1, np.arange(max(last - 8, 0), last)])
                rows = np.unique(segment.recorded(last).searchsorted(wanted, "right") - 1)
                parts.append(self._places(segment.record.thetas[rows], segment.solver.basis))
        return np.concatenate(parts) if parts else self.place(run.classifier(step))[None]

    def star(self, near: Floats) -> Floats | None:
        """The optimum, or where the slice holds a whole line of them, the nearest."""
        return self.centre + self.floor @ (self.floor.T @ (near - self.centre)) if self.has_optimum else None

    @np.errstate(all="ignore")
    def downhill(self, classifier: Classifier) -> Floats | None:
        """The direction of −∇J as a unit vector, or None where it has none in this plane."""
        theta = classifier.theta_in(self.basis)
        gradient = self._objective.evaluate(theta).gradient + self._tilt
        penalty = self._objective.penalty
        if penalty is not None and penalty.lasso is not None:
            gradient = np.where(theta, gradient + penalty.lasso * np.sign(theta), penalty.shrink(gradient, 1))
        direction: Floats = -gradient.ravel() @ self._to_plane
        length = float(np.hypot(*direction))
        return direction / length if 0 < length < np.inf else None

    @np.errstate(all="ignore")
    def costs(self, places: Floats) -> Floats:
        """J at (n, 2) places: its tangent plane at the centre, plus how far the curved terms rise above theirs."""
        offsets = places - self.centre
        costs = np.empty(len(offsets))
        for block in blocks(len(offsets), max(1, _CELLS // self._features.shape[1])):
            costs[block] = self._normaliser(offsets[block])
        slope = self._slope.ravel()[self._shown] - (self._hypotheses * self._features).mean(axis=1)
        costs += self._cost - self._normaliser(np.zeros((1, 2))) + offsets @ slope
        problem, penalised = self.problem, self._terms > 0
        costs += problem.l2 / (2 * problem.count) * (np.square(offsets) @ penalised)
        costs += problem.l1 / problem.count * ((np.abs(places) - np.abs(self.centre)) @ penalised)
        return np.nan_to_num(costs, nan=1e300).clip(0, 1e300)

    def _normaliser(self, offsets: Floats) -> Floats:
        """The mean of log Σ exp(score), for the rows that move. The rest of the loss is linear in θ."""
        moved = [
            offsets[:, self._rows == row] @ self._features[self._rows == row] + self._scores[row]
            for row in set(self._rows.tolist())
        ]
        if self.problem.model.uses_sigmoid:
            total = np.asarray(sum(softplus(scores) for scores in moved))
        else:
            total = np.asarray(self._rest)
            for scores in moved:
                total = scores + softplus(total - scores)
        means: Floats = np.mean(total, axis=1)
        return means

    @np.errstate(all="ignore")
    def curvatures(self) -> tuple[Floats, Floats]:
        """The eigenvalues of the slice's Hessian at its centre, and their directions as columns."""
        same_row, weighted = np.equal.outer(self._rows, self._rows), self._hypotheses * self._features
        shared = same_row if self.problem.model.uses_sigmoid else 1
        hessian = (same_row * (weighted @ self._features.T) - shared * (weighted @ weighted.T)) / weighted.shape[1]
        hessian += np.diag(self.problem.l2 / self.problem.count * (self._terms > 0))
        values, directions = np.linalg.eigh(np.nan_to_num(hessian).clip(-1e300, 1e300))
        return np.maximum(values, 1e-300), directions

    @np.errstate(all="ignore")
    def relief(self, centre: Pair, half: Pair) -> Relief:
        """The contours in a rectangle. The grid lies along the valley and is finest on its floor, however narrow."""
        from contourpy import contour_generator

        curvatures, directions = self.curvatures()
        reaches, middles = 1.1 * np.array(half) @ np.abs(directions), (centre - self.centre) @ directions
        sides = []
        for curvature, middle, reach in zip(curvatures, middles, reaches, strict=True):
            fine = np.clip(np.sqrt(0.2 / curvature), reach / 300, reach / 2)
            low, high = np.arcsinh((middle + np.array([-reach, reach])) / fine)
            sides.append(fine * np.sinh(np.linspace(low, high, _NODES)))
        nodes = self.centre + np.stack(np.meshgrid(*sides), axis=-1) @ directions.T
        costs = self.costs(nodes.reshape(-1, 2)).reshape(_NODES, _NODES)
        lowest = self._cost if self.has_optimum else 0
        gaps = np.maximum(costs - lowest, 1e-13)
        # On these scales J is nearly straight from one node to the next.
        heights = np.sqrt(gaps) if self.has_optimum else np.log(gaps)
        areas = np.outer(*(np.gradient(side) / np.ptp(side) for side in sides[::-1]))
        areas = np.nan_to_num(areas) * (np.abs(nodes - centre) <= half).all(axis=-1)
        if not areas.any():
            return Relief([], [])
        shares = np.linspace(0.95, 0.95 / _RINGS, _RINGS) ** 2  # of the picture, so that a bowl has even rings
        levels = np.unique(np.quantile(heights, shares, weights=areas, method="inverted_cdf"))[::-1]
        levels = levels[levels > heights.min()]
        grid = contour_generator(nodes[..., 0], nodes[..., 1], heights, fill_type="OuterOffset")
        regions = [[np.asarray(outline) for outline in grid.filled(-np.inf, level)[0]] for level in levels]
        return Relief((lowest + (levels**2 if self.has_optimum else np.exp(levels))).tolist(), regions)


def _flat_directions(problem: Problem) -> Floats:
    """Orthonormal columns along which the flattened θ can move without changing J."""
    rows, terms = problem.shape
    flat = [np.zeros((0, rows * terms))]
    if problem.model.name == "softmax":
        flat.append(np.tile(np.eye(1 if problem.penalised else terms, terms), rows))
    if not problem.penalised:
        design = problem.frame.design(problem.X[problem.sample(10 * SAMPLE_SIZE)])
        _, sizes, directions = np.linalg.svd(np.linalg.qr((design / np.abs(design).max(axis=0)).T, mode="r"))
        idle = directions[np.count_nonzero(sizes > 1e-11 * sizes[0]) :] @ change_of_basis(problem.frame, problem.basis)
        flat.append(np.kron(np.eye(rows), idle / np.abs(idle).max(axis=1, keepdims=True)))
    directions, sizes, _ = np.linalg.svd(np.nan_to_num(np.concatenate(flat)).T, full_matrices=False)
    return directions[:, sizes > 1e-12]


def _gauge(flat: Floats, shown: list[int]) -> tuple[Floats, Floats, Floats]:
    """S and A such that θ − SAθ has the same J and the least in the hidden parameters; then the plane's flat lines."""
    hidden = flat.copy()
    hidden[shown] = 0
    left, sizes, right = np.linalg.svd(hidden, full_matrices=False)
    leaves = sizes > 1e-7
    return flat @ right[leaves].T / sizes[leaves], left[:, leaves].T, flat[shown] @ right[~leaves].T
