"""The difference between two methods on one data set or on several, with its interval."""

from collections.abc import Sequence

import numpy as np

from imbal.analysis.measuring import NoTest, intervals
from imbal.analysis.statistics import Estimate, corrected_t
from imbal.analysis.summary import Sample, Summary
from imbal.results.bootstrap import contrast
from imbal.results.measures import OF_SELECTORS, SECONDS
from imbal.results.reading import Record
from imbal.results.run import NotStored


def difference(
    summary: Summary, datasets: Sequence[str], first: str, second: str, of_second: Summary | None = None
) -> Estimate:
    """The first method's mean less the second's, averaged over data sets on which both are whole.

    With `of_second`, the second method is measured by that summary's metric.
    """
    of_second = of_second or summary
    abouts = [summary.run.datasets[name] for name in datasets]
    pairs = [(summary.samples[name, first], of_second.samples[name, second]) for name in datasets]
    if not any(about["fixed_test_set"] for about in abouts):
        gaps = [per_test_set(a.values - b.values, about) for (a, b), about in zip(pairs, abouts, strict=True)]
        overlaps = [about["test_rows"] / about["train_rows"] for about in abouts]
        return corrected_t(list(zip(gaps, overlaps, strict=True)))
    if len(datasets) > 1:
        raise NoTest("fixed test sets cannot be pooled: write a claim per data set")
    if summary.metric in SECONDS or summary.metric in OF_SELECTORS:
        raise NoTest("there is one fixed split, and this measure is not one of its test rows.")
    return _bootstrapped(summary, contrast(summary.metric, of_second.metric), datasets[0], *pairs[0])


def _bootstrapped(summary: Summary, metric: str, dataset: str, first: Sample, second: Sample) -> Estimate:
    if first is second:
        return Estimate(0.0, 0.0, 0.0, 1.0)
    try:
        stored = intervals(summary.run, dataset, metric)["pairs"]
    except (NotStored, NoTest) as reason:
        raise NoTest(f"one fixed test set needs a bootstrap of the predictions. {reason}") from reason
    if second.method in stored.get(first.method, {}):
        return Estimate(first.mean - second.mean, *stored[first.method][second.method])
    if first.method not in stored.get(second.method, {}):
        raise NoTest(f"{metric} has no value on some samples of the test set.")
    return Estimate(second.mean - first.mean, *stored[second.method][first.method]).times(-1)


def per_test_set(values: np.ndarray, about: Record) -> np.ndarray:
    """Repeats of one split differ only in the seed, so they count once."""
    sets = about.get("test_set_of_split")
    return values if sets is None else np.bincount(sets, values) / np.bincount(sets)
