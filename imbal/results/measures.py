"""All that a table can show of a cell: its metrics, its counts, its seconds, its members, and what a selector did."""

import math
from typing import Any, NamedTuple

import numpy as np

from imbal.datasets.difficulty.facts import MINORITY_TYPES
from imbal.metrics import METRICS

DIGITS_THAT_RANK = 10  # sums of the same scores in another order must still tie


class Measure(NamedTuple):
    title: str
    lower_is_better: bool = False
    is_tally: bool = False  # a count, by which no method is ranked
    bounds: tuple[float, float] = (0, math.inf)  # of its values, as far as imbal knows the measure
    ideal: float | None = None  # the best value, if that lies between others

    def compared(self, means: Any) -> Any:
        """Give what ranks and tests compare: the means, or their distances from the ideal, of which lower is better."""
        return means if self.ideal is None else np.round(abs(means - self.ideal), DIGITS_THAT_RANK)


CORRELATION = (-1, 1)
SHARE = (0, 1)
# Of the metrics that are no share.
METRIC_BOUNDS = {
    "mcc": CORRELATION,
    "kappa": CORRELATION,
    "brier": (0, 2),
    "cost": (0, math.inf),
    "log_loss": (0, math.inf),
    "calibration_slope": (-math.inf, math.inf),
    "calibration_intercept": (-math.inf, math.inf),
}


COUNTS = {
    "tp": Measure("tp", is_tally=True),
    "fp": Measure("fp", lower_is_better=True, is_tally=True),
    "fn": Measure("fn", lower_is_better=True, is_tally=True),
    "tn": Measure("tn", is_tally=True),
}
SECONDS = {
    "sample_seconds": Measure("Seconds to sample", lower_is_better=True),
    "fit_seconds": Measure("Seconds to fit", lower_is_better=True),
    "predict_seconds": Measure("Seconds to score", lower_is_better=True),
}
# How well a transfer method's selector predicts the source rows' labels, as a mean over the two classes.
OF_SELECTORS = {
    "selector_precision": Measure("Selector's precision", bounds=SHARE),
    "selector_recall": Measure("Selector's recall", bounds=SHARE),
    "selector_f1": Measure("Selector's F1", bounds=SHARE),
    "selector_gmean": Measure("Selector's G-mean", bounds=SHARE),
}
TYPE_RECALLS = {f"recall_{name}": Measure(f"{name.capitalize()} recall", bounds=SHARE) for name in MINORITY_TYPES}
KEPT = {
    "source_kept": Measure("Source rows kept", is_tally=True),
    "noise_kept": Measure("Noise rows kept", is_tally=True),
}
EFFORT = {
    "members": Measure("Members", is_tally=True),
    "tries": Measure("Tries", is_tally=True),
}
# Means over the pairs of an ensemble's members. The lowest is the most diverse.
DIVERSITY = {
    "pairwise_kappa": Measure("Pairwise kappa", lower_is_better=True, bounds=CORRELATION),
    "q_statistic": Measure("Q statistic", lower_is_better=True, bounds=CORRELATION),
}
KAPPA_AND_ERROR = "kappa_and_error"  # among a cell's arrays, with a row for each pair
MEASURES = (
    {
        name: Measure(metric.title, metric.lower_is_better, bounds=METRIC_BOUNDS.get(name, SHARE), ideal=metric.ideal)
        for name, metric in METRICS.items()
    }
    | COUNTS
    | SECONDS
    | OF_SELECTORS
    | TYPE_RECALLS
    | KEPT
    | EFFORT
    | DIVERSITY
)
# Names that stand for several measures.
GROUPS = {
    "confusion": list(COUNTS),
    "type_recall": list(TYPE_RECALLS),
    "kept": list(KEPT),
    "seconds": list(SECONDS),
    "effort": list(EFFORT),
    "diversity": list(DIVERSITY),
}
