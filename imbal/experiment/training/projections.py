"""Rows and decisions in two dimensions, for the report's pictures. No method ever sees them.

Two features stay as they are. More are projected onto their first two principal components.
"""

from contextlib import suppress

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from imbal.arrays.matrices import Matrix, mean_and_spread, some_of, stacked, without_empty_columns
from imbal.features.tabular import TableEncoder
from imbal.messages.notes import collected_notes
from imbal.methods.fold import Bag, Fold
from imbal.predictors.base import Predictor
from imbal.results.outcomes import MOST_ROWS_AS_THEY_ARE, Boundary, SampleView

MOST_ROWS = 1500  # shared among the classes
GRID_POINTS = 120  # along each feature
GRID_MARGIN = 0.04  # beyond the rows, as a share of their range


def some_of_each_class(y: np.ndarray, most: int = MOST_ROWS) -> np.ndarray:
    """The numbers of the rows to show: a fixed random choice, with the same limit for each class."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    classes = np.unique(y)
    most_per_class = most // len(classes)
    return np.concatenate([shuffled[y[shuffled] == number][:most_per_class] for number in classes])


def two_dimensions(X: Matrix, others: Matrix | None = None) -> np.ndarray:
    """The rows on their first two principal components, and below them any others on the same."""
    n_rows = X.shape[0]
    both = X if others is None else stacked([X, others])
    if isinstance(both, np.ndarray):
        both = both / np.maximum(np.abs(X).max(axis=0), np.finfo(float).tiny)  # so that squares cannot overflow
        mean, spread = mean_and_spread(both[:n_rows])
        both = (both - mean) / spread
    else:
        both = without_empty_columns(both)
    skipped = 1 if sparse.issparse(both) else 0  # uncentred, the first direction is only the mean
    _, _, directions = randomized_svd(both[:n_rows], 2 + skipped, n_iter=4, random_state=0)
    points = both @ directions[skipped:].T
    lacking_columns = 2 - points.shape[1]  # where there is only one feature
    return np.pad(points, ((0, 0), (0, lacking_columns))).astype(np.float32)


def sample_view(fold: Fold, bag: Bag, of_two_features: TableEncoder | None) -> SampleView | None:
    """What a sampler did to the fold, or None if that cannot be shown. A view never fails its cell.

    If the data set has two features, give their encoder, so that they are shown in their own units.
    """
    most = MOST_ROWS_AS_THEY_ARE if of_two_features else MOST_ROWS
    with suppress(Exception), np.errstate(all="ignore"):
        rows = some_of_each_class(fold.y, most)
        y = fold.y[rows]
        copies = np.bincount(bag.rows, minlength=len(fold))[rows]
        new_X = None
        if bag.new_X is not None and bag.new_y is not None:
            new = some_of(bag.added, most // 2)
            new_X = bag.new_X[new]
            y = np.append(y, bag.new_y[new])
            copies = np.append(copies, np.full(len(new), -1))
        if of_two_features:
            features = fold.X[rows] if new_X is None else stacked([fold.X[rows], new_X])
            return SampleView(_in_own_units(features, of_two_features), y, copies)
        return SampleView(two_dimensions(fold.X[rows], new_X), y, copies)
    return None


def _in_own_units(features: np.ndarray, encoder: TableEncoder) -> np.ndarray:
    points = features[:, :2]  # any flags and derived features follow them
    offsets, units = encoder.scaling
    return points * units[:2] + offsets[:2]


def boundary_of(predictor: Predictor, encoder: TableEncoder, X: np.ndarray) -> Boundary | None:
    """Score a grid that covers these rows of two features. It is None if that fails, and never fails its cell."""
    with suppress(Exception), np.errstate(all="ignore"), collected_notes():
        least = np.nanmin(X, axis=0)
        most = np.nanmax(X, axis=0)
        margin = GRID_MARGIN * np.where(most > least, most - least, 1)
        ends = np.column_stack([least - margin, most + margin])
        across, up = np.meshgrid(*(np.linspace(low, high, GRID_POINTS) for low, high in ends))
        scores = predictor.scores(encoder.transform(np.column_stack([across.ravel(), up.ravel()])))
        values = scores.values[:, 1] if scores.n_classes == 2 else scores.values
        return Boundary(ends.ravel(), values, scores.predicted.astype(np.int8))
    return None
