"""Thresholds that keep a limit on new rows: a floor on precision or on recall, or a budget.

Each limit asks that a share be high enough: of the flagged rows those that are positive, of the positive rows those
that are flagged, or of all rows those that are not flagged. A cut is trusted if the held-out rows would be unlikely to
look as good as they do, were the true share only just at the limit. That is a one-sided binomial test.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betainc, ndtr, ndtri

from imbal.deciding.thresholds import Cuts, Goal, note_extreme_cut
from imbal.errors import GoalNotKept, counted
from imbal.notes import note

RISK = (
    0.05  # of missing the limit. Recall and the flagged share only rise as the threshold falls, so one test is enough
)
RISK_PER_PRECISION_CUT = 0.01  # precision rises and falls, so that many cuts get their chance to be lucky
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

    @property
    def clusterings(self) -> list[np.ndarray]:
        """The ways in which rows may stand or fall together: by unit, and by period."""
        found = []
        if self.units is not None:
            found.append(np.unique(self.units, return_inverse=True)[1])
        if self.times is not None:
            earlier_rows = np.searchsorted(np.sort(self.times), self.times)
            periods = PERIODS * earlier_rows // len(self.times)
            # A few time stamps, such as years, cannot show how periods vary.
            if len(np.unique(periods)) > PERIODS // 2:
                found.append(periods)
        return found


class Tally(NamedTuple):
    """What each row adds to a share, which is the hits over the trials."""

    trials: np.ndarray
    hits: np.ndarray

    def excess(self, level: float) -> np.ndarray:
        return self.hits - level * self.trials


def threshold_within(goal: Goal, evidence: Evidence) -> float:
    """Find the threshold that does best while it keeps the limit. Raises GoalNotKept if no useful one does."""
    cuts = Cuts.of(evidence.truth, evidence.scores)
    choose = {"precision": _cut_for_precision, "recall": _cut_for_recall, "budget": _cut_for_budget}[goal.rule]
    cut = choose(goal.level, cuts, _risks(goal, evidence, cuts))
    note_extreme_cut(cuts, cut)
    return float(cuts.thresholds[cut])


def _cut_for_precision(floor: float, cuts: Cuts, risks: np.ndarray) -> int:
    is_sure = risks <= RISK_PER_PRECISION_CUT
    if is_sure.any():
        return int(np.where(is_sure, cuts.counts.tp, -1).argmax())
    is_large = cuts.flagged >= FEWEST_FLAGS_OF_A_NARROW_PASS
    narrow_passes = np.flatnonzero(is_large & (risks <= RISK))
    if len(narrow_passes):
        # The widest of these owes most to luck, so only its surer half is flagged.
        return int(np.searchsorted(cuts.flagged, cuts.flagged[narrow_passes[-1]] / 2))
    precision = cuts.measured("precision")
    best = int(np.where(is_large, precision, -1).argmax()) if is_large.any() else int(precision.argmax())
    found = f"{cuts.counts.tp[best]:.0f} of {cuts.flagged[best]:.0f} flags were right at best"
    verdict = "which may be luck" if precision[best] >= floor else f"which is {precision[best]:.2f}"
    raise GoalNotKept(f"a precision of {floor:g} is out of reach: on held-out rows {found}, {verdict}")


def _cut_for_recall(floor: float, cuts: Cuts, risks: np.ndarray) -> int:
    is_sure = risks <= RISK
    if is_sure[:-1].any():
        return int(np.where(is_sure[:-1], cuts.measured("precision")[:-1], -1).argmax())
    if is_sure[-1]:
        cause = "too many positive rows share the lowest held-out score"
    else:
        cause = f"{counted(int(cuts.counts.tp[-1]), 'positive held-out row')} cannot vouch for it"
    raise GoalNotKept(f"a recall of {floor:g} is out of reach, short of flagging every row: {cause}")


def _cut_for_budget(budget: float, cuts: Cuts, risks: np.ndarray) -> int:
    rows = int(cuts.flagged[-1])
    shares = cuts.flagged / rows
    cut = int(np.flatnonzero(risks <= RISK).max(initial=0))
    if cut == 0 and cuts.flagged[1] > 1:
        cause = f"{shares[1]:.1%} of the held-out rows share the highest score"
        raise GoalNotKept(f"a budget of {budget:g} is out of reach: {cause}")
    if cut == 0:
        cause = f"{counted(rows, 'held-out row')} cannot vouch for so small a share"
        raise GoalNotKept(f"a budget of {budget:g} is out of reach: {cause}")
    if shares[cut] < budget / 2 and shares[cut + 1] - shares[cut] > budget / 4:
        note(f"many rows have equal scores, so only {shares[cut]:.1%} of them are flagged, for a budget of {budget:g}")
    return cut


def _risks(goal: Goal, evidence: Evidence, cuts: Cuts) -> np.ndarray:
    """For each cut, the chance of so many hits if the true share were only just at the limit."""
    level = _level_of_share(goal, evidence.fits)
    if level == 0:
        return np.zeros(len(cuts.thresholds))
    order = np.argsort(-evidence.scores, kind="stable")
    unflagged, flagged = _tallies(goal, evidence.truth[order])
    ends = cuts.flagged.astype(int)
    trials = _totals(unflagged.trials, flagged.trials)[ends]
    hits = _totals(unflagged.hits, flagged.hits)[ends]

    rows_per_trial = np.ones(len(ends))
    for clusters in evidence.clusterings:
        effects = _design_effects(unflagged.excess(level), flagged.excess(level), clusters[order])
        rows_per_trial = np.maximum(rows_per_trial, effects[ends])
    misses = (trials - hits) / rows_per_trial
    return np.where(hits > 0, betainc(hits / rows_per_trial, misses + 1, level), 1.0)


def _level_of_share(goal: Goal, fits: int) -> float:
    """The share that the single fits must reach.

    A median is less often extreme than the scores that it is taken of. That helps a high recall and a small budget,
    but a low recall or a large budget needs an allowance.
    """
    level = 1 - goal.level if goal.rule == "budget" else goal.level
    if goal.rule == "precision" or fits == 1:
        return level
    return max(level, float(ndtr(SPREAD_OF_A_MEDIAN * ndtri(level))))


def _tallies(goal: Goal, truth: np.ndarray) -> tuple[Tally, Tally]:
    """What the rows add to the limit's share while they are not flagged, and once they are."""
    positive = (truth == 1).astype(float)
    every = np.ones(len(truth))
    none = np.zeros(len(truth))
    if goal.rule == "precision":
        return Tally(none, none), Tally(every, positive)
    if goal.rule == "recall":
        return Tally(positive, none), Tally(positive, positive)
    return Tally(every, every), Tally(every, none)


def _totals(unflagged: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """The sum over all rows when none is flagged, when the first is, when the first two are, and so on."""
    return unflagged.sum() + np.append(0, np.cumsum(flagged - unflagged))


def _design_effects(unflagged: np.ndarray, flagged: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """How many rows are worth one independent row, for each number of flagged rows.

    It is the variance of the excess when that is summed by cluster, over its variance by row. So three copies of a
    row count as one, and the rows of a group that have nothing in common count in full.
    """
    changes = flagged - unflagged
    at_start = np.bincount(clusters, unflagged)
    after = at_start[clusters] + pd.Series(changes).groupby(clusters).cumsum().to_numpy()
    before = after - changes
    by_cluster = np.sum(at_start**2) + np.append(0, np.cumsum(after**2 - before**2))
    by_row = _totals(unflagged**2, flagged**2)
    return np.divide(by_cluster, by_row, out=np.ones(len(by_row)), where=by_row > 1e-9)
