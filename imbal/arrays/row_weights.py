"""Row weights, which say how many real rows each training row stands for, and samples that stand in for them."""

import numpy as np

from imbal.arrays.matrices import are_whole

# A weighted sample is at most the larger of these, unless a class would then lose rows.
MOST_COPIES_PER_ROW = 4
MOST_ROWS_OF_A_SMALL_SAMPLE = 50_000


def differ_within_a_class(weights: np.ndarray | None, y: np.ndarray) -> bool:
    """Tell whether a fit needs the weights. Those that are equal in each class only give the classes' true shares."""
    return weights is not None and any(np.ptp(weights[y == number]) > 0 for number in np.unique(y))


def are_aggregated(weights: np.ndarray | None, y: np.ndarray, identities: np.ndarray) -> bool:
    """Tell whether equal rows were summed up by weights, to one of each class. `identities` are equal for those."""
    if not differ_within_a_class(weights, y):
        return False
    return len(np.unique(identities * (y.max() + 1) + y)) == len(y)


def is_table_of_counts(weights: np.ndarray, y: np.ndarray, identities: np.ndarray) -> bool:
    """Tell whether the rows show their weights to be counts: most stand beside an equal row of another class."""
    has_equal = np.bincount(identities)[identities] > 1
    return bool(has_equal.mean() > 0.5) and are_whole(weights) and are_aggregated(weights, y, identities)


def weights_for_fitting(weights: np.ndarray, y: np.ndarray, are_counts: bool = False) -> np.ndarray | None:
    """Give the weights in units of one row, which a penalty or a prior is set against, or None if no fit needs them.

    Counts stay as they are, and so do whole numbers of which the least is 1. Others have a unit that says nothing of
    the evidence, such as people in a population, so the lightest class's mean weight is taken as one row.
    """
    if not differ_within_a_class(weights, y):
        return None
    if are_counts or (weights.min() == 1 and are_whole(weights)):
        return weights
    return weights / min(weights[y == number].mean() for number in np.unique(y))


def relative_to_class(weights: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Scale the weights to a mean of 1 in each class, so that the classes keep their shares of the rows."""
    return weights * np.bincount(y)[y] / np.bincount(y, weights)[y]


def most_rows_of_a_sample(rows: int) -> int:
    """Give the size to which a weighted sample of so many rows is scaled down."""
    return max(MOST_COPIES_PER_ROW * rows, MOST_ROWS_OF_A_SMALL_SAMPLE)


def weighted_sample(weights: np.ndarray, strata: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give row numbers, in rising order, among which each row comes as often as its weight says.

    A weight that is not whole is rounded up or down at random. A sample that would be huge is scaled down, but no
    stratum to fewer rows than it has.
    """
    share = min(1, most_rows_of_a_sample(len(weights)) / weights.sum())
    drawn = []
    for stratum in np.unique(strata):
        rows = rng.permutation(np.flatnonzero(strata == stratum))  # a file's order could keep step with the marks
        total = weights[rows].sum()
        size = max(share * total, min(total, len(rows)), 1)
        drawn.append(rows[systematic_sample(weights[rows], round(size), rng)])
    return np.sort(np.concatenate(drawn))


def systematic_sample(weights: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw so many places, by evenly spaced marks. Each gets its weight's share of them, rounded up or down."""
    bounds = np.cumsum(weights) / weights.sum()
    marks = (rng.random() + np.arange(size)) / size
    return np.searchsorted(bounds[:-1], marks, side="right")
