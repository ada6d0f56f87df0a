"""Random use of the real window, checked after every action. For a long run: python tests/monkey.py ACTIONS SEED"""

import os
import random
import re
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from driving import LEFT, PLAIN, RIGHT, SHIFT, Driver
from keeping import Keeper, close_and_find
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)
from samples import clouds, write_csv

from logreg_gui.state.session import has_line
from logreg_gui.text.numbers import steady
from logreg_gui.ui.plane.captions import equation
from logreg_gui.ui.widgets.basic import Canvas

TYPED = ["0", "1", "2", "7", "0.3", "0,5", "1e-9", "1e9", "-1", "", "x", "40", "nan", "1e400", "<b>&", "1, 2, 3", "300"]
KEYS = [
    "Space",
    "Right",
    "Left",
    "R",
    "F",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Del",
    "Esc",
    "1",
    "2",
    "3",
    "Return",
    "P",
    "X",
]
NUMPY_WORDS = re.compile(
    "broadcast|gufunc|zero-size|is not in|reshape|math domain|cannot convert|empty sequence|Singular"
)
SCENES = {
    "plain": lambda: clouds(count=30),
    "three": lambda: clouds(count=45, classes=3),
    "twins": lambda: ([[1.0, 1.0], [1.0, 1.0]], [0, 1]),
    "on a line": lambda: (np.outer(np.arange(12.0), [1, 2]), np.arange(12) % 3 == 0),
    "tiny": lambda: (clouds(count=20)[0] * 1e-12, clouds(count=20)[1]),
    "huge": lambda: (clouds(count=20)[0] * [1e12, 1] + [0, 1e12], clouds(count=20)[1]),
    "thirty": lambda: (clouds(count=90, classes=30)[0], [f"a rather long name <i>{k % 30}</i>" for k in range(90)]),
    "many": lambda: clouds(count=4000),
}
TABLES = {"one": (1, 2, False), "wide": (6, 2, False), "mixed": (3, 3, True), "five": (4, 5, True)}


def write_table(path, features, classes, mixed):
    """With so many columns of numbers, and if `mixed` also a category, a date and some gaps."""
    rng = np.random.default_rng(features)
    y = np.arange(60) % classes
    columns = {f"f{place}": (rng.normal(size=60) + y * rng.normal()).round(3).tolist() for place in range(features)}
    if mixed:
        columns |= {"site": rng.choice(list("pqr"), 60), "day": np.datetime64("2020-01-01") + rng.integers(99, size=60)}
        columns["f0"][5] = columns["f1"][9] = ""
    columns["label"] = [f"k{code}" for code in y]
    path.write_text("\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)]))
    return path


class Monkey:
    def __init__(self, seed, folder):
        self.random, self.folder, self.log = random.Random(seed), Path(folder), []
        self.files = [write_csv(self.folder / f"{name}.csv", *make()) for name, make in SCENES.items()]
        self.files += [write_table(self.folder / f"{name}.csv", *shape) for name, shape in TABLES.items()]
        self.ui, self.keeper = Driver(), Keeper()
        self.moves = {
            self.click: 14,
            self.drag: 10,
            self.zoom: 2,
            self.key: 14,
            self.command: 22,
            self.button: 10,
            self.choice: 9,
            self.field: 5,
            self.slide: 5,
            self.poke: 5,
            self.wait: 5,
            self.open: 2,
            self.save: 0.6,
            self.resize: 0.3,
            self.rewind: 4,
            self.columns: 1,
            self.reopen: 1,
        }

    def act(self):
        [move] = self.random.choices(list(self.moves), list(self.moves.values()))
        self.log.append(move.__name__)
        with self.keeper.watching():
            self.make(move)
        self.keeper.check(self.ui.store.own_session.document)
        self.check()

    def make(self, move):
        move()
        for popup in [QApplication.activePopupWidget(), *self.ui.window.findChildren(QDialog)]:
            if popup is not None and popup.isVisible():
                popup.close()
        QApplication.processEvents()
        if not self.ui.window.isActiveWindow():
            self.ui.activate()

    def note(self, detail):
        self.log[-1] += f" {detail}"
        del self.log[:-60]
        return detail

    def spot(self, widget):
        return QPoint(self.random.randrange(max(widget.width(), 1)), self.random.randrange(max(widget.height(), 1)))

    def somewhere(self):
        if not self.ui.plane.isVisible():
            self.ui.key("Esc")
        positions = self.ui.window.positions
        if len(positions) and self.random.random() < 0.4:
            x, y = positions[self.random.randrange(len(positions))].tolist()
            if 0 <= x < self.ui.plane.width() and 0 <= y < self.ui.plane.height():
                return QPoint(round(x), round(y))
        return self.spot(self.ui.plane)

    def one(self, kind, keep=lambda widget: True):
        found = [w for w in self.ui.window.findChildren(kind) if w.isVisible() and w.isEnabled() and keep(w)]
        chosen = self.random.choice(found) if found else None
        self.note(chosen and (chosen.accessibleName() or type(chosen).__name__))
        return chosen

    def click(self):
        self.ui.click(self.note(self.somewhere()), self.random.choice([LEFT, LEFT, RIGHT]))

    def drag(self):
        start, modifier = self.note(self.somewhere()), self.random.choice([PLAIN, PLAIN, PLAIN, SHIFT])
        QTest.mousePress(self.ui.plane, LEFT, modifier, start)
        for _ in range(2):
            QTest.mouseMove(self.ui.plane, end := self.spot(self.ui.plane))
            QApplication.processEvents()
            if self.random.random() < 0.1:
                self.key()
        QTest.mouseRelease(self.ui.plane, LEFT, modifier, end)

    def zoom(self):
        self.ui.wheel(self.somewhere(), self.note(self.random.choice([-20, -2, 1, 3, 20])))

    def key(self):
        self.ui.key(self.note(self.random.choice(KEYS)))

    def command(self):
        for menu in self.ui.window.findChildren(QMenu):
            if menu.title() == "&Lessons" and self.random.random() < 0.3:
                menu.aboutToShow.emit()
        actions = [
            a for a in self.ui.window.findChildren(QAction) if a.objectName() and a.isEnabled() and a.isVisible()
        ]
        # A change of language would replace the widgets that the monkey holds.
        action = self.random.choice([a for a in actions if not a.objectName().startswith(("quit", "language:"))])
        self.note(action.objectName())
        if not action.objectName().startswith("appearance") or self.random.random() < 0.1:
            action.trigger()

    def button(self):
        if button := self.one(QAbstractButton, lambda button: not getattr(button, "menu", lambda: None)()):
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def choice(self):
        if (box := self.one(QComboBox)) and box.count():
            place = self.note(self.random.randrange(box.count()))
            if box.model().flags(box.model().index(place, 0)) & Qt.ItemFlag.ItemIsEnabled:
                box.setCurrentIndex(place)

    def field(self):
        if field := self.one(QLineEdit):
            self.ui.type(field, self.note(self.random.choice(TYPED)))

    def slide(self):
        if slider := self.one(QAbstractSlider):
            self.ui.drag(self.spot(slider), self.spot(slider), on=slider, moves=2)

    def poke(self):
        if widget := self.one(QWidget, lambda widget: isinstance(widget, Canvas | QTabBar | QAbstractItemView)):
            widget = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            start = self.spot(widget)
            self.ui.drag(start, self.random.choice([start, self.spot(widget)]), on=widget, moves=2)

    def wait(self):
        self.ui.wait(self.random.choice([0.005, 0.02, 0.07]))

    def open(self):
        path = self.note(self.random.choice(self.files))
        if self.random.random() < 0.5:
            self.ui.window.open(path)
        else:
            self.ui.window.files.opener.open_in_background(path)

    def save(self):
        path = self.folder / f"saved-{self.random.randrange(3)}.logreg"
        self.ui.window.save(path)
        self.files += [path] * (path not in self.files)

    def resize(self):
        self.ui.window.resize(*self.note(self.random.choice([(1280, 720), (1280, 720), (1366, 768), (1920, 1080)])))

    def rewind(self):
        """Take some steps, and go back among them, where the next action then finds the window."""
        self.ui.store.player.step(self.random.choice([1, 3, 20]))
        self.wait()
        self.ui.store.player.seek(self.note(self.random.randint(0, self.ui.store.document.step)))

    def columns(self):
        source = self.ui.store.document.source
        if source.table is not None:
            usable = source.table.usable_features(source.choice)
            places = self.note(self.random.sample(usable, self.random.randint(1, len(usable))))
            self.ui.window.files.opener.switch_columns(source.choice.with_features(places))

    def reopen(self):
        try:
            close_and_find(self.ui)
        finally:
            self.ui = Driver()

    def check(self):
        """The picture, θ, J and the points agree."""
        ui, snapshot = self.ui, self.ui.store.snapshot
        faults = [banner.notice.details for banner in ui.window.page.banners.shown if banner.notice.details]
        assert not faults, faults[0]
        assert not any(NUMPY_WORDS.search(message) for message in ui.messages), ui.messages
        assert snapshot.document is ui.store.document
        assert (snapshot.selection < len(ui.X)).all()
        assert not ui.plane.isVisible() or ui.widget("equation").text == equation(snapshot, ui.widget("equation").fits)
        result = ui.result
        if result is None:
            return
        assert result.problem.points.X is ui.X
        assert ui.widget("timeline").value() == result.steps
        assert np.isfinite(result.theta).all()
        self.check_cost(result)
        if ui.plane.isVisible() and has_line(result.problem) and result.model == "binary" and ui.X.shape[1] == 2:
            self.check_line(result)

    def check_cost(self, result):
        problem = result.problem
        theta, A = result.classifier.theta_in(problem.basis), problem.basis.expand(problem.X)
        with np.errstate(all="ignore"):
            scores, wanted = theta @ A, np.equal.outer(np.arange(problem.model.classes), problem.y)
            if result.model in ("binary", "ovr"):
                losses = np.logaddexp(0, np.where(wanted[-len(theta) :], -scores, scores))
            else:
                scores = np.pad(scores, ((0, len(wanted) - len(theta)), (0, 0)))
                losses = np.logaddexp.reduce(scores) - scores.T[wanted.T]
            if problem.weights is not None:
                losses = losses * problem.weights
            penalty = problem.l2 / 2 * np.sum(theta[:, 1:] ** 2) + problem.l1 * np.abs(theta[:, 1:]).sum()
            expected = (losses.sum() + penalty) / problem.total_weight
            rounding = 1e-12 * (np.abs(theta) @ np.abs(A)).max()
        if expected < 1e250:
            assert abs(result.cost - expected) <= 1e-6 * expected + 1e-9 + rounding, (result.cost, expected)
        shown = self.ui.widget("cost-value")
        if (
            shown.isVisible()
            and self.ui.store.snapshot.measured is result
            and self.ui.store.session.display.chart == "cost"
        ):
            assert shown.text == steady(result.cost, 4)

    def check_line(self, result):
        """Three pixels to either side of the drawn line, the predictions differ."""
        frame, classifier = self.ui.view.frame, self.ui.store.snapshot.deciding(result.classifier)
        if any(half < 1e-9 * abs(middle) for half, middle in zip(frame.half, frame.centre, strict=True)):
            return  # a pixel is then near the rounding of x itself
        for start, end in self.ui.view.stage.scene.borders(classifier):
            normal = (end - start)[::-1] * [3, -3] / np.hypot(*(end - start))
            sides = [frame.value_at(QPointF(*((start + end) / 2 + side))) for side in (normal, -normal)]
            scores = classifier.scores(np.array(sides))[0]
            assert (
                np.sign(scores[0]) != np.sign(scores[1]) or np.abs(scores).max() < 1e-9 * np.abs(classifier.theta).max()
            )


def main(count, seed):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    warnings.filterwarnings("error", category=RuntimeWarning)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), folder))
        monkey, failures = Monkey(seed, folder), 0
        for done in range(1, count + 1):
            try:
                monkey.act()
            except Exception as error:
                failures += 1
                sys.__excepthook__(type(error), error, error.__traceback__)
                print(
                    f"Action {done} failed after:",
                    *monkey.log[-8:],
                    monkey.ui.store.document.options,
                    sep="\n  ",
                    flush=True,
                )
                monkey.ui.discard()
                monkey.ui = Driver()
            if done % 2000 == 0 or done == count:
                print(f"{done:,} actions, {failures} failures", flush=True)
        monkey.ui.discard()
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
