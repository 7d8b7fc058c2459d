"""Which figures a run gets. They are only named here, and drawn later."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from matplotlib.figure import Figure

from imbal.analysis.grid import Arrangement, Grid, declared
from imbal.analysis.measuring import measure_of
from imbal.analysis.selection import Selection
from imbal.analysis.summary import Summary
from imbal.report.dataset_gallery import DatasetGallery
from imbal.report.drawing import Album, Picture
from imbal.report.figures import charts, ranks, views
from imbal.results.axes import DATASETS, METHODS, METRICS
from imbal.results.run import NotStored, Run, coordinates
from imbal.tables.blocks import sentences
from imbal.tables.conclusions import Tests

MOST_DATASETS_DRAWN, MOST_DATASETS_SAMPLED = 16, 3
ON_VIEWS = "Up to 1,500 rows, on their first two principal components, with a colour for each class."


class Gallery:
    def __init__(self, run: Run, selection: Selection, album: Album) -> None:
        self.run, self.selection, self.album = run, selection, album
        self.methods, self.datasets = selection.methods_of(run), selection.datasets_of(run)
        self.datasets_drawn = self.datasets[:MOST_DATASETS_DRAWN]
        first_conditions = run.where({name: values[0] for name, values in run.conditions.items()})
        self._by_auc = Summary.of(first_conditions, "auc", selection)

    def declared(self) -> Iterator[Picture]:
        for figure in declared(self.run, "figures"):
            methods, datasets = figure.chosen(self.run, self.selection)
            if figure.draw == "scatter" and datasets:
                caption = sentences(f"{figure.title}.", ON_VIEWS, *figure.notes)
                yield self.album.add(figure.name, caption, _views, self.run, datasets[:MOST_DATASETS_DRAWN])
            elif methods and datasets:
                yield self._chart(figure.name, figure)

    def rank_diagram(self, tests: Tests) -> Iterator[Picture]:
        if test := tests.across:
            caption = f"Mean ranks by {tests.title}. A bar joins methods that Nemenyi's test does not tell apart."
            name, draw = f"ranks-{tests.summary.metric}", ranks.critical_difference_diagram
            yield self.album.add(name, caption, draw, test.mean_ranks, test.critical_difference)

    def sweeps(self, metric: str) -> Iterator[Picture]:
        """A line per data set along one parameter, or a heat map of the last two."""
        title = measure_of(self.run, metric).title
        has_timings = (self.run.folder.path / "timings.csv").exists()
        for (name, parameters), methods in self._swept().items():
            chart = Arrangement(caption=f"{name}: {title} by {' and '.join(parameters)}", methods=methods)
            if len(parameters) == 2:
                chart = replace(chart, rows=parameters[:1], columns=parameters[1:], metrics=[metric], draw="heat")
            else:
                rows = [DATASETS] if len(self.datasets) <= MOST_DATASETS_DRAWN else ["sweep"]
                metrics = [metric, "fit_seconds"] if has_timings else [metric]
                chart = replace(chart, rows=rows, columns=parameters, metrics=metrics)
            yield self._chart(f"sweep-{name}-{metric}", chart)

    def conditions(self, metric: str) -> Iterator[Picture]:
        for condition, values in self.run.conditions.items():
            if len(values) > 1:
                caption = f"{measure_of(self.run, metric).title} by {condition}"
                chart = Arrangement(caption=caption, rows=[METHODS], columns=[condition], metrics=[metric])
                yield self._chart(f"{condition}-{metric}", chart)

    def of_dataset(self, dataset: str, metrics: Sequence[str]) -> Iterator[Picture]:
        gallery = DatasetGallery(self._by_auc, dataset, self.album)
        yield from gallery.pictures(metrics)
        if dataset in self.datasets[:MOST_DATASETS_SAMPLED]:
            yield from gallery.samplers()

    def fit_times(self) -> Picture:
        caption = "Mean time of a fit on one core: a dot per data set, and a bar at their median."
        return self.album.add("fit-times", caption, _fit_times, self.run, self.selection)

    def views(self) -> Picture:
        return self.album.add("data-sets", ON_VIEWS, _views, self.run, self.datasets_drawn)

    def _chart(self, name: str, chart: Arrangement) -> Picture:
        over = Grid(self.run, chart, self.selection).averaged_over()
        caption = sentences(f"{chart.title}.", f"Mean over {' and over '.join(over)}." if over else None, *chart.notes)
        return self.album.add(name, caption, _chart, self.run, chart, self.selection)

    def _swept(self) -> dict[tuple[str, tuple[str, ...]], list[str]]:
        """The methods of each sweep, by a title that holds its other parameters, and by the last two."""
        sweeps = defaultdict(list)
        for method in self.methods:
            if sweep := self.run.methods[method].get("sweep"):
                parameters, place = list(sweep["values"]), coordinates(self.run.methods[method])
                title = ", ".join([sweep["of"], *(f"{name}={place[name]}" for name in parameters[:-2])])
                sweeps[title, tuple(parameters[-2:])].append(method)
        return {key: methods for key, methods in sweeps.items() if len(methods) > 1}


def _chart(run: Run, chart: Arrangement, selection: Selection) -> Figure:
    frames = {}
    for grid in Grid(run, chart, selection).per_metric():
        title = "" if METRICS in chart.axes else grid.label(METRICS, grid.metrics[0])
        if not (means := grid.means()).empty:
            frames[title] = means
    if not frames:
        raise NotStored("No method has a value to draw.")
    x_title, y_title = (_axis_title(chart, side) for side in (chart.columns, chart.rows))
    return {"lines": charts.lines, "bars": charts.bars, "heat": charts.heat}[chart.draw](frames, x_title, y_title)


def _axis_title(chart: Arrangement, axes: Sequence[str]) -> str:
    return ", ".join(chart.labels.get(axis, axis) for axis in axes if axis not in (METHODS, DATASETS, METRICS))


def _fit_times(run: Run, selection: Selection) -> Figure:
    summary = Summary.of(run, "fit_seconds", selection)
    seconds = summary.means().drop(list(filter(summary.is_derived, summary.methods))).dropna(how="all")
    if seconds.empty:
        raise NotStored("Every method failed somewhere.")
    return charts.fit_times(seconds)


def _views(run: Run, datasets: list[str]) -> Figure:
    classes = {tuple(run.datasets[name]["classes"]) for name in datasets}
    names = list(*classes) if len(classes) == 1 else []
    if all(len(of) == 2 for of in classes):
        names = ["negative", "positive"]
    return views.views({name: run.view(name) for name in datasets}, names)
