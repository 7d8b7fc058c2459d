"""Cross-validation inside a training fold."""

from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from imbal.methods.fold import SYNTHETIC, Fold
from imbal.methods.parts import new_seed
from imbal.notes import note
from imbal.splitting import even_starts, forward, with_small_classes


def inner_splits(fold: Fold, folds: int, rng: np.random.Generator) -> Iterator[tuple[Fold, np.ndarray]]:
    """A part to train on, and the rows held out of it.

    Groups stay together, and time runs forward. Source rows and synthetic rows are never held out.
    """
    units = np.arange(len(fold)) if fold.groups is None else fold.groups
    if (units == SYNTHETIC).any():
        note("synthetic rows were made before the inner folds, which can mislead their choice")
    own = np.flatnonzero(~fold.in_source & (units != SYNTHETIC))
    splits = _stratified(fold, own, units, folds, rng) if fold.times is None else _in_time(fold, own, units, folds, rng)
    if not splits:
        note("too few minority rows for inner folds, so the choice was made on the training rows")
        yield fold, np.flatnonzero(~fold.in_source)
    for seen, held in splits:
        yield fold.take(seen), held


def _stratified(
    fold: Fold, own: np.ndarray, units: np.ndarray, folds: int, rng: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    y, units = fold.y[own], units[own]
    possible = sorted(len(np.unique(units[y == number])) for number in range(fold.n_classes))[-2]
    if possible < 2:
        return []
    if possible < folds:
        note(f"inner folds lowered from {folds} to {possible}, for lack of minority rows")
    groups = units if len(np.unique(units)) < len(units) else None
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    splits = with_small_classes(kind(min(folds, possible), shuffle=True, random_state=new_seed(rng)), y, groups)
    return [(np.delete(np.arange(len(fold)), own[held]), own[held]) for _, held in splits if len(held)]


def _in_time(
    fold: Fold, own: np.ndarray, units: np.ndarray, folds: int, rng: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Synthetic rows are left out altogether, because they may stem from later rows."""
    assert fold.times is not None
    splits = [(own[seen], own[held]) for seen, held in forward(fold.times[own], even_starts(folds), units[own], rng)]
    usable = [(seen, held) for seen, held in splits if len(held) and len(np.unique(fold.y[seen])) > 1]
    if not usable or len(np.unique(np.concatenate([fold.y[held] for _, held in usable]))) < 2:
        return []
    if len(usable) < folds:
        note(f"inner folds lowered from {folds} to {len(usable)}, for lack of early minority rows")
    return usable
