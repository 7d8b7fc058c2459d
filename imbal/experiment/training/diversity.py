"""How much an ensemble's members differ on the test rows, pair by pair.

Kappa is that of Margineantu and Dietterich (1997), and Q is Yule's, as in Kuncheva and Whitaker (2003).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.utils import gen_batches

from imbal.arrays.matrices import Matrix
from imbal.foreign.calling import what_failed
from imbal.messages.notes import note
from imbal.predictors.base import Predictor
from imbal.predictors.members import members_of
from imbal.results.measures import KAPPA_AND_ERROR

MOST_MEMBERS_PAIRED = 500
MOST_PAIRS_STORED = 1000  # of a cell, for the kappa-error diagram
ROWS_AT_ONCE = 10_000


class Pairs(NamedTuple):
    """A value for each pair of members."""

    kappa: np.ndarray
    q: np.ndarray  # NaN if one member of two unlike ones is always right, or always wrong
    error: np.ndarray  # the mean of the two members' error rates


class Diversity(NamedTuple):
    """What a cell keeps of its pairs."""

    details: dict[str, float]
    arrays: dict[str, np.ndarray]


def diversity_of(ensemble: Predictor, X: Matrix, y: np.ndarray, n_classes: int) -> Diversity:
    """Measure the members' diversity on these rows. It is empty for what is no ensemble, and never fails a cell."""
    rng = np.random.default_rng(0)
    try:
        members = members_of(ensemble)
        if len(members) < 2:
            return Diversity({}, {})
        if len(members) > MOST_MEMBERS_PAIRED:
            note(f"diversity is that of {MOST_MEMBERS_PAIRED} of the {len(members):,} members, drawn at random")
            members = [members[number] for number in rng.permutation(len(members))[:MOST_MEMBERS_PAIRED]]
        pairs = pairs_of(members, X, y, n_classes)
    except Exception as error:  # the members of someone else's class can fail in any way
        note(f"its diversity could not be measured ({what_failed(error)})")
        return Diversity({}, {})

    details = {"pairwise_kappa": round(float(pairs.kappa.mean()), 12)}
    if not np.isnan(pairs.q).all():
        details["q_statistic"] = round(float(np.nanmean(pairs.q)), 12)
    stored = rng.permutation(len(pairs.kappa))[:MOST_PAIRS_STORED]
    points = np.column_stack([pairs.kappa, pairs.error])[stored]
    return Diversity(details, {KAPPA_AND_ERROR: points.astype(np.float32)})


def pairs_of(members: Sequence[Predictor], X: Matrix, y: np.ndarray, n_classes: int) -> Pairs:
    """Compare every two members. Two that agree on all rows have a kappa and a Q of 1."""
    rows = len(y)
    agreeing = np.zeros((len(members), len(members)))
    both_right = np.zeros_like(agreeing)
    votes = np.zeros((len(members), n_classes))
    for batch in gen_batches(rows, ROWS_AT_ONCE):
        some_rows = X[batch]
        predicted = np.array([member.scores(some_rows).predicted for member in members])
        both_right += _rows_in_common(predicted == y[batch])
        for number in range(n_classes):
            agreeing += _rows_in_common(predicted == number)
            votes[:, number] += (predicted == number).sum(axis=1)

    right = both_right.diagonal()
    only_first = right[:, None] - both_right
    only_second = right - both_right
    both_wrong = rows - both_right - only_first - only_second
    by_chance = votes @ votes.T / rows
    with np.errstate(invalid="ignore"):
        kappa = (agreeing - by_chance) / (rows - by_chance)
        q = (both_right * both_wrong - only_first * only_second) / (both_right * both_wrong + only_first * only_second)
    kappa[agreeing == rows] = 1
    q[agreeing == rows] = 1
    error = 1 - (right[:, None] + right) / (2 * rows)
    pairs = np.triu_indices(len(members), k=1)
    return Pairs(kappa[pairs], q[pairs], error[pairs])


def _rows_in_common(marks: np.ndarray) -> np.ndarray:
    """Count, for every two members, the rows that are marked for both. `marks` is members × rows."""
    ones = marks.astype(np.float32)
    return ones @ ones.T
