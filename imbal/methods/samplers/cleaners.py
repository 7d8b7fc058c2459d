"""imbalanced-learn's cleaners with a quicker search. They keep the same rows in the same order."""

from collections import Counter
from typing import Any

import numpy as np
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.under_sampling import EditedNearestNeighbours, NeighbourhoodCleaningRule, TomekLinks
from scipy.stats import mode

from imbal.arrays.matrices import Matrix
from imbal.methods.samplers.neighbourhoods import Neighbourhoods

FEWEST_ROWS = 500  # on fewer, any search is instant
FEWEST_FEATURES = 8  # in fewer, scikit-learn's search tree is quicker

Resampled = tuple[np.ndarray, np.ndarray]


def quickened(resampler: Any, X: Matrix) -> Any:
    """The resampler with the quicker search, if it is a cleaner that gains by it on these rows."""
    if not isinstance(X, np.ndarray) or len(X) < FEWEST_ROWS or X.shape[1] < FEWEST_FEATURES:
        return resampler
    kind = type(resampler)
    if kind is SMOTEENN:
        return resampler.set_params(enn=quickened(resampler.enn or EditedNearestNeighbours(sampling_strategy="all"), X))
    if kind is SMOTETomek:
        return resampler.set_params(tomek=quickened(resampler.tomek or TomekLinks(sampling_strategy="all"), X))
    has_own_search = not isinstance(getattr(resampler, "n_neighbors", 1), int)
    if kind not in QUICKER or has_own_search or getattr(resampler, "edited_nearest_neighbours", None):
        return resampler
    return QUICKER[kind](**resampler.get_params(deep=False))


class QuickEditedNearestNeighbours(EditedNearestNeighbours):
    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> Resampled:
        is_kept = ~_are_outvoted(Neighbourhoods(X, y), y, self.sampling_strategy_, self.n_neighbors, self.kind_sel)
        by_class = np.argsort(y, kind="stable")
        self.sample_indices_ = by_class[is_kept[by_class]]
        return X[self.sample_indices_], y[self.sample_indices_]


class QuickTomekLinks(TomekLinks):
    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> Resampled:
        neighbourhoods = Neighbourhoods(X, y)
        nearest = np.full(len(y), -1)
        # Every link has an end outside the largest class.
        starts = np.flatnonzero(y != np.bincount(y).argmax())
        if 4 * len(starts) > len(y):  # then it pays to rule most of them out first
            starts = starts[_are_outvoted(neighbourhoods, y, np.unique(y[starts]), 1, "all")[starts]]
        nearest[starts] = neighbourhoods.nearest(starts, 2)[:, 1]
        starts = starts[y[nearest[starts]] != y[starts]]
        ends = np.unique(nearest[starts])
        nearest[ends] = neighbourhoods.nearest(ends, 2)[:, 1]
        starts = starts[nearest[nearest[starts]] == starts]

        is_linked = np.zeros(len(y), bool)
        is_linked[starts] = is_linked[nearest[starts]] = True
        self.sample_indices_ = np.flatnonzero(~(is_linked & np.isin(y, list(self.sampling_strategy_))))
        return X[self.sample_indices_], y[self.sample_indices_]


class QuickNeighbourhoodCleaningRule(NeighbourhoodCleaningRule):
    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> Resampled:
        neighbourhoods = Neighbourhoods(X, y)
        is_dropped = _are_outvoted(neighbourhoods, y, self.sampling_strategy_, self.n_neighbors, "mode")

        counts = Counter(y.tolist())
        minority = min(counts, key=counts.__getitem__)
        rows = np.flatnonzero(y == minority)
        # Two searches, as in imbalanced-learn: of rows at one distance, the second may take others than the first.
        voters = neighbourhoods.nearest(rows, self.n_neighbors)  # the row itself is among them
        misjudged = rows[mode(y[voters], axis=1).mode != minority]
        misleading = neighbourhoods.nearest(misjudged, self.n_neighbors + 1)[:, 1:].ravel()
        to_clean = [c for c in self.sampling_strategy_ if counts[c] > self.threshold_cleaning * counts[minority]]
        is_dropped[misleading[np.isin(y[misleading], to_clean)]] = True
        self.sample_indices_ = np.flatnonzero(~is_dropped)
        return X[self.sample_indices_], y[self.sample_indices_]


QUICKER = {
    EditedNearestNeighbours: QuickEditedNearestNeighbours,
    TomekLinks: QuickTomekLinks,
    NeighbourhoodCleaningRule: QuickNeighbourhoodCleaningRule,
}


def _are_outvoted(neighbourhoods: Neighbourhoods, y: np.ndarray, classes: Any, k: int, rule: str) -> np.ndarray:
    """For each row of these classes, whether any of its k neighbours is of another, or with `mode` the commonest."""
    is_outvoted = np.zeros(len(y), bool)
    is_vote_plain = rule == "all" or (k % 2 == 1 and len(np.unique(y)) == 2)
    for number in classes:
        rows = np.flatnonzero(y == number)
        rows = rows[neighbourhoods.have_more_foes(rows, 0 if rule == "all" else (k - 1) // 2, among=k)]
        if not is_vote_plain and len(rows):  # the foes may be of several classes, or as many as the fellows
            rows = rows[mode(y[neighbourhoods.nearest(rows, k + 1)[:, 1:]], axis=1).mode != number]
        is_outvoted[rows] = True
    return is_outvoted
