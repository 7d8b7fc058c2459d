"""Which pictures a run gets, and what each of them shows. They are only named here, and drawn later."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from imbal.analysis.significance.correlation import facts_and_values, spearman
from imbal.analysis.significance.error_bands import bands
from imbal.analysis.significance.p_values import p_statement
from imbal.analysis.summaries.grid import Arrangement, Grid, declared_figures
from imbal.analysis.summaries.measures import confusion, measure_of
from imbal.analysis.summaries.selection import Selection, short_labels
from imbal.analysis.summaries.summary import Summary
from imbal.errors import listing
from imbal.metrics import METRICS as KNOWN_METRICS
from imbal.report.figures import charts, correlation, curves
from imbal.report.figures.confusion import confusion_matrices
from imbal.report.figures.kappa_error import kappa_error_diagram
from imbal.report.figures.style import number_text
from imbal.report.pictures import Picture, PictureCollection
from imbal.report.views import Views
from imbal.results.axes import CONDITION_TITLES, DATASETS, FACT_AXIS_TITLES, GAIN, METHODS, METRICS, RATIOS, SCORE
from imbal.results.measures import KAPPA_AND_ERROR
from imbal.results.run import NotStored, Run, coordinates
from imbal.tables.blocks import sentences
from imbal.tables.runs.effort import on_times
from imbal.tables.runs.grid_notes import axis_title, notes_on_grid, value_title, within_a_sentence
from imbal.tables.runs.run_tables import Style

MOST_DATASETS_DRAWN = 16
MOST_DATASETS_SAMPLED = 3
MOST_METHODS_DRAWN = 14
MOST_CLASSES_DRAWN = 12
OF_PREDICTIONS = ("curves", "reliability")
VIEWS = ("scatter", "samplers", "boundaries")
CHARTS = {"lines": charts.lines, "bars": charts.bars, "heat": charts.heat}
ON_BANDS = "Bands are 95% confidence intervals of the means, from the splits."


class Gallery:
    """The pictures of a run. The selection's data sets are those that get pictures of their own."""

    def __init__(
        self,
        run: Run,
        selection: Selection,
        collection: PictureCollection,
        most_overlaid: int = MOST_METHODS_DRAWN,
        detail: bool = False,
    ) -> None:
        self.most_overlaid = most_overlaid
        self.detail = detail
        self.run = run
        self.selection = Selection(selection.methods)
        self.collection = collection
        self.methods = selection.methods_of(run)
        self.datasets = list(run.datasets)
        self.datasets_drawn = selection.datasets_of(run)[:MOST_DATASETS_DRAWN]
        first_conditions = run.where({name: values[0] for name, values in run.conditions.items()})
        self._by_auc = Summary.of(first_conditions, "auc", selection)
        self._views = Views(run, collection)

    def declared(self) -> Iterator[Picture]:
        """The figures that the config declares."""
        for figure in declared_figures(self.run):
            methods, datasets = figure.chosen(self.run, self.selection)
            if figure.draw in VIEWS and datasets:
                yield from self._declared_views(figure, methods, datasets[:MOST_DATASETS_DRAWN])
            elif figure.draw in OF_PREDICTIONS:
                yield from self._declared_curves(figure, methods, datasets[:MOST_DATASETS_DRAWN])
            elif methods and datasets:
                yield self._against(figure.name, figure) if figure.against else self._chart(figure.name, figure)

    def _declared_views(self, figure: Arrangement, methods: list[str], datasets: list[str]) -> Iterator[Picture]:
        views = self._views
        opening = sentences(f"{figure.title}.", *figure.notes)
        labels = dict(figure.labels)
        if figure.draw == "scatter":
            yield views.datasets(figure.name, opening, datasets, labels)
            return
        for dataset in datasets:
            name = figure.name if len(datasets) == 1 else f"{figure.name}-{dataset}"
            if figure.draw == "samplers":
                yield views.samplers(name, opening, dataset, views.samples(dataset, methods, labels))
            else:
                yield views.boundaries(name, opening, dataset, views.stored_boundaries(dataset, methods, labels))

    def _declared_curves(self, figure: Arrangement, methods: list[str], datasets: list[str]) -> Iterator[Picture]:
        by_auc = replace(self._by_auc, methods=methods, datasets=datasets)
        for dataset in datasets:
            gallery = _DatasetGallery(by_auc, dataset, self.collection, self.most_overlaid, figure)
            if gallery.methods:
                yield from [gallery.ranking_curves()] if figure.draw == "curves" else gallery.reliability()

    def correlations(self, style: Style, metrics: Sequence[str]) -> Iterator[Picture]:
        """For each metric, the scatter plots that `--against` asks for."""
        for metric in metrics if style.against else ():
            facts = " and ".join(within_a_sentence(FACT_AXIS_TITLES[fact]) for fact in style.against)
            caption = f"{measure_of(self.run, metric).title} against {facts}"
            yield self._against(f"against-{metric}", replace(style.correlations([metric]), caption=caption))

    def _against(self, name: str, chart: Arrangement) -> Picture:
        """A scatter plot for each metric and each fact that the chart is set against."""
        grid = Grid(self.run, chart, self.selection)
        caption = _caption(grid, "A point is a data set. ρ is Spearman's, with its two-sided p.")
        return self.collection.add(name, caption, correlation.against_facts, lambda: _correlations_of(grid))

    def sweeps(self, metric: str) -> Iterator[Picture]:
        """For each sweep, a line per data set along its parameter, or a heat map of its last two."""
        title = measure_of(self.run, metric).title
        with_times = self.detail and (self.run.folder.path / "timings.csv").exists()
        for (name, parameters), methods in self._swept().items():
            chart = Arrangement(
                caption=f"{name}: {title} by {' and '.join(map(_in_words, parameters))}", methods=methods
            )
            if len(parameters) == 2:
                chart = replace(chart, rows=parameters[:1], columns=parameters[1:], metrics=[metric], draw="heat")
            else:
                rows = [DATASETS] if len(self.datasets) <= MOST_DATASETS_DRAWN else ["sweep"]
                metrics = [metric, "fit_seconds"] if with_times else [metric]
                chart = replace(chart, rows=rows, columns=parameters, metrics=metrics)
            yield self._chart(f"sweep-{name}-{metric}", chart)

    def conditions(self, metric: str) -> Iterator[Picture]:
        """For each condition, and each setting that is swept over synthetic data sets, a line per method."""
        settings = {name: about.synthetic for name, about in self.run.datasets.items() if about.synthetic}
        for fact in ("rows", "ratio", "overlap"):
            if len({of_set[fact] for of_set in settings.values()}) > 1 and self.run.fact_axis(fact):
                caption = f"{measure_of(self.run, metric).title} by {within_a_sentence(FACT_AXIS_TITLES[fact])}"
                chart = Arrangement(caption=caption, columns=[fact], metrics=[metric], datasets=list(settings))
                yield self._chart(f"synthetic-{fact}-{metric}", chart)
        for condition, values in self.run.conditions.items():
            if len(values) > 1:
                caption = f"{measure_of(self.run, metric).title} by {_in_words(condition).lower()}"
                chart = Arrangement(caption=caption, rows=[METHODS], columns=[condition], metrics=[metric])
                yield self._chart(f"{condition}-{metric}", chart)

    def of_dataset(self, dataset: str, metrics: Sequence[str]) -> Iterator[Picture]:
        gallery = _DatasetGallery(self._by_auc, dataset, self.collection, self.most_overlaid)
        yield from gallery.pictures(metrics, self.detail)
        if dataset in self.datasets_drawn[:MOST_DATASETS_SAMPLED]:
            samples = self._views.samples(dataset, self.methods, {})
            if samples:
                yield self._views.samplers(f"samplers-{dataset}", "", dataset, samples)
            boundaries = self._views.stored_boundaries(dataset, self.methods, {})
            if boundaries:
                yield self._views.boundaries(f"boundaries-{dataset}", "", dataset, boundaries)

    def fit_times(self) -> Picture:
        what = "Mean time of a fit on one core: a dot per data set, and a bar at their median."
        caption = sentences(what, on_times(self.run, self.methods, self.datasets))
        return self.collection.add("fit-times", caption, charts.fit_times, self._fit_seconds)

    def views(self) -> Picture:
        """The data sets in two dimensions."""
        return self._views.datasets("data-sets", "", self.datasets_drawn, {})

    def _fit_seconds(self) -> pd.DataFrame:
        summary = Summary.of(self.run, "fit_seconds", self.selection)
        derived = [method for method in summary.methods if summary.is_derived(method)]
        seconds = summary.means().drop(derived).dropna(how="all")
        if seconds.empty:
            raise NotStored("Every method failed somewhere.")
        return seconds

    def _chart(self, name: str, chart: Arrangement) -> Picture:
        grid = Grid(self.run, chart, self.selection)
        caption = _caption(grid, ON_BANDS if _has_bands(chart) else None)
        x_title = _axis_title(grid, chart.columns)
        y_title = _axis_title(grid, chart.rows)
        draw = partial(CHARTS[chart.draw], x_title=x_title, y_title=y_title)
        return self.collection.add(name, caption, draw, lambda: _panels_of(grid))

    def _swept(self) -> dict[tuple[str, tuple[str, ...]], list[str]]:
        """The methods of each sweep, by a title that holds its other parameters, and by its last two."""
        sweeps = defaultdict(list)
        for method in self.methods:
            record = self.run.methods[method]
            sweep = record.sweep
            if not sweep:
                continue
            parameters = list(sweep.values)
            place = coordinates(record)
            held = [f"{name}={place[name]}" for name in parameters[:-2]]
            title = ", ".join([sweep.of, *held])
            sweeps[title, tuple(parameters[-2:])].append(method)
        return {key: methods for key, methods in sweeps.items() if len(methods) > 1}


def _panels_of(whole: Grid) -> charts.Panels:
    """Give a panel for each metric that has a value."""
    panels = {}
    is_by_ratio = whole.arrangement.columns[-1].rpartition(".")[2] in RATIOS
    for grid in whole.per_metric():
        title = "" if METRICS in whole.arrangement.axes else value_title(grid)
        means = grid.means()
        if not means.empty:
            band = bands(grid) if _has_bands(whole.arrangement) else None
            panels[title] = charts.Panel(means, band, is_by_ratio)
    if not panels:
        raise NotStored("No method has a value to draw.")
    return panels


def _correlations_of(whole: Grid) -> list[correlation.Panel]:
    """Give a panel for each metric and fact that have a point."""
    panels = []
    is_gain = whole.arrangement.shown == GAIN
    for grid in whole.per_metric():
        facts, values = facts_and_values(grid)
        y_title = "" if METRICS in whole.arrangement.axes else value_title(grid)
        for fact, of_fact in facts.items():
            drawn = values[of_fact.notna()].dropna(axis=1, how="all")
            series = [correlation.Series(name, values[name], _in_figures(of_fact, values[name])) for name in drawn]
            x_title = grid.arrangement.labels.get(fact, FACT_AXIS_TITLES[fact])
            if series:
                panels.append(correlation.Panel(x_title, y_title, of_fact, series, fact in RATIOS, is_gain))
    if not panels:
        raise NotStored("No data set has both the fact and a value to draw.")
    return panels


def _in_figures(facts: pd.Series, values: pd.Series) -> str:
    found = spearman(facts, values)
    return f"ρ = {number_text(found.rho, '.2f')}, {p_statement(found.p)}" if found else ""


def _has_bands(chart: Arrangement) -> bool:
    return chart.draw == "lines" and chart.shown == SCORE


def _caption(grid: Grid, on_the_drawing: str | None) -> str:
    chart = grid.arrangement
    averaged_over = " and over ".join(grid.averaged_over())
    on_the_mean = f"Mean over {averaged_over}." if averaged_over else None
    return sentences(f"{chart.title}.", on_the_mean, on_the_drawing, *notes_on_grid(grid), *chart.notes)


def _axis_title(grid: Grid, axes: Sequence[str]) -> str:
    """The names of the axes whose values do not speak for themselves."""
    named = [axis for axis in axes if axis not in (METHODS, DATASETS, METRICS)]
    return ", ".join(grid.arrangement.labels.get(axis, axis_title(grid, axis) or _in_words(axis)) for axis in named)


def _in_words(axis: str) -> str:
    """Write a key as a reader would: `learner.max_depth` is the "max depth of the learner"."""
    if axis in CONDITION_TITLES:
        return CONDITION_TITLES[axis]
    parts = re.sub(r"s?\.(\d+)", r" \1", axis).replace("_", " ").split(".")
    owners = [part if part[-1:].isdecimal() else f"the {part}" for part in reversed(parts[:-1])]
    return " of ".join([parts[-1], *owners])


class _DatasetGallery:
    """The pictures of one data set, from its stored predictions.

    The summary's run is held to one value of each condition, because a mean of their curves would be no model's.
    """

    def __init__(
        self,
        by_auc: Summary,
        dataset: str,
        collection: PictureCollection,
        most_overlaid: int,
        declared: Arrangement | None = None,
    ) -> None:
        self.run = by_auc.run
        self.declared = declared
        self.dataset = dataset
        self.collection = collection
        self.record = self.run.datasets[dataset]
        self.is_only_dataset = len(by_auc.datasets) == 1
        ranks = by_auc.ranks(dataset)
        best = sorted(ranks, key=lambda method: ranks[method])[:most_overlaid]
        self.methods = [method for method in ranks if method in best]
        held = [f"{name} {self.run.facet[name]}" for name in self.run.conditions]
        self.condition = f"At {listing(held)}." if held else None
        cut = f"Of {len(ranks)} methods, the {len(best)} with the best AUC." if len(best) < len(ranks) else None
        self.scope = sentences(cut, self.condition)

    def pictures(self, metrics: Sequence[str], detail: bool) -> Iterator[Picture]:
        if not self.methods:
            return
        yield self.ranking_curves()
        if detail or self.is_only_dataset or "confusion" in metrics:
            yield self._confusion()
        if self._probabilities_matter(metrics):
            yield from self.reliability()
        yield from self._cost()
        yield from self._kappa_error()

    def ranking_curves(self) -> Picture:
        names = self.record.classes
        if len(names) == 2:
            classes = {1: ""}
            caption = f"ROC and precision-recall curves on {self.dataset}, averaged over the splits."
        else:
            by_size = np.argsort(self.record.counts, kind="stable")
            rarest = sorted(by_size[:MOST_CLASSES_DRAWN].tolist())
            classes = {number: names[number] for number in rarest}
            which = "class" if len(rarest) == len(names) else f"of the {len(rarest)} rarest classes"
            caption = (
                f"Curves of each {which} against the rest on {self.dataset}, averaged over the splits that test it."
            )
        return self._of_predictions("curves", caption, partial(curves.ranking_curves, classes=classes), self.methods)

    def _confusion(self) -> Picture:
        matrices = {method: confusion(self.run, self.dataset, method) for method in self.methods}
        classes = self.record.classes
        if len(classes) == 2:
            matrices = {method: matrix[::-1, ::-1] for method, matrix in matrices.items()}  # the positive class first
            draw = partial(confusion_matrices, true=["Actual +", "Actual −"], predicted=["Pred. +", "Pred. −"])
            reading = f"+ is '{self.record.positive}'."
        else:
            draw = partial(confusion_matrices, true=classes, predicted=classes)
            reading = "A row is the true class, and a column the predicted one."
        what = "Confusion counts per repeat, shaded by their share of the true class."
        caption = sentences(what, reading, self.scope)
        return self.collection.add(f"confusion-{self.dataset}", caption, draw, lambda: matrices)

    def _probabilities_matter(self, metrics: Sequence[str]) -> bool:
        """Whether to draw reliability curves. Each figure takes time, so a benchmark that only ranks gets none."""
        has_their_metric = any(KNOWN_METRICS[name].needs_probabilities for name in metrics if name in KNOWN_METRICS)
        calibrates = any(self._setting(method, "calibration") for method in self.methods)
        return self.is_only_dataset or has_their_metric or calibrates or self.run.costs(self.dataset) is not None

    def reliability(self) -> Iterator[Picture]:
        kinds = {}
        for method in self.methods:
            outcome = self.run.first_outcome(self.dataset, method)
            if outcome and outcome.predictions:
                kinds[method] = outcome.predictions.kind
        drawn = [method for method, kind in kinds.items() if kind == "probabilities"]
        others = [method for method in kinds if method not in drawn]
        if drawn:
            left_out = f"Left out, as their scores are votes or margins: {listing(others)}." if others else None
            what = f"Reliability on {self.dataset}, in {curves.RELIABILITY_BINS} bins of equally many test rows."
            caption = sentences(what, "A well calibrated method lies on the diagonal.", left_out)
            yield self._of_predictions("reliability", caption, curves.reliability_curves, drawn)

    def _cost(self) -> Iterator[Picture]:
        costs = self.run.costs(self.dataset)
        if costs is not None and len(costs) == 2:
            order = "Rows come in the order of what flagging each is expected to save."
            caption = sentences(
                "Cost curves, from flagging no row to flagging all. A dot is the method's own decision.",
                order if self.record.cost_columns else None,
            )
            yield self._of_predictions("cost", caption, partial(curves.cost_curves, costs=costs.tolist()), self.methods)

    def _kappa_error(self) -> Iterator[Picture]:
        measured = {method: self._cells_with_pairs(method) for method in self.methods}
        ensembles = {method: cells for method, cells in measured.items() if cells}

        def pairs() -> dict[str, np.ndarray]:
            return {
                method: np.vstack([self.run.outcome(cell).arrays[KAPPA_AND_ERROR] for cell in cells])
                for method, cells in ensembles.items()
            }

        if ensembles:
            what = "Kappa-error diagram, on the test rows of all splits. Pairs to the left differ more."
            caption = sentences(what, self.scope)
            yield self.collection.add(f"kappa-error-{self.dataset}", caption, kappa_error_diagram, pairs)

    def _cells_with_pairs(self, method: str) -> list[int]:
        cells = self.run.positions.get((self.dataset, method), ())
        return [cell for cell in cells if "pairwise_kappa" in self.run.details[cell]]

    def _of_predictions(
        self, name: str, caption: str, draw: Callable[[curves.ByMethod], Figure], methods: list[str]
    ) -> Picture:
        name = f"{name}-{self.dataset}"
        caption = sentences(caption, self.scope)
        labels = short_labels(self.run)
        learners = {coordinates(self.run.methods[method]).get("learner") for method in methods}
        learner = learners.pop() if len(learners) == 1 else None
        if learner and not labels and len(methods) > 1:
            labels = short_labels(self.run.where({"learner": learner}))
            caption = sentences(caption, f"The learner is {learner}.")
        if self.declared:
            name = self.declared.name if self.is_only_dataset else f"{self.declared.name}-{self.dataset}"
            caption = sentences(f"{self.declared.title}.", caption, *self.declared.notes)
            labels |= self.declared.labels
        names = [labels.get(method, method) for method in methods]
        if len(set(names)) < len(names):
            names = methods

        def predictions() -> curves.ByMethod:
            return {name: self.run.predictions(self.dataset, each) for name, each in zip(names, methods, strict=True)}

        return self.collection.add(name, caption, draw, predictions)

    def _setting(self, method: str, key: str) -> object:
        return self.run.methods[method].method.get(key)
