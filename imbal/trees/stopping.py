"""Stop boosting once more trees no longer help on rows that it does not learn from."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from imbal.trees.trees import Trees

TREES_PER_LOOK = 10
PATIENCE = 3  # looks without a new lowest loss


class ValidationRows(NamedTuple):
    """Rows of two classes."""

    X: np.ndarray
    y: np.ndarray
    shift: float = 0.0  # their log-odds less those of the rows that are learned from, if those were thinned
    weights: np.ndarray | float = 1.0


def until_no_gain(trees: Iterator[Trees], baseline: float, watched: ValidationRows) -> list[Trees]:
    """Take trees until the log loss of the watched rows has stopped falling.

    Those after the lowest loss are kept too, because a mean of several fits bears more trees than one fit does.
    """
    signs = np.where(watched.y == 1, -1.0, 1.0)
    margins = np.full(len(signs), baseline + watched.shift)
    looks: list[Trees] = []
    losses = []
    while batch := list(islice(trees, TREES_PER_LOOK)):
        looks.append(Trees.joined(batch))
        margins += looks[-1].totals(watched.X)[:, 0]
        losses.append((watched.weights * np.logaddexp(0, signs * margins)).sum())
        if len(losses) - 1 - np.argmin(losses) >= PATIENCE:
            break
    return looks
