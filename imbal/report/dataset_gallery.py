"""The figures of one data set, from its stored predictions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from imbal.analysis.measuring import confusion
from imbal.analysis.summary import Summary
from imbal.errors import listing
from imbal.metrics import METRICS
from imbal.report.drawing import Album, Picture
from imbal.report.figures import curves, views
from imbal.report.figures.confusion import confusion_matrices
from imbal.results.cells import Outcome, SampleView
from imbal.results.run import NotStored, Run, coordinates
from imbal.tables.blocks import sentences

MOST_METHODS_DRAWN = 14
MOST_CLASSES_DRAWN = 12
MOST_SAMPLERS_DRAWN = 15
Draw = Callable[[curves.ByMethod], Figure]


class DatasetGallery:
    def __init__(self, by_auc: Summary, dataset: str, album: Album) -> None:
        """The summary's run is held to one value of each condition: a mean of their curves would be no model's."""
        self.run, self.dataset, self.album, self.all_methods = by_auc.run, dataset, album, by_auc.methods
        self.about, self.is_alone = self.run.datasets[dataset], len(by_auc.datasets) == 1
        ranks = by_auc.ranks(dataset)
        best = sorted(ranks, key=ranks.__getitem__)[:MOST_METHODS_DRAWN]
        self.methods = [method for method in ranks if method in best]
        held = [f"{name} {self.run.facet[name]}" for name in self.run.conditions]
        self.condition = f"At {listing(held)}." if held else None
        cut = f"Of {len(ranks)} methods, the {len(best)} with the best AUC." if len(best) < len(ranks) else None
        self.scope = sentences(cut, self.condition)

    def pictures(self, metrics: Sequence[str]) -> Iterator[Picture]:
        if self.methods:
            yield self._curves()
            yield self._confusion()
            yield from self._reliability() if self._probabilities_matter(metrics) else ()
            yield from self._cost()

    def samplers(self) -> Iterator[Picture]:
        """A panel per sampler of a grid, and per other method that has one."""
        samples: dict[str, SampleView] = {}
        for method in filter(lambda method: self._setting(method, "sampler"), self.all_methods):
            if (outcome := self._first_outcome(method)) and outcome.view:
                name = coordinates(self.run.methods[method]).get("sampler", method)
                samples.setdefault(f"{name} (fell back)" if "fallback" in outcome.details else name, outcome.view)
        if drawn := dict(list(samples.items())[:MOST_SAMPLERS_DRAWN]):
            cut = f"Of {len(samples)} samplers, the first {len(drawn)}." if len(drawn) < len(samples) else None
            caption = sentences("What each sampler makes of the first training fold.", cut, self.condition)
            yield self.album.add(f"samplers-{self.dataset}", caption, views.samples, drawn, self.about["classes"])

    def _curves(self) -> Picture:
        names, classes, caption = self.about["classes"], {1: ""}, "Curves, averaged over the splits."
        if len(names) > 2:
            rarest = sorted(np.argsort(self.about["counts"], kind="stable")[:MOST_CLASSES_DRAWN].tolist())
            classes = {number: names[number] for number in rarest}
            which = "class" if len(rarest) == len(names) else f"of the {len(rarest)} rarest classes"
            caption = f"Curves of each {which} against the rest, averaged over the splits that test it."
        return self._of_predictions("curves", caption, partial(curves.ranking_curves, classes=classes), self.methods)

    def _confusion(self) -> Picture:
        matrices = {method: confusion(self.run, self.dataset, method) for method in self.methods}
        true = said = self.about["classes"]
        reading = "A row is the true class, and a column the predicted one."
        if len(true) == 2:
            matrices = {method: matrix[::-1, ::-1] for method, matrix in matrices.items()}
            true, said, reading = ["is +", "is −"], ["said +", "said −"], f"+ is '{self.about['positive']}'."
        caption = sentences(
            "Confusion counts per repeat, shaded by their share of the true class.", reading, self.scope
        )
        return self.album.add(f"confusion-{self.dataset}", caption, confusion_matrices, matrices, true, said)

    def _probabilities_matter(self, metrics: Sequence[str]) -> bool:
        """Each figure takes time, so a benchmark that only ranks gets no reliability curves."""
        has_their_metric = any(METRICS[name].needs_probabilities for name in metrics if name in METRICS)
        calibrates = any(self._setting(method, "calibration") for method in self.methods)
        return self.is_alone or has_their_metric or calibrates or self.run.costs(self.dataset) is not None

    def _reliability(self) -> Iterator[Picture]:
        outcomes = {method: self._first_outcome(method) for method in self.methods}
        kinds = {method: first.predictions.kind for method, first in outcomes.items() if first and first.predictions}
        if drawn := [method for method in kinds if kinds[method] == "probabilities"]:
            others = [method for method in kinds if method not in drawn]
            caption = sentences(
                "Reliability: a well calibrated method lies on the diagonal.",
                f"Left out, as their scores are votes or margins: {listing(others)}." if others else None,
            )
            yield self._of_predictions("reliability", caption, curves.reliability_curves, drawn)

    def _cost(self) -> Iterator[Picture]:
        if (costs := self.run.costs(self.dataset)) is not None and len(costs) == 2:
            caption = "Cost curves, from flagging no row to flagging all. A dot is the method's own decision."
            yield self._of_predictions("cost", caption, partial(curves.cost_curves, costs=costs.tolist()), self.methods)

    def _of_predictions(self, name: str, caption: str, draw: Draw, methods: list[str]) -> Picture:
        caption = sentences(caption, self.scope)
        return self.album.add(f"{name}-{self.dataset}", caption, _drawn, draw, self.run, self.dataset, methods)

    def _setting(self, method: str, key: str) -> object:
        return self.run.methods[method].get("method", {}).get(key)

    def _first_outcome(self, method: str) -> Outcome | None:
        try:
            return self.run.outcome(self.run.positions[self.dataset, method][0])
        except (NotStored, KeyError):
            return None


def _drawn(draw: Draw, run: Run, dataset: str, methods: list[str]) -> Figure:
    return draw({method: run.predictions(dataset, method) for method in methods})
