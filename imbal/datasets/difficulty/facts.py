"""A data set's difficulty as it is stored and shown. Reading results needs this, and none of the measuring."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

MINORITY_TYPES = ("safe", "borderline", "rare", "outlying")
OVERLAP_MEASURES = ("f1", "n1", "n3")
UNTYPED = -1
DIGITS = 6


class Difficulty(NamedTuple):
    f1: float
    n1: float
    n3: float
    rows_measured: int  # for N1 and N3. If these are not all, the two are estimates
    row_types: np.ndarray  # for each of the data set's `own_rows`, a place in MINORITY_TYPES, or UNTYPED

    def figures(self) -> dict[str, float]:
        """Give the measures of overlap, and the numbers of rows behind them and behind the types."""
        overlap = {name: round(float(getattr(self, name)), DIGITS) for name in OVERLAP_MEASURES}
        return overlap | {
            "rows_measured": int(self.rows_measured),
            "rows_typed": int((self.row_types != UNTYPED).sum()),
        }

    def type_shares(self) -> dict[str, float]:
        counts = np.bincount(self.row_types[self.row_types != UNTYPED], minlength=len(MINORITY_TYPES))
        return dict(zip(MINORITY_TYPES, (counts / counts.sum()).round(DIGITS).tolist(), strict=True))


def imbalance_ratio(counts: Sequence[int]) -> float:
    """Give the rows of the largest class per row of the smallest."""
    return max(counts) / min(filter(None, counts))
