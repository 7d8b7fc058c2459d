"""Scores: what a predictor says of some rows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

Kind = Literal["probabilities", "votes", "margins"]


class Scores(NamedTuple):
    """Rows × classes, from 0 to 1, and each row sums to 1. Only one kind of them may be read as probabilities."""

    values: np.ndarray
    kind: Kind
    chosen: np.ndarray | None = None  # the classes, if the predictor has a rule of its own for them

    @classmethod
    def of(cls, values: np.ndarray, kind: Kind, chosen: np.ndarray | None = None) -> "Scores":
        """From a column per class. Of two classes, the column of class 1 is enough, and is all that is read."""
        if values.ndim == 2 and values.shape[1] > 2:
            return cls(values, kind, chosen)
        both = np.empty((len(values), 2))
        both[:, 1] = values if values.ndim == 1 else values[:, -1]
        both[:, 0] = 1 - both[:, 1]
        return cls(both, kind, chosen)

    @classmethod
    def of_margins(cls, margins: np.ndarray) -> "Scores":
        """From one column for two classes, or else a column per class."""
        # The logistic function would round large margins to 1, and so lose their order.
        squashed = 0.5 + margins / (2 + 2 * np.abs(margins))
        if margins.shape[1] == 1:
            return cls.of(squashed, "margins", (margins[:, 0] > 0).astype(np.intp))
        return cls.of(normalised(squashed), "margins", margins.argmax(axis=1))

    @classmethod
    def joined(cls, blocks: Sequence["Scores"]) -> "Scores":
        """The rows of each block, below those of the one before."""
        if len(blocks) == 1:
            return blocks[0]
        values = np.concatenate([block.values for block in blocks])
        chosen = np.concatenate([block.predicted for block in blocks])
        return cls(values, common_kind({block.kind for block in blocks}), chosen)

    @property
    def n_classes(self) -> int:
        return self.values.shape[1]

    @property
    def predicted(self) -> np.ndarray:
        """A class number per row. A tie goes to the lowest, which of two classes is the negative one."""
        if self.chosen is not None:
            return self.chosen
        return (self.values[:, 1] > 0.5).astype(np.intp) if self.n_classes == 2 else self.values.argmax(axis=1)

    def hardness(self, y: np.ndarray) -> np.ndarray:
        """How far each row's score for its own class is from 1."""
        if self.n_classes == 2:
            return np.abs(self.values[:, 1] - y)
        return 1 - self.values[np.arange(len(y)), y]


def normalised(values: np.ndarray) -> np.ndarray:
    """Each row scaled to sum to 1. A row of zeros becomes even."""
    totals = values.sum(axis=1, keepdims=True)
    return np.divide(values, totals, out=np.full(values.shape, 1 / values.shape[1]), where=totals > 0)


def common_kind(kinds: set[Kind]) -> Kind:
    """The kind of a mix, which is one of probabilities only if all of its parts are."""
    if "margins" in kinds:
        return "margins"
    return "votes" if "votes" in kinds else "probabilities"
