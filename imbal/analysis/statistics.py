"""The tests themselves, on arrays. The procedure across data sets is Demšar's (JMLR 7, 2006)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

ALPHA = 0.05
LEAST_FREEDOM_FOR_F = 40  # with less, ranks are too coarse for it: 4 wins and a tie give 0.016 in place of 0.125
PERMUTATIONS = 20_000


class Estimate(NamedTuple):
    """A mean, its 95% interval, and the two-sided p of its being 0."""

    mean: float
    low: float
    high: float
    p: float


class Friedman(NamedTuple):
    chi2: float
    chi2_p: float
    f: float  # Iman and Davenport's; infinite when every data set gives the same order
    p: float
    permutation_p: float | None = None  # for a small table, where it decides


def corrected_t(samples: Sequence[tuple[np.ndarray, float]]) -> Estimate:
    """Nadeau and Bengio's corrected resampled t-test.

    A sample is one data set's differences per split, and its test rows per training row. For several
    data sets, this tests the mean of their means, with Welch and Satterthwaite's degrees of freedom.
    """
    mean = float(np.mean([gaps.mean() for gaps, _ in samples]))
    variances = np.array([(1 / len(gaps) + overlap) * gaps.var(ddof=1) for gaps, overlap in samples])
    error = math.sqrt(variances.sum()) / len(samples)
    if error < 1e-12:
        return Estimate(mean, mean, mean, float(abs(mean) < 1e-12))
    freedom = variances.sum() ** 2 / (variances**2 / [len(gaps) - 1 for gaps, _ in samples]).sum()
    reach = float(stats.t.ppf(1 - ALPHA / 2, freedom)) * error
    return Estimate(mean, mean - reach, mean + reach, float(2 * stats.t.sf(abs(mean) / error, freedom)))


def friedman(ranks: np.ndarray) -> Friedman:
    """For ranks of data sets × methods, corrected for ties."""
    n, k = ranks.shape
    centred = ranks - (k + 1) / 2
    if not centred.any():
        return Friedman(0.0, 1.0, 0.0, 1.0)
    chi2 = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
    chi2_p, rest = float(stats.chi2.sf(chi2, k - 1)), n * (k - 1) - chi2
    if rest < 1e-9:
        # F's p would be 0, even for two data sets. The chance of full agreement is known exactly.
        orders = math.lgamma(k + 1) - sum(math.lgamma(t + 1) for t in np.unique(ranks[0], return_counts=True)[1])
        return Friedman(chi2, chi2_p, math.inf, math.exp(-orders * (n - 1)))
    f = (n - 1) * chi2 / rest
    freedom = (k - 1) * (n - 1)
    shuffled = _permutation_p(centred) if freedom < LEAST_FREEDOM_FOR_F else None
    return Friedman(chi2, chi2_p, f, float(stats.f.sf(f, k - 1, freedom)), shuffled)


def _permutation_p(centred: np.ndarray) -> float:
    """How often ranks shuffled within each data set spread the methods as far apart."""

    def spread(*methods: np.ndarray, axis: int) -> np.ndarray:
        return np.sum([ranks.sum(axis) ** 2 for ranks in methods], axis=0)

    how = {"permutation_type": "samples", "alternative": "greater", "n_resamples": PERMUTATIONS, "random_state": 0}
    return float(stats.permutation_test(tuple(centred.T), spread, **how).pvalue)


def critical_difference(methods: int, datasets: int) -> float:
    """Nemenyi's."""
    q = stats.studentized_range.ppf(1 - ALPHA, methods, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(methods * (methods + 1) / (6 * datasets)))


def wilcoxon(gaps: np.ndarray) -> float:
    """The two-sided p of the signed-rank test. Differences of 0 are left out.

    It is exact, ties too, by counting the ways to reach each sum of ranks. scipy's way with ties
    tries every pattern of signs, which takes minutes for a table's worth of pairs.
    """
    gaps = gaps.round(10)
    gaps = gaps[gaps != 0]
    if len(gaps) > 200:
        return float(stats.wilcoxon(gaps).pvalue)
    doubled = (2 * stats.rankdata(np.abs(gaps))).astype(int)
    chance = np.ones(1)
    for rank in doubled:
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller = min(doubled[gaps > 0].sum(), doubled[gaps < 0].sum())
    return min(1.0, 2 * float(chance[: smaller + 1].sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def datasets_needed(comparisons: int) -> int:
    """The fewest data sets on which a clean sweep passes Wilcoxon's test with Holm's correction."""
    return math.floor(math.log2(2 * comparisons / ALPHA)) + 1
