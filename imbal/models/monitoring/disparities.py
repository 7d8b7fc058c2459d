"""How often each segment's rows are flagged, and wrongly flagged, against those of the largest segment."""

from collections.abc import Mapping

import numpy as np

from imbal.intervals.estimate import Estimate
from imbal.intervals.influence import FLAGGED
from imbal.intervals.of_metrics import estimate
from imbal.intervals.ratios import ratio_of
from imbal.metrics import LabelledPredictions

FALSE_POSITIVE_RATE = "false_positive_rate"
COMPARED_RATES = (FLAGGED, FALSE_POSITIVE_RATE)


def false_positive_rate(predictions: LabelledPredictions, units: np.ndarray | None) -> Estimate:
    """Give the share that is flagged of the rows that are not positive."""
    rows = np.flatnonzero(predictions.truth != 1)
    return estimate(FLAGGED, predictions.take(rows), None if units is None else units[rows])


def ratios_to(reference: Mapping[str, Estimate], own: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """Give the ratio of each rate that both segments have, unless the reference's is 0."""
    names = [name for name in COMPARED_RATES if name in own and name in reference and reference[name].value > 0]
    return {name: ratio_of(own[name], reference[name]) for name in names}
