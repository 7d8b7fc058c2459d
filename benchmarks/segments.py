"""How often the intervals of `evaluate --by` hold a simulated truth: python segments.py"""

import numpy as np
from common import run_parts, show

from imbal.intervals.ratios import ratio_of
from imbal.metrics import LabelledPredictions
from imbal.models.monitoring.disparities import false_positive_rate

TRIALS = 1000
LARGEST = 2000  # negative rows
RATE = 0.04  # of the largest segment


def equal(rows, rate, rng):
    return rng.random(rows) < rate, None, None


def weighted(rows, rate, rng):
    return rng.random(rows) < rate, rng.lognormal(0, 0.7, rows), None


def grouped(rows, rate, rng):
    """Five rows of one person, each of whom has a rate of their own."""
    units = np.arange(rows) // 5
    return rng.random(rows) < rng.beta(rate, 1 - rate, rows // 5)[units], None, units


def measured(draw, rows, rate, rng):
    is_flagged, weights, units = draw(rows, rate, rng)
    predicted = is_flagged.astype(int)
    predictions = LabelledPredictions(np.zeros(rows, int), predicted, np.eye(2)[predicted], weights)
    return false_positive_rate(predictions, units)


def coverage():
    rng = np.random.default_rng(0)
    lines = []
    for draw in (equal, weighted, grouped):
        for rows, ratio in ((30, 1), (200, 0.25), (200, 1), (1000, 3)):
            held = np.zeros(2)
            for _ in range(TRIALS):
                own = measured(draw, rows, ratio * RATE, rng)
                found = ratio_of(own, measured(draw, LARGEST, RATE, rng))
                held += [own.low <= ratio * RATE <= own.high, found.low <= ratio <= found.high]
            lines.append([draw.__name__, rows, ratio, *(f"{share:.1%}" for share in held / TRIALS)])
    show("Coverage of 95% intervals", ["Rows are", "Rows", "True ratio", "Of the rate", "Of the ratio"], lines)


if __name__ == "__main__":
    run_parts(coverage)
