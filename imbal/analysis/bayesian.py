"""The Bayesian signed-rank test (Benavoli, Corani, Demšar and Zaffalon, JMLR 18, 2017)."""

import numpy as np
from threadpoolctl import threadpool_limits

PRIOR_WEIGHT = 0.5  # of one more data set, on which the methods tie
MOST_DRAWS, FEWEST_DRAWS = 50_000, 10_000
VALUES_DRAWN = 1_000_000


def bayesian_signed_rank(gains: np.ndarray, rope: float) -> list[tuple[float, float, float]]:
    """For each row of gains over data sets: how probable it is that they lie above, within and below ± `rope`."""
    datasets = gains.shape[1]
    draws = int(np.clip(VALUES_DRAWN // datasets, FEWEST_DRAWS, MOST_DRAWS))
    weights = np.random.default_rng(0).dirichlet([PRIOR_WEIGHT, *[1] * datasets], draws)
    weights = np.ascontiguousarray(weights.T, np.float32)
    with threadpool_limits(1):  # the products are too small to gain from more
        return [_chances(np.append(0, row), weights, rope) for row in gains]


def _chances(gains: np.ndarray, weights: np.ndarray, rope: float) -> tuple[float, float, float]:
    sums = (gains[:, None] + gains).round(10)
    above, below = (_weight_of_pairs(np.heaviside(side - 2 * rope, 0.5), weights) for side in (sums, -sums))
    likeliest = np.argmax([above, 1 - above - below, below], axis=0)
    better, equivalent, worse = (np.bincount(likeliest, minlength=3) / len(likeliest)).tolist()
    return better, equivalent, worse


def _weight_of_pairs(counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", counts.astype(weights.dtype) @ weights, weights)
