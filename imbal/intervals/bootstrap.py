"""A paired bootstrap over the test rows of a data set, which needs nothing of a metric but its value."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from imbal.intervals.estimate import TAIL
from imbal.metrics import METRICS, LabelledPredictions, Metric

SAMPLES = 2000
FEWEST_GROUPS = 20  # with fewer, the intervals are far too narrow
FEWEST_UNITS = 5  # rows or groups of the rarer class
BATCH_VALUES = 2_000_000


class TestedRows(Protocol):
    """A method's predictions of some of a data set's rows."""

    @property
    def rows(self) -> np.ndarray: ...

    @property
    def truth(self) -> np.ndarray: ...

    def labelled(self, weights: np.ndarray | None = None, costs: np.ndarray | None = None) -> LabelledPredictions: ...


RepeatsOf = Mapping[str, Sequence[TestedRows]]  # by method, in the same order of splits for all


class Intervals(BaseModel, frozen=True, defer_build=True):
    """The 95% intervals of a bootstrap, as run.json holds them."""

    methods: dict[str, list[float]]  # the two ends
    pairs: dict[str, dict[str, list[float]]]  # the two ends of the first less the second, and its p


def contrast(metric: str, rival_metric: str | None) -> str:
    """The name of a bootstrap in which the second of each pair may be measured by another metric."""
    return metric if rival_metric in (None, metric) else f"{metric}/{rival_metric}"


def bootstrap(
    repeats_of: RepeatsOf,
    metric: str,
    groups: ArrayLike | None = None,
    costs: np.ndarray | None = None,
    metrics: Mapping[str, Metric] = METRICS,
) -> Intervals:
    """95% intervals of each method's mean over its repeats, and of each pair's difference with its p.

    All methods and repeats are measured on the same samples of the rows that any repeat tests. Each sample keeps
    the classes' sizes. With `groups`, one for each of those rows, whole groups are drawn.
    """
    own_metric, _, rival_metric = metric.partition("/")
    own = _resampled(repeats_of, metrics[own_metric], groups, costs)
    rivals = _resampled(repeats_of, metrics[rival_metric], groups, costs) if rival_metric else own
    pairs: dict[str, dict[str, list[float]]] = {}
    for first, second in product(own, rivals) if rival_metric else combinations(own, 2):
        gaps = own[first] - rivals[second]
        pairs.setdefault(first, {})[second] = [*_interval(gaps), _two_sided_p(gaps)]
    return Intervals(methods={method: _interval(samples) for method, samples in own.items()}, pairs=pairs)


def _resampled(
    repeats_of: RepeatsOf, metric: Metric, groups: ArrayLike | None, costs: np.ndarray | None
) -> dict[str, np.ndarray]:
    """Each method's value on each sample, if the metric applies to it. The samples are the same in every call."""
    if not repeats_of:
        return {}
    truth, places = _tested_rows(next(iter(repeats_of.values())))
    unit_of_row = np.arange(len(truth)) if groups is None else np.unique(groups, return_inverse=True)[1]
    kinds = _kinds_of_units(unit_of_row, truth)
    rng = np.random.default_rng(0)
    totals = {method: np.zeros(SAMPLES) for method in repeats_of}
    batches = min(SAMPLES, 1 + SAMPLES * len(truth) // BATCH_VALUES)
    for batch in np.array_split(np.arange(SAMPLES), batches):
        times_drawn = _times_drawn(kinds, len(batch), rng)
        for number, place in enumerate(places):
            weights = times_drawn[unit_of_row[place]].T
            for method, repeats in repeats_of.items():
                totals[method][batch] += metric.of(repeats[number].labelled(weights, costs))
    return {method: total / len(places) for method, total in totals.items() if np.isfinite(total).all()}


def _tested_rows(repeats: Sequence[TestedRows]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The classes of the rows that any repeat tests, and where each repeat's rows stand among them."""
    first = repeats[0]
    if all(np.array_equal(repeat.rows, first.rows) for repeat in repeats):
        return first.truth, [np.arange(len(first.rows))] * len(repeats)
    rows = np.unique(np.concatenate([repeat.rows for repeat in repeats]))
    places = [np.searchsorted(rows, repeat.rows) for repeat in repeats]
    truth = np.empty(len(rows), int)
    for repeat, place in zip(repeats, places, strict=True):
        truth[place] = repeat.truth
    return truth, places


def _kinds_of_units(unit_of_row: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Twice the class of a unit whose rows are all of one class, and 1 for a mixed unit."""
    one_class = np.zeros(unit_of_row.max() + 1, int)
    one_class[unit_of_row] = truth
    is_mixed = np.bincount(unit_of_row, truth != one_class[unit_of_row]) > 0
    return np.where(is_mixed, 1, 2 * one_class)


def _times_drawn(kinds: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Units × samples. Each sample has as many units of each kind as the rows have."""
    times = np.empty((len(kinds), samples))
    for kind in np.unique(kinds):
        size = int((kinds == kind).sum())
        drawn = rng.integers(size, size=(size, samples))
        places = drawn * samples + np.arange(samples)
        times[kinds == kind] = np.bincount(places.ravel(), minlength=size * samples).reshape(size, samples)
    return times


def _two_sided_p(gaps: np.ndarray) -> float:
    on_the_rarer_side = int(min((gaps <= 0).sum(), (gaps >= 0).sum()))
    return round(min(1.0, 2 * (1 + on_the_rarer_side) / (SAMPLES + 1)), 6)


def _interval(samples: np.ndarray) -> list[float]:
    return np.quantile(samples, [TAIL, 1 - TAIL]).round(6).tolist()
