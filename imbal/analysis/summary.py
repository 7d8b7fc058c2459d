"""One measure's means and ranks over a run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from imbal.analysis.measuring import measure_of, values_of
from imbal.analysis.selection import Selection
from imbal.errors import InputError
from imbal.metrics import OTHER_TABLES
from imbal.results.measures import COUNTS, GROUPS, Measure
from imbal.results.run import Run

DIGITS_THAT_RANK = 10  # sums of the same scores in another order must still tie


@dataclass(frozen=True)
class Sample:
    """A method's values on a data set, one per split. Under several conditions, a value is their mean."""

    values: np.ndarray  # NaN where a cell failed, or where the measure does not apply to the method
    failed: int
    method: str  # for a derived row, the method that it took them from

    @cached_property
    def mean(self) -> float:
        return round(float(self.values.mean()), DIGITS_THAT_RANK)

    @property
    def is_whole(self) -> bool:
        return not math.isnan(self.mean)

    @property
    def sd(self) -> float | None:
        return float(self.values.std(ddof=1)) if len(self.values) > 1 and self.is_whole else None


@dataclass(frozen=True)
class Summary:
    run: Run
    metric: str
    methods: list[str]
    datasets: list[str]

    @classmethod
    def of(cls, run: Run, metric: str, selection: Selection | None = None) -> "Summary":
        selection = selection or Selection()
        return cls(run, metric, selection.methods_of(run), selection.datasets_of(run))

    @property
    def measure(self) -> Measure:
        return measure_of(self.run, self.metric)

    @property
    def title(self) -> str:
        return self.measure.title

    @property
    def direction(self) -> int:
        """A difference times this is positive where it is a gain."""
        return -1 if self.measure.lower_is_better else 1

    @property
    def samples(self) -> dict[tuple[str, str], Sample]:
        """By data set and method, for all of the run: a baseline need not be shown."""
        return samples_of(self.run, self.metric)

    def is_derived(self, method: str) -> bool:
        return "best_of" in self.run.methods[method]

    def whole(self, dataset: str, method: str) -> Sample | None:
        sample = self.samples.get((dataset, method))
        return sample if sample and sample.is_whole else None

    def means(self) -> pd.DataFrame:
        rows = [[s.mean if (s := self.whole(d, m)) else np.nan for d in self.datasets] for m in self.methods]
        return pd.DataFrame(rows, pd.Index(self.methods, name="method"), pd.Index(self.datasets, name="dataset"), float)

    @cached_property
    def _contenders(self) -> pd.DataFrame:
        return self.means().drop(list(filter(self.is_derived, self.methods)))

    @cached_property
    def _ranks(self) -> dict[str, dict[str, float]]:
        ranks = self._contenders.rank(ascending=self.measure.lower_is_better).to_dict()
        return {name: {m: rank for m, rank in of.items() if not math.isnan(rank)} for name, of in ranks.items()}

    def ranks(self, dataset: str) -> dict[str, float]:
        """Of the methods that are not derived, and have a value on every split."""
        return self._ranks[dataset]

    def is_best(self, dataset: str, method: str) -> bool:
        ranks = self.ranks(dataset)
        return len(ranks) > 1 and ranks.get(method) == min(ranks.values())

    @cached_property
    def complete(self) -> pd.DataFrame:
        """The means of the methods that are ranked on every data set."""
        return self._contenders.dropna()

    @cached_property
    def complete_ranks(self) -> pd.DataFrame:
        return self.complete.rank(ascending=self.measure.lower_is_better)

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        """Best first."""
        return self.complete_ranks.mean(axis=1).sort_values(kind="stable").to_dict()

    def including(self, method: str | None) -> "Summary":
        if method is None or method in self.methods:
            return self
        return replace(self, methods=[*self.methods, method])


@lru_cache(maxsize=256)
def samples_of(run: Run, metric: str) -> dict[tuple[str, str], Sample]:
    direction = -1 if measure_of(run, metric).lower_is_better else 1
    values = np.where(run.failed, np.nan, values_of(run, metric))
    conditions = math.prod(map(len, run.conditions.values()))
    samples = {}
    for key, rows in run.positions.items():
        per_split = values[rows].reshape(-1, conditions).mean(axis=1)
        failed = run.failed[rows].reshape(-1, conditions).any(axis=1)
        if metric in COUNTS:  # summed over the folds, which leaves one per repeat
            repeats = run.cells[key]["repeat"].max()
            per_split, failed = per_split.reshape(repeats, -1).sum(axis=1), failed.reshape(repeats, -1).any(axis=1)
        samples[key] = Sample(per_split, int(failed.sum()), key[1])
    return samples | _derived(run, samples, direction)


def _derived(run: Run, samples: dict[tuple[str, str], Sample], direction: int) -> dict[tuple[str, str], Sample]:
    """A failure among the sources spoils the row, as the best of the rest would hide it."""
    derived = {}
    for label, about in run.methods.items():
        for dataset in run.datasets if "best_of" in about else ():
            if found := [samples[dataset, source] for source in about["best_of"] if (dataset, source) in samples]:
                derived[dataset, label] = max(found, key=lambda s: direction * s.mean if s.is_whole else math.inf)
    return derived


def chosen_metrics(run: Run, asked: Sequence[str] = ()) -> list[str]:
    """Those asked for, or else those of the config that rank methods."""
    if idle := [name for name in asked if not ranks_methods(run, name)]:
        raise InputError(f"'{idle[0]}' ranks no methods, so it has no test or mean. Name a metric, such as f1.")
    return expanded([name for name in asked or run.config["metrics"] if ranks_methods(run, name)])


def ranks_methods(run: Run, name: str) -> bool:
    return name not in OTHER_TABLES and not any(measure_of(run, member).is_tally for member in expanded([name]))


def expanded(names: Sequence[str]) -> list[str]:
    return [member for name in names for member in GROUPS.get(name, [name])]
