"""One measure's means and ranks over a run."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from imbal.analysis.summaries.measures import (
    confusion_matrices,
    is_of_predictions,
    measure_of,
    pooled_scores,
    repeats,
    values_of,
)
from imbal.analysis.summaries.selection import Selection
from imbal.analysis.summaries.type_recalls import found_and_tested, pseudo_values, with_a_value
from imbal.errors import InputError
from imbal.metrics import OF_CALIBRATION, OTHER_TABLES
from imbal.results.measures import COUNTS, DIGITS_THAT_RANK, GROUPS, TYPE_RECALLS, Measure
from imbal.results.pooling import FOLDS, POOLED, gmean_upper_bound, jackknife_pseudo_values
from imbal.results.run import NotStored, Run


@dataclass(frozen=True)
class Sample:
    """A method's values on a data set. Under several conditions, a value is their mean."""

    values: np.ndarray  # one per split or, if pooled, per repeat; NaN where a cell failed or the measure does not apply
    by_split: np.ndarray  # for tests: the values or, if pooled, what each fold stands for in them
    failed: int
    method: str  # for a derived row, the method that it took them from
    is_pooled: bool = False
    hidden: float = 0.0  # how much higher the mean may truly be, beyond what its splits show

    @cached_property
    def mean(self) -> float:
        return round(float(self.values.mean()), DIGITS_THAT_RANK)

    @property
    def is_whole(self) -> bool:
        return not math.isnan(self.mean)

    @property
    def sd(self) -> float | None:
        return float(self.values.std(ddof=1)) if len(self.values) > 1 and self.is_whole else None


Samples = dict[tuple[str, str], Sample]  # by data set and method


class Ranked(ABC):
    """A figure for each method on each data set, and the ranks by it. The tests across data sets need no more."""

    methods: list[str]
    datasets: list[str]

    @property
    @abstractmethod
    def measure(self) -> Measure: ...

    @property
    @abstractmethod
    def why_means_count(self) -> str:
        """A sentence on what each data set counts with."""

    @cached_property
    @abstractmethod
    def _contenders(self) -> pd.DataFrame:
        """The methods that may be ranked × the data sets, as the measure compares them."""

    def including(self, method: str | None) -> Self:
        """Add a baseline that is not among the methods shown."""
        if method is None or method in self.methods:
            return self
        return replace(self, methods=[*self.methods, method])  # type: ignore[type-var]  # each kind is a dataclass

    @property
    def title(self) -> str:
        return self.measure.title

    @property
    def direction(self) -> int:
        """A difference times this is positive where it is a gain."""
        return -1 if self.measure.lower_is_better else 1

    @cached_property
    def complete(self) -> pd.DataFrame:
        """The means, or their distances from an ideal, of the methods that are ranked on every data set."""
        return self._contenders.dropna()

    @cached_property
    def complete_ranks(self) -> pd.DataFrame:
        return self.complete.rank(ascending=self.measure.lower_is_better)

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        """Each complete method's mean rank, best first."""
        return self.complete_ranks.mean(axis=1).sort_values(kind="stable").to_dict()


@dataclass(frozen=True)
class Summary(Ranked):
    run: Run
    metric: str
    methods: list[str]
    datasets: list[str]

    @classmethod
    def of(cls, run: Run, metric: str, selection: Selection | None = None) -> "Summary":
        selection = selection or Selection()
        return cls(run, metric, selection.methods_of(run), with_a_value(run, metric, selection.datasets_of(run)))

    @property
    def measure(self) -> Measure:
        return measure_of(self.run, self.metric)

    @property
    def why_means_count(self) -> str:
        over = " over the conditions" if any(len(values) > 1 for values in self.run.conditions.values()) else ""
        count = len(self.datasets)
        which = " that have such rows" if self.metric in TYPE_RECALLS else ""
        return f"Folds are not independent, so each of the {count} data sets{which} counts once, with its mean{over}."

    @property
    def samples(self) -> Samples:
        """The samples of the whole run, as a baseline need not be shown."""
        return samples_of(self.run, self.metric)

    def is_derived(self, method: str) -> bool:
        return bool(self.run.methods[method].best_of)

    def whole(self, dataset: str, method: str) -> Sample | None:
        sample = self.samples.get((dataset, method))
        return sample if sample and sample.is_whole else None

    def average(self, dataset: str) -> str | None:
        """How its folds were averaged: `pooled` or `folds`. None for a measure that is not of the predictions."""
        if self.metric in TYPE_RECALLS:
            return POOLED
        if not is_of_predictions(self.metric):
            return None
        if not self.run.pools(dataset, self.metric):
            return self.run.average(dataset)
        samples = [self.samples.get((dataset, method)) for method in self.run.methods]
        return POOLED if all(sample.is_pooled for sample in samples if sample) else FOLDS

    def lacks_pooled_scores(self, dataset: str) -> bool:
        """Whether its folds should be pooled, but the folder holds too little for that."""
        return self.run.pools(dataset, self.metric) and self.average(dataset) == FOLDS

    def is_pooled_alone(self, dataset: str) -> bool:
        """Whether its folds are pooled for this metric's sake, where those of other metrics are not."""
        is_asked_by_metric = self.run.pools(dataset, self.metric) and not self.run.pools(dataset)
        return is_asked_by_metric and self.average(dataset) == POOLED

    def means(self) -> pd.DataFrame:
        """Methods × data sets. Its `attrs` have each data set's `average`, and its `leaks` if there are any."""
        means = self._means()
        means.attrs["average"] = {dataset: self.average(dataset) for dataset in self.datasets}
        means.attrs["leaks"] = {name: self.run.leaks(name) for name in self.datasets if self.run.leaks(name)}
        return means

    def _means(self) -> pd.DataFrame:
        rows = []
        for method in self.methods:
            samples = [self.whole(dataset, method) for dataset in self.datasets]
            rows.append([sample.mean if sample else np.nan for sample in samples])
        return pd.DataFrame(rows, pd.Index(self.methods, name="method"), pd.Index(self.datasets, name="dataset"), float)

    @cached_property
    def _contenders(self) -> pd.DataFrame:
        return self.measure.compared(self._means().drop(list(filter(self.is_derived, self.methods))))

    @cached_property
    def _ranks(self) -> dict[str, dict[str, float]]:
        ranks = self._contenders.rank(ascending=self.measure.lower_is_better)
        return {dataset: column.dropna().to_dict() for dataset, column in ranks.items()}

    def ranks(self, dataset: str) -> dict[str, float]:
        """The ranks of the methods that are not derived, and have a value on every split."""
        return self._ranks[dataset]

    def is_best(self, dataset: str, method: str) -> bool:
        ranks = self.ranks(dataset)
        return len(ranks) > 1 and ranks.get(method) == min(ranks.values())


@lru_cache(maxsize=256)
def samples_of(run: Run, metric: str) -> Samples:
    samples = _of_type(run, metric) if metric in TYPE_RECALLS else _per_split(run, metric)
    for dataset in run.datasets:
        if run.pools(dataset, metric) and is_of_predictions(metric):
            with suppress(NotStored):  # then all of its methods keep their folds' scores, and tables say so
                samples |= {key: _pooled(run, metric, dataset, of) for key, of in samples.items() if key[0] == dataset}
    return samples | _derived(run, samples, measure_of(run, metric))


def _per_split(run: Run, metric: str) -> Samples:
    of_cells = np.where(run.failed, np.nan, values_of(run, metric))
    conditions = math.prod(map(len, run.conditions.values()))
    samples = {}
    for (dataset, method), rows in run.positions.items():
        values = of_cells[rows].reshape(-1, conditions).mean(axis=1)
        failed = run.failed[rows].reshape(-1, conditions).any(axis=1)
        if metric in COUNTS:  # summed over the folds, which leaves one per repeat
            values = values.reshape(-1, run.folds(dataset)).sum(axis=1)
            failed = failed.reshape(-1, run.folds(dataset)).any(axis=1)
        samples[dataset, method] = Sample(values, values, int(failed.sum()), method)
    return samples


def _of_type(run: Run, metric: str) -> Samples:
    of_cells = found_and_tested(run, metric)
    conditions = math.prod(map(len, run.conditions.values()))
    samples = {}
    for (dataset, method), rows in run.positions.items():
        failed = int(run.failed[rows].reshape(-1, conditions).any(axis=1).sum())
        by_split = pseudo_values(of_cells[rows].reshape(-1, conditions, 2).mean(axis=1))
        if failed:
            by_split[:] = np.nan
        by_repeat = by_split.reshape(-1, run.folds(dataset)).mean(axis=1)
        samples[dataset, method] = Sample(by_repeat, by_split, failed, method, is_pooled=True)
    return samples


def _pooled(run: Run, metric: str, dataset: str, per_split: Sample) -> Sample:
    if per_split.failed or (not per_split.is_whole and metric not in OF_CALIBRATION):  # a slope may need all folds
        return replace(per_split, is_pooled=True)
    method = per_split.method
    conditions = math.prod(map(len, run.conditions.values()))
    scores = pooled_scores(run, metric, dataset, method)
    by_repeat = scores.reshape(-1, conditions, scores.shape[1]).mean(axis=1)
    by_split = np.concatenate([jackknife_pseudo_values(repeat) for repeat in by_repeat])
    hidden = 0.0
    if metric == "gmean":
        matrices = confusion_matrices(run, dataset, method)
        about = run.datasets[dataset]
        units = about.test_units if about.is_weighted else None
        hidden = float(np.mean([gmean_upper_bound(matrices[folds], units) for folds in repeats(run, dataset, method)]))
    return Sample(by_repeat[:, 0], by_split, 0, method, is_pooled=True, hidden=hidden)


def _derived(run: Run, samples: Samples, measure: Measure) -> Samples:
    """The samples of `best_of` rows. A failure among the sources spoils one, as the best of the rest would hide it."""

    direction = -1 if measure.lower_is_better else 1

    def merit(sample: Sample) -> float:
        return direction * measure.compared(sample.mean) if sample.is_whole else math.inf

    derived = {}
    for (label, about), dataset in product(run.methods.items(), run.datasets):
        sources = [samples[dataset, source] for source in about.best_of if (dataset, source) in samples]
        if sources:
            derived[dataset, label] = max(sources, key=merit)
    return derived


def chosen_metrics(run: Run, asked: Sequence[str] = ()) -> list[str]:
    """The metrics asked for, or else those of the config that rank methods."""
    idle = [name for name in asked if not ranks_methods(run, name)]
    if idle:
        raise InputError(f"'{idle[0]}' ranks no methods, so it has no test or mean. Name a metric, such as f1.")
    return expanded([name for name in asked or run.config.metrics if ranks_methods(run, name)])


def ranking_metrics(run: Run, asked: Sequence[str]) -> list[str]:
    """The metrics that a report tests methods by: those asked for that rank them, or else the config's."""
    ranking = [name for name in asked if ranks_methods(run, name)]
    return chosen_metrics(run, ranking) if ranking or not asked else []


def ranks_methods(run: Run, name: str) -> bool:
    return name not in OTHER_TABLES and not any(measure_of(run, member).is_tally for member in expanded([name]))


def expanded(names: Sequence[str]) -> list[str]:
    return [member for name in names for member in GROUPS.get(name, [name])]
