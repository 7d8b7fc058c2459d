"""Fit a learner once without each inner fold, so that every row gets a score from a fit that has not seen it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from imbal.arrays.matrices import batches
from imbal.methods.early_stopping import ValidationRows, stages_up_to, stopped_together
from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.boosted import GradientBoosting
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Recipe
from imbal.methods.threads import in_threads
from imbal.predictors.base import Predictor
from imbal.predictors.combination import combined

ROWS_SCORED_AT_ONCE = 20_000
MOST_VALIDATION_ROWS = 20_000
MOST_VALUES_TOGETHER = 10_000_000  # in the rows of the fits that stop together, which are all in memory at once


class BaseLearner(NamedTuple):
    name: str
    learner: Recipe
    folds: int  # it is fitted once for each inner fold
    weight: float  # its prior weight in a stack
    most_rows: int  # per fit
    copies: int = 1  # of the learner per inner fold
    stops_early: bool = False  # by the held-out rows
    hidden: tuple[int, ...] = ()  # features that it must not cut at
    is_on_trial: bool = False  # a stack first tries a few of its copies


class CrossFit(NamedTuple):
    base: BaseLearner
    predictors: list[Predictor]  # one for each inner fold
    inner_folds: np.ndarray  # that held out each of the scored rows
    scores: np.ndarray


class _InnerFold(NamedTuple):
    left_out: np.ndarray  # a bool per row
    scored: np.ndarray  # the numbers of some of those
    rng: np.random.Generator


class _InnerFit(NamedTuple):
    predictor: Predictor
    scores: np.ndarray  # of the rows held out of it


def cross_fit(bases: Sequence[BaseLearner], fold: Fold, scored: np.ndarray, rng: np.random.Generator) -> list[CrossFit]:
    """Each learner has inner folds of its own. The `scored` rows get out-of-fold scores."""
    dealt = [(dealing_order(fold, rng) % base.folds).astype(np.int16) for base in bases]
    calls = [call for base, own in zip(bases, dealt, strict=True) for call in _calls(base, fold, own, scored, rng)]
    fits = (fit for of_call in in_threads(iter(calls)) for fit in of_call)
    found = []
    for base, inner_folds in zip(bases, dealt, strict=True):
        own = list(islice(fits, base.folds))
        scores = np.empty((len(scored), fold.n_classes))
        for number, fit in enumerate(own):
            scores[inner_folds[scored] == number] = fit.scores
        found.append(CrossFit(base, [fit.predictor for fit in own], inner_folds[scored], scores))
    return found


def dealing_order(fold: Fold, rng: np.random.Generator) -> np.ndarray:
    """Give each row a position, whose remainder is its inner fold. The folds are stratified, and keep groups whole."""
    units = np.arange(len(fold)) if fold.groups is None else np.unique(fold.groups, return_inverse=True)[1]
    shuffled = np.concatenate([rng.permutation(rows) for rows in fold.class_rows])
    first_seen = np.unique(units[shuffled], return_index=True)[1]
    return first_seen.argsort().argsort()[units]


def _calls(
    base: BaseLearner, fold: Fold, inner_folds: np.ndarray, scored: np.ndarray, rng: np.random.Generator
) -> Iterator[Callable[[], list[_InnerFit]]]:
    """Yield the work for one thread at a time. The seeds are drawn here, before any thread starts."""
    inner = []
    for number in range(base.folds):
        left_out = inner_folds == number
        inner.append(_InnerFold(left_out, scored[left_out[scored]], np.random.default_rng(new_seed(rng))))
    values = min(len(fold), base.most_rows) * fold.X.shape[1]
    for together in batches(base.folds, MOST_VALUES_TOGETHER // values if base.stops_early else 1):
        yield partial(_fit_together, base, fold, inner[together])


def _fit_together(base: BaseLearner, fold: Fold, inner_folds: Sequence[_InnerFold]) -> list[_InnerFit]:
    predictors: Sequence[Predictor]
    if base.stops_early:
        started = [_start_boosting(base, fold, inner) for inner in inner_folds]
        growing, validation = zip(*started, strict=True)
        predictors = stopped_together(growing, validation)
    else:
        predictors = [_fit_copies(base, fold, inner) for inner in inner_folds]
    return [
        _InnerFit(predictor, _scores(predictor, fold, inner.scored))
        for predictor, inner in zip(predictors, inner_folds, strict=True)
    ]


def _scores(predictor: Predictor, fold: Fold, rows: np.ndarray) -> np.ndarray:
    scores = [predictor.scores(fold.X[rows[batch]]).values for batch in batches(len(rows), ROWS_SCORED_AT_ONCE)]
    return np.vstack([np.empty((0, fold.n_classes)), *scores])


def _fit_copies(base: BaseLearner, fold: Fold, inner: _InnerFold) -> Predictor:
    training, by_class = _training_rows(base, fold, inner, base.most_rows * min(2, base.copies))
    predictors = []
    for _ in range(base.copies):
        bag = Bag(subsample(base.most_rows, by_class, inner.rng))
        predictors.append(base.learner.fit_bag(training, bag, None, new_seed(inner.rng)).predictor)
    return combined(predictors, "mean") if len(predictors) > 1 else predictors[0]


def _start_boosting(base: BaseLearner, fold: Fold, inner: _InnerFold) -> tuple[Iterator, ValidationRows]:
    assert isinstance(base.learner, GradientBoosting)
    training, by_class = _training_rows(base, fold, inner, base.most_rows)
    bag = Bag(subsample(base.most_rows, by_class, inner.rng))
    growing = base.learner.in_stages(training, bag, None, new_seed(inner.rng), stages_up_to(base.learner.size))
    rows = inner.rng.permutation(inner.scored)[:MOST_VALIDATION_ROWS]
    weights = 1.0 if fold.row_weights is None else fold.row_weights[rows]
    shifts = np.log(fold.counts / np.bincount(training.y[bag.rows]))
    return growing, ValidationRows(fold.X[rows], fold.y[rows], weights, shifts)


def _training_rows(base: BaseLearner, fold: Fold, inner: _InnerFold, most: int) -> tuple[Fold, list[np.ndarray]]:
    """Give a fold to learn from, and its rows of each class. A class that would be left out whole is kept whole.

    Features are hidden in a copy of the `most` rows, by making them 0.
    """
    left_out = inner.left_out
    by_class = [rows[~left_out[rows]] if not left_out[rows].all() else rows for rows in fold.class_rows]
    if not base.hidden:
        return fold, by_class
    copy = fold.take(subsample(most, by_class, inner.rng))
    copy.X[:, base.hidden] = 0
    return copy, copy.class_rows


def subsample(most: int, by_class: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """Rows are dropped from the largest classes. A stack's intercepts make up for that."""
    kept: list[np.ndarray] = []
    for number, rows in enumerate(by_class):
        room = max(1, (most - sum(map(len, kept))) // (len(by_class) - number))
        kept.append(rows if len(rows) <= room else rng.choice(rows, room, replace=False))
    return np.sort(np.concatenate(kept))
