"""Project rows onto two principal components, for the report's scatter plots. No method ever sees them."""

from contextlib import suppress

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from imbal.arrays.matrices import Matrix, mean_and_spread, stacked, without_empty_columns
from imbal.methods.fold import Bag, Fold
from imbal.results.outcomes import SampleView

MOST_ROWS = 1500  # shared among the classes


def some_of_each_class(y: np.ndarray) -> np.ndarray:
    """The numbers of the rows to show: a fixed random choice, with the same limit for each class."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    classes = np.unique(y)
    most_per_class = MOST_ROWS // len(classes)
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


def sample_view(fold: Fold, bag: Bag) -> SampleView | None:
    """What a sampler did to the fold, or None if that cannot be shown. A view never fails its cell."""
    with suppress(Exception), np.errstate(all="ignore"):
        rows = some_of_each_class(fold.y)
        y = fold.y[rows]
        copies = np.bincount(bag.rows, minlength=len(fold))[rows]
        if bag.new_X is None or bag.new_y is None:
            return SampleView(two_dimensions(fold.X[rows]), y, copies)
        new = some_of_each_class(bag.new_y)[::2] if bag.added > MOST_ROWS // 2 else np.arange(bag.added)
        points = two_dimensions(fold.X[rows], bag.new_X[new])
        return SampleView(points, np.append(y, bag.new_y[new]), np.append(copies, np.full(len(new), -1)))
    return None
