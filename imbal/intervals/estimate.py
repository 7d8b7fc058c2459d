"""A figure with its 95% confidence interval."""

import math
from typing import NamedTuple

TAIL = 0.025  # on each side of an interval


class Estimate(NamedTuple):
    """All three are NaN where the rows cannot tell, as with the recall of rows of which none is positive."""

    value: float
    low: float
    high: float

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.value)


class Difference(NamedTuple):
    """One figure less another, its interval, and the two-sided p of its being 0."""

    value: float
    low: float
    high: float
    p: float

    def times(self, factor: float) -> "Difference":
        low, high = sorted((self.low * factor, self.high * factor))
        return Difference(self.value * factor, low, high, self.p)
