"""Scores in a graph, and the links that make them. They follow `Scores` and `predictors/linear.py`.

The links take SciPy's steps, and not ONNX's Sigmoid and Softmax. A product of members takes the log-odds of scores that
are all but 1, where the last bit counts.
"""

from typing import NamedTuple

import numpy as np

from imbal.arrays.scores import Kind
from imbal.models.onnx.graph import Tensor, hstack, where


class GraphScores(NamedTuple):
    values: Tensor  # rows × classes
    n_classes: int
    kind: Kind
    predicted: Tensor  # a class number for each row

    @classmethod
    def of(cls, values: Tensor, width: int, kind: Kind, chosen: Tensor | None = None) -> "GraphScores":
        """From `width` columns: one for each class, or that of class 1 alone."""
        if width > 2:
            return cls(values, width, kind, chosen or values.argmax())
        positive = values.take([width - 1])
        return cls(hstack([1 - positive, positive]), 2, kind, chosen or (positive > 0.5).astype(np.int64))

    @property
    def positive(self) -> Tensor:
        """The score of class 1."""
        return self.values.take([1])


def of_margins(margins: Tensor, width: int) -> GraphScores:
    squashed = 0.5 + margins / (2 + 2 * margins.apply("Abs"))
    if width == 1:
        return GraphScores.of(squashed, width, "margins", (margins > 0).astype(np.int64))
    return GraphScores.of(normalised(squashed, width), width, "margins", margins.argmax())


def sigmoid(margins: Tensor, width: int) -> GraphScores:
    probabilities = expit(margins)
    return GraphScores.of(probabilities if width == 1 else normalised(probabilities, width), width, "probabilities")


def softmax(logarithms: Tensor, width: int) -> GraphScores:
    best = logarithms.argmax()
    largest = logarithms.max()
    others = where(best.equals(np.arange(width)), 0, (logarithms - largest).apply("Exp")).sum()
    log_total = _log1p(others) + largest
    return GraphScores.of((logarithms - log_total).apply("Exp"), width, "probabilities", best)


def _log1p(x: Tensor) -> Tensor:
    """The second term makes up for the rounding of 1 + x."""
    rounded = 1 + x
    return rounded.apply("Log") + (x - (rounded - 1)) / rounded


def expit(margins: Tensor) -> Tensor:
    return 1 / (1 + margins.apply("Neg").apply("Exp"))


def normalised(values: Tensor, width: int) -> Tensor:
    totals = values.sum()
    return where(totals > 0, values / totals, 1 / width)
