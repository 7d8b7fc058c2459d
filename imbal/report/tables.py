"""An experiment's tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from imbal.analysis.summary import Selection, Summary
from imbal.errors import InputError, suggest
from imbal.metrics import METRICS, OTHER_TABLES, TABLES, Counts
from imbal.report.blocks import Block, Box, Heading, Items, Table, boxes
from imbal.report.notes import Footnotes
from imbal.results.run import Run

BETTER, WORSE, OPTIMISTIC = "↑", "↓", "†"
MEAN_RANK = "Mean rank"
DERIVED = "Optimistic: the best of other rows, chosen on the test folds. It is left out of ranks and tests."


@dataclass(frozen=True)
class Style:
    metrics: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    digits: int = 3
    rows: str | None = None  # methods or datasets
    baseline: str | None = None

    def __post_init__(self) -> None:
        for name in self.metrics:
            if name not in TABLES:
                raise InputError(f"there is no metric '{name}'. {suggest(name, TABLES)}")


class Tables:
    def __init__(self, experiment: Run, style: Style) -> None:
        self.experiment, self.style = experiment, style
        self.methods, self.datasets = (style.selection.methods_of(experiment), style.selection.datasets_of(experiment))
        self.names = list(style.metrics or experiment.record["config"]["metrics"])
        self.baseline = style.baseline if style.baseline in experiment.methods else None

    @cached_property
    def footnotes(self) -> Footnotes:
        sources = [s for method in self.methods for s in self.experiment.methods[method].get("best_of", [])]
        return Footnotes(self.experiment, list(dict.fromkeys([*self.methods, *sources])), self.datasets)

    def summary(self, metric: str) -> Summary:
        return Summary.of(self.experiment, metric, self.style.selection)

    def blocks(self) -> list[Block]:
        return [Heading(title_of(self.experiment)), *self.about_the_data(), *map(self.table, self.names)]

    def table(self, name: str) -> Table:
        if name in METRICS:
            return self._metric_table(self.summary(name))
        header, values = (Counts._fields, self.counts) if name == "confusion" else (("Source", "Noise"), self.kept)
        rows = [
            [*boxes(dataset), Box(method, marks=tuple(self.footnotes.marks[dataset, method])), *boxes(*found)]
            for dataset in self.datasets
            for method in self.methods
            if (found := values(dataset, method))
        ]
        legend = "Per repeat, summed over its folds." if name == "confusion" else "Mean per split."
        return Table(OTHER_TABLES[name], boxes("Data set", "Method", *header), rows, legend, self.footnotes.texts)

    def counts(self, dataset: str, method: str) -> list[str]:
        if not self.experiment.is_whole(dataset, method):
            return ["failed"] * 4 if (dataset, method) in self.experiment.cells else []
        return [f"{count:,.1f}".removesuffix(".0") for count in self.experiment.confusion(dataset, method)]

    def kept(self, dataset: str, method: str) -> list[str]:
        means = self.rows_kept(dataset, method)
        kinds = ("source", "noise") if means else ()
        return [f"{means[f'{kind}_kept']:,.0f} of {means[f'{kind}_rows']:,.0f}" for kind in kinds]

    def rows_kept(self, dataset: str, method: str) -> dict[str, float]:
        """Means per split. Empty for a method without a selector."""
        details, how = self._details(dataset, method), self.experiment.methods[method].get("method", {})
        selects = details and "source_kept" in details[0] and how.get("train_on", "selected") == "selected"
        if not selects or not self.experiment.is_whole(dataset, method):
            return {}
        return {
            key: float(np.mean([d[key] for d in details])) for key in details[0] if key.endswith(("_kept", "_rows"))
        }

    def about_the_data(self) -> list[Block]:
        header = boxes("Data set", "Rows", "Features", "Positive", "Negative", "Ratio", "Protocol")
        table = Table("Data sets", header, [boxes(*self.dataset_facts(name).values()) for name in self.datasets])
        remarks = [*self.experiment.record["config"]["remarks"], *self.remarks()]
        return [table, Items(remarks)] if remarks else [table]

    def dataset_facts(self, name: str) -> dict[str, str]:
        about = self.experiment.datasets[name]
        negative, positive = (f"{label} ({n:,})" for label, n in zip(about["classes"], about["counts"], strict=True))
        used = {d["features"] for method in self.methods for d in self._details(name, method) if "features" in d}
        features = "–".join(f"{n:,}" for n in sorted({min(used), max(used)})) if used else f"{about['features']:,}"
        if used and max(used) > about["features"]:
            features = f"{about['features']:,} ({features} encoded)"
        source = f" + {about['source_rows']:,} source" if "source_rows" in about else ""
        ratio = ":".join(f"{n / min(about['counts']):.1f}".removesuffix(".0") for n in reversed(about["counts"]))
        sizes = {"name": name, "rows": f"{about['rows']:,}{source}", "features": features}
        return sizes | {"positive": positive, "negative": negative, "ratio": ratio, "protocol": about["protocol_text"]}

    def remarks(self) -> list[str]:
        lines = [f"Not run: {absent['name']}: {absent['reason']}." for absent in self.experiment.record["not_run"]]
        for name in self.datasets:
            about = self.experiment.datasets[name]
            lines += [f"{name}: {text.rstrip('.')}." for text in (about["remark"], *about["warnings"]) if text]
        return lines

    def _details(self, dataset: str, method: str) -> list[dict[str, Any]]:
        rows = self.experiment.cells.get((dataset, method))
        return [] if rows is None else [json.loads(text or "{}") for text in rows["details"]]

    def _metric_table(self, summary: Summary) -> Table:
        signs, on_the_tests = self.significance(summary)
        ranked = len(summary.mean_ranks) > 1
        rows = [
            [
                Box(method, marks=(OPTIMISTIC,) * summary.is_derived(method)),
                *(self._cell(summary, dataset, method, signs) for dataset in self.datasets),
                *([_rank_cell(summary, method, signs)] if ranked else []),
            ]
            for method in self.methods
        ]
        footnotes = self.footnotes.texts | ({OPTIMISTIC: DERIVED} if any(map(summary.is_derived, self.methods)) else {})
        on_the_tests = on_the_tests.replace("{", "{{").replace("}", "}}")  # a legend is a format string
        legend = "Mean ± sd over the splits. {best} marks the best." + on_the_tests
        table = Table(summary.title, boxes("Method", *self.datasets, *[MEAN_RANK] * ranked), rows, legend, footnotes)
        return table.transposed("Data set") if self.style.rows == "datasets" else table

    def _cell(self, summary: Summary, dataset: str, method: str, signs: dict[tuple[str | None, str], str]) -> Box:
        if (entry := summary.entries.get((dataset, method))) is None:
            return Box("–")
        marks = (*signs.get((dataset, method), ""), *self.footnotes.marks[dataset, entry.method])
        if entry.failed:
            return Box(f"failed {entry.failed}/{len(entry.values)}", marks=marks)
        figures = [f"{value:.{self.style.digits}f}" for value in (entry.mean, entry.sd) if value is not None]
        return Box(" ± ".join(figures), summary.is_best(dataset, method), marks)

    def significance(self, summary: Summary) -> tuple[dict[tuple[str | None, str], str], str]:
        """The sign of each significant difference from the baseline, and what the signs mean.

        The key is a data set and a method. For the test across data sets, it is None and a method.
        """
        if not self.baseline:
            return {}, f" {self.style.baseline} is not in this experiment." if self.style.baseline else ""
        from imbal.analysis import significance  # scipy's statistics take long to import

        tests = [significance.within(summary, dataset, self.baseline) for dataset in self.datasets]
        gaps: dict[tuple[str | None, str], Any] = {(t.dataset, gap.method): gap for t in tests for gap in t.gaps}
        names = sorted({test.test for test in tests if test.test})
        cautions = [f"{test.dataset}: {test.why}" for test in tests if not test.test]
        if (overall := significance.across(summary, self.baseline)) and self.baseline in overall.mean_ranks:
            gaps |= {(None, pair.method): pair for pair in overall.pairs}
            names.append("for the mean rank, Wilcoxon over the data sets")
            cautions += [overall.caution] if overall.caution else []
        signs = {key: BETTER if g.difference > 0 else WORSE for key, g in gaps.items() if g.p_holm < significance.ALPHA}
        meaning = (
            f"{BETTER} and {WORSE}: better and worse than {self.baseline} at Holm's p < 0.05 ({'; '.join(names)})."
        )
        return signs, " " + " ".join([meaning] * bool(names) + cautions)


def _rank_cell(summary: Summary, method: str, signs: dict[tuple[str | None, str], str]) -> Box:
    ranks = summary.mean_ranks
    if method not in ranks:
        return Box("–")
    return Box(f"{ranks[method]:.2f}", bool(ranks[method] == ranks.min()), tuple(signs.get((None, method), "")))


def title_of(experiment: Run) -> str:
    title = experiment.record["config"]["title"]
    return f"{experiment.name}: {title}" if title else experiment.name
