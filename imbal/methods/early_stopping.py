"""Early stopping of gradient boosting, by the log loss of validation rows.

Several fits, such as those of one cross-validation, can stop together. Their pooled loss is much less noisy than one
fit's, which would often stop on a plateau.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from imbal.predictors.forests import BoostedTrees

LEAST_STAGE = 10  # rounds between two checks
GROWTH = 0.2  # a later stage adds this share of the rounds so far
PATIENCE = 2  # checks without a new lowest loss


class ValidationRows(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray | float
    shifts: np.ndarray  # of each class: its log share here less that in the rows learned from, if those were thinned


def stages_up_to(most_rounds: int) -> list[int]:
    stages: list[int] = []
    while left := most_rounds - sum(stages):
        stages.append(min(left, max(LEAST_STAGE, math.ceil(GROWTH * sum(stages)))))
    return stages


def stopped_together(
    fits: Sequence[Iterator[BoostedTrees]], validation: Sequence[ValidationRows]
) -> list[BoostedTrees]:
    """Take a stage of each fit in turn, until the loss of all their validation rows has stopped falling.

    The stages after the lowest loss are kept too, because a mean of several fits bears more trees than one fit does.
    """
    logs = [np.tile(rows.shifts, (len(rows.y), 1)) for rows in validation]
    taken = []
    losses = []
    for stages in zip(*fits, strict=True):
        taken.append(stages)
        for stage, rows, own in zip(stages, validation, logs, strict=True):
            own[:, -len(stage.sums) :] += stage.margins(rows.X)  # of two classes, class 0 has no trees
        losses.append(sum(map(_log_loss, logs, validation)))
        if len(losses) - 1 - np.argmin(losses) >= PATIENCE:
            break
    return [BoostedTrees.weighted_sum(of_fit) for of_fit in zip(*taken, strict=True)]


def _log_loss(logs: np.ndarray, rows: ValidationRows) -> float:
    losses = np.logaddexp.reduce(logs, axis=1) - logs[np.arange(len(logs)), rows.y]
    return float((rows.weights * losses).sum())
