"""What a method decided for the test rows, as counts."""

from dataclasses import dataclass

import numpy as np

from imbal.metrics import METRICS, Confusion


@dataclass(frozen=True)
class ConfusionTotals:
    """The counts, summed over the folds and averaged over the repeats. A weighted row counts by its weight."""

    matrix: np.ndarray  # truth × predicted
    costs: np.ndarray | None  # of missing a row of each class; of a column, its mean
    total_cost: float | None = None  # of the mistakes, where each row has costs of its own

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
        total_cost = None if self.total_cost is None else np.array(self.total_cost)
        return float(METRICS[name].formula(Confusion(self.matrix, self.costs, total_cost)))

    def always(self, number: int) -> "ConfusionTotals":
        """The totals of putting the same rows all in one class."""
        matrix = np.zeros_like(self.matrix)
        matrix[:, number] = self.matrix.sum(axis=1)
        return ConfusionTotals(matrix, self.costs)

    def worst_class(self) -> tuple[int, float]:
        """The class of which least is found, and its recall."""
        rows = self.matrix.sum(axis=1)
        recalls = np.divide(self.matrix.diagonal(), rows, out=np.full(len(rows), np.inf), where=rows > 0)
        return int(recalls.argmin()), float(recalls.min())
