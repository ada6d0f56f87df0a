import numpy as np
from projects import session_of, stepped

from logreg_gui.state import changes, edits
from logreg_gui.text.runs import full_label, pin_labels


def labels(session):
    document = changes.pinned(session.document, session.document.result)
    return pin_labels(document.result, document.pins)


def test_a_label_has_what_sets_a_run_apart():
    session = stepped(session_of(lr=0.1), 2)
    session.edit("fix", lambda document: changes.rerun(document, {"lr": 0.5, "class_weight": "balanced"}))
    assert pin_labels(session.document.result, session.document.pins) == ["α = 0.5, balanced classes", "α = 0.1"]


def test_a_pin_says_what_changed_on_the_way():
    session = stepped(session_of(lr=0.1), 2)
    session.configure({"l2": 1})
    assert labels(stepped(session, 2)) == ["α = 0.1", "no penalty → L2 = 1"]
    session.configure({"l2": 0})
    session.edit_points("add", lambda points: edits.add(points, np.zeros((1, 2)), 0))
    assert labels(stepped(session, 2))[1] == "no penalty → … → no penalty, points edited"
    assert "→" in full_label(session.document.result)
