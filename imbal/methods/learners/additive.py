"""Boosting with one column in each tree, so that the log-odds are a sum of one curve per column."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from imbal.arrays.row_weights import relative_to_class
from imbal.arrays.scores import Scores
from imbal.arrays.splitting import deal_units, limiting_class
from imbal.messages.notes import note
from imbal.methods.fold import SYNTHETIC, Fold
from imbal.methods.learners.linear_models import Logistic
from imbal.methods.parameters import Count
from imbal.methods.recipe import Fit, OutOfFoldScores, Recipe
from imbal.methods.threads import threads
from imbal.predictors.combination import combined
from imbal.predictors.forests import BoostedTrees
from imbal.predictors.linear import sigmoid, softmax
from imbal.trees.step_functions import StepFunction
from imbal.trees.trees import Trees

if TYPE_CHECKING:
    from imbal.trees.additive import BinnedRows

INNER_FOLDS = 5
ON_SPARSE_ROWS = Logistic(C=10)


class _Term(NamedTuple):
    """A feature that gets a curve."""

    feature: int
    flag: int | None  # the feature that marks its gaps
    sign: int
    may_spike: bool
    thresholds: np.ndarray


@dataclass(frozen=True)
class Additive(Recipe):
    """The mean of a fit on each inner fold. They stop early, after at most `size` rounds over all features."""

    size: Count = 200

    def kernels(self) -> set[str]:
        return {"additive"}

    def takes_row_weights(self) -> bool:
        return True

    def keeps_monotone(self) -> bool:
        return True

    def is_additive(self) -> bool:
        return True

    def is_cross_fitted(self) -> bool:
        return True

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        parts, trains_on = _inner_folds(fold, rng)
        if fold.is_sparse:
            note("on sparse features, such as words, each curve is a straight line")
            fit, scores = _fit_lines(fold, parts, trains_on, seed)
        else:
            fit, scores = self._fit_curves(fold, parts, trains_on, rng)
        rows = np.flatnonzero(parts >= 0)
        return fit._replace(out_of_fold=OutOfFoldScores(rows, Scores(scores[rows], "probabilities"), parts[rows]))

    def _fit_curves(
        self, fold: Fold, parts: np.ndarray, trains_on: np.ndarray, rng: np.random.Generator
    ) -> tuple[Fit, np.ndarray]:
        from imbal.trees.additive import boost_curves  # loads the kernel

        # A thinned class's weights would pass for evidence. It is learned at its share of the rows, which only the
        # baselines depend on.
        real_weights = np.ones(len(fold)) if fold.row_weights is None else fold.row_weights
        weights = fold.least_mean_weight * relative_to_class(real_weights, fold.y)
        baselines = _log_odds(fold.class_totals)
        start = _log_odds(fold.counts)
        terms = _terms(fold)
        rows = _binned(fold, terms)
        boosted = boost_curves(rows, weights, start, parts, trains_on, self.size, rng, threads())

        sums = [_as_trees(fold, terms, rows, real_weights, curves) for curves in boosted.curves]
        predictor = BoostedTrees(baselines + [mean for _, mean in sums], [trees for trees, _ in sums])
        link = sigmoid if fold.n_classes == 2 else softmax
        return Fit(predictor, {"rounds": boosted.rounds}), link(boosted.held_out + baselines - start).values


def _inner_folds(fold: Fold, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Give the inner fold that holds out each row, or -1 for a synthetic one, and folds × rows: which rows each learns.

    A class that lies wholly in one fold is learned by that fold too.
    """
    units = np.arange(len(fold)) if fold.groups is None else fold.groups
    is_real = units != SYNTHETIC
    if limiting_class(fold.y[is_real], units[is_real], fold.n_classes)[1] < 2:  # single rows can still say when to stop
        units = np.arange(len(fold))
        is_real[:] = True
    dealt = deal_units(fold.y[is_real], units[is_real], [1 / INNER_FOLDS] * INNER_FOLDS, rng)
    parts = np.full(len(fold), -1)
    parts[is_real] = np.unique(dealt, return_inverse=True)[1]
    trains_on = parts != np.arange(parts.max() + 1)[:, None]
    for is_trained in trains_on:
        is_trained |= (np.bincount(fold.y[is_trained], minlength=fold.n_classes) == 0)[fold.y]
    return parts, trains_on


def _fit_lines(fold: Fold, parts: np.ndarray, trains_on: np.ndarray, seed: int) -> tuple[Fit, np.ndarray]:
    members = [ON_SPARSE_ROWS.fit(fold.take(np.flatnonzero(own)), seed).predictor for own in trains_on]
    scores = np.zeros((len(fold), fold.n_classes))
    for number, member in enumerate(members):
        scores[parts == number] = member.scores(fold.X[parts == number]).values
    return Fit(combined(members, "product")), scores


def _log_odds(totals: np.ndarray) -> np.ndarray:
    logs = np.log(totals)
    return logs[1:] - logs[0] if len(totals) == 2 else logs - logs.mean()


def _terms(fold: Fold) -> list[_Term]:
    """Bin each feature that belongs to one column's curve. A flag goes with its number, whose gaps it marks."""
    from imbal.trees.bins import find_thresholds  # loads the kernels

    X = fold.X
    flags = {span.flagged: span.features.start for span in fold.spans if span.flagged is not None}
    left_out = {feature for span in fold.spans if span.is_flag or not span.has_curve for feature in span.features}
    derived = {feature for span in fold.spans if span.is_derived for feature in span.features}
    terms = []
    for feature in sorted(set(range(X.shape[1])) - left_out):
        flag = flags.get(feature)
        present = np.arange(len(X)) if flag is None else np.flatnonzero(X[:, flag] <= 0.5)
        column = np.array(X[:, feature, None], float)
        found = find_thresholds(column, np.empty((0, 1)), present) if len(present) else np.empty(0)
        sign = 0 if fold.monotone is None else int(fold.monotone[feature])
        # One value of a cross-fitted feature would tell which rows' labels it was learned from.
        may_spike = not sign and feature not in derived
        terms.append(_Term(feature, flag, sign, may_spike, found[np.isfinite(found)]))
    return terms


def _binned(fold: Fold, terms: list[_Term]) -> "BinnedRows":
    from imbal.trees.additive import GAP, BinnedRows

    bins = np.empty((len(terms), len(fold)), np.uint8)
    for of_rows, term in zip(bins, terms, strict=True):
        of_rows[:] = term.thresholds.searchsorted(fold.X[:, term.feature])
        if term.flag is not None:
            of_rows[fold.X[:, term.flag] > 0.5] = GAP
    sizes = np.array([len(term.thresholds) + 1 for term in terms], np.int64)
    signs = np.array([term.sign for term in terms], np.int64)
    return BinnedRows(bins, sizes, signs, np.array([term.may_spike for term in terms], bool), fold.y)


def _as_trees(
    fold: Fold, terms: list[_Term], rows: "BinnedRows", weights: np.ndarray, curves: np.ndarray
) -> tuple[Trees, float]:
    """Give a tree for each curve that is not flat, centred on the training rows, and the sum of the curves' means."""
    width = fold.X.shape[1]
    trees = []
    total = 0.0
    for term, bins, curve in zip(terms, rows.bins, curves, strict=True):
        shares = np.bincount(bins, weights, len(curve)) / weights.sum()
        mean = shares @ curve
        total += mean
        size = len(term.thresholds) + 1
        of_steps = shares[:size] if size > 1 else np.ones(1)  # a column of gaps alone has no rows in its one bin
        steps = StepFunction(term.feature, term.thresholds, curve[:size] - mean).merged(of_steps)
        if term.sign:  # against rounding
            steps = steps._replace(heights=term.sign * np.maximum.accumulate(term.sign * steps.heights))
        gap = (term.flag, curve[-1] - mean) if term.flag is not None and shares[-1] else None
        if not fold.is_scaled:  # or else they would not be round in the column's own unit
            steps = steps.rounded(np.sort(fold.X[bins < size, term.feature]))
        if gap or len(steps.thresholds):
            trees.append(steps.as_tree(width, shares @ (curve - mean) ** 2, gap))
    flat = StepFunction(0, np.empty(0), np.zeros(1)).as_tree(width, 0.0)
    return Trees.joined(trees or [flat]), total
