"""A segment's steps, to and from a project file. A file keeps only as many of them as it has room for."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Ints
from logreg_gui.core.model.basis import Basis, convert
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.record import Record
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.run.thinning import thinned
from logreg_gui.core.solvers import Memory
from logreg_gui.files.project.schema import MOST_STEPS, BasisPart, ClassifierPart, RecordPart, checked_array, require
from logreg_gui.files.project.values import Array

_SCALING = [field.name for field in fields(Basis) if field.name != "terms"]


def write_classifier(classifier: Classifier) -> dict[str, Any]:
    return {"basis": _write_basis(classifier.basis), "theta": classifier.theta}


def read_classifier(part: ClassifierPart, problem: Problem, place: str) -> Classifier:
    theta = checked_array(part.theta, f"{place}.theta", problem.shape)
    return Classifier(problem.model, _read_basis(part.basis, problem, f"{place}.basis"), theta)


def _write_basis(basis: Basis) -> dict[str, Any]:
    return {name: getattr(basis, name) for name in _SCALING}


def _read_basis(part: BasisPart, problem: Problem, place: str) -> Basis:
    terms = problem.terms
    require(len(part.centre) == len(part.scale) == len(terms.inputs) and 0 not in part.scale, place)
    require(max(part.constant, default=0) < len(terms), f"{place}.constant")
    basis = Basis(terms, part.centre, part.scale, constant=part.constant, is_reduced=part.is_reduced)
    if part.term_centre is None:
        return basis
    centres, scales = (checked_array(array, place, (len(terms),)) for array in (part.term_centre, part.term_scale))
    require((scales > 0).all(), f"{place}.term_scale")
    return replace(basis, term_centre=centres, term_scale=scales)


def read_memory(memory: tuple[Array, ...], segment: Segment, place: str) -> Memory:
    is_sound = all(array.dtype == float for array in memory) and segment.solver.accepts(memory)
    require(is_sound or not (memory or segment.solver.slots), f"{place}.memory")
    return memory


def write_steps(segment: Segment, room: float, shown: int | None) -> dict[str, Any]:
    """The steps of a segment that has stopped growing, in about `room` bytes, with the one that is `shown`.

    Half goes to θ and a quarter to J. The last step always stays, so the run goes on exactly as it would have.
    """
    record, state = segment.record, segment.known_state
    recorded = segment.recorded(segment.steps)
    most = int(room / 2 / record.row_bytes)
    rows = thinned(recorded, most, newest=most // 8 + 1, pairs=True) if most > 1 else np.array([len(recorded) - 1])
    if shown is not None and (row := record.row(shown)) is not None:
        rows = np.union1d(rows, [row])
    known = np.flatnonzero(~np.isnan(segment.known_costs(segment.steps)))
    known = known[thinned(known, max(int(room / 4 / 16), 8), pairs=True)]
    memory = None if state is None or record.memories is not None else state.memory
    if memory and segment.repeatable and sum(array.nbytes for array in memory) > room / 4:
        memory = None  # the same steps learn it again
    return {
        "basis": _write_basis(segment.solver.basis),
        "indices": _unless_all(recorded[rows]),
        **{name: array[rows] for name, array in record.columns.items()},
        "cost_indices": _unless_all(known),
        "costs": record.costs[known],
        "memory": memory,
        "diverged_at": segment.diverged_at,
        "repeatable": segment.repeatable,
    }


def _unless_all(indices: Ints) -> Ints | None:
    return indices.astype(np.int64) if len(indices) and indices[-1] >= len(indices) else None


def _read_indices(indices: Array | None, count: int, place: str) -> Ints:
    if indices is None:
        return np.arange(count)
    checked_array(indices, place, (count,), "int64")
    require(
        indices.min(initial=0) >= 0 and indices.max(initial=0) <= MOST_STEPS and (np.diff(indices) > 0).all(), place
    )
    return indices


def restore_steps(segment: Segment, part: RecordPart, place: str) -> None:
    problem, solver = segment.problem, segment.solver
    thetas = checked_array(part.thetas, f"{place}.thetas", (None, *problem.shape))
    rows = len(thetas)
    require(rows, f"{place}.thetas")
    indices = _read_indices(part.indices, rows, f"{place}.indices")
    # Another version or processor may scale the same points a little differently.
    saved = _read_basis(part.basis, problem, f"{place}.basis")
    if not all(np.array_equal(getattr(saved, name), getattr(solver.basis, name)) for name in _SCALING):
        thetas = convert(thetas, saved, solver.basis)
    # Format 1 has only the total time, so each step gets an even share of it.
    effort = np.outer(indices, [segment.batch_share or 1, part.seconds / max(indices[-1], 1)])
    if part.effort is not None:
        effort = checked_array(part.effort, f"{place}.effort", (rows, 2)).clip(0, 1e12)
    record = Record(_read_costs(part, int(indices[-1]), place), indices, thetas, effort)
    if problem.model.has_independent_rows:
        parts = checked_array(part.parts, f"{place}.parts", (rows, problem.shape[0]), finite=False)
        record = replace(record, parts=parts)
    if part.memories is not None and solver.slots:
        shape = rows, solver.slots, *problem.shape
        record = replace(record, memories=checked_array(part.memories, f"{place}.memories", shape, finite=False))
    if indices[0] > 0:
        record = _after_the_start(record, segment.record)
    require((part.diverged_at or 0) <= indices[-1], f"{place}.diverged_at")
    segment.repeatable = part.repeatable
    segment.restore(record, None if part.memory is None else read_memory(part.memory, segment, place), part.diverged_at)


def _read_costs(part: RecordPart, last: int, place: str) -> Array:
    """One that is missing or absurd is worked out again when it is needed."""
    known = checked_array(part.costs, f"{place}.costs", (None,), finite=False)
    indices = _read_indices(part.cost_indices, len(known), f"{place}.cost_indices")
    require(indices.max(initial=0) <= last, f"{place}.costs")
    costs = np.full(last + 1, np.nan)
    costs[indices] = np.where(np.isinf(known) | (known < -1e-6), np.nan, known)
    return costs


def _after_the_start(record: Record, fresh: Record) -> Record:
    """The record with step 0 put before it, which the segment has worked out from its own start."""
    record.costs[0] = fresh.costs[0]
    columns = {name: np.concatenate([fresh.columns[name][:1], array]) for name, array in record.columns.items()}
    return replace(record, indices=np.append(0, record.indices), **columns)
