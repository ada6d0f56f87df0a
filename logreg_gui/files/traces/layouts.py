"""Rewrites a log that is laid out for print or for plotting as one with a step on each line."""

import re
from itertools import groupby

_LATEX_ROW = re.compile(r"^(.*&.*?)\\\\", re.MULTILINE)
_LONG_ROW = re.compile(r"^(\d+)[,;\t ]+([^\W\d][^,;\s]*)[,;\t ]+([-+]?[\d.][^;\s]*)\s*$", re.MULTILINE)
_DETACHED_SIGN = re.compile(r"([-+−]) (?=[\d.]+(?:e[-+]?\d+)? ?[*·×]? ?x)", re.IGNORECASE)


def plain_layout(text: str) -> str:
    """A LaTeX table becomes a plain one, a table with a parameter on each row is turned, and a − 2·x keeps its sign."""
    if "\\begin{tabular}" in text[:20_000]:
        return "\n".join(row.replace("$", "").replace("&", ";") for row in _LATEX_ROW.findall(text))
    rows = _LONG_ROW.findall(text) if _LONG_ROW.search(text[:20_000]) else []
    if len(rows) > text.count("\n") / 2 and len({row[0] for row in rows}) < len(rows):
        return "\n".join(
            " ".join([f"step {step}", *(f"{name} = {value.replace(',', '.')}" for _step, name, value in entries)])
            for step, entries in groupby(rows, key=lambda row: row[0])
        )
    return _DETACHED_SIGN.sub(r"\1", text)
