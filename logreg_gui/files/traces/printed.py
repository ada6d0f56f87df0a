"""Makes a table of a log as programs print it, such as "Iteration 3: cost = 0.61, theta = [0.1 -0.2 0.3]"."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.files.traces.names import Meaning, meanings_of

_NOISE = re.compile(
    r"""\x1b\[[\d;]*m                                            # colours
    | (\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d:\d\d:\d\d([.,]\d+)?       # a logger's time
    | (np|numpy|torch|jnp|tf)\.\w+ | \b(array|tensor|matrix)(?=\() | Parameter\ containing:
    | \b(dtype|grad_fn|requires_grad|device|Name)[=:]\ ?[\w<>.':]+ | \bshape=\([\d, ]{0,20}\)
    | \[(\d+,|,\d+)\] | ^\[\d+\](?=\ +[-\d"])                    # R's indices
    | (?<=\d)\ ?(/|of)\ ?\d+                                     # 10/500
    | \b\d+-element\ \w+\{\w+\}:""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_TOKEN = re.compile(
    r"""(?P<number>[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|(?:nan|inf(?:inity)?)(?![a-z])))(?P<common_factor>\ \*$)?
    | (?P<word>(?:θ|theta|w|weights?|beta)\ \d+(?=\ ?[:=])
        | [\u4e00-\u9fff]+ | (?:[^\W\d]|∇)\w*(?:[\[(]\d+[\])](?=\ ?[:=]))?)
    | (?P<open>\[) | (?P<close>\]) | (?P<line>\n|\})""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_COUNTED = re.compile(r" (iterations?|steps?|epochs?)(?! *[:=]? *\d)", re.IGNORECASE)  # after 100 steps


@dataclass(slots=True)
class _Entry:
    """The numbers that follow some words, or that one pair of brackets holds."""

    name: str
    meaning: Meaning
    values: list[float] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class LoggedColumns:
    """Columns that were logged together, such as the numbers of one array. `values` is (rows, columns)."""

    name: str
    meaning: Meaning
    values: Floats


def printed_columns(text: str) -> list[LoggedColumns]:
    """What the log prints again and again. A line that it prints once, such as a greeting or a result, is left out."""
    lines = list(_lines(_NOISE.sub(" ", text.replace("\r", "").replace("−", "-"))))
    counts = Counter(key for line in lines for key in _keyed(line))
    meanings = {key: entry.meaning for line in lines for key, entry in _keyed(line).items()}
    thetas = [key for key in counts if meanings[key] == "theta" and counts[key] > 1]
    thetas = thetas or [key for key in counts if meanings[key] == "unnamed" and counts[key] > 1]
    if not thetas:  # the whole history may have been printed as one array
        longest = max((entry for line in lines for entry in line), key=lambda entry: len(entry.values), default=None)
        return [LoggedColumns("", "theta", np.array(longest.values)[:, None])] if longest else []
    usual = counts[max(thetas, key=lambda key: counts[key] * key[2])]
    keys = [key for key in counts if counts[key] > max(usual / 2, 1) and meanings[key] != "other"]
    needed = {key for key in keys if meanings[key] in ("theta", "step") or key in thetas}
    rows = [row for row in _rows(lines, set(keys)) if needed <= row.keys()]
    return [
        LoggedColumns(key[0], meanings[key], _column([row.get(key) for row in rows], key[2], meanings[key]))
        for key in keys
        if rows
    ]


_Key = tuple[str, int, int]  # a name, how often its line has had it before, and how many numbers follow it


def _keyed(line: list[_Entry]) -> dict[_Key, _Entry]:
    seen, keyed = Counter[str](), {}
    for entry in line:
        keyed[entry.name, seen[entry.name], len(entry.values)] = entry
        seen[entry.name] += 1
    return keyed


def _rows(lines: list[list[_Entry]], keys: set[_Key]) -> Iterator[dict[_Key, _Entry]]:
    """A row may take several lines. The next begins with a line that repeats something."""
    row: dict[_Key, _Entry] = {}
    for line in lines:
        entries = {key: entry for key, entry in _keyed(line).items() if key in keys}
        if entries.keys() & row.keys():
            yield row
            row = {}
        row |= entries
    yield row


def _column(entries: list[_Entry | None], width: int, meaning: Meaning) -> Floats:
    """NaN marks a row that lacks the entry, so a cost that was printed as nan becomes infinite."""
    values = np.array([entry.values if entry else [np.nan] * width for entry in entries])
    if meaning == "cost":
        values[np.isnan(values) & np.array([entry is not None for entry in entries])[:, None]] = np.inf
    return values


def _lines(text: str) -> Iterator[list[_Entry]]:
    """A line runs on while a bracket is open, and past a name that stands alone above its numbers, as in Octave."""
    line: list[_Entry] = []
    words: list[str] = []
    entry: _Entry | None = None
    depth, factor, is_below_name, after_break = 0, 1.0, False, False
    for token in _TOKEN.finditer(text):
        kind = "number" if token["number"] else token.lastgroup
        if kind == "line" and (not depth or token[0] == "}"):
            checkpoint()
            is_named = bool(words) and text[max(token.start() - 3, 0) : token.start()].rstrip().endswith(("=", ":"))
            if is_named or (after_break and words):
                is_below_name = after_break = True
            elif not is_below_name or words:
                yield line
                line, words, entry, factor, is_below_name = [], [], None, 1.0, False
        elif kind == "word" and entry is None and line and _is_unit_of_count(text, token, line[-1]):
            continue
        elif kind == "word":
            if is_below_name and entry and not words:
                yield line
                line, factor, is_below_name = [], 1.0, False
            words, entry, after_break = [*words[-5:], token[0]], None, False
        elif kind == "open":
            entry, depth = entry if depth else None, depth + 1
        elif kind == "close":
            depth = max(depth - 1, 0)
            entry, is_below_name = (entry, is_below_name) if depth else (None, False)
        elif token["common_factor"]:
            factor = float(token["number"])
        elif kind == "number":
            if entry is None and words and _COUNTED.match(text, token.end()) and not depth:
                words = [*words, "step"] if meanings_of(" ".join(words))[0] in ("theta", "cost") else ["step"]
            if entry is None:
                entry, following = _named(" ".join(words))
                line.append(entry)
                words, after_break = following, False
            entry.values.append(factor * float(token["number"]))
            if entry.meaning in ("step", "cost") and not depth:  # one number each
                entry, is_below_name = None, False
    yield line


def _is_unit_of_count(text: str, word: re.Match[str], last: _Entry) -> bool:
    """Whether this is the last word of "after 10 iterations", which names nothing that follows."""
    return last.meaning == "step" and bool(_COUNTED.match(text, word.start() - 1))


def _named(name: str) -> tuple[_Entry, list[str]]:
    """In "cost after step 10: 0.6" the first number is the step, and the name goes on to the next."""
    meanings = meanings_of(name)
    if len(meanings) > 1 and meanings_of(name.split()[-1]) == ["step"] and "other" not in meanings:
        return _Entry(name, "step"), [meanings[0]]
    return _Entry(name, meanings[0]), []
