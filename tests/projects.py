"""Documents worth saving, and ways to damage their files."""

import copy
import json
from dataclasses import replace

import numpy as np

from logreg_gui.core.data.shapes import generate
from logreg_gui.state import changes, edits, scenes
from logreg_gui.state.document import Source
from logreg_gui.state.session import Session

ODD_VALUES = [
    *(None, True, False, 0, 1, 2, 3, 5, -1, 29, 255, 256, 10**6, 2**47, 2**63, 10**400, 0.5, -0.0, 0.9999999),
    *(1e-320, 1e-200, 1e-12, 1e12, 1e149, -1e149, 1e200, 1e308, float("inf"), float("nan")),
    *("", "<b>x</b>", "\ud800\0\n", "x" * 3000, "iris", "moons", "newton", "bfgs", "lbfgs", "line-search", "adam"),
    *("sgd", "ovr", "binary", "reference", "random", "cosine", "uint8", "bool", "float64", "gap", "line"),
    *([], {}, [[]], [0], [1, 1], [0, 0, 0], {"base64": "AAAA"}, {"base64": "?"}, {"type": "date", "text": "x"}),
]


def stepped(session, steps):
    run = session.document.run
    run.last.advance(run.last.steps + steps, past_end=True)
    session.go_to(run.last_step)
    return session


def session_of(shape="three-clouds", count=None, **options):
    return Session(scenes.of_points(generate(shape, count), Source("Shape"), options))


def eventful(shape="three-clouds", **options):
    """A pinned run, then four segments: a change of α, an added point and a renamed class. Step 9 of 11 shows."""
    session = stepped(session_of(shape, 18, **options), 2)
    session.edit("fix", lambda document: changes.rerun(document, {"l2": 0.5}))
    stepped(session, 3).configure({"lr": 0.04})
    stepped(session, 2).edit_points("add", lambda points: edits.add(points, np.array([[0.1, 1 / 3]]), 1))
    stepped(session, 2).edit_points("rename", lambda points: edits.rename_class(points, 0, "猫 <i>"))
    stepped(session, 4).go_to(9)
    session.display = replace(session.display, tab="math", layers=frozenset({"boundary", "rings", "pins"}))
    return session


def varied_sessions():
    yield eventful(solver="adam", model="ovr", degree=2, test_fraction=0.25, batch_size=4, init="random")
    yield eventful("two-clouds", solver="momentum", standardize=False, init=[1, -2, 0.5])
    for solver in ("newton", "bfgs", "lbfgs", "line-search"):
        yield stepped(session_of("two-clouds", 12, solver=solver), 3)
    yield Session(scenes.cleared(scenes.start_scene()))


def mutated(text, rng):
    """The project with one to three of its values replaced, removed, doubled or swapped for another of its own."""
    tree = json.loads(text)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        (owner, key), (other, other_key) = _some_place(tree, rng), _some_place(tree, rng)
        how = rng.random()
        if how < 0.7:
            alike = [value for value in ODD_VALUES if _kind(value) is _kind(owner[key])]
            pool = alike if how < 0.5 else ODD_VALUES
            owner[key] = copy.deepcopy(pool[rng.integers(len(pool))])
        elif how < 0.85:
            del owner[key]
        elif isinstance(owner, list):
            owner.append(copy.deepcopy(owner[key]))
        else:
            owner[key] = copy.deepcopy(other[other_key])
    return json.dumps(tree)


def _kind(value):
    return float if type(value) is int else type(value)


def _some_place(tree, rng):
    """Each kind of place is as likely as any other, however many there are of it."""
    kinds = {}
    _gather(tree, (), kinds)
    places = list(kinds.values())[rng.integers(len(kinds))]
    return places[rng.integers(len(places))]


def _gather(owner, path, kinds):
    for key in owner if isinstance(owner, dict) else range(len(owner)):
        inner = (*path, key if isinstance(key, str) else "[]")
        kinds.setdefault(inner, []).append((owner, key))
        if isinstance(owner[key], dict | list):
            _gather(owner[key], inner, kinds)
