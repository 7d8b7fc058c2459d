"""Early stopping of gradient boosting, by the log loss of validation rows."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from imbal.trees.trees import Trees

TREES_PER_CHECK = 10
PATIENCE = 3  # checks without a new lowest loss


class ValidationRows(NamedTuple):
    """Rows of two classes."""

    X: np.ndarray
    y: np.ndarray
    shift: float = 0.0  # their log-odds less those of the rows that are learned from, if those were thinned
    weights: np.ndarray | float = 1.0


def early_stopping(trees: Iterator[Trees], baseline: float, validation: ValidationRows) -> list[Trees]:
    """Take trees until the log loss of the validation rows has stopped falling.

    Those after the lowest loss are kept too, because a mean of several fits bears more trees than one fit does.
    """
    signs = np.where(validation.y == 1, -1.0, 1.0)
    margins = np.full(len(signs), baseline + validation.shift)
    batches: list[Trees] = []
    losses = []
    while batch := list(islice(trees, TREES_PER_CHECK)):
        batches.append(Trees.joined(batch))
        margins += batches[-1].totals(validation.X)[:, 0]
        losses.append((validation.weights * np.logaddexp(0, signs * margins)).sum())
        if len(losses) - 1 - np.argmin(losses) >= PATIENCE:
            break
    return batches
