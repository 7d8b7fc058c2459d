"""The interval of a ratio of two independent figures, from their own intervals (MOVER: Donner and Zou, 2012)."""

import math

from imbal.intervals.estimate import Estimate


def ratio_of(top: Estimate, bottom: Estimate) -> Estimate:
    """Divide one share by another that is above 0. Their intervals bring the weights and units of their rows."""
    inverse_low = _lower_end(bottom, top)
    return Estimate(top.value / bottom.value, _lower_end(top, bottom), 1 / inverse_low if inverse_low else math.inf)


def _lower_end(top: Estimate, bottom: Estimate) -> float:
    """Solve (top - r · bottom)² = (top - its low end)² + r² (bottom's high end - bottom)² for its smaller root."""
    constant = top.low * (2 * top.value - top.low)
    if constant <= 0:
        return 0.0
    product = top.value * bottom.value
    return constant / (product + math.sqrt(product**2 - constant * bottom.high * (2 * bottom.value - bottom.high)))
