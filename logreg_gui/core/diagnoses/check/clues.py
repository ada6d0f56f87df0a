"""What can be said of steps that no known mistake explains."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.arrays import Bools, Floats
from logreg_gui.core.diagnoses.check.evidence import Evidence
from logreg_gui.core.diagnoses.check.search import EFFORT, WITNESSES, Account, TraceSearch, first
from logreg_gui.core.diagnoses.check.update import Update
from logreg_gui.core.diagnoses.check.verdict import Hint

UNKNOWN = ("unknown",)


def other_numbers(search: TraceSearch) -> Account | None:
    """A right descent, but not with the α or the λ that was stated, or with a λ below 0."""
    for evidence in search.affordable(search.common, EFFORT / 3):
        part, stated = evidence.part(0, WITNESSES), search.start(evidence)
        for unknowns in dict.fromkeys([("lr",), (*search.unknowns()[0], "l2"), ("lr", "l2")]):
            found = part.explained(replace(stated, lr=part.rough_lr(stated)) if "lr" in unknowns else stated, unknowns)
            if found is None:
                continue
            hints = []
            if search.lr and "lr" in unknowns:
                hints.append(Hint("other_lr", values=(found.lr, search.lr)))
            if found.l2 < 0:
                hints.append(Hint("penalty_sign", values=(-found.l2,)))
            elif search.l2 is not None and "l2" in unknowns:
                hints.append(Hint("other_l2", values=(found.l2, search.l2)))
            l2 = abs(found.l2) if search.l2 is None else search.l2
            if hints:
                return Account(evidence, Update(search.lr or found.lr, l2), (), UNKNOWN, tuple(hints))
    return None


def changing_lr(search: TraceSearch) -> Account | None:
    """Every step goes down the gradient, but α changes. That is right if α only eases off from its stated value."""
    if search.plain.is_strided or len(search.plain) < 3 or len(search.plain.coordinates.terms) < 2:
        return None
    for evidence in search.common:
        update = search.start(evidence)
        unit, allowed = evidence.predicted(replace(update, lr=1)), evidence.allowed(update)[0]
        rates, fits = _factors(evidence.changes, unit, allowed, axis=1)
        rates = rates[(np.abs(evidence.changes) > 30 * allowed).sum(axis=1) >= 2]
        if fits.all() and len(rates) >= 3 and rates.min() > 0:
            is_right = rates.min() > rates[0] / 1000 and (rates < 1.1 * (search.lr or np.inf)).all()
            is_right &= rates[0] > (search.lr or 0) / 2.1
            hint = Hint("changing_lr" if is_right else "wandering_lr", values=(float(rates[0]), float(rates[-1])))
            causes = () if is_right else UNKNOWN
            return Account(evidence, replace(update, lr=search.lr or float(rates[0])), (), causes, (hint,))
    return None


def wrong_terms(search: TraceSearch) -> Account | None:
    """Some θⱼ move as they should and others do not, or each is off by a factor of its own."""
    if search.plain.is_strided:
        return None
    return first(_wrong_terms(search, evidence) for evidence in search.common)


def _wrong_terms(search: TraceSearch, evidence: Evidence) -> Account | None:
    part, update = evidence.part(0, WITNESSES), search.start(evidence)
    allowed = part.allowed(update)[0]
    factors, fits = _factors(part.changes, part.predicted(update), allowed, axis=0)
    if len(part) < 2 or part.is_coarse(update) or not (fits & (factors != 0)).any():
        return None
    if search.lr is None:  # the α that most terms agree on
        shared = factors[fits & (factors > 0)]
        if not len(shared):
            return None
        usual = float(shared[np.isclose(shared[:, None], shared, rtol=0.01).sum(axis=1).argmax()])
        update, factors = replace(update, lr=update.lr * usual), factors / usual
    is_off = (part.misses(update, ("lr",)) > 1).any(axis=0) & ~(fits & (np.abs(factors - 1) < 1e-3))
    if not is_off.any() or (is_off.all() and not fits.all()):
        return None
    terms = evidence.coordinates.terms
    if not fits[is_off].all():
        hint = Hint("wrong_terms", tuple(terms[is_off].tolist()))
    else:
        hint = Hint("term_factors", tuple(terms[is_off].tolist()), tuple(factors[is_off].tolist()))
    return Account(evidence, update, (), UNKNOWN, (hint,))


def _factors(theirs: Floats, right: Floats, allowed: Floats, axis: int) -> tuple[Floats, Bools]:
    """What each row or column of `right` has to be multiplied by to give theirs, and whether that is all it takes."""
    weighted = right / np.square(allowed)
    factors = np.nan_to_num((weighted * theirs).sum(axis, keepdims=True) / (weighted * right).sum(axis, keepdims=True))
    fits = (np.abs(theirs - factors * right) <= 2 * np.maximum(np.abs(factors), 1) * allowed).all(axis)
    return factors.ravel(), fits


def last_resort(evidence: Evidence, update: Update, move: int) -> Hint:
    """A description of the first wrong move."""
    theirs, right = evidence.changes[move], evidence.part(move, move + 1).predicted(update)[0]
    later, blur = evidence.changes[move:], evidence.blur[move:]
    if not np.isfinite(theirs).all():
        return Hint("not_finite")
    if not later.any():
        return Hint("stops")
    if len(later) > 2 and (np.abs(later - theirs) <= 2 * (blur[1:] + blur[1] + blur[0]) + 1e-6 * np.abs(theirs)).all():
        return Hint("same_step")
    term = int(np.nan_to_num(np.abs(theirs - right)).argmax())
    factor = float(theirs[term] / right[term])
    if not np.isfinite(factor):
        return Hint("no_clue")
    return Hint("one_step_factor", (int(evidence.coordinates.terms[term]),), (factor,))
