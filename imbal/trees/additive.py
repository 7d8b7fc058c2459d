"""Boosting of stumps, feature after feature, as in an explainable boosting machine (Lou, Caruana and Gehrke, 2012).

A feature's stumps add up to a curve, which is kept as a value for each of its bins. One pass over the rows gives the
histogram for several stumps, each of which then corrects it by its own step.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numba import boolean, float64, int64, uint8
from scipy.special import logsumexp

from imbal.trees.bins import BINS
from imbal.trees.compiling import index, inner, kernel, reads, writes

GAP = BINS  # the bin of a missing value
# These were chosen on another split of `business` than benchmarks/additive.py reports, and on small and wide tables.
STUMPS = 8  # per feature and round, at most
STUMPS_PER_ROUND = 400  # of all features. With more, the first round alone would overfit a wide table
CUTS_TRIED = 10  # by a stump, at random. The best of all cuts would make the curves jagged
LEARNING_RATE = 0.03
L2 = 0.5
MIN_HESSIAN = 0.2  # on each side of a cut
OUTLYING_Z = 2.0  # standard errors, beyond which a single bin gets a step of its own
OUTLYING_RATE = 0.3
LARGEST_STEP = 1.0  # in log-odds. Newton's step for a few heavy rows can be huge
LARGEST_LOG_ODDS = 300.0  # so that the odds stay finite
OVERSHOOT = 2  # times the rounds that the lowest loss took. A mean of several fits bears more than one fit does
PATIENCE = 6  # the fewest rounds that are tried after the lowest loss
TOLERANCE = 1e-4  # the share by which the loss must fall to be a new lowest
ROWS_WORTH_THREADS = 20_000


class BinnedRows(NamedTuple):
    bins: np.ndarray  # features × rows
    sizes: np.ndarray  # each feature's number of bins, without that of its gaps
    signs: np.ndarray  # 1 for a curve that may only rise, -1 for one that may only fall, or else 0
    may_spike: np.ndarray  # for each feature, whether a single bin may stand out from its neighbours
    y: np.ndarray


class BoostedCurves(NamedTuple):
    """Two classes have one output, the log-odds of class 1. More have one each."""

    curves: np.ndarray  # outputs × features × bins: the mean of the fits
    held_out: np.ndarray  # rows × outputs: by the fit that held each row out
    rounds: int


@inner
def _newton_step(gradient: float, hessian: float) -> float:
    return -gradient / (hessian + L2)


@inner
def _limited(step: float) -> float:
    return min(max(step, -LARGEST_STEP), LARGEST_STEP)


@inner
def _take_step(histogram: np.ndarray, steps: np.ndarray, start: int, end: int, step: float) -> None:
    """Move these bins, and their gradients as far as the Hessian foretells."""
    for at in range(start, end):
        steps[at] += step
        histogram[0, at] += step * histogram[1, at]


@inner
def _add_stump(
    histogram: np.ndarray,
    totals: np.ndarray,
    size: int,
    sign: int,
    lots: np.ndarray,
    curve: np.ndarray,
    steps: np.ndarray,
) -> None:
    """Take the best of the cuts that the lots draw. It may lessen a step of a monotone curve, but not turn it round."""
    gradient = hessian = 0.0
    for at in range(size):
        totals[0, at] = gradient = gradient + histogram[0, at]
        totals[1, at] = hessian = hessian + histogram[1, at]
    best_gain = best_left = best_right = 0.0
    best_cut = 0
    for lot in lots:
        cut = int(lot * (size - 1))  # after this bin
        if min(totals[1, cut], hessian - totals[1, cut]) < MIN_HESSIAN:
            continue
        left = _limited(LEARNING_RATE * _newton_step(totals[0, cut], totals[1, cut]))
        right = _limited(LEARNING_RATE * _newton_step(gradient - totals[0, cut], hessian - totals[1, cut]))
        gain = -left * totals[0, cut] - right * (gradient - totals[0, cut])
        rise = (curve[cut + 1] + steps[cut + 1] + right) - (curve[cut] + steps[cut] + left)
        if gain > best_gain and sign * rise >= 0:
            best_gain, best_left, best_right, best_cut = gain, left, right, cut
    _take_step(histogram, steps, 0, best_cut + 1, best_left)
    _take_step(histogram, steps, best_cut + 1, size, best_right)
    of_gaps = _limited(LEARNING_RATE * _newton_step(histogram[0, GAP], histogram[1, GAP]))
    _take_step(histogram, steps, GAP, GAP + 1, of_gaps)


@inner
def _add_spikes(histogram: np.ndarray, size: int, rate: float, steps: np.ndarray) -> None:
    """Move each bin that is far off by itself, as a code among amounts is. Stumps would take many rounds for that."""
    for at in range(size):
        excess = max(abs(histogram[0, at]) - OUTLYING_Z * np.sqrt(histogram[1, at] + 1), 0.0)
        steps[at] += _limited(rate * _newton_step(np.copysign(excess, histogram[0, at]), histogram[1, at]))


@kernel(
    reads(uint8, 2),
    reads(int64),
    reads(int64),
    reads(boolean),
    reads(boolean),
    reads(float64),
    reads(float64, 3),
    writes(float64),
    writes(float64, 2),
)
def _boost_round(
    bins: np.ndarray,
    sizes: np.ndarray,
    signs: np.ndarray,
    may_spike: np.ndarray,
    is_class: np.ndarray,
    weights: np.ndarray,
    lots: np.ndarray,
    odds: np.ndarray,
    curves: np.ndarray,
) -> None:
    """Add to each feature's curve in turn, and keep the rows' odds of one class up to date."""
    histogram = np.empty((2, GAP + 1))  # gradients and Hessians
    totals = np.empty((2, GAP + 1))
    steps = np.empty(GAP + 1)
    gradients = np.empty(len(odds))
    hessians = np.empty(len(odds))
    for feature in range(len(bins)):
        for row in range(index(len(odds))):  # in a loop of its own, which the compiler vectorises
            probability = odds[row] / (1 + odds[row])
            gradients[row] = weights[row] * (probability - is_class[row])
            hessians[row] = weights[row] * probability * (1 - probability)
        for at in range(GAP + 1):
            histogram[0, at] = histogram[1, at] = steps[at] = 0.0
        column = bins[feature]
        for row in range(index(len(odds))):
            histogram[0, column[row]] += gradients[row]
            histogram[1, column[row]] += hessians[row]

        for stump in range(lots.shape[1]):
            _add_stump(histogram, totals, sizes[feature], signs[feature], lots[feature, stump], curves[feature], steps)
        if may_spike[feature]:
            _add_spikes(histogram, sizes[feature], OUTLYING_RATE * lots.shape[1] / STUMPS, steps)

        for at in range(GAP + 1):
            curves[feature, at] += steps[at]
            steps[at] = np.exp(steps[at])
        for row in range(index(len(odds))):
            odds[row] *= steps[column[row]]


class _InnerFit:
    """The boosting of one inner fold. Its held-out rows have the weight 0, so they are scored and teach nothing."""

    def __init__(self, rows: BinnedRows, weights: np.ndarray, baselines: np.ndarray, rng: np.random.Generator) -> None:
        self._rows = rows
        self._weights = weights
        self._rng = rng
        self.margins = baselines[:, None].repeat(len(weights), axis=1)
        self.curves = np.zeros((len(baselines), len(rows.bins), GAP + 1))

    def boost(self) -> None:
        """Add a round for each output, against the others as they then stand."""
        if len(self.margins) == 1:
            self._boost_output(0, self._rows.y == 1, 0.0)
            return
        # In logarithms, the sums of the odds of the classes before each, and of those after it.
        earlier = np.full(len(self._weights), -np.inf)
        later = [*np.logaddexp.accumulate(self.margins[:0:-1])[::-1], earlier]
        for output, of_later in enumerate(later):
            self._boost_output(output, self._rows.y == output, np.logaddexp(earlier, of_later))
            earlier = np.logaddexp(earlier, self.margins[output])

    def _boost_output(self, output: int, is_class: np.ndarray, of_others: np.ndarray | float) -> None:
        rows = self._rows
        before = np.clip(self.margins[output] - of_others, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS)
        odds = np.exp(before)
        stumps = np.clip(STUMPS_PER_ROUND // max(1, len(rows.bins)), 1, STUMPS)
        lots = self._rng.random((len(rows.bins), stumps, CUTS_TRIED))
        curves = self.curves[output]
        _boost_round(rows.bins, rows.sizes, rows.signs, rows.may_spike, is_class, self._weights, lots, odds, curves)
        self.margins[output] += np.log(odds) - before


def boost_curves(
    rows: BinnedRows,
    weights: np.ndarray,
    baselines: np.ndarray,
    parts: np.ndarray,
    trains_on: np.ndarray,
    size: int,
    rng: np.random.Generator,
    jobs: int = 1,
) -> BoostedCurves:
    """Boost the inner folds in step, for at most `size` rounds, until their held-out loss has stopped falling.

    `parts` has the fold that holds out each row, or -1. `trains_on` is folds × rows.
    """
    rngs = rng.spawn(len(trains_on))
    fits = [_InnerFit(rows, weights * own, baselines, each) for own, each in zip(trains_on, rngs, strict=True)]
    tested = [np.flatnonzero(parts == number) for number in range(len(fits))]
    held_out = np.zeros((len(baselines), len(parts)))
    weights_held_out = weights * (parts >= 0)
    lowest_loss = np.inf
    best_round = 0
    with ThreadPoolExecutor(jobs) as pool:
        run = pool.map if jobs > 1 and len(parts) >= ROWS_WORTH_THREADS else map
        for rounds in range(1, size + 1):
            list(run(_InnerFit.boost, fits))
            for fit, own in zip(fits, tested, strict=True):
                held_out[:, own] = fit.margins[:, own]
            loss = weights_held_out @ _log_losses(held_out, rows.y)
            if loss < lowest_loss * (1 - TOLERANCE):
                lowest_loss = loss
                best_round = rounds
            if rounds <= OVERSHOOT * best_round:
                kept = BoostedCurves(np.mean([fit.curves for fit in fits], axis=0), held_out.T.copy(), rounds)
            elif rounds >= best_round + PATIENCE:
                break
    return kept


def _log_losses(margins: np.ndarray, y: np.ndarray) -> np.ndarray:
    if len(margins) == 1:
        return np.logaddexp(0, margins[0]) - y * margins[0]
    return logsumexp(margins, axis=0) - margins[y, np.arange(len(y))]
