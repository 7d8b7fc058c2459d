"""The tests themselves, on arrays. The procedure across data sets is Demšar's (JMLR 7, 2006)."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats
from threadpoolctl import threadpool_limits

from imbal.intervals.estimate import Difference

ALPHA = 0.05
LEAST_DOF_FOR_F = 40  # with less, ranks are too coarse for it: 4 wins and a tie give 0.016 in place of 0.125
PERMUTATIONS = 20_000
MOST_EXACT = 50  # data sets in Wilcoxon's test, as in scipy
MOST_EXACT_WITH_TIES = 13
NO_ERROR = 1e-12
LEAST_P = 1e-30  # that is searched for
PRIOR_WEIGHT = 0.5  # in the Bayesian test: of one more data set, on which the methods tie
FEWEST_DRAWS = 10_000
MOST_DRAWS = 50_000
VALUES_DRAWN = 1_000_000


class StandardError(NamedTuple):
    """One source of a mean's uncertainty: its standard error to each side, and the degrees of freedom of those."""

    below: float
    above: float
    dof: float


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


def corrected_standard_error(values: np.ndarray, overlap: float) -> StandardError:
    """The error of a mean over splits, with Nadeau and Bengio's correction for the rows that they share.

    `overlap` is the part of one split's variance that no number of splits averages away.
    """
    size = math.sqrt((1 / len(values) + overlap) * values.var(ddof=1))
    return StandardError(size, size, len(values) - 1)


def error_of_interval(mean: float, low: float, high: float) -> StandardError:
    """The error that gives this 95% interval."""
    z = float(special.ndtri(1 - ALPHA / 2))
    return StandardError(max(0.0, mean - low) / z, max(0.0, high - mean) / z, math.inf)


def error_of_bootstrap(mean: float, low: float, high: float, units: float) -> StandardError:
    """The error behind a percentile interval, which is too narrow if it rests on few units, as z is beside t."""
    error = error_of_interval(mean, low, high)
    unbiased = math.sqrt(units / (units - 1))
    return StandardError(unbiased * error.below, unbiased * error.above, units - 1)


def welch_satterthwaite(errors: Sequence[StandardError]) -> StandardError:
    """The error of a sum of independent means over splits, with Welch and Satterthwaite's degrees of freedom."""
    variances = np.array([error.below**2 for error in errors])
    size = math.sqrt(variances.sum())
    if size < NO_ERROR:
        return StandardError(0.0, 0.0, math.inf)
    dofs = np.array([error.dof for error in errors])
    return StandardError(size, size, float(variances.sum() ** 2 / (variances**2 / dofs).sum()))


def banerjee_test(mean: float, errors: Sequence[StandardError]) -> Difference:
    """The interval and the p of a mean with independent errors. With one error, this is the t-test.

    Each error is taken with its own quantile of t (Banerjee's interval). Unlike Welch's, that keeps its level when
    one of them rests on two or three repeats.
    """
    errors = [error for error in errors if error.below or error.above]
    dofs = np.array([error.dof for error in errors])
    below = np.array([error.below for error in errors])
    above = np.array([error.above for error in errors])
    low = round(mean - _half_width(below, dofs, ALPHA), 12)  # an end of exactly 0 must stay 0
    high = round(mean + _half_width(above, dofs, ALPHA), 12)
    return Difference(mean, low, high, _p_value(abs(mean), below if mean > 0 else above, dofs))


def _half_width(sizes: np.ndarray, dofs: np.ndarray, alpha: float) -> float:
    return math.hypot(*(sizes * special.stdtrit(dofs, alpha / 2)))


def _p_value(distance: float, sizes: np.ndarray, dofs: np.ndarray) -> float:
    """The level at which the interval just spans the distance."""
    if distance < NO_ERROR:
        return 1.0
    if math.hypot(*sizes) < NO_ERROR:
        return 0.0
    # It lies between the p of the errors' most and their fewest degrees of freedom.
    bounds = 2 * special.stdtr(dofs, -distance / math.hypot(*sizes))
    least = max(bounds.min(), LEAST_P)
    most = bounds.max()

    def excess(log_p: float) -> float:
        return _half_width(sizes, dofs, math.exp(log_p)) - distance

    if most <= least or excess(math.log(most)) >= 0:
        return float(most)
    if excess(math.log(least)) <= 0:
        return float(least)
    return math.exp(optimize.brentq(excess, math.log(least), math.log(most)))


def friedman(ranks: np.ndarray) -> Friedman:
    """Friedman's test on ranks of data sets × methods, corrected for ties."""
    n, k = ranks.shape
    centred = ranks - (k + 1) / 2
    if not centred.any():
        return Friedman(0.0, 1.0, 0.0, 1.0)
    chi2 = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
    chi2_p = float(stats.chi2.sf(chi2, k - 1))
    rest = n * (k - 1) - chi2
    if rest < 1e-9:
        # F's p would be 0, even for two data sets. The chance of full agreement is known exactly.
        _, ties = np.unique(ranks[0], return_counts=True)
        log_of_orders = math.lgamma(k + 1) - sum(math.lgamma(tied + 1) for tied in ties)
        return Friedman(chi2, chi2_p, math.inf, math.exp(-log_of_orders * (n - 1)))
    f = (n - 1) * chi2 / rest
    dof = (k - 1) * (n - 1)
    shuffled = _permutation_p(centred) if dof < LEAST_DOF_FOR_F else None
    return Friedman(chi2, chi2_p, f, float(stats.f.sf(f, k - 1, dof)), shuffled)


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
    won = float(ranks[gains > 0].sum())
    lost = float(ranks[gains < 0].sum())
    tied = float(ranks[gains == 0].sum())
    has_ties = tied > 0 or equals.max() > 1
    if len(gains) <= (MOST_EXACT_WITH_TIES if has_ties else MOST_EXACT):
        p = _exact_p(ranks[gains != 0], min(won, lost))
    else:
        p = _normal_p((won - lost) / math.sqrt((ranks**2).sum()))
    return SignedRanks(won + tied / 2, lost + tied / 2, p)


def _exact_p(ranks: np.ndarray, smaller_sum: float) -> float:
    """The two-sided p. Ranks are doubled, which makes them whole."""
    chance = rank_sum_distribution((2 * ranks).astype(int))
    return min(1.0, 2 * float(chance[: int(2 * smaller_sum) + 1].sum()))


def rank_sum_distribution(ranks: np.ndarray) -> np.ndarray:
    """The chance of each sum from 0 up, if a coin decides for each of these whole ranks whether it counts."""
    chance = np.ones(1)
    for rank in ranks:
        chance = (np.append(chance, np.zeros(rank)) + np.append(np.zeros(rank), chance)) / 2
    return chance


def holm(p_values: Sequence[float]) -> list[float]:
    """The p values of one family of tests, corrected for their number."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def datasets_needed(comparisons: int) -> int:
    """The fewest data sets on which a clean sweep passes Wilcoxon's test with Holm's correction."""
    return math.floor(math.log2(2 * comparisons / ALPHA)) + 1


def bayesian_signed_rank(gains: np.ndarray, rope: float) -> list[tuple[float, float, float]]:
    """For each row of gains over data sets: how probable it is that they lie above, within and below ± `rope`.

    The test is that of Benavoli, Corani, Demšar and Zaffalon (JMLR 18, 2017).
    """
    with threadpool_limits(1):  # the products are too small to gain from more
        return [region_probabilities(samples) for samples in posterior_samples(gains, rope)]


def region_probabilities(samples: np.ndarray) -> tuple[float, float, float]:
    """The share of the posterior's samples in which each of the three outcomes is the likeliest."""
    likeliest = samples.argmax(axis=1)
    shares = np.bincount(likeliest, minlength=3) / len(samples)
    better, equivalent, worse = shares.tolist()
    return better, equivalent, worse


def posterior_samples(gains: np.ndarray, rope: float) -> Iterator[np.ndarray]:
    """For each row of gains, samples × the chances that a gain lies above, within and below ± `rope`."""
    datasets = gains.shape[1]
    draws = int(np.clip(VALUES_DRAWN // datasets, FEWEST_DRAWS, MOST_DRAWS))
    weights = np.random.default_rng(0).dirichlet([PRIOR_WEIGHT, *[1] * datasets], draws)
    weights = np.ascontiguousarray(weights.T, np.float32)
    return (_posterior(np.append(0, row), weights, rope) for row in gains)


def _posterior(gains: np.ndarray, weights: np.ndarray, rope: float) -> np.ndarray:
    sums = (gains[:, None] + gains).round(10)
    above = _weight_of_pairs(np.heaviside(sums - 2 * rope, 0.5), weights)
    below = _weight_of_pairs(np.heaviside(-sums - 2 * rope, 0.5), weights)
    return np.column_stack([above, 1 - above - below, below])


def _weight_of_pairs(counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", counts.astype(weights.dtype) @ weights, weights)
