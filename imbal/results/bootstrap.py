"""A paired bootstrap over the rows of one fixed test set."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from imbal.metrics import METRICS, Metric
from imbal.results.cells import Predictions

SAMPLES = 2000
FEWEST_GROUPS = 20  # with fewer, the intervals are far too narrow
BATCH_VALUES = 2_000_000


class Intervals(TypedDict):
    methods: dict[str, list[float]]  # the two ends
    pairs: dict[str, dict[str, list[float]]]  # the two ends of the first less the second, and its p


def contrast(metric: str, rival_metric: str | None = None) -> str:
    """The name of a bootstrap in which the second of each pair may be measured by another metric."""
    return metric if rival_metric in (None, metric) else f"{metric}/{rival_metric}"


def bootstrap(
    repeats_of: Mapping[str, Sequence[Predictions]],
    metric: str,
    groups: ArrayLike | None = None,
    costs: np.ndarray | None = None,
    metrics: Mapping[str, Metric] = METRICS,
) -> Intervals:
    """95% intervals of each method's mean over its repeats, and of each pair's difference with its p.

    Every method is measured on the same samples, and each sample keeps the classes' sizes. With `groups`,
    one per row, whole groups are drawn.
    """
    own_metric, _, rival_metric = metric.partition("/")
    own = _resampled(repeats_of, metrics[own_metric], groups, costs)
    rivals = _resampled(repeats_of, metrics[rival_metric], groups, costs) if rival_metric else own
    pairs: dict[str, dict[str, list[float]]] = {}
    for first, second in product(own, rivals) if rival_metric else combinations(own, 2):
        gaps = own[first] - rivals[second]
        p = min(1.0, 2 * (1 + int(min((gaps <= 0).sum(), (gaps >= 0).sum()))) / (SAMPLES + 1))
        pairs.setdefault(first, {})[second] = [*_interval(gaps), round(p, 6)]
    return {"methods": {method: _interval(samples) for method, samples in own.items()}, "pairs": pairs}


def _resampled(
    repeats_of: Mapping[str, Sequence[Predictions]], metric: Metric, groups: ArrayLike | None, costs: np.ndarray | None
) -> dict[str, np.ndarray]:
    """Each method's value on each sample, if the metric applies to it. The samples are the same in every call."""
    if not repeats_of:
        return {}
    truth, rng = next(iter(repeats_of.values()))[0].truth, np.random.default_rng(0)
    unit_of_row = np.arange(len(truth)) if groups is None else np.unique(groups, return_inverse=True)[1]
    kinds = _kinds_of_units(unit_of_row, truth)
    batches: dict[str, list[np.ndarray]] = {method: [] for method in repeats_of}
    for batch in np.array_split(np.arange(SAMPLES), min(SAMPLES, 1 + SAMPLES * len(truth) // BATCH_VALUES)):
        weights = _times_drawn(kinds, len(batch), rng)[:, unit_of_row]
        for method, repeats in repeats_of.items():
            batches[method].append(np.mean([metric.of(p.answers(weights, costs)) for p in repeats], axis=0))
    values = {method: np.concatenate(parts) for method, parts in batches.items()}
    return {method: samples for method, samples in values.items() if np.isfinite(samples).all()}


def _kinds_of_units(unit_of_row: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Twice the class of a unit whose rows are all of one class, and 1 for a mixed unit."""
    one_class = np.zeros(unit_of_row.max() + 1, int)
    one_class[unit_of_row] = truth
    is_mixed = np.bincount(unit_of_row, truth != one_class[unit_of_row]) > 0
    return np.where(is_mixed, 1, 2 * one_class)


def _times_drawn(kinds: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    weights = np.empty((samples, len(kinds)))
    for kind in np.unique(kinds):
        size = int((kinds == kind).sum())
        weights[:, kinds == kind] = rng.multinomial(size, np.full(size, 1 / size), samples)
    return weights


def _interval(samples: np.ndarray) -> list[float]:
    return np.quantile(samples, [0.025, 0.975]).round(6).tolist()
