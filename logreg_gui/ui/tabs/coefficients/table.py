"""The coefficients in the data's units, with standard errors, intervals and odds ratios where they are valid."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize

from logreg_gui.core.analysis.inference import coefficients, standard_errors
from logreg_gui.core.run.result import StepResult
from logreg_gui.i18n import N_, _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.coefficients import coefficient_cells, no_errors_sentence
from logreg_gui.text.numbers import clipped, printable
from logreg_gui.ui.drawing.markers import class_look
from logreg_gui.ui.drawing.paint import text_width
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.tabs.data.cells import PADDING, Cell, CellColumn, CellTable, Throttle
from logreg_gui.ui.theme import LIGHT
from logreg_gui.ui.widgets.basic import STRETCH, Live, column, label

_HEADINGS = (
    (N_("Class"), N_("The class that this row of θ speaks for")),
    (N_("Term"), N_("What the coefficient multiplies")),
    (N_("θ"), N_("The coefficient, in the data's own units")),
    (N_("Std. err."), N_("The standard error: how much θ would vary from one sample to another")),
    (N_("95% interval"), N_("θ ± 1.96 standard errors")),
    (N_("Odds ×"), N_("The odds ratio exp(θ): what one more unit of the term multiplies the odds by")),
)


@dataclass(frozen=True, eq=False)
class Listing:
    result: StepResult
    rows: list[list[str]]  # a cell for each heading
    note: str

    @classmethod
    def of(cls, result: StepResult) -> "Listing":
        """It may block."""
        rows = [
            [*cells[:4], *cells[5:]] for cells in (coefficient_cells(result, entry) for entry in coefficients(result))
        ]
        notes = [no_errors_sentence(result) or "", _about_odds(result) if any(row[-1] for row in rows) else ""]
        if standard_errors(result) is not None and not result.problem.terms.is_linear:
            notes.append(_("A curved term, or one that is part of another, has no odds ratio: it cannot grow alone."))
        return cls(result, rows, " ".join(filter(None, notes)))


def _about_odds(result: StepResult) -> str:
    model, name = result.problem.model, printable(clipped(result.class_names[-1], 24))
    if model.is_binary:
        return _("One more unit of a term multiplies the odds of {name} by its odds ratio, exp(θ).").format(name=name)
    if model.has_independent_rows:
        return _("One more unit of a term multiplies the odds against the rest by its odds ratio, exp(θ).")
    return _("One more unit of a term multiplies the odds against {name} by its odds ratio, exp(θ).").format(name=name)


class CoefficientGrid(CellTable):
    def __init__(self, store: Store) -> None:
        super().__init__(store, _("Coefficients"))
        self.setObjectName("coefficients")
        self._listing: Listing | None = None
        self._shown: list[int] = []
        self._wants_blamed = False

    def is_blamed(self, row: int) -> bool:
        """Whether the diagnosis on the card names this row's term."""
        diagnosis, names = self.store.snapshot.diagnosis, self._listing.result.names if self._listing else ()
        return bool(diagnosis and names and names[row % len(names)] in diagnosis.features)

    def reveal_blamed(self) -> None:
        """Scroll to the first such row, as soon as there is a listing."""
        self._wants_blamed = self._listing is None
        if (row := next(filter(self.is_blamed, range(self.cells.rows)), None)) is not None:
            self.scrollTo(self.cells.index(row, 0), self.ScrollHint.PositionAtTop)

    def row_fill(self, row: int) -> str:
        return self.store.theme.wash if self.is_blamed(row) else super().row_fill(row)

    def show_listing(self, listing: Listing | None) -> None:
        self._listing, rows = listing, listing.rows if listing else []
        first = 0 if listing and not listing.result.problem.model.is_binary else 1
        self._shown = [place for place in range(first, len(_HEADINGS)) if any(row[place] for row in rows)]
        self.set_shape(len(rows), [self._column(place, rows) for place in self._shown])
        self.viewport().update()
        if self._wants_blamed:
            self.reveal_blamed()

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.maximumHeight())

    def _column(self, place: int, rows: list[list[str]]) -> CellColumn:
        title, tip = map(_, _HEADINGS[place])
        if place == 0:
            return CellColumn(title, tip, 42, 4, left=True)
        longest = max((row[place] for row in rows), key=len)
        font = LIGHT.font(12, tabular=place > 1)
        least = max(text_width(longest, font), text_width(title, LIGHT.font(12))) + 2 * PADDING
        # While only θ is listed it changes with every step, and its column should not.
        return CellColumn(title, tip, 100 if place == self._shown[-1] == 2 else least, left=place == 1)

    def cell(self, row: int, column: int) -> Cell:
        assert self._listing is not None
        place, result = self._shown[column], self._listing.result
        text, problem = self._listing.rows[row][place], result.problem
        owner = row // problem.shape[1]
        if place == 0:
            style = problem.points.styles[problem.active[problem.model.row_classes[owner]]]
            return Cell([text], text, look=class_look(self.store.theme, style, size=10))
        return Cell([f"▸ {text}", text] if place == 1 and self.is_blamed(row) else [text], text)


class CoefficientsView(Live):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.table, self.note = CoefficientGrid(store), label(role="small", wrap=True)
        self._worker, self._throttle = store.worker(), Throttle(self, self._list)
        self._most_rows = 1000
        layout = column(self.table, self.note, STRETCH, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def set_compact(self, compact: bool) -> None:
        """Beside the charts it takes no more room than a few rows."""
        self._most_rows = 6 if compact else 1000
        self._fit_table()

    def _fit_table(self) -> None:
        table = self.table
        height = min(table.cells.rows, self._most_rows) * table.verticalHeader().defaultSectionSize()
        table.setMaximumHeight(height + round(36 * self.store.theme.scale))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(snapshot.result, snapshot.status, snapshot.diagnosis and snapshot.diagnosis.features):
            self._throttle.ask(snapshot)

    def _list(self) -> None:
        snapshot = self.store.snapshot
        if (result := snapshot.result) is None:
            return
        self._worker.ask(result.problem, snapshot.document.lineage, partial(Listing.of, result), self._show_listing)
        self._show_listing()

    def _show_listing(self) -> None:
        listing: Listing | None = self._worker.answer
        self.table.show_listing(listing)
        self._fit_table()
        self.note.setText(listing.note if listing else _("Working out the coefficients…"))
