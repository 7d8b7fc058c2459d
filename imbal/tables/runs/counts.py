"""Tables that count: confusion counts, recall by class, what a selector kept, and members and tries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from imbal.analysis.summaries.measures import confusion
from imbal.metrics import OTHER_TABLES, Counts
from imbal.results.run import Run
from imbal.tables.blocks import Box, Table, boxes
from imbal.tables.runs import effort
from imbal.tables.runs.footnotes import Footnotes
from imbal.tables.runs.legends import LEAK, leak_note

PER_REPEAT = "Per repeat, summed over its folds."


def tally(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def class_recalls(run: Run, dataset: str, method: str) -> dict[str, float]:
    """Each class's recall over all folds together, or NaN for a class that is never tested."""
    matrix = confusion(run, dataset, method)
    tested = matrix.sum(axis=1)
    recalls = matrix.diagonal() / np.where(tested > 0, tested, np.nan)
    return dict(zip(run.datasets[dataset].classes, recalls.tolist(), strict=True))


def rows_kept(run: Run, dataset: str, method: str) -> dict[str, float]:
    """The mean number of source and noise rows, and of those kept. Empty for a method without a selector."""
    selects = run.methods[method].method.get("train_on", "selected") == "selected"
    if not selects or not run.is_whole(dataset, method):
        return {}
    details = [run.details[row] for row in run.positions[dataset, method]]
    keys = [key for key in details[0] if key.endswith(("_kept", "_rows"))] if "source_kept" in details[0] else []
    return {key: float(np.mean([of_cell[key] for of_cell in details])) for key in keys}


@dataclass(frozen=True)
class CountTables:
    run: Run
    methods: Sequence[str]
    datasets: Sequence[str]
    footnotes: Footnotes
    digits: int

    def named(self, name: str) -> list[Table]:
        if name == "kept":
            return [self._kept()]
        if name == "effort":
            return [self._effort()]
        if name == "confusion":
            return list(self._confusion())
        return [self.recalls(dataset) for dataset in self.datasets]

    def _ran(self, dataset: str) -> list[str]:
        return [method for method in self.methods if (dataset, method) in self.run.positions]

    def _method(self, dataset: str, method: str) -> Box:
        marks = self.footnotes.marks(dataset, method)
        return Box(method, marks=(*marks, LEAK) if self.run.leaks(dataset) else marks)

    def _table(self, title: str, header: Sequence[str], rows: list[list[Box]], legend: str, stubs: int = 1) -> Table:
        footnotes = self.footnotes.texts
        if any(map(self.run.leaks, self.datasets)):
            footnotes = footnotes | {LEAK: leak_note(self.run, self.run.datasets)}
        return Table(title, boxes(*header), rows, legend, footnotes, stubs=stubs)

    def _effort(self) -> Table:
        ran = [method for method in self.methods if any(method in self._ran(name) for name in self.datasets)]
        rows = [[Box(method), *effort.effort_of(self.run, method, self.datasets)] for method in ran]
        return self._table(OTHER_TABLES["effort"], effort.HEADER, rows, effort.LEGEND)

    def _kept(self) -> Table:
        rows = []
        for dataset, method in product(self.datasets, self.methods):
            means = rows_kept(self.run, dataset, method)
            if means:
                shares = (f"{means[f'{k}_kept']:,.0f} of {means[f'{k}_rows']:,.0f}" for k in ("source", "noise"))
                rows.append([Box(dataset), self._method(dataset, method), *boxes(*shares)])
        return self._table(OTHER_TABLES["kept"], ["Data set", "Method", "Source", "Noise"], rows, "Mean per split.")

    def _confusion(self) -> Iterator[Table]:
        of_two = [name for name in self.datasets if len(self.run.datasets[name].classes) == 2]
        if of_two:
            rows = [[Box(d), self._method(d, m), *self._four_counts(d, m)] for d in of_two for m in self._ran(d)]
            yield self._table(OTHER_TABLES["confusion"], ["Data set", "Method", *Counts._fields], rows, PER_REPEAT)
        yield from (self._matrices(name) for name in self.datasets if name not in of_two)

    def _four_counts(self, dataset: str, method: str) -> list[Box]:
        if not self.run.is_whole(dataset, method):
            return [Box("failed")] * 4
        (tn, fp), (fn, tp) = confusion(self.run, dataset, method)
        return boxes(*map(tally, (tp, fp, fn, tn)))

    def _matrices(self, dataset: str) -> Table:
        classes = self.run.datasets[dataset].classes
        rows = []
        for method in self._ran(dataset):
            if not self.run.is_whole(dataset, method):
                rows.append([self._method(dataset, method), Box("–"), *[Box("failed")] * len(classes)])
                continue
            for label, counts in zip(classes, confusion(self.run, dataset, method), strict=True):
                rows.append([self._method(dataset, method), *boxes(label, *map(tally, counts))])
        title = f"Confusion counts on {dataset}"
        legend = f"A column is the predicted class. {PER_REPEAT}"
        return self._table(title, ["Method", "True class", *classes], rows, legend, stubs=2)

    def recalls(self, dataset: str) -> Table:
        about = self.run.datasets[dataset]
        rows = []
        for method in self._ran(dataset):
            figures = ["failed"] * len(about.classes)
            if self.run.is_whole(dataset, method):
                recalls = class_recalls(self.run, dataset, method).values()
                figures = ["–" if np.isnan(recall) else f"{recall:.{self.digits}f}" for recall in recalls]
            rows.append([self._method(dataset, method), *boxes(*figures)])
        header = [f"{label} ({n:,})" for label, n in zip(about.classes, about.counts, strict=True)]
        legend = "Over all folds together. A class's rows are in brackets."
        return self._table(f"Recall by class on {dataset}", ["Method", *header], rows, legend)
