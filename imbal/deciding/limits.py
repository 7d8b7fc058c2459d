"""Thresholds that keep a limit on new rows: a floor on precision or on recall, or a budget.

Each limit asks that a share be high enough: of the flagged rows those that are positive, of the positive rows those
that are flagged, or of all rows those that are not flagged. A cut is trusted if the held-out rows would be unlikely to
look as good as they do, were the true share only just at the limit. That is a one-sided binomial test.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc, ndtr, ndtri

from imbal.deciding.thresholds import Cuts, Goal, note_extreme_cut
from imbal.errors import GoalNotKept, counted
from imbal.intervals.effective_size import design_effect, kish_size
from imbal.metrics import Counts
from imbal.notes import note

# Of missing the limit. Recall and the flagged share only rise as the threshold falls, so one test is enough.
RISK = 0.05
RISK_PER_PRECISION_CUT = 0.01  # precision rises and falls, so that many cuts get their chance to be lucky
RISK_OF_A_NARROW_PASS = 0.03
FEWEST_FLAGS_OF_A_NARROW_PASS = 20
SPREAD_OF_A_MEDIAN = 0.85  # against one fit's scores, for three fits whose scores have a correlation of one half
PERIODS = 10  # that the held-out rows are cut into by time


class Evidence(NamedTuple):
    """Held-out rows of two classes, and what is known of how they depend on each other."""

    truth: np.ndarray
    scores: np.ndarray  # of class 1
    units: np.ndarray | None = None
    times: np.ndarray | None = None
    fits: int = 1  # whose median will score new rows
    weights: np.ndarray | None = None
    least_rows_per_trial: float = 1.0

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self.truth)) if self.weights is None else self.weights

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


def threshold_within(goal: Goal, evidence: Evidence) -> float:
    """Find the threshold that does best while it keeps the limit. Raises GoalNotKept if no useful one does.

    Shares are of the weights. How much evidence there is, and what a refusal says of it, is in rows of the file.
    """
    cuts = Cuts.of(evidence.truth, evidence.scores, evidence.weights)
    in_file = cuts if evidence.weights is None else Cuts.of(evidence.truth, evidence.scores)
    choose = {"precision": _cut_for_precision, "recall": _cut_for_recall, "budget": _cut_for_budget}[goal.rule]
    cut = choose(goal.level, cuts, in_file, _risks(goal, evidence, cuts))
    note_extreme_cut(cuts, cut)
    return float(cuts.thresholds[cut])


def _cut_for_precision(floor: float, cuts: Cuts, in_file: Cuts, risks: np.ndarray) -> int:
    is_sure = risks <= RISK_PER_PRECISION_CUT
    if is_sure.any():
        return int(np.where(is_sure, cuts.counts.tp, -1).argmax())
    is_large = in_file.flagged >= FEWEST_FLAGS_OF_A_NARROW_PASS
    narrow_passes = np.flatnonzero(is_large & (risks <= RISK_OF_A_NARROW_PASS))
    if len(narrow_passes):
        # The widest of these owes most to luck, so only its surer half is flagged.
        return int(np.searchsorted(cuts.flagged, cuts.flagged[narrow_passes[-1]] / 2))
    precision = cuts.measured("precision")
    best = int(np.where(is_large, precision, -1).argmax()) if is_large.any() else int(precision.argmax())
    found = f"{cuts.counts.tp[best]:.0f} of {cuts.flagged[best]:.0f} flags were right at best"
    verdict = "which may be luck" if precision[best] >= floor else f"which is {precision[best]:.2f}"
    raise GoalNotKept(f"a precision of {floor:g} is out of reach: on held-out rows {found}, {verdict}")


def _cut_for_recall(floor: float, cuts: Cuts, in_file: Cuts, risks: np.ndarray) -> int:
    is_sure = risks <= RISK
    if is_sure[:-1].any():
        return int(np.where(is_sure[:-1], cuts.measured("precision")[:-1], -1).argmax())
    if is_sure[-1]:
        cause = "too many positive rows share the lowest held-out score"
    else:
        cause = f"{counted(int(in_file.counts.tp[-1]), 'positive held-out row')} cannot vouch for it"
    raise GoalNotKept(f"a recall of {floor:g} is out of reach, short of flagging every row: {cause}")


def _cut_for_budget(budget: float, cuts: Cuts, in_file: Cuts, risks: np.ndarray) -> int:
    rows = int(in_file.flagged[-1])
    shares = cuts.flagged / cuts.flagged[-1]
    cut = int(np.flatnonzero(risks <= RISK).max(initial=0))
    if cut == 0 and in_file.flagged[1] > 1:
        cause = f"{shares[1]:.1%} of the held-out rows share the highest score"
        raise GoalNotKept(f"a budget of {budget:g} is out of reach: {cause}")
    if cut == 0:
        cause = f"{counted(rows, 'held-out row')} cannot vouch for so small a share"
        raise GoalNotKept(f"a budget of {budget:g} is out of reach: {cause}")
    if shares[cut] < budget / 2 and shares[cut + 1] - shares[cut] > budget / 4:
        note(f"many rows have equal scores, so only {shares[cut]:.1%} of them are flagged, for a budget of {budget:g}")
    return cut


def _risks(goal: Goal, evidence: Evidence, cuts: Cuts) -> np.ndarray:
    """Give each cut the chance of so many hits, if the true share were only just at the limit."""
    level = _level_of_share(goal, evidence.fits)
    if level == 0:
        return np.zeros(len(cuts.thresholds))
    weights = evidence.row_weights
    hits, misses = _hits_and_misses(goal, cuts.counts)
    hit_squares, miss_squares = _hits_and_misses(goal, Cuts.of(evidence.truth, evidence.scores, weights**2).counts)

    # The test asks what one more miss would do. It is as heavy as the rows that can be misses typically are.
    heaviest = misses.argmax()
    one_more = miss_squares[heaviest] / misses[heaviest] if misses[heaviest] > 0 else weights.max()
    hit_count, hit_weight = _as_equal_rows(hits, hit_squares)
    miss_count, miss_weight = _as_equal_rows(misses + one_more, miss_squares + one_more**2)
    level_in_rows = level * miss_weight / (level * miss_weight + (1 - level) * hit_weight)

    rows_per_trial = _rows_per_trial(goal, evidence, cuts, level)
    risks = betainc(hit_count / rows_per_trial, (miss_count - 1) / rows_per_trial + 1, level_in_rows)
    return np.where(hit_count > 0, risks, 1.0)


def _as_equal_rows(totals: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the number and the weight of equal rows whose total would be as large, and as uncertain.

    That is Kish's effective size, taken of the hits and of the misses apart, as Fay and Feuer (1997) do for a rate.
    Where each class has one weight, the test of a precision or a recall is then exact.
    """
    sizes = kish_size(totals, squares)
    return sizes, np.divide(totals, sizes, out=np.ones(len(totals)), where=sizes > 0)


def _rows_per_trial(goal: Goal, evidence: Evidence, cuts: Cuts, level: float) -> float:
    """Measure how the rows depend on each other, at the cut that is only just within the limit."""
    hits, misses = _hits_and_misses(goal, cuts.counts)
    within = np.flatnonzero((hits > 0) & (hits >= level * (hits + misses)))
    if not len(within):
        return evidence.least_rows_per_trial
    threshold = cuts.thresholds[within[0] if goal.rule == "recall" else within[-1]]
    flagged = evidence.row_weights * (evidence.scores > threshold)
    passed = evidence.row_weights - flagged
    is_positive = evidence.truth == 1
    of_rows = Counts(flagged * is_positive, flagged * ~is_positive, passed * is_positive, passed * ~is_positive)
    row_hits, row_misses = _hits_and_misses(goal, of_rows)
    effects = [design_effect(row_hits, row_misses, clusters, RISK) for clusters in evidence.clusterings]
    return max([evidence.least_rows_per_trial, *effects])


def most_rows_per_trial(evidence: Evidence) -> float:
    """Measure how the rows depend on each other under some usual limits, for a limit that is not yet known."""
    if not evidence.clusterings:
        return 1.0
    cuts = Cuts.of(evidence.truth, evidence.scores, evidence.weights)
    precision = float(cuts.measured("precision")[np.searchsorted(cuts.counts.tp, cuts.counts.tp[-1] / 2)])
    limits = [Goal("recall", level=0.8), Goal("budget", level=0.1), Goal("precision", level=precision)]
    return max(_rows_per_trial(limit, evidence, cuts, _level_of_share(limit, fits=1)) for limit in limits)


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
