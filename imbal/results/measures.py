"""All that a table can show of a cell: its metrics, its counts, its seconds, and what a selector did."""

from typing import NamedTuple

from imbal.metrics import METRICS


class Measure(NamedTuple):
    title: str
    lower_is_better: bool = False
    is_tally: bool = False  # a number of rows, by which no method is ranked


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
    "selector_precision": Measure("Selector's precision"),
    "selector_recall": Measure("Selector's recall"),
    "selector_f1": Measure("Selector's F1"),
    "selector_gmean": Measure("Selector's G-mean"),
}
KEPT = {
    "source_kept": Measure("Source rows kept", is_tally=True),
    "noise_kept": Measure("Noise rows kept", is_tally=True),
}
MEASURES = (
    {name: Measure(metric.title, metric.lower_is_better) for name, metric in METRICS.items()}
    | COUNTS
    | SECONDS
    | OF_SELECTORS
    | KEPT
)
# Names that stand for several measures.
GROUPS = {"confusion": list(COUNTS), "kept": list(KEPT), "seconds": list(SECONDS)}
