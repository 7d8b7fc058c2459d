"""The tests themselves, on arrays. The procedure across data sets is Demšar's (JMLR 7, 2006)."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special, stats

ALPHA = 0.05
LEAST_FREEDOM_FOR_F = 40  # with less, ranks are too coarse for it: 4 wins and a tie give 0.016 in place of 0.125
PERMUTATIONS = 20_000
MOST_EXACT, MOST_EXACT_WITH_TIES = 50, 13  # data sets in Wilcoxon's test, as in scipy


class Estimate(NamedTuple):
    """A mean, its 95% interval, and the two-sided p of its being 0."""

    mean: float
    low: float
    high: float
    p: float

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.mean * factor, low, high, self.p)


class SignedRanks(NamedTuple):
    r_plus: float
    r_minus: float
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
    reach = float(special.stdtrit(freedom, 1 - ALPHA / 2)) * error
    return Estimate(mean, mean - reach, mean + reach, float(2 * special.stdtr(freedom, -abs(mean) / error)))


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


@cache
def critical_difference(methods: int, datasets: int) -> float:
    """The least gap between two mean ranks that Nemenyi's test finds significant."""
    q = stats.studentized_range.ppf(1 - ALPHA, methods, np.inf) / math.sqrt(2)
    return float(q * _error_of_rank_gaps(methods, datasets))


def rank_test(gap: float, methods: int, datasets: int) -> tuple[float, float]:
    """The z and the two-sided p of a gap between two mean ranks."""
    z = gap / _error_of_rank_gaps(methods, datasets)
    return z, _normal_p(z)


def _error_of_rank_gaps(methods: int, datasets: int) -> float:
    return math.sqrt(methods * (methods + 1) / (6 * datasets))


def _normal_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def wilcoxon(gains: np.ndarray) -> SignedRanks:
    """The two-sided signed-rank test, with the ranks of ties split between the two sums, as in Demšar.

    It equals scipy's with `zsplit`, and is exact where that is. scipy's way with ties tries every pattern
    of signs, which takes minutes for a table's worth of pairs.
    """
    gains = gains.round(10)
    _, size_of_gain, equals = np.unique(np.abs(gains), return_inverse=True, return_counts=True)
    ranks = (np.cumsum(equals) - (equals - 1) / 2)[size_of_gain]
    won, lost, tied = (float(ranks[side].sum()) for side in (gains > 0, gains < 0, gains == 0))
    has_ties = tied > 0 or equals.max() > 1
    if len(gains) <= (MOST_EXACT_WITH_TIES if has_ties else MOST_EXACT):
        p = _exact_p(ranks[gains != 0], min(won, lost))
    else:
        p = _normal_p((won - lost) / math.sqrt((ranks**2).sum()))
    return SignedRanks(won + tied / 2, lost + tied / 2, p)


def _exact_p(ranks: np.ndarray, smaller_sum: float) -> float:
    """By counting the ways to reach each sum. Ranks are doubled, which makes them whole."""
    chance = np.zeros(int(2 * ranks.sum()) + 1)
    chance[0] = 1
    for rank in (2 * ranks).astype(int):
        chance[rank:] += chance[:-rank].copy()
        chance /= 2
    return min(1.0, 2 * float(chance[: int(2 * smaller_sum) + 1].sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p values of one family of tests, corrected for their number."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def datasets_needed(comparisons: int) -> int:
    """The fewest data sets on which a clean sweep passes Wilcoxon's test with Holm's correction."""
    return math.floor(math.log2(2 * comparisons / ALPHA)) + 1
