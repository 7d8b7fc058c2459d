"""Cross-validation inside a training fold."""

from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import StratifiedKFold

from imbal.arrays.splitting import Rows, even_starts, folds_of_units, forward, limiting_class, stratified_splits
from imbal.errors import InputError
from imbal.messages.notes import note
from imbal.methods.fold import SYNTHETIC, Fold
from imbal.methods.parts import new_seed


class NoInnerFolds(InputError):
    """No training row can be held out, so nothing can be chosen on unseen rows. The message says why."""


def inner_splits(fold: Fold, folds: int, rng: np.random.Generator) -> Iterator[tuple[Fold, np.ndarray]]:
    """A part to train on, and the rows held out of it, for each inner fold.

    Units stay together, and time runs forward. Source rows and synthetic rows are never held out.
    """
    units = np.arange(len(fold)) if fold.groups is None else fold.groups
    if (units == SYNTHETIC).any():
        note("synthetic rows were made before the inner folds, which can mislead their choice")
    own = np.flatnonzero(~fold.in_source & (units != SYNTHETIC))
    split = _stratified if fold.times is None else _in_time
    for train, test in split(fold, own, units[own], folds, rng):
        yield fold.take(train), test


def check_rows_to_hold_out(fold: Fold) -> None:
    _possible_folds(fold.y, np.arange(len(fold)) if fold.groups is None else fold.groups, fold.n_classes)


def _possible_folds(y: np.ndarray, units: np.ndarray, n_classes: int) -> int:
    number, possible = limiting_class(y, units, n_classes)
    if possible < 2 and (y == number).sum() > 1:
        raise NoInnerFolds("the minority rows are one group, or copies of one row, so none can be held out")
    if possible < 2:
        raise NoInnerFolds("there are too few minority rows to hold any out")
    return possible


def _stratified(fold: Fold, own: np.ndarray, units: np.ndarray, folds: int, rng: np.random.Generator) -> list[Rows]:
    y = fold.y[own]
    possible = _possible_folds(y, units, fold.n_classes)
    if possible < folds:
        note(f"inner folds lowered from {folds} to {possible}, for lack of minority rows")
        folds = possible
    if len(np.unique(units)) < len(units):
        splits = list(folds_of_units(y, units, folds, rng))
    else:
        splits = stratified_splits(StratifiedKFold(folds, shuffle=True, random_state=new_seed(rng)), y)
    return [(np.delete(np.arange(len(fold)), own[test]), own[test]) for _, test in splits if len(test)]


def _in_time(fold: Fold, own: np.ndarray, units: np.ndarray, folds: int, rng: np.random.Generator) -> list[Rows]:
    """Synthetic rows are left out altogether, because they may stem from later rows."""
    assert fold.times is not None
    times = fold.times[own]
    if times.min() == times.max():
        raise NoInnerFolds("all training rows have the same `time`, so there are no later ones to hold out")
    splits = [(own[train], own[test]) for train, test in forward(times, even_starts(folds), units, rng, fold.delay)]
    splits = [(train, test) for train, test in splits if len(train) and len(test)]
    if not splits and fold.delay:
        raise NoInnerFolds(f"a `delay` of {fold.delay:g} leaves no earlier training rows to fit on")
    if not splits:
        raise NoInnerFolds(
            "nearly all training rows have the first `time`, so there are too few later ones to hold out"
        )
    usable = [(train, test) for train, test in splits if len(np.unique(fold.y[train])) > 1]
    if not usable:
        raise NoInnerFolds("by `time`, the early training rows are all of one class, so no later ones can be held out")
    if len(np.unique(np.concatenate([fold.y[test] for _, test in usable]))) < 2:
        raise NoInnerFolds("by `time`, the late training rows are all of one class, so they can judge nothing")
    if len(usable) < folds:
        of_time = "rows before the delay" if fold.delay else "different times"
        lacking = of_time if len(usable) == len(splits) else "early minority rows"
        note(f"inner folds lowered from {folds} to {len(usable)}, for lack of {lacking}")
    return usable
