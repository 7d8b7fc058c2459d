"""The rules by which an interval confirms a published figure, refutes it, or leaves it open."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from imbal.analysis.papers.verdicts import BETTER, INCONCLUSIVE, NOT_REPRODUCED, REPRODUCED, of_all_parts
from imbal.intervals.estimate import Difference, Estimate

ROUNDING = 1e-12


class Tolerance(NamedTuple):
    """All that counts as a published figure."""

    least: float
    most: float

    @classmethod
    def around(cls, figures: Sequence[str], margin: float) -> "Tolerance":
        """Span one figure or two, with the margin on each side, or with what rounds to them if that is more."""
        ends = []
        for figure in map(Decimal, figures):
            half_a_digit = Decimal(5).scaleb(int(figure.as_tuple().exponent) - 1)
            reach = max(float(half_a_digit), margin) + ROUNDING
            ends += [float(figure) - reach, float(figure) + reach]
        return cls(min(ends), max(ends))

    def holds(self, value: float) -> bool:
        return self.least <= value <= self.most


def is_above(low: float, high: float, bar: float) -> str:
    """Judge that a figure with this interval lies above the bar."""
    if low > bar:
        return REPRODUCED
    return NOT_REPRODUCED if high <= bar else INCONCLUSIVE


def is_at_level(ours: Estimate | Difference, tolerance: Tolerance, direction: int) -> str:
    """Judge a published level. Only our figure itself can confirm it, so a wide interval never helps it."""
    if tolerance.holds(ours.value):
        return REPRODUCED
    if ours.low > tolerance.most:
        return BETTER if direction > 0 else NOT_REPRODUCED
    if ours.high < tolerance.least:
        return NOT_REPRODUCED if direction > 0 else BETTER
    return INCONCLUSIVE


def is_lead_of_size(lead: Difference, tolerance: Tolerance) -> str:
    """Judge the published size of a lead as a level. The lead must also be significant."""
    outcome = is_at_level(lead, tolerance, direction=1)
    return INCONCLUSIVE if outcome == REPRODUCED and lead.low <= 0 else outcome


def is_no_gain(lead: Difference, margin: float, narrowed_margin: float) -> str:
    """Judge that a lead stays under a margin. To confirm that, it must stay under the narrowed margin too."""
    if lead.high < narrowed_margin:
        return REPRODUCED
    return NOT_REPRODUCED if lead.low >= margin else INCONCLUSIVE


def is_no_gap(lead: Difference, margin: float, narrowed_margin: float) -> str:
    """Judge that neither of two methods gains on the other."""
    return of_all_parts(is_no_gain(side, margin, narrowed_margin) for side in (lead, lead.times(-1)))


def is_larger(first: Difference, second: Difference) -> str:
    """Judge that the first is the larger. They are of different data sets, so their errors are independent."""
    gap = first.value - second.value
    low = gap - math.hypot(first.value - first.low, second.high - second.value)
    high = gap + math.hypot(first.high - first.value, second.value - second.low)
    return is_above(low, high, 0)
