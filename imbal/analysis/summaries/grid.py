"""A run's cells, arranged in rows and columns by their coordinates. Every table of figures and every plot is one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from imbal.analysis.summaries.measures import measure_of
from imbal.analysis.summaries.selection import Selection
from imbal.analysis.summaries.summary import Sample, Summary, expanded
from imbal.results.axes import DATASETS, METHODS, METRICS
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

    def per_metric(self) -> list["Grid"]:
        """This grid, or one per metric if the metrics are on no axis, since they are never averaged."""
        if METRICS in self.arrangement.axes:
            return [self]
        return [Grid(self.run, replace(self.arrangement, metrics=[name]), self.selection) for name in self.metrics]

    @cached_property
    def method_axes(self) -> list[str]:
        return [axis for axis in self.arrangement.axes if axis not in (DATASETS, METRICS, *self.run.conditions)]

    @cached_property
    def rival_axis(self) -> str | None:
        """The axis along which methods compete: samplers do so within a learner."""
        preferred = (METHODS, "sampler", *reversed(self.method_axes))
        return next((axis for axis in preferred if axis in self.method_axes), None)

    def along(self, axis: str) -> list[str]:
        if axis in self.method_axes:
            return list(dict.fromkeys(place[axis] for place in self._places.values() if axis in place))
        return {DATASETS: self.datasets, METRICS: self.metrics, **self.run.conditions}[axis]

    def points(self, axes: Sequence[str]) -> list[Point]:
        return [dict(zip(axes, values, strict=True)) for values in product(*map(self.along, axes))]

    def label(self, axis: str, value: str) -> str:
        return self.arrangement.labels.get(value, measure_of(self.run, value).title if axis == METRICS else value)

    def methods_at(self, point: Point) -> list[str]:
        held = {axis: point[axis] for axis in self.method_axes if axis in point}
        candidates = [point[METHODS]] if METHODS in point else self.methods
        return [method for method in candidates if held.items() <= self._places[method].items()]

    def contest(self, point: Point) -> Summary:
        """The rivals of the method at this point, on all of the grid's data sets."""
        shared = {axis: value for axis, value in point.items() if axis not in (self.rival_axis, DATASETS)}
        key = tuple(shared.items())
        if key not in self._contests:
            run = self.run.where({axis: value for axis, value in shared.items() if axis in self.run.conditions})
            metric = point.get(METRICS, self.metrics[0])
            self._contests[key] = Summary(run, metric, self.methods_at(shared), self.datasets)
        return self._contests[key]

    def at(self, point: Point) -> SamplesAtPoint | None:
        """The samples at the point. None if one is missing, as a mean of the rest could not be compared."""
        samples = self.contest(point).samples
        datasets = [point[DATASETS]] if DATASETS in point else self.datasets
        keys = list(product(datasets, self.methods_at(point)))
        if not keys or any(key not in samples for key in keys):
            return None
        return SamplesAtPoint({key: samples[key] for key in keys})

    def means(self) -> pd.DataFrame:
        """The means as a frame with labelled rows and columns, without those that are empty."""
        rows = self.points(self.arrangement.rows)
        columns = self.points(self.arrangement.columns)
        readings = [[self.at({**row, **column}) for column in columns] for row in rows]
        means = [[reading.mean if reading else np.nan for reading in row] for row in readings]
        return self.framed(means).dropna(how="all").dropna(how="all", axis=1)

    def framed(self, values: ArrayLike) -> pd.DataFrame:
        """Label a value for each of its rows × each of its columns."""
        rows = self._names(self.points(self.arrangement.rows))
        columns = self._names(self.points(self.arrangement.columns))
        return pd.DataFrame(values, rows, columns, float)

    def _names(self, points: Sequence[Point]) -> list[str]:
        """The points' labels, or their values if two labels are the same."""
        labels = [", ".join(self.label(axis, value) for axis, value in point.items()) for point in points]
        return labels if len(set(labels)) == len(labels) else [", ".join(point.values()) for point in points]

    def averaged_over(self) -> list[str]:
        """What a figure is the mean of, beyond the splits."""
        axes = self.arrangement.axes
        over = ["the data sets"] if DATASETS not in axes and len(self.datasets) > 1 else []
        if any(len(self.methods_at(point)) > 1 for point in self.points(self.method_axes)):
            over.append("the methods that share a place")
        return over + [name for name, values in self.run.conditions.items() if name not in axes and len(values) > 1]
