"""What a method decided for the test rows, as counts."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from imbal.metrics import METRICS, Confusion

NORMAL_95 = 1.959964


@dataclass(frozen=True)
class Tally:
    """The counts, summed over the folds and averaged over the repeats."""

    matrix: np.ndarray  # truth × predicted
    costs: np.ndarray | None

    @property
    def rows(self) -> float:
        return float(self.matrix.sum())

    @property
    def flagged(self) -> float:
        return float(self.matrix[:, 1].sum())

    @property
    def caught(self) -> float:
        return float(self.matrix[1, 1])

    @property
    def positives(self) -> float:
        return float(self.matrix[1].sum())

    @property
    def cost(self) -> float:
        return self.measured("cost") * self.rows

    def measured(self, name: str) -> float:
        """A metric of the counts, or `budget`: the share of the rows that are flagged."""
        if name == "budget":
            return self.flagged / self.rows
        return float(METRICS[name].formula(Confusion(self.matrix, self.costs)))

    def always(self, number: int) -> "Tally":
        """The tally of putting the same rows all in one class."""
        matrix = np.zeros_like(self.matrix)
        matrix[:, number] = self.matrix.sum(axis=1)
        return Tally(matrix, self.costs)

    def worst_class(self) -> tuple[int, float]:
        """The class of which least is found, and its recall."""
        rows = self.matrix.sum(axis=1)
        recalls = np.divide(self.matrix.diagonal(), rows, out=np.full(len(rows), np.inf), where=rows > 0)
        return int(recalls.argmin()), float(recalls.min())

    def interval_by_rows(self, name: str) -> tuple[float, float]:
        """The 95% interval of recall, precision, accuracy or cost that the number of rows alone leaves."""
        if name == "cost":
            assert self.costs is not None
            missed = self.matrix.sum(axis=1) - self.matrix.diagonal()
            mean = self.measured("cost")
            error = math.sqrt(max(0.0, missed @ self.costs**2 / self.rows - mean**2) / self.rows)
            return max(0.0, mean - NORMAL_95 * error), mean + NORMAL_95 * error
        trials = round({"recall": self.positives, "precision": self.flagged, "accuracy": self.rows}[name])
        if not trials:
            return 0.0, 1.0
        low, high = stats.binomtest(round(self.measured(name) * trials), trials).proportion_ci(method="wilson")
        return float(low), float(high)
