"""Thresholds that keep a limit on new rows: a floor on precision or on recall, or a budget.

Each limit asks that a share be high enough: of the flagged rows those that are positive, of the positive rows those
that are flagged, or of all rows those that are not flagged. A cut is trusted if the held-out rows would be unlikely to
look as good as they do, were the true share only just at the limit. That is a one-sided binomial test.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc, chdtri, ndtr, ndtri

from imbal.deciding.goal import Goal
from imbal.deciding.thresholds import Cutoffs, note_extreme_cut
from imbal.errors import GoalNotKept, counted
from imbal.intervals.effective_size import design_effect, kish_size
from imbal.messages.notes import note
from imbal.metrics import Counts

ALPHA = 0.05
ALPHAS = {  # the accepted chance of missing each limit
    "recall": ALPHA,  # it only rises as the threshold falls, so one test is enough
    "budget": 0.02,  # likewise, but all rows are its evidence, which leaves little margin for how fits differ
    "precision": 0.1,  # it rises and falls, so many cuts get their chance to be lucky. They share this alpha
}
GROWTH_TO_A_NEW_TEST = 1.5  # of the flags. Nearer cuts share most of their rows; benchmarks/goals.py checks it
FEWEST_FLAGS_QUOTED = 20  # in a refusal
SPREAD_OF_A_MEDIAN = 0.85  # against one fit's scores, for three fits whose scores have a correlation of one half
PERIODS = 10  # that the held-out rows are cut into by time


class ScoredRows(NamedTuple):
    """Held-out rows of two classes, and what is known of how they depend on each other."""

    truth: np.ndarray
    scores: np.ndarray  # of class 1, or other priorities by which rows are flagged
    units: np.ndarray | None = None
    times: np.ndarray | None = None
    fit_numbers: np.ndarray | None = None  # which fit scored each row. The median of the fits will score new rows
    weights: np.ndarray | None = None
    min_design_effect: float = 1.0
    savings: np.ndarray | None = None  # that each row's flag is expected to bring, if it has costs of its own

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self.truth)) if self.weights is None else self.weights

    @property
    def rows_of_fits(self) -> list[np.ndarray]:
        numbers = np.zeros(len(self.truth)) if self.fit_numbers is None else self.fit_numbers
        return [np.flatnonzero(numbers == number) for number in np.unique(numbers)]

    @property
    def clusterings(self) -> list[np.ndarray]:
        """The ways in which rows may stand or fall together: by unit, and by period."""
        found = []
        if self.units is not None:
            found.append(self.units)
        if self.times is not None:
            earlier_rows = np.searchsorted(np.sort(self.times), self.times)
            periods = PERIODS * earlier_rows // len(self.times)
            # A few time stamps, such as years, cannot show how periods vary.
            if len(np.unique(periods)) > PERIODS // 2:
                found.append(periods)
        return found


def threshold_within(goal: Goal, scored: ScoredRows, costs: np.ndarray | None = None) -> float:
    """Find the threshold that does best while it keeps the limit. Raises GoalNotKept if no useful one does.

    A goal of least cost takes the `costs` of missing a row of each class, unless the rows have their `savings`.

    Shares are of the weights. How much evidence there is, and what a refusal says of it, is in rows of the file.
    """
    cuts = Cutoffs.of(scored.truth, scored.scores, scored.weights)
    in_file = cuts if scored.weights is None else Cutoffs.of(scored.truth, scored.scores)
    choose = {"precision": _cut_for_precision, "recall": _cut_for_recall, "budget": _cut_for_budget}[goal.rule]
    is_significant = _p_values(goal, scored, cuts) <= ALPHAS[goal.rule]
    cut = choose(goal.level, cuts, in_file, is_significant)
    if goal.metric == "cost":
        cut = int(np.where(is_significant, _costs_of_cuts(scored, cuts, costs), np.inf).argmin())
    note_extreme_cut(cuts, cut)
    return float(cuts.thresholds[cut])


def _costs_of_cuts(scored: ScoredRows, cuts: Cutoffs, costs: np.ndarray | None) -> np.ndarray:
    """Rows with their own costs count by their expected savings, since a few dear ones would decide the real total."""
    if scored.savings is None:
        return cuts.measured("cost", costs)
    return -Cutoffs.of(scored.truth, scored.scores, scored.row_weights * scored.savings).flagged


def _cut_for_precision(floor: float, cuts: Cutoffs, in_file: Cutoffs, is_significant: np.ndarray) -> int:
    if is_significant.any():
        return int(np.where(is_significant, cuts.counts.tp, -1).argmax())
    is_large = in_file.flagged >= FEWEST_FLAGS_QUOTED
    precision = cuts.measured("precision")
    best = int(np.where(is_large, precision, -1).argmax()) if is_large.any() else int(precision.argmax())
    found = f"{cuts.counts.tp[best]:.0f} of {cuts.flagged[best]:.0f} flags were right at best"
    verdict = "which may be luck" if precision[best] >= floor else f"which is {precision[best]:.2f}"
    raise GoalNotKept(f"a precision of {floor:g} is out of reach: on held-out rows {found}, {verdict}")


def _effective_tests(floor: float, cuts: Cutoffs, rows: float) -> float:
    """Count the cuts that are about independent, for Bonferroni's correction.

    They lie between the fewest flags that could pass, were all right, and the most that the positive rows could fill.
    """
    fewest = max(1, np.log(ALPHA) / np.log(floor)) if floor < 1 else np.inf
    most = min(1, cuts.counts.tp[-1] / cuts.flagged[-1] / floor) * rows
    return float(1 + np.log(max(1, most / fewest)) / np.log(GROWTH_TO_A_NEW_TEST))


def _cut_for_recall(floor: float, cuts: Cutoffs, in_file: Cutoffs, is_significant: np.ndarray) -> int:
    if is_significant[:-1].any():
        return int(np.where(is_significant[:-1], cuts.measured("precision")[:-1], -1).argmax())
    if is_significant[-1]:
        cause = "too many positive rows share the lowest held-out score"
    else:
        cause = f"{counted(int(in_file.counts.tp[-1]), 'positive held-out row')} cannot vouch for it"
    raise GoalNotKept(f"a recall of {floor:g} is out of reach, short of flagging every row: {cause}")


def _cut_for_budget(budget: float, cuts: Cutoffs, in_file: Cutoffs, is_significant: np.ndarray) -> int:
    rows = int(in_file.flagged[-1])
    shares = cuts.flagged / cuts.flagged[-1]
    cut = int(np.flatnonzero(is_significant).max(initial=0))
    if cut == 0:
        if in_file.flagged[1] > 1:
            cause = f"{shares[1]:.1%} of the held-out rows share the highest score"
        else:
            cause = f"{counted(rows, 'held-out row')} cannot vouch for so small a share"
        raise GoalNotKept(f"a budget of {budget:g} is out of reach: {cause}")
    if shares[cut] < budget / 2 and shares[cut + 1] - shares[cut] > budget / 4:
        note(f"many rows have equal scores, so only {shares[cut]:.1%} of them are flagged, for a budget of {budget:g}")
    return cut


def _p_values(goal: Goal, scored: ScoredRows, cuts: Cutoffs) -> np.ndarray:
    """Give each cut its p-value: the chance of so many hits, if the true share were only just at the limit."""
    level = _level_of_share(goal, len(scored.rows_of_fits))
    if level == 0:
        return np.zeros(len(cuts.thresholds))
    weights = scored.row_weights
    hits, misses = _hits_and_misses(goal, cuts.counts)
    hit_squares, miss_squares = _hits_and_misses(goal, Cutoffs.of(scored.truth, scored.scores, weights**2).counts)
    inflation: float | np.ndarray = _design_effect(goal, scored, cuts, level)
    tests = 1.0
    if goal.rule == "precision":
        tests = _effective_tests(goal.level, cuts, len(weights) / float(inflation))
    elif len(shares := _shares_by_fit(goal, scored, cuts)) > 1:
        # Where the fits clearly differ, the median's share rests on the rows of one fit.
        fits_differ = _fits_differ(shares, trials=kish_size(hits + misses, hit_squares + miss_squares))
        inflation = np.maximum(inflation, np.where(fits_differ, len(shares), 1))
        factors = _factors_to_the_median_fit(shares, hits, misses)
        hits, misses = factors * [hits, misses]
        hit_squares, miss_squares = factors * [hit_squares, miss_squares]

    # The test asks what one more miss would do. It is as heavy as the rows that can be misses typically are.
    heaviest = misses.argmax()
    one_more = miss_squares[heaviest] / misses[heaviest] if misses[heaviest] > 0 else weights.max()
    hit_count, hit_weight = _effective_counts(hits, hit_squares)
    miss_count, miss_weight = _effective_counts(misses + one_more, miss_squares + one_more**2)
    level_in_rows = level * miss_weight / (level * miss_weight + (1 - level) * hit_weight)

    p_values = betainc(hit_count / inflation, (miss_count - 1) / inflation + 1, level_in_rows)
    return np.where(hit_count > 0, tests * p_values, 1.0)


def _shares_by_fit(goal: Goal, scored: ScoredRows, cuts: Cutoffs) -> np.ndarray:
    """Give the share of hits among each fit's own held-out rows: fits × cuts."""
    shares = []
    for rows in scored.rows_of_fits:
        own = Cutoffs.of(scored.truth[rows], scored.scores[rows], scored.row_weights[rows])
        hits, misses = _hits_and_misses(goal, own.counts)
        if hits[0] + misses[0] > 0:
            levels_above = np.searchsorted(np.unique(-scored.scores[rows]), -cuts.thresholds)
            shares.append((hits / (hits + misses))[levels_above])
    return np.array(shares)


def _factors_to_the_median_fit(shares: np.ndarray, hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
    """Give the factors on the hits and on the misses that lower their share to the median of the fits' `shares`.

    One fit may score on another scale, as when it alone saw an outlier. It then flatters the share of all held-out
    rows, while on new rows the others outvote it.
    """
    lost = np.maximum(0, hits - np.median(shares, axis=0) * (hits + misses))
    return np.array([1 - lost / np.where(hits > 0, hits, 1), 1 + lost / np.where(misses > 0, misses, 1)])


def _fits_differ(shares: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """Tell for each cut whether the fits' shares differ, by the chi-square test of homogeneity."""
    mean = shares.mean(axis=0)
    return trials * shares.var(axis=0) > chdtri(len(shares) - 1, ALPHA) * mean * (1 - mean)


def _effective_counts(totals: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the number and the weight of equal rows whose total would be as large, and as uncertain.

    That is Kish's effective size, taken of the hits and of the misses apart, as Fay and Feuer (1997) do for a rate.
    Where each class has one weight, the test of a precision or a recall is then exact.
    """
    sizes = kish_size(totals, squares)
    return sizes, np.divide(totals, sizes, out=np.ones(len(totals)), where=sizes > 0)


def _design_effect(goal: Goal, scored: ScoredRows, cuts: Cutoffs, level: float) -> float:
    """Give the design effect of the rows' units and periods, at the cut that is only just within the limit."""
    hits, misses = _hits_and_misses(goal, cuts.counts)
    within = np.flatnonzero((hits > 0) & (hits >= level * (hits + misses)))
    if not len(within):
        return scored.min_design_effect
    threshold = cuts.thresholds[within[0] if goal.rule == "recall" else within[-1]]
    flagged = scored.row_weights * (scored.scores > threshold)
    passed = scored.row_weights - flagged
    is_positive = scored.truth == 1
    of_rows = Counts(flagged * is_positive, flagged * ~is_positive, passed * is_positive, passed * ~is_positive)
    row_hits, row_misses = _hits_and_misses(goal, of_rows)
    effects = [design_effect(row_hits, row_misses, clusters, ALPHA) for clusters in scored.clusterings]
    return max([scored.min_design_effect, *effects])


def max_design_effect(scored: ScoredRows) -> float:
    """Give the largest design effect under some usual limits, for a limit that is not yet known."""
    if not scored.clusterings:
        return 1.0
    cuts = Cutoffs.of(scored.truth, scored.scores, scored.weights)
    precision = float(cuts.measured("precision")[np.searchsorted(cuts.counts.tp, cuts.counts.tp[-1] / 2)])
    limits = [Goal("recall", level=0.8), Goal("budget", level=0.1), Goal("precision", level=precision)]
    return max(_design_effect(limit, scored, cuts, _level_of_share(limit, fits=1)) for limit in limits)


def _level_of_share(goal: Goal, fits: int) -> float:
    """Give the share that the single fits must reach.

    A median is less often extreme than the scores that it is taken of. That helps a high recall and a small budget,
    but a low recall or a large budget needs an allowance.
    """
    level = 1 - goal.level if goal.rule == "budget" else goal.level
    if goal.rule == "precision" or fits == 1:
        return level
    return max(level, float(ndtr(SPREAD_OF_A_MEDIAN * ndtri(level))))


def _hits_and_misses(goal: Goal, counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    """Pick the rows that count for the limit's share, and those that count against it."""
    if goal.rule == "precision":
        return counts.tp, counts.fp
    if goal.rule == "recall":
        return counts.tp, counts.fn
    return counts.fn + counts.tn, counts.tp + counts.fp
