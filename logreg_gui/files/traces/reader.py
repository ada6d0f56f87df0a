"""Finds θ, the costs and the step numbers among what was logged."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.diagnoses.check.exercise import term_counts
from logreg_gui.core.diagnoses.check.trace import Trace, counts_steps
from logreg_gui.errors import InputError
from logreg_gui.files.tables import read_number_table
from logreg_gui.files.tables.formats.detection import is_workbook
from logreg_gui.files.tables.limits import naming
from logreg_gui.files.tables.text import decoded
from logreg_gui.files.traces.layouts import plain_layout
from logreg_gui.files.traces.names import meanings_of
from logreg_gui.files.traces.printed import LoggedColumns, printed_columns
from logreg_gui.i18n import _

MAX_BYTES = 100_000_000
_PRINTED = re.compile(r"^.*\d.*\n.*[\[=:{]|(?<![a-z])(nan|inf)(?![a-z])|\de\+?[1-3]\d\d", re.IGNORECASE | re.MULTILINE)
_HAS_NUMBER = re.compile(r"(?<![\w\[(])\d")
_WORDS_AND_NUMBERS = re.compile(r"(?m)^\W*[^\W\d]{2}.*\s-?\d")


def read_trace(source: Path | bytes, points: Dataset) -> Trace:
    """The trace in a file, or in the bytes of one, of a descent on these points."""
    name = source.name if isinstance(source, Path) else _("the trace")
    with naming(name):
        data = _bytes_of(source)
        if data.startswith(b"\x93NUMPY"):
            return as_trace(_array_in(data), points)
        text = "" if is_workbook(data) else decoded(data)
    if (plain := plain_layout(text)) != text:
        text, data = plain, plain.encode()
    is_printed = _PRINTED.search(text[:20_000] + text[-20_000:]) or len(_WORDS_AND_NUMBERS.findall(text[:20_000])) > 2
    table = None if is_printed or text.lstrip().startswith("[") else read_number_table(data, name=name)
    with naming(name):
        groups = _by_heading(table.names, table.values, points) if table else _printed(text, points)
        return _trace_of(groups, term_counts(points))


def _bytes_of(source: Path | bytes) -> bytes:
    if isinstance(source, Path):
        try:
            with source.open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            raise InputError(_("there is no such file.")) from None
    if len(source) > MAX_BYTES:
        message = _("it is larger than the limit of {limit:,} MB for a trace. Log fewer steps.")
        raise InputError(message.format(limit=MAX_BYTES // 10**6))
    return source


def _array_in(data: bytes) -> Any:
    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError):
        raise InputError(_("This .npy file is damaged, or holds something other than numbers.")) from None


def _printed(text: str, points: Dataset) -> list[LoggedColumns]:
    if re.search(r"[\d.\]],?\s+\.\.\.,?\s+[-\d\[]", text) and "[" in text:
        raise InputError(_("Part of θ was printed as “...”. Print θ.tolist(), or save the rows with np.savetxt."))
    groups = printed_columns(text)
    # A table that the table reader would refuse, as for a nan in it, may still have a header.
    top = text.lstrip("# \n").partition("\n")[0].strip()[:20_000]
    headings = [heading.strip() for heading in re.split(r"[,;\t]" if re.search(r"[,;\t]", top) else r" +", top)]
    is_table = sum(group.values.shape[1] for group in groups if not group.name) == len(headings)
    if is_table and any(meanings_of(heading) != ["unnamed"] for heading in headings) and not _HAS_NUMBER.search(top):
        return _by_heading(headings, np.hstack([group.values for group in groups]), points)
    return groups


def _by_heading(headings: Sequence[str], values: Floats, points: Dataset) -> list[LoggedColumns]:
    """A column of θ may be named for its feature, even if that is called "cost" or "time"."""
    groups = []
    for heading, column in zip(headings, values.T, strict=True):
        meaning = meanings_of(heading)[0]
        if heading in points.feature_names or meaning == "theta":
            meaning = "unnamed"
        logged = np.where(np.isnan(column), np.inf, column) if meaning == "cost" else column
        groups.append(LoggedColumns(heading, meaning, logged[:, None]))
    return groups


@np.errstate(all="ignore")
def _trace_of(groups: list[LoggedColumns], widths: list[int]) -> Trace:
    """`widths` are the lengths that θ may have, the usual one first."""
    steps, costs = (
        next((group.values[:, 0] for group in groups if group.meaning == meaning), None) for meaning in ("step", "cost")
    )
    named = [group for group in groups if group.meaning == "theta"]
    unnamed = [group for group in groups if group.meaning == "unnamed"]
    if sum(group.values.shape[1] for group in named) < widths[0] - 1:
        named, unnamed = [], [group for group in groups if group.meaning in ("theta", "unnamed")]
    # Among loose numbers, an array of the right length is θ.
    named = named or [group for group in unnamed if group.values.shape[1] == widths[0] > 1][:1]
    columns = [column for group in unnamed if group not in named for column in group.values.T]
    if not (named or columns):
        raise InputError(_("No θ was found in it. Log all of θ at each step."))
    if steps is None and columns and (named or len(columns) != widths[0]) and counts_steps(columns[0]):
        steps = columns.pop(0)
    guess = None
    if named:
        guess = columns[0] if len(columns) == 1 else None
        columns = [column for group in named for column in group.values.T]
    elif costs is None and len(columns) - 1 in widths and len(columns) not in widths:
        guess = columns.pop(_place_of_costs(columns))
    thetas = _upright(np.array(columns).T, widths)
    if len(thetas) != len(groups[0].values):
        return Trace(thetas)
    whole = steps.astype(np.intp) if steps is not None and counts_steps(steps) else None
    return Trace(thetas, guess if costs is None else costs, whole, costs_are_named=costs is not None)


def _place_of_costs(columns: list[Floats]) -> int:
    """The cost is the first column or the last: the one that is positive, or that falls from near log 2."""
    tests = (
        lambda column: column[0] != 0 and not (column * column[0] <= 0).any(),
        lambda column: column[0] > 0,
        lambda column: not (np.diff(column) > 0).any(),
        lambda column: abs(column[0] - np.log(2)) < 0.01,
    )
    places = [0, -1]
    for test in tests:
        places = [place for place in places if test(columns[place])] or places  # type: ignore[no-untyped-call]
    if len(places) > 1:
        message = _(
            "There are {count} numbers in a row, and it is not clear which is the cost. "
            "Add a header such as theta0,theta1,theta2,cost."
        )
        raise InputError(message.format(count=len(columns)))
    return places[0]


def _upright(values: Floats, widths: list[int]) -> Floats:
    """A θ in each row, from a table with one in each column or from one long column of them all."""
    if values.ndim != 2:
        raise InputError(_("No θ was found in it. Log all of θ at each step."))
    rows, columns = values.shape
    if 1 in values.shape and values.size % widths[0] == 0 and (widths[0] > 2 or _is_interleaved(values.ravel())):
        return values.reshape(-1, widths[0])
    return values.T if rows == widths[0] and columns not in (*widths, rows - 1) else values


def _is_interleaved(values: Floats) -> bool:
    """Whether they are θ₀ and θ₁ in turn, and not one θ₁ that lacks an intercept."""
    return bool(np.abs(values[2:] - values[:-2]).sum() < np.abs(np.diff(values)).sum())


@np.errstate(all="ignore")
def as_trace(thetas: Any, points: Dataset, costs: Any = None, steps: Any = None) -> Trace:
    """From arrays or lists. Each θ may be flat, a row or a column, and there may be one cost more or less than θs."""
    values = _numbers(thetas, _("thetas must be a table of numbers, with one θ in each row."))
    if values.ndim < 2 or (values.ndim > 2 and max(values.shape[1:]) * len(values) != values.size):
        message = _("thetas must have one θ in each row, but its shape is {shape}.")
        raise InputError(message.format(shape=values.shape))
    values = values.reshape(len(values), -1 if len(values) else 0)
    values = _upright(values, term_counts(points)) if min(values.shape) > 1 else values
    if costs is not None:
        costs = _numbers(costs, _("costs must be a list of numbers.")).ravel()
        costs = np.where(np.isnan(costs), np.inf, costs)
        if abs(len(costs) - len(values)) == 1:
            costs = costs[1:] if len(costs) > len(values) else np.append(costs, np.nan)
    if steps is not None:
        steps = _numbers(steps, _("steps must be a list of whole numbers that rise.")).ravel()
        if not counts_steps(steps):
            raise InputError(_("steps must be a list of whole numbers that rise."))
        steps = steps.astype(np.intp)
    return Trace(values, costs, steps)


def _numbers(given: Any, refusal: str) -> Floats:
    try:
        return np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(refusal) from None
