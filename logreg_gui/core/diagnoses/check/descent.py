"""Checks a trace of θ, and any costs that were logged with it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.diagnoses.check.clues import UNKNOWN, changing_lr, last_resort, other_numbers, wrong_terms
from logreg_gui.core.diagnoses.check.costs import Costs, cost_blur, costs_at
from logreg_gui.core.diagnoses.check.exercise import Exercise
from logreg_gui.core.diagnoses.check.search import EFFORT, WITNESSES, Account, TraceSearch, is_possible
from logreg_gui.core.diagnoses.check.strides import strided_mistake, strided_right
from logreg_gui.core.diagnoses.check.trace import Trace, rounding_of
from logreg_gui.core.diagnoses.check.update import ERROR_SLIPS, Update, mistakes
from logreg_gui.core.diagnoses.check.verdict import Departure, Hint, Verdict

_WATCHED = 20  # rows at each end of a trace, whose costs tell whether it is blowing up


@dataclass(frozen=True, eq=False)
class CheckedTrace:
    """A verdict, with what it takes to draw the trace beside the right descent."""

    verdict: Verdict
    steps: Ints  # of each row, counted from the first
    data_thetas: Floats  # each row in the data's units, with an entry for every term
    right_row: Floats | None  # what the first wrong row should have been, as they log it


@np.errstate(all="ignore")
def check_descent(points: Dataset, trace: Trace, lr: float | None = None, l2: float | None = None) -> CheckedTrace:
    """α and λ are inferred where they are None."""
    exercise = Exercise(points, trace.thetas.shape[1])
    search = _search_of(exercise, trace, lr, l2)
    found, bad = _explanation(search, trace)
    found, cost_finding = _with_costs(search, found, trace)
    found = _with_round_numbers(found)
    evidence, update, coordinates = found.evidence, found.update, found.evidence.coordinates
    gaps = np.append(evidence.gaps, np.full(len(trace.gaps) - len(evidence), evidence.gaps[-1]))
    steps, thetas = np.append(0, np.maximum(gaps, 1).cumsum()), coordinates.from_log(trace.thetas)
    causes, hints, departure, right_row = found.causes, found.hints, None, None
    if bad is not None:
        right = evidence.before[bad] + _right_change(found, bad)
        # A log that skips steps is read by its own numbers.
        offset = trace.steps[0] if trace.steps is not None and evidence.is_strided else 0
        taken = int(steps[bad + 1])
        departure = Departure(
            taken + int(offset), taken, bad + 1, *_furthest(thetas[bad + 1], right, coordinates.terms)
        )
        right_row = coordinates.to_log(right[None])[0]
    if not exercise.has_intercept:
        hints = (Hint("intercept_not_logged"),) if causes == UNKNOWN else hints
        causes = ("no_intercept", *(cause for cause in causes if cause != "unknown"))
    if causes in ((), UNKNOWN) and (blow_up := _blow_up(found, thetas)):
        causes, hints = causes or ("lr_too_high",), (*hints, replace(blow_up, code="rises") if causes else blow_up)
    if not causes and evidence.is_coarse(update):
        hints += (Hint("coarse"),)
    if cost_finding is not None:
        is_wrong, hint = cost_finding
        causes, hints = (*causes, "wrong_cost") if is_wrong else causes, (*hints, hint)
    verdict = replace(
        exercise.verdict(coordinates.convention),
        causes=causes,
        lr=update.lr,
        l2=update.l2,
        given_lr=lr,
        given_l2=l2,
        momentum=update.momentum,
        steps=int(evidence.gaps.sum()),
        stride=max(int(np.median(evidence.gaps)), 1),
        decimals=trace.decimals if np.diff(thetas, axis=0).any() else None,
        departure=departure,
        hints=hints,
    )
    data_thetas = np.zeros((len(thetas), len(exercise.terms)))
    data_thetas[:, exercise.kept] = thetas @ coordinates.to_data
    return CheckedTrace(verdict, steps, data_thetas, right_row)


def _search_of(exercise: Exercise, trace: Trace, lr: float | None, l2: float | None) -> TraceSearch:
    thetas, gaps = trace.thetas[: trace.usable_steps + 1], trace.gaps[: trace.usable_steps]
    changes = np.diff(thetas, axis=0)
    blur = rounding_of(thetas)
    if trace.is_whole:  # they were cut, which is a mistake, and not rounded for printing
        blur = 1e-9 + np.nan_to_num(np.abs(thetas), posinf=0) * np.where(np.abs(thetas) < 1e6, 1e-9, 5e-6)
    for end, neighbour in ((0, 1), (-1, -2)):  # the start or the result is often printed twice
        if len(gaps) > 3 and not changes[end].any() and changes[neighbour].any():
            gaps[end] = 0
    return TraceSearch(exercise, (thetas[:-1], changes, blur), gaps, lr, l2)


def _explanation(search: TraceSearch, trace: Trace) -> tuple[Account, int | None]:
    """The simplest account of the trace, and its first wrong move."""
    plain = search.plain
    if not plain.changes.any():
        return Account(plain, search.start(plain), causes=("never_moves",)), 0
    # Where the rows lie many steps apart, trying every reading in turn would take too long.
    if found := strided_right(search) if plain.is_strided else search.right() or search.right_but_rounded():
        return found, None
    base, agreed = search.longest_right()
    length = min(agreed + WITNESSES, len(plain))
    if length > 1 and not np.isfinite(plain.changes[length - 1]).all():
        length -= 1  # their own exponential may have overflowed
    if agreed < length and (found := search.mistaken(1, search.all_readings(), length)):
        return found, _first_wrong(found)
    found = (
        search.with_momentum()
        or (_late_mistake(search, base, agreed) if agreed > 2 else None)
        or (None if plain.is_strided or trace.is_whole else strided_right(search))
        or (search.mistaken(2, search.common, length) if agreed < length else None)
        or (_late_mistake(search, base, agreed) if 0 < agreed <= 2 else None)
    )
    if not found and trace.is_whole:
        found = replace(base, causes=("integer_theta",))
    found = found or other_numbers(search) or changing_lr(search) or wrong_terms(search) or strided_mistake(search)
    if not found:
        move = min(agreed, len(plain) - 1)
        return replace(base, causes=UNKNOWN, hints=(last_resort(base.evidence, base.update, move),)), move
    return found, _first_wrong(found) if found.causes else None


def _late_mistake(search: TraceSearch, base: Account, agreed: int) -> Account | None:
    witnesses = base.evidence.part(agreed, agreed + WITNESSES)
    for causes, slips in search.affordable(mistakes(1), EFFORT / 5):
        update = replace(base.update, slips=slips)
        if is_possible(update, witnesses) and witnesses.agreeing(update, base.unknowns) == len(witnesses):
            return replace(base, causes=causes)
    return None


def _with_round_numbers(found: Account) -> Account:
    """Fitted numbers are cut to the few digits that someone would have typed, if those explain as much."""

    def rounded(digits: int) -> Update:
        values: dict[str, Any] = {name: float(f"{getattr(found.update, name):.{digits}g}") for name in found.unknowns}
        return replace(found.update, **values)

    part = found.evidence.part(0, WITNESSES)
    agreed = part.agreeing(found.update, found.unknowns) if found.unknowns else 0
    shorter = (update for update in map(rounded, (1, 2, 3)) if agreed and part.agreeing(update) >= agreed)
    return replace(found, update=next(shorter, rounded(6)))


def _first_wrong(found: Account) -> int:
    length = WITNESSES
    while (agreed := found.evidence.part(0, length).agreeing(found.right, found.unknowns)) == length:
        length *= 8
    return agreed if agreed < len(found.evidence) else 0


def _right_change(found: Account, move: int) -> Floats:
    return np.asarray(found.evidence.part(move, move + 1).predicted(found.right)[0])


def _furthest(theirs: Floats, right: Floats, terms: Ints) -> tuple[int, float | None, float]:
    """The term that is furthest off, with their value and the right one."""
    place = int(np.nan_to_num(np.abs(theirs - right) / (np.abs(theirs) + np.abs(right) + 1e-300), nan=2).argmax())
    value = float(theirs[place]) if np.isfinite(theirs[place]) else None
    return int(terms[place]), value, float(np.nan_to_num(right[place]))


def _blow_up(found: Account, thetas: Floats) -> Hint | None:
    """J at the start and at its worst near the end, if it has risen by more than a descent that settles allows."""
    evidence, l2 = found.evidence, found.update.l2
    if len(evidence) + 1 < len(thetas) or not np.isfinite(thetas[-1]).all():
        return None if found.causes else Hint("overflows")
    late = max(1, min(_WATCHED, len(thetas) // 4))
    rows = np.union1d(np.arange(min(_WATCHED, len(thetas))), np.arange(len(thetas) - late, len(thetas)))
    costs = np.nan_to_num(costs_at(evidence.coordinates, thetas[rows], l2), nan=np.inf)
    doubt = np.nan_to_num(cost_blur(evidence.coordinates, thetas[rows], evidence.blur[rows], l2))
    # Momentum overshoots on its way down, so it is only measured against its start.
    lowest = np.inf if found.update.momentum else np.minimum.accumulate(costs + doubt)
    limit = np.minimum(1.1 * (costs[0] + doubt[0]), 1.25 * lowest + 0.01)
    if not (costs - doubt > limit)[-late:].any():
        return None
    return Hint("blows_up", values=(float(costs[:-1].min()), float(costs[-late:].max())))


def _with_costs(search: TraceSearch, found: Account, trace: Trace) -> tuple[Account, tuple[bool, Hint] | None]:
    """Whether the costs are wrong, and what to say of them; or None where they cannot be judged.

    They may have more digits than θ, and so tell apart two readings that the steps alone could not.
    """
    if trace.costs is None or found.update.slips & ERROR_SLIPS or {"unknown", "never_moves"} & set(found.causes):
        return found, None
    finding = is_wrong, hint = _judge_costs(found, trace)
    if not is_wrong:
        return found, finding
    update, unknowns = found.update, tuple(name for name in found.unknowns if name != "l2")
    rivals = [(reading, update, found.unknowns) for reading in search.all_readings()]
    if search.l2 is None and hint.code == "cost_other_l2" and hint.values[0] > 0:
        rivals.insert(0, (found.evidence, replace(update, l2=hint.values[0]), unknowns))
    for reading, guess, free in search.affordable(rivals, EFFORT / 5):
        evidence = replace(reading, gaps=found.evidence.gaps, drifts=found.evidence.drifts)
        if (fitted := evidence.explained(guess, free)) and fitted.l2 >= 0:
            rival = replace(
                found, evidence=evidence, update=fitted, unknowns=(*free, "l2") if guess.l2 != update.l2 else free
            )
            if not (second := _judge_costs(rival, trace))[0]:
                return rival, second
    return found, finding


def _judge_costs(found: Account, trace: Trace) -> tuple[bool, Hint]:
    """A cost may be logged for the θ in its row, or for the one a step before or after."""
    assert trace.costs is not None
    evidence, update, coordinates = found.evidence, found.update, found.evidence.coordinates
    thetas, costs = coordinates.from_log(trace.thetas[: len(evidence) + 1]), trace.costs[: len(evidence) + 1]
    rounding, blur, nowhere = rounding_of(costs[None])[0], evidence.blur, np.full_like(thetas[:1], np.nan)
    if evidence.is_strided:
        earlier = update.advanced(coordinates, evidence.before, np.maximum(evidence.gaps - 1, 0))
        earlier, later = np.vstack([nowhere, earlier]), thetas + update.change(coordinates, thetas)
        wider = blur + np.vstack([blur[:1], blur[:-1] + evidence.leeway(update)])
    else:
        earlier, later = np.vstack([nowhere, thetas[:-1]]), np.vstack([thetas[1:], nowhere])
        wider = np.maximum(blur, np.maximum(np.roll(blur, 1, axis=0), np.roll(blur, -1, axis=0)))
    if "l2" in found.unknowns:  # λ is known only as well as the steps tell it
        rounding = rounding + 0.02 * (costs_at(coordinates, thetas, update.l2) - costs_at(coordinates, thetas))
    candidates, pairings = ((thetas, blur), (earlier, wider), (later, wider)), []
    for moved, doubt in candidates:
        pairings.append(Costs(coordinates, moved, doubt, costs, rounding, update.l2))
        if len(pairings[-1].rows) and not len(pairings[-1].misses()):
            return False, Hint("costs_right" if np.isfinite(pairings[-1].costs).all() else "costs_saturate")
    if "l2" in found.unknowns:  # a program with weight decay logs its loss without it
        plain = (Costs(coordinates, moved, doubt, costs, rounding, 0) for moved, doubt in candidates)
        if any(len(pairing.rows) and not len(pairing.misses()) for pairing in plain):
            return False, Hint("costs_unpenalised")
    hint = next(filter(None, (pairing.hint() for pairing in pairings)), None)
    if hint and (hint.code != "cost_factor" or trace.costs_are_named):  # an unnamed multiple of J may be the deviance
        return True, hint
    if not trace.costs_are_named or not len(misses := pairings[0].misses()):
        return False, Hint("costs_unchecked")
    place, own = int(misses[0]), pairings[0]
    if not np.isfinite(own.costs[place]):
        return True, Hint("cost_not_finite")
    return True, Hint("cost_differs", values=(own.rows.item(place) + 1, own.costs.item(place), own.right.item(place)))
