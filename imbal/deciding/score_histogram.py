"""Held-out scores in bands: enough to choose a threshold by, and no row of them."""

from dataclasses import dataclass, replace

import numpy as np

from imbal.arrays.scores import Kind, Scores
from imbal.deciding.decision import DecisionRule, HeldOut
from imbal.deciding.limits import max_design_effect
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.intervals.effective_size import kish_size

BANDS = 300  # of all rows, as many of each class, and as many again among the highest scores
FEWEST_ROWS = 5  # in a band, so that none shows one row's score
MOST_ROWS = 100_000_000


@dataclass(frozen=True)
class ScoreHistogram:
    """Of two classes. The bands go from the lowest scores to the highest."""

    scores: np.ndarray  # each band's mean
    counts: np.ndarray  # bands × classes. If rows are weighted, of the equal rows that they are worth
    weights: np.ndarray | None  # bands × classes: of one such row
    kind: Kind
    fits: int  # that gave the scores
    rows_per_trial: float  # how many rows are worth an independent one, where they come in units or periods
    rows_by_fit: np.ndarray | None = None  # bands × classes × fits. Older models lack it

    @classmethod
    def of(cls, held: HeldOut) -> "ScoreHistogram":
        scores = held.scores.values[:, 1]
        band = np.searchsorted(_edges(scores, held.truth), scores, "right")
        cells = 2 * band + held.truth

        def totals(values: np.ndarray | None) -> np.ndarray:
            return np.bincount(cells, values, 2 * band.max() + 2).reshape(-1, 2)

        counts = totals(None)
        means = totals(scores).sum(axis=1) / counts.sum(axis=1)
        weights = None
        if held.weighting.weights is not None:
            sums = totals(held.weighting.weights)
            squares = totals(held.weighting.weights**2)
            counts = np.round(kish_size(sums, squares)).astype(int)
            weights = sums / np.maximum(counts, 1)
        rows_per_trial = max(held.min_design_effect, max_design_effect(held.as_scored_rows()))
        rows_by_fit = np.stack([totals(held.fit_numbers == fit) for fit in np.unique(held.fit_numbers)], axis=-1)
        return cls(means, counts, weights, held.scores.kind, rows_by_fit.shape[-1], rows_per_trial, rows_by_fit)

    def check(self) -> None:
        is_shaped = self.counts.shape == (len(self.scores), 2) and self.counts.dtype.kind == "i"
        is_shaped &= self.rows_by_fit is None or self.rows_by_fit.shape == (*self.counts.shape, self.fits)
        if not is_shaped or self.counts.min() < 0 or self.counts.sum(dtype=float) > MOST_ROWS or self.fits < 1:
            raise ValueError("its held-out scores are not counts of two classes")

    def as_rows(self) -> HeldOut:
        """Write the bands out as rows, each with its band's score."""
        counts = self.counts.ravel()
        truth = np.tile([0, 1], len(self.scores)).repeat(counts)
        rows = np.arange(len(truth))
        return HeldOut(
            rows,
            truth,
            Scores.of(self.scores.repeat(2).repeat(counts), self.kind),
            fit_numbers=self._fit_numbers(),
            weighting=WeightsAndCosts(None if self.weights is None else self.weights.ravel().repeat(counts)),
            min_design_effect=self.rows_per_trial,
        )

    def _fit_numbers(self) -> np.ndarray:
        """Deal the rows of `as_rows` to the fits, in each band's own proportions."""
        counts = self.counts.ravel()
        if self.rows_by_fit is None:
            return np.arange(counts.sum()) % self.fits
        rows_so_far = self.rows_by_fit.reshape(-1, self.fits).cumsum(axis=1)
        ends = np.round(rows_so_far * counts[:, None] / np.maximum(rows_so_far[:, -1:], 1)).astype(int)
        return np.tile(np.arange(self.fits), len(counts)).repeat(np.diff(ends, prepend=0).ravel())

    def under(self, rule: DecisionRule) -> "ScoreHistogram":
        """Give the bands with their scores as the rule leaves them."""
        scores = rule.applied_to(Scores.of(self.scores, self.kind))
        return replace(self, scores=scores.values[:, 1].copy(), kind=scores.kind)


def _edges(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Give the score at which each band but the first starts."""
    levels = np.arange(1, BANDS) / BANDS
    of_classes = [np.quantile(scores[truth == number], levels, method="higher") for number in np.unique(truth)]
    highest = np.quantile(scores, 1 - np.geomspace(1 / len(scores), 1, BANDS), method="higher")
    candidates = np.unique(np.concatenate([*of_classes, highest]))
    rows_below = np.searchsorted(np.sort(scores), candidates)
    edges = []
    last = len(scores)
    for edge, below in zip(candidates[::-1], rows_below[::-1], strict=True):
        if min(below, last - below) >= FEWEST_ROWS:
            edges.append(edge)
            last = below
    return np.array(edges[::-1])
