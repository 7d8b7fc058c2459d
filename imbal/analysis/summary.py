"""One metric's means and ranks over an experiment."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from imbal.errors import InputError, suggest
from imbal.metrics import METRICS, Counts
from imbal.results.run import Run

DIGITS_THAT_RANK = 10  # sums of the same scores in another order must still tie


@dataclass(frozen=True)
class Sample:
    """A method's values on a data set, one per split. NaN is a failed one, and spoils the mean."""

    values: np.ndarray
    method: str  # for a derived row, the method that it took them from

    @property
    def failed(self) -> int:
        return int(np.isnan(self.values).sum())

    @property
    def mean(self) -> float:
        return round(float(self.values.mean()), DIGITS_THAT_RANK)

    @property
    def sd(self) -> float | None:
        return float(self.values.std(ddof=1)) if len(self.values) > 1 and not self.failed else None


@dataclass(frozen=True)
class Selection:
    """The methods and data sets to show, in this order. By default, all."""

    methods: Sequence[str] = ()
    datasets: Sequence[str] = ()

    def methods_of(self, experiment: Run) -> list[str]:
        return [m for m in dict.fromkeys(self.methods or experiment.methods) if m in experiment.methods]

    def datasets_of(self, experiment: Run) -> list[str]:
        return [d for d in dict.fromkeys(self.datasets or experiment.datasets) if d in experiment.datasets]

    def among(self, experiments: Sequence[Run], baseline: str | None = None) -> list[Run]:
        """The experiments that have something to show. A name that none of them has is an error."""
        methods = [label for experiment in experiments for label in experiment.methods]
        datasets = [name for experiment in experiments for name in experiment.datasets]
        wanted = [*self.methods, *([baseline] if baseline else [])]
        for names, known, what in ((wanted, methods, "method"), (self.datasets, datasets, "data set")):
            for name in (name for name in names if name not in known):
                raise InputError(f"these results have no {what} '{name}'. {suggest(name, known)}")
        if found := [e for e in experiments if self.methods_of(e) and self.datasets_of(e)]:
            return found
        raise InputError("no experiment has both these methods and these data sets. Name others, or fewer.")


@dataclass(frozen=True)
class Summary:
    experiment: Run
    metric: str
    methods: list[str]
    datasets: list[str]
    _ranks: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, experiment: Run, metric: str, selection: Selection | None = None) -> "Summary":
        selection = selection or Selection()
        return cls(experiment, metric, selection.methods_of(experiment), selection.datasets_of(experiment))

    @property
    def title(self) -> str:
        return METRICS[self.metric].title

    def is_derived(self, method: str) -> bool:
        return "best_of" in self.experiment.methods[method]

    @cached_property
    def entries(self) -> dict[tuple[str, str], Sample]:
        """By data set and method, for all of the experiment: a baseline need not be shown."""
        cells = self.experiment.cells.items()
        entries = {key: Sample(self._values(rows), key[1]) for key, rows in cells}
        for label in filter(self.is_derived, self.experiment.methods):
            for dataset in self.experiment.datasets:
                keys = [(dataset, source) for source in self.experiment.methods[label]["best_of"]]
                if found := [entries[key] for key in keys if key in entries]:
                    entries[dataset, label] = max(found, key=lambda e: np.inf if e.failed else e.mean)
        return entries

    def _values(self, rows: np.ndarray) -> np.ndarray:
        """One per split. Counts are summed over the folds, which gives one per repeat."""
        values = np.where(rows["status"] == "ok", rows[self.metric], np.nan)
        return values.reshape(rows["repeat"].max(), -1).sum(axis=1) if self.metric in Counts._fields else values

    def whole(self, dataset: str, method: str) -> Sample | None:
        entry = self.entries.get((dataset, method))
        return entry if entry and not entry.failed else None

    def contenders(self, dataset: str) -> list[str]:
        """The methods that are ranked on this data set: not derived, and without a failure."""
        return [method for method in self.methods if not self.is_derived(method) and self.whole(dataset, method)]

    def ranks(self, dataset: str) -> dict[str, float]:
        if dataset not in self._ranks:
            means = pd.Series({m: self.entries[dataset, m].mean for m in self.contenders(dataset)}, dtype=float)
            self._ranks[dataset] = means.rank(ascending=False).to_dict()
        return self._ranks[dataset]

    def is_best(self, dataset: str, method: str) -> bool:
        ranks = self.ranks(dataset)
        return len(ranks) > 1 and ranks.get(method) == min(ranks.values())

    def means(self) -> pd.DataFrame:
        rows = [[e.mean if (e := self.whole(d, m)) else np.nan for d in self.datasets] for m in self.methods]
        return pd.DataFrame(rows, pd.Index(self.methods, name="method"), pd.Index(self.datasets, name="dataset"))

    @cached_property
    def complete(self) -> pd.DataFrame:
        """The means of the methods that are ranked on every data set."""
        return self.means().drop([method for method in self.methods if self.is_derived(method)]).dropna()

    @cached_property
    def mean_ranks(self) -> pd.Series:
        return self.complete.rank(ascending=False).mean(axis=1)

    def including(self, method: str | None) -> "Summary":
        if method is None or method in self.methods:
            return self
        return replace(self, methods=[*self.methods, method], _ranks={})


def chosen_metrics(experiment: Run, asked: Sequence[str] = ()) -> list[str]:
    """Those asked for, or else the config's, without the tables that are of no metric."""
    for name in asked:
        if name not in METRICS:
            raise InputError(f"there is no metric '{name}'. {suggest(name, METRICS)}")
    return list(asked) or [name for name in experiment.record["config"]["metrics"] if name in METRICS]
