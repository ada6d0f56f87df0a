"""Reads the text formats that name their own columns: JSON, ARFF and LIBSVM."""

import html
import io
import json
import re
from array import array
from collections.abc import Iterable, Sized
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from logreg_gui.core.arrays import blocks
from logreg_gui.files.tables.cells import spell_cell
from logreg_gui.files.tables.grid import table_of_rows
from logreg_gui.files.tables.limits import Unreadable, check_shape, is_too_sparse, quoted
from logreg_gui.files.tables.raw import RawTable, raw_table
from logreg_gui.i18n import _
from logreg_gui.text.numbers import clipped, printable


def read_json(text: str) -> RawTable:
    """Records, in a list or one to a line; an object of columns; or a list of rows."""
    try:
        if re.match(r"\s*\{.*\}[ \t\r]*\n\s*\{", text):
            return _of_json([_loaded(line) for line in text.split("\n") if line.strip()])
        return _of_json(_loaded(text))
    except RecursionError:
        raise Unreadable(_("its JSON is nested too deeply.")) from None


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(_("it is not valid JSON at line {line:,}.").format(line=error.lineno)) from None
    except ValueError:  # a whole number of thousands of digits
        raise _no_table() from None


def _no_table() -> Unreadable:
    return Unreadable(_("its JSON holds no table. Save a list of records, each with a value for every column."))


def _check_size(rows: int, columns: int, parts: Iterable[Sized]) -> None:
    check_shape(rows, columns)
    if is_too_sparse(rows * columns, sum(map(len, parts))):
        raise _no_table()


def _all_are(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)


def _of_json(content: Any) -> RawTable:
    if _all_are(content, dict):
        return _of_records([_flat(record) for record in content])
    if _all_are(content, list):
        width = max(map(len, content))
        _check_size(len(content), width, content)
        return table_of_rows(([*map(spell_cell, row), *[""] * (width - len(row))] for row in content), width)
    if not isinstance(content, dict):
        raise _no_table()
    parts = list(content.values())
    if isinstance(content.get("columns"), list) and _all_are(content.get("data"), list):  # pandas' "split"
        return _of_json([content["columns"], *content["data"]])
    if tables := [part for part in parts if _all_are(part, dict)]:
        return _of_json(max(tables, key=len))
    if _all_are(parts, dict):  # pandas' default, with an object for each column
        keys = dict.fromkeys(key for part in parts for key in part)
        if not all(key.isdecimal() for key in keys) and all(name.isdecimal() for name in content):
            return _of_json(parts)
        _check_size(len(keys), len(parts), parts)
        return raw_table([*content], [[*map(part.get, keys)] for part in parts])
    if _all_are(parts, list) and len({*map(len, parts)}) == 1:
        return _of_json([dict(zip(content, row, strict=True)) for row in zip(*parts, strict=True)])
    raise _no_table()


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """An object or a list inside a record gives a column for each of its entries."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        inner = dict(enumerate(value, 1)) if isinstance(value, list) else value
        if isinstance(inner, dict):
            joiner = "" if isinstance(value, list) else "."
            flat |= {f"{name}{joiner}{key}": each for key, each in inner.items()}
        else:
            flat[name] = value
    return flat


def _of_records(records: list[dict[str, Any]]) -> RawTable:
    names = [*dict.fromkeys(name for record in records for name in record)]
    _check_size(len(records), len(names), records)
    return raw_table(names, [[record.get(name) for record in records] for name in names])


def read_arff(text: str) -> RawTable:
    """The label is the attribute called class, or else the last one if it is nominal, as in Weka."""
    from scipy.io.arff import loadarff

    if re.search(r"(?im)^[ \t]*(?:@attribute[ \t].*[ \t](?:string|relational)[ \t\r]*$|\{[ \t]*\d+[ \t])", text):
        raise Unreadable(
            _("it is an ARFF file with strings or sparse rows, which are not read here. Save it from Weka as CSV.")
        )
    # scipy takes only ASCII, and no space beside a comma.
    lines = (",".join(map(str.strip, line.split(","))) for line in text.splitlines())
    plain = "\n".join(lines).replace("&", "&amp;").encode("ascii", "xmlcharrefreplace").decode()
    try:
        rows, about = loadarff(io.StringIO(plain + "\n"))
    except Exception as error:  # of many types, each with the line or value at fault
        raise Unreadable(
            _("it cannot be read as ARFF: {reason}").format(reason=printable(clipped(str(error), 200)))
        ) from None
    names = [html.unescape(name).strip("'\"") for name in about.names()]
    nominal = frozenset(place for place, kind in enumerate(about.types()) if kind == "nominal")
    columns = [rows[name] for name in about.names()]
    for place in nominal:
        columns[place] = [html.unescape(cell.decode()).strip("'\"") for cell in columns[place].tolist()]
    labels = [place for place in sorted(nominal) if names[place].lower() == "class" or place == len(names) - 1]
    return replace(raw_table(names, columns), nominal=nominal, label=labels[0] if labels else None)


def read_libsvm(text: str) -> RawTable:
    """Each line is a label, and then index:value for every feature that is not 0."""
    lines = [(number, line.partition("#")[0]) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line.strip()]
    check_shape(len(lines), 1)
    labels, rows, indices, values = [], array("i"), array("i"), array("d")
    for block in blocks(len(lines), 500):
        for row, (number, line) in enumerate(lines[block], block.start):
            label, *pairs = line.split()
            labels.append(label)
            for index, value in (_entry(pair, number) for pair in pairs if not pair.startswith("qid:")):
                rows.append(row)
                indices.append(index)
                values.append(value)
    first, last = 0 if 0 in indices else 1, max(indices, default=1)
    check_shape(len(lines), last - first + 2)
    X = np.zeros((len(lines), last - first + 1), order="F")
    X[np.asarray(rows), np.asarray(indices) - first] = values
    table = raw_table([""] * (X.shape[1] + 1), [*X.T, labels])
    return replace(table, label=X.shape[1], row_numbers=np.array([number for number, line in lines]))


def _entry(pair: str, row: int) -> tuple[int, float]:
    index, _colon, value = pair.partition(":")
    with suppress(ValueError):
        if index.isdecimal() and len(index) < 10:
            return int(index), float(value)
    raise Unreadable(_("row {row:,}: {text} is not index:value, as LIBSVM has it.").format(row=row, text=quoted(pair)))
