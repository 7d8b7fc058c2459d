"""How many equal, independent rows some weighted or clustered rows are worth."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit


def kish_size(total: ArrayLike, sum_of_squares: ArrayLike) -> np.ndarray:
    """Give Kish's effective sample size from the sums of the weights and of their squares. It is 0 without weight."""
    total = np.asarray(total, float)
    has_weight = (total > 0) & np.greater(sum_of_squares, 0)
    return np.divide(total**2, sum_of_squares, out=np.zeros(total.shape), where=has_weight)


def effective_size(weights: np.ndarray) -> float:
    return float(kish_size(weights.sum(), np.sum(weights**2)))


def effective_units(units: ArrayLike, weights: np.ndarray | None = None) -> float:
    """Give the number of equal units that would tell as much as the units of these rows."""
    return effective_size(totals_by_unit(units, weights))


def totals_by_unit(units: ArrayLike, values: np.ndarray | None) -> np.ndarray:
    """Sum the rows' values within each unit. Without values, count the rows."""
    return np.bincount(np.unique(units, return_inverse=True)[1], values)


def typical_weight(weights: np.ndarray) -> float:
    """Give the weight of equal rows whose total would be as large as that of these rows, and as uncertain."""
    return float(weights.sum()) / effective_size(weights) if weights.any() else 1.0


def variance_ratio(errors: np.ndarray, cluster_numbers: np.ndarray) -> float:
    """Give the variance of the errors' sum by cluster over that by row. The clusters are numbered from 0."""
    return float(np.sum(np.bincount(cluster_numbers, errors) ** 2) / np.sum(errors**2))


def design_effect(hits: np.ndarray, misses: np.ndarray, clusters: np.ndarray, tail: float) -> float:
    """Work out how many rows are worth one independent row, from each row's weight as a hit and as a miss.

    It is the share's variance by cluster over its variance by row. So three copies of a row count as one, while the
    rows of groups that do not differ count nearly in full. Few clusters show their variance poorly, which Student's
    t allows for, at the one-sided level `tail`.
    """
    trials = hits + misses
    is_trial = trials > 0
    # Rows that are all hits, or all misses, show no variance, so each cluster's are taken to stand or fall together.
    errors = hits - trials * hits.sum() / trials.sum() if hits.any() and misses.any() else trials
    errors = errors[is_trial]
    names, cluster_numbers = np.unique(clusters[is_trial], return_inverse=True)
    count = len(names)
    if count in (1, len(errors)):
        return len(errors) / count
    allowance = count / (count - 1) * (stdtrit(count - 1, tail) / ndtri(tail)) ** 2
    return float(variance_ratio(errors, cluster_numbers) * allowance)
