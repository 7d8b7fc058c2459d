"""Which figures an experiment gets, and their files."""

import base64
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from imbal.analysis.summary import Summary
from imbal.report.conclusions import Tests
from imbal.report.figures import curves, overview, ranks
from imbal.results.run import NoPredictions, Run

DPI = 150
MOST_METHODS_DRAWN = 14


class Picture(NamedTuple):
    caption: str
    address: str  # the PNG, as a data URL
    width: int  # in CSS pixels


class Gallery:
    """Draws an experiment's figures, and writes each as PNG and PDF."""

    def __init__(self, experiment: Run, folder: Path) -> None:
        self.experiment, self.folder = experiment, folder
        self._stems: set[str] = set()

    def rank_diagram(self, tests: Tests) -> Iterator[Picture]:
        if tests.across:
            figure = ranks.critical_difference_diagram(tests.across.mean_ranks, tests.across.critical_difference)
            caption = (
                f"Mean ranks by {tests.summary.title}. A bar joins methods that Nemenyi's test does not tell apart."
            )
            yield self._saved(figure, f"ranks-{tests.summary.metric}", caption)

    def sweeps(self, summary: Summary) -> Iterator[Picture]:
        for (title, parameter), values_of in _sweep_lines(self.experiment).items():
            labels, values = list(values_of), list(values_of.values())
            means = summary.means().loc[labels].dropna(axis=1, how="all")
            if len(labels) > 1 and not means.empty:
                try:
                    seconds = self._seconds().reindex(index=labels, columns=means.columns)
                except NoPredictions:
                    seconds = None
                figure = overview.sweep(means, seconds, values, (parameter, summary.title))
                yield self._saved(
                    figure, f"sweep-{title}-{summary.metric}", f"{title}: {summary.title} by {parameter}."
                )

    def curves(self, dataset: str) -> Iterator[Picture]:
        if methods := self._drawn(dataset):
            figure = curves.curves({method: self.experiment.predictions(dataset, method) for method in methods})
            yield self._saved(figure, f"curves-{dataset}", f"Curves, averaged over the splits.{self._cut(dataset)}")

    def confusion(self, dataset: str) -> Iterator[Picture]:
        if counts := {method: self.experiment.confusion(dataset, method) for method in self._drawn(dataset)}:
            figure = curves.confusion_matrices(counts)
            positive = self.experiment.datasets[dataset]["positive"]
            caption = f"Confusion counts per repeat, shaded by their share of the true class. + is '{positive}'."
            yield self._saved(figure, f"confusion-{dataset}", caption + self._cut(dataset))

    def fit_times(self) -> Iterator[Picture]:
        if not (seconds := self._seconds()).empty:
            caption = "Mean time of a fit on one core: a dot per data set, and a bar at their median."
            yield self._saved(overview.fit_times(seconds), "fit-times", caption)

    def views(self) -> Iterator[Picture]:
        figure = overview.views({name: self.experiment.view(name) for name in self.experiment.datasets})
        caption = "Up to 750 rows of each class on their first two principal components. The farthest lie outside."
        yield self._saved(figure, "data-sets", caption)

    def _seconds(self) -> pd.DataFrame:
        return self.experiment.timings.pivot_table("fit_seconds", "method", "dataset", sort=False)

    def _drawn(self, dataset: str) -> list[str]:
        by_auc = Summary.of(self.experiment, "auc").ranks(dataset)
        best = sorted(by_auc, key=by_auc.__getitem__)[:MOST_METHODS_DRAWN]
        return [method for method in by_auc if method in best]

    def _cut(self, dataset: str) -> str:
        whole = sum(self.experiment.is_whole(dataset, method) for method in self.experiment.methods)
        return f" Of {whole} methods, the {MOST_METHODS_DRAWN} with the best AUC." * (whole > MOST_METHODS_DRAWN)

    def _saved(self, figure: Figure, name: str, caption: str) -> Picture:
        stem = re.sub(r"\W+", "-", name)[:60].strip("-").lower()
        while stem in self._stems:
            stem += "_"
        self._stems.add(stem)
        self.folder.mkdir(parents=True, exist_ok=True)
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DPI)
        figure.set_layout_engine("none")  # keep the layout that the PNG has
        figure.savefig(self.folder / f"{stem}.pdf")
        (self.folder / f"{stem}.png").write_bytes(png.getvalue())
        address = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
        return Picture(caption, address, round(100 * figure.get_figwidth()))


def _sweep_lines(experiment: Run) -> dict[tuple[str, str], dict[str, Any]]:
    """By title and parameter, the value of each row. A sweep's last parameter runs along the axis."""
    lines: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for label, about in experiment.methods.items():
        if "sweep" in about:
            *fixed, (parameter, value) = about["sweep"]["values"].items()
            title = ", ".join([about["sweep"]["of"], *(f"{name}={setting}" for name, setting in fixed)])
            lines[title, parameter][label] = value
    return lines
