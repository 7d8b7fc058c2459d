"""Choices made by cross-validation inside the training fold: parameter values and thresholds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from imbal import metrics
from imbal.methods.base import Answer, Wrapper, ask, new_seed, note, train
from imbal.methods.ensembles.members import train_or_constant
from imbal.methods.fold import SYNTHETIC, Fold, Matrix
from imbal.methods.parameters import Folds


def inner_splits(fold: Fold, folds: int, rng: np.random.Generator) -> Iterator[tuple[Fold, Fold]]:
    """Training and held-out parts. Groups stay together. Source rows and synthetic rows are never held out."""
    units = np.arange(len(fold)) if fold.groups is None else fold.groups
    if (units == SYNTHETIC).any():
        note("synthetic rows were made before the inner folds, which can mislead their choice")
    target = np.flatnonzero(~fold.in_source & (units != SYNTHETIC))
    y, units = fold.y[target], units[target]
    groups = units if len(np.unique(units)) < len(units) else None
    possible = min(len(np.unique(units[y == label])) for label in (0, 1))
    if possible < 2:
        note("too few minority rows for inner folds, so the choice was made on the training rows")
        yield fold, fold.take(np.flatnonzero(~fold.in_source))
        return
    if possible < folds:
        note(f"inner folds lowered from {folds} to {possible}, for lack of minority rows")
    splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    for _, held in splitter(min(folds, possible), shuffle=True, random_state=new_seed(rng)).split(y, y, groups):
        yield fold.take(np.delete(np.arange(len(fold)), target[held])), fold.take(target[held])


class Tuned(Wrapper):
    """The candidate with the best mean over the inner folds; the first among equals."""

    def __init__(
        self, candidates: Sequence[tuple[dict[str, Any], Any]], metric: str, folds: Folds, random_state: Any = None
    ) -> None:
        self.candidates = candidates
        self.metric = metric
        self.folds = folds
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        seed, totals = new_seed(rng), np.zeros(len(self.candidates))
        for seen, held in inner_splits(fold, self.folds, rng):
            for number, (_, candidate) in enumerate(self.candidates):
                answer = ask(train_or_constant(candidate, seen, seed), held.X)
                totals[number] += metrics.measure([self.metric], held.y, *answer)[self.metric]
        values, best = self.candidates[int(totals.argmax())]
        self._keep(train(best, fold, seed), tuned=values)


class Thresholded(Wrapper):
    """Predicts class 1 above the score that is best for a metric on the inner folds' held-out rows."""

    def __init__(self, learner: Any, metric: str, folds: Folds, random_state: Any = None) -> None:
        self.learner = learner
        self.metric = metric
        self.folds = folds
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        seed, truth, scores = new_seed(rng), [], []
        for seen, held in inner_splits(fold, self.folds, rng):
            truth.append(held.y)
            scores.append(ask(train_or_constant(self.learner, seen, seed), held.X).scores)
        self.threshold_ = best_threshold(np.concatenate(truth), np.concatenate(scores), self.metric)
        self._keep(train(self.learner, fold, seed), threshold=self.threshold_)

    def _answer(self, X: Matrix) -> Answer:
        scores = ask(self.model_, X).scores
        return Answer(scores > self.threshold_, scores)


def best_threshold(truth: np.ndarray, scores: np.ndarray, metric: str) -> float:
    """The best of the midpoints between neighbouring scores."""
    levels, tp, fp = metrics.curve(truth, scores)
    if len(levels) == 1:
        note("all held-out scores are equal, so the threshold stays at 0.5")
        return 0.5
    values = metrics.METRICS[metric].formula(metrics.Counts(tp, fp, tp[-1] - tp, fp[-1] - fp))
    best = int(values[:-1].argmax())
    midpoint = (levels[best] + levels[best + 1]) / 2
    return float(midpoint if midpoint < levels[best] else levels[best + 1])
