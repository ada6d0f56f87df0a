"""From a document to the JSON tree of a project. What several runs share is written once."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, fields
from typing import Any, TypeVar

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.run.options import SPECS, Options
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment
from logreg_gui.files.project.values import Array, encode_array, encode_label
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document

T = TypeVar("T")
Tree = dict[str, Any]

_SOURCE_FIELDS = ("title", "shape", "count", "noise", "seed", "dataset", "choice", "dropped")
_PIN_FIELDS = ("colour", "name", "verdict", "departs", "inferred", "raced")


class Writer:
    def __init__(self) -> None:
        self.own_solver: str | None = None
        self.packed_bytes = 0
        self._tables: dict[str, list[Tree]] = {"point_sets": [], "segments": [], "arrays": []}
        self._places: dict[int, int] = {}  # by identity; the document keeps all of them alive

    def project(self, document: Document, display: Display) -> Tree:
        pins = [self._run(pin.run, pin.step) | _plain(pin, _PIN_FIELDS) for pin in document.pins]
        return {
            "source": _plain(document.source, _SOURCE_FIELDS),
            "display": _display(display),
            "points": self._shared("point_sets", document.points, self._points),
            "options": self._options(document.options),
            "auto_rate": document.auto_lr,
            "origin": document.init and self._classifier(document.init),
            "run": document.run and self._run(document.run, document.step),
            "pins": pins,
            **self._tables,
        }

    def _shared(self, table: str, value: T, encode: Callable[[T], Tree]) -> int:
        if id(value) not in self._places:
            self._tables[table].append(encode(value))
            self._places[id(value)] = len(self._tables[table]) - 1
        return self._places[id(value)]

    def _array(self, array: Array | None) -> Tree | None:
        return None if array is None else self._counted(array)

    def _counted(self, array: Array) -> Tree:
        tree = encode_array(array)
        self.packed_bytes += array.nbytes * ("pieces" in tree)
        return tree

    def _points(self, points: Dataset) -> Tree:
        held_out = points.held_out
        return {
            "X": self._shared("arrays", points.X, lambda X: self._counted(X.T)),
            "y": self._shared("arrays", points.y, self._counted),
            "held_out": None if held_out is None else self._shared("arrays", held_out, self._counted),
            "classes": [encode_label(label) for label in points.classes],
            "styles": points.styles,
            "axes": points.feature_names,
        }

    def _options(self, options: Options) -> Tree:
        tree = _plain(options, SPECS)
        if callable(options.solver):
            self.own_solver = str(options.solver_name)
            tree |= {"solver": "gd", "own_solver": self.own_solver}
        return tree

    def _basis(self, basis: Basis) -> Tree:
        terms = {"term_centre": self._array(basis.term_centre), "term_scale": self._array(basis.term_scale)}
        return {"centre": basis.centre, "scale": basis.scale, **terms, "constant": basis.constant}

    def _classifier(self, classifier: Classifier) -> Tree:
        return {"basis": self._basis(classifier.basis), "theta": self._array(classifier.theta)}

    def _run(self, run: Run, step: int) -> Tree:
        spans = [
            {
                "segment": self._shared("segments", span.segment, self._segment),
                "start": span.start,
                "marked": span.marked,
                "effort": span.effort,
            }
            for span in run.spans
        ]
        return {"step": step, "spans": spans}

    def _segment(self, segment: Segment) -> Tree:
        return {
            "points": self._shared("point_sets", segment.problem.points, self._points),
            "options": self._options(segment.options),
            "origin": self._classifier(segment.init),
            "memory": [self._array(array) for array in segment.memory],
            "age": segment.age,
            "record": self._record(segment) if segment.is_ready else None,
        }

    def _record(self, segment: Segment) -> Tree:
        segment = segment.frozen(segment.steps, segment.byte_limit)
        record = segment.record
        return {
            "indices": self._array(record.indices.astype(float)),
            "basis": self._basis(segment.solver.basis),
            "costs": self._array(record.costs),
            **{name: self._array(array) for name, array in record.columns.items()},
            "memory": [self._array(array) for array in segment.state.memory],
            "diverged_at": segment.diverged_at,
            "repeatable": segment.repeatable,
        }


def _plain(owner: object, names: Iterable[str]) -> Tree:
    return {name: getattr(owner, name) for name in names}


def _display(display: Display) -> Tree:
    tree = {field.name: getattr(display, field.name) for field in fields(display) if field.name != "presenting"}
    return tree | {"limits": asdict(display.limits), "zoom": None, "layers": sorted(display.layers)}
