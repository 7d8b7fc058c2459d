"""A run's cells, arranged in rows and columns by their coordinates. Every table of figures and every plot is one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from imbal.analysis.summaries.measures import measure_of
from imbal.analysis.summaries.selection import Selection, baselines_of
from imbal.analysis.summaries.summary import Sample, Summary, expanded
from imbal.analysis.summaries.type_recalls import with_a_value
from imbal.results.axes import DATASETS, GAIN, METHODS, METRICS, RANK, SCORE
from imbal.results.facts import Groups
from imbal.results.measures import DIGITS_THAT_RANK
from imbal.results.run import Run, coordinates

Point = Mapping[str, str]  # a value on each of some axes


@dataclass(frozen=True)
class Arrangement:
    """A table or figure as a config declares it. Those that imbal chooses by itself have no name."""

    name: str = ""
    caption: str | None = None
    rows: Sequence[str] = (METHODS,)
    columns: Sequence[str] = (DATASETS,)
    methods: Sequence[str] = ()
    datasets: Sequence[str] = ()
    metrics: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    detail: bool = False
    sd: bool = True
    digits: int | None = None
    summary: Sequence[str] | None = None
    baseline: str | None = None
    facts: Sequence[str] = ()
    draw: str = "lines"
    show: str | None = None
    against: Sequence[str] = ()  # facts about the data sets

    @property
    def shown(self) -> str:
        """What stands at a point: the score, the rank among its rivals, or the gain over the baseline."""
        return self.show or (GAIN if self.against and self.baseline else SCORE)

    @property
    def axes(self) -> list[str]:
        return [*self.rows, *self.columns]

    @property
    def title(self) -> str:
        return ". ".join(filter(None, [self.name, self.caption]))

    def chosen(self, run: Run, selection: Selection) -> tuple[list[str], list[str]]:
        """Its methods and its data sets, narrowed to the user's selection."""
        own = Selection(self.methods, self.datasets)
        methods = _narrowed(own.methods_of(run), selection.methods_of(run), bool(selection.methods))
        return methods, _narrowed(own.datasets_of(run), selection.datasets_of(run), bool(selection.datasets))


def _narrowed(own: list[str], selected: list[str], is_asked: bool) -> list[str]:
    return [name for name in selected if name in own] if is_asked else own


def declared_tables(run: Run) -> list[Arrangement]:
    return [Arrangement(**table.as_data()) for table in run.config.tables]


def declared_figures(run: Run) -> list[Arrangement]:
    return [Arrangement(**figure.as_data()) for figure in run.config.figures]


class SamplesAtPoint(NamedTuple):
    """The samples at a point, by data set and method. Where there are several, the figure is their mean."""

    samples: dict[tuple[str, str], Sample]

    @property
    def only(self) -> Sample | None:
        return next(iter(self.samples.values())) if len(self.samples) == 1 else None

    @property
    def mean(self) -> float:
        if self.only:
            return self.only.mean
        return round(float(np.mean([sample.mean for sample in self.samples.values()])), 10)

    @property
    def failed(self) -> int:
        return sum(sample.failed for sample in self.samples.values())

    @property
    def splits(self) -> int:
        return sum(len(sample.by_split) for sample in self.samples.values())


class Grid:
    def __init__(self, run: Run, arrangement: Arrangement, selection: Selection | None = None) -> None:
        self.run = run
        self.arrangement = arrangement
        self.selection = selection or Selection()
        self.methods, self.datasets = arrangement.chosen(run, self.selection)
        usual_metrics = [name for name in run.config.metrics if name != "class_recall"]
        self.metrics = expanded(arrangement.metrics or usual_metrics)
        self._places = {method: {**coordinates(run.methods[method]), METHODS: method} for method in self.methods}
        self._contests: dict[tuple[tuple[str, str], ...], Summary] = {}
        self._ranks: dict[tuple[tuple[str, str], ...], dict[str, float]] = {}

    def per_metric(self) -> list["Grid"]:
        """This grid, or one per metric if the metrics are on no axis, since they are never averaged."""
        if METRICS in self.arrangement.axes:
            return [self]
        return [Grid(self.run, replace(self.arrangement, metrics=[name]), self.selection) for name in self.metrics]

    @cached_property
    def groups(self) -> dict[str, Groups]:
        """The groups of the data sets, for each axis that is a fact about them."""
        records = [self.run.datasets[name] for name in self.datasets]
        facts = {axis: self.run.fact_axis(axis) for axis in self.arrangement.axes}
        return {axis: fact.groups(records) for axis, fact in facts.items() if fact}

    @cached_property
    def method_axes(self) -> list[str]:
        others = (DATASETS, METRICS, *self.run.conditions, *self.groups)
        return [axis for axis in self.arrangement.axes if axis not in others]

    @cached_property
    def rival_axis(self) -> str | None:
        """The axis along which methods compete: samplers do so within a learner."""
        preferred = (METHODS, "sampler", *reversed(self.method_axes))
        return next((axis for axis in preferred if axis in self.method_axes), None)

    def along(self, axis: str) -> list[str]:
        if axis in self.method_axes:
            return self._values_on(axis)
        if axis in self.groups:
            return list(self.groups[axis])
        return {DATASETS: self.datasets, METRICS: self.metrics, **self.run.conditions}[axis]

    def _values_on(self, axis: str) -> list[str]:
        return list(dict.fromkeys(place[axis] for place in self._places.values() if axis in place))

    def points(self, axes: Sequence[str]) -> list[Point]:
        return [dict(zip(axes, values, strict=True)) for values in product(*map(self.along, axes))]

    def series(self) -> list[Point]:
        """The points on all axes but that of the data sets."""
        return self.points([axis for axis in self.arrangement.axes if axis != DATASETS])

    def label(self, axis: str, value: str) -> str:
        return self.arrangement.labels.get(value, measure_of(self.run, value).title if axis == METRICS else value)

    def methods_at(self, point: Point) -> list[str]:
        held = {axis: point[axis] for axis in self.method_axes if axis in point}
        candidates = [point[METHODS]] if METHODS in point else self.methods
        return [method for method in candidates if held.items() <= self._places[method].items()]

    def datasets_at(self, point: Point) -> list[str]:
        """The data sets whose mean stands at the point."""
        if DATASETS in point:
            return self._in_groups(point, [point[DATASETS]])
        return self.contest(point).datasets

    def _in_groups(self, point: Point, datasets: list[str]) -> list[str]:
        groups = [self.groups[axis][point[axis]] for axis in self.groups if axis in point]
        return [name for name in datasets if all(name in group for group in groups)]

    def contest(self, point: Point) -> Summary:
        """The rivals of the method at this point, on all of the grid's data sets, or on those of the point's group."""
        shared = {axis: value for axis, value in point.items() if axis not in (self.rival_axis, DATASETS)}
        key = tuple(shared.items())
        if key not in self._contests:
            run = self.run.where({axis: value for axis, value in shared.items() if axis in self.run.conditions})
            metric = point.get(METRICS, self.metrics[0])
            datasets = with_a_value(run, metric, self._in_groups(point, self.datasets))
            self._contests[key] = Summary(run, metric, self.methods_at(shared), datasets)
        return self._contests[key]

    def at(self, point: Point) -> SamplesAtPoint | None:
        """The samples at the point. None if one is missing, as a mean of the rest could not be compared."""
        samples = self.contest(point).samples
        keys = list(product(self.datasets_at(point), self.methods_at(point)))
        if not keys or any(key not in samples for key in keys):
            return None
        return SamplesAtPoint({key: samples[key] for key in keys})

    def value(self, point: Point) -> float:
        """What the arrangement shows at the point, or NaN."""
        reading = self.at(point)
        if reading is None:
            return math.nan
        if self.arrangement.shown == RANK:
            return self._mean_rank(point)
        return self._gain(point, reading) if self.arrangement.shown == GAIN else reading.mean

    @cached_property
    def baselines(self) -> dict[str, str]:
        """The baseline of each method that has one other than itself."""
        name = self.arrangement.baseline
        found = baselines_of(self.run, name, self.rival_axis) if name else {}
        return {method: baseline for method, baseline in found.items() if baseline != method}

    def _gain(self, point: Point, reading: SamplesAtPoint) -> float:
        """How much better than their baselines the methods at the point are, on average."""
        contest = self.contest(point)
        gains = []
        for (dataset, method), sample in reading.samples.items():
            baseline = contest.samples.get((dataset, self.baselines.get(method, "")))
            if baseline is None:
                return math.nan
            gains.append(contest.measure.compared(sample.mean) - contest.measure.compared(baseline.mean))
        return round(contest.direction * float(np.mean(gains)), DIGITS_THAT_RANK)

    def _mean_rank(self, point: Point) -> float:
        """The mean rank over the point's data sets, among the rivals that have a value on each of them."""
        axis = self.rival_axis
        if axis is None:
            return math.nan
        key = tuple((other, value) for other, value in point.items() if other != axis)
        if key not in self._ranks:
            measure = self.contest(point).measure
            means = {rival: self._mean_on_each({**point, axis: rival}) for rival in self.along(axis)}
            complete = measure.compared(pd.DataFrame(means, dtype=float).dropna(axis=1))
            ranks = complete.rank(axis=1, ascending=measure.lower_is_better).mean()
            self._ranks[key] = ranks.round(DIGITS_THAT_RANK).to_dict()
        return self._ranks[key].get(point[axis], math.nan)

    def _mean_on_each(self, point: Point) -> list[float]:
        """The mean on each of the point's data sets. A derived row has none, since it is not ranked."""
        is_derived = any(self.run.methods[method].best_of for method in self.methods_at(point))
        readings = [self.at({**point, DATASETS: name}) for name in self.datasets_at(point)]
        return [reading.mean if reading and not is_derived else math.nan for reading in readings]

    def means(self) -> pd.DataFrame:
        """The values as a frame with labelled rows and columns, without those that are empty."""
        rows = self.points(self.arrangement.rows)
        columns = self.points(self.arrangement.columns)
        means = [[self.value({**row, **column}) for column in columns] for row in rows]
        return self.framed(means).dropna(how="all").dropna(how="all", axis=1)

    def framed(self, values: ArrayLike) -> pd.DataFrame:
        """Label a value for each of its rows × each of its columns."""
        rows = self.names(self.points(self.arrangement.rows))
        columns = self.names(self.points(self.arrangement.columns))
        return pd.DataFrame(values, rows, columns, float)

    def names(self, points: Sequence[Point]) -> list[str]:
        """The points' labels, or their values if two labels are the same."""
        labels = [", ".join(self.label(axis, value) for axis, value in point.items()) for point in points]
        return labels if len(set(labels)) == len(labels) else [", ".join(point.values()) for point in points]

    def averaged_over(self) -> list[str]:
        """What a figure is the mean of, beyond the splits."""
        axes = self.arrangement.axes
        groups = [self._in_groups(point, self.datasets) for point in self.points(list(self.groups))]
        over = ["the data sets"] if DATASETS not in axes and any(len(group) > 1 for group in groups) else []
        if any(len(self.methods_at(point)) > 1 for point in self.points(self.method_axes)):
            free = [axis for axis in self.run.method_axes if axis not in axes and len(self._values_on(axis)) > 1]
            over.append(f"the {free[0]}s" if free in (["learner"], ["sampler"]) else "the methods that share a place")
        return over + [name for name, values in self.run.conditions.items() if name not in axes and len(values) > 1]
