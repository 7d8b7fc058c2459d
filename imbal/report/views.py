"""The pictures of rows in two dimensions: the data sets, what samplers make of one, and decision boundaries."""

from collections.abc import Sequence
from functools import partial

from imbal.analysis.summaries.selection import short_labels
from imbal.errors import listing
from imbal.report.figures import scatter
from imbal.report.pictures import Picture, PictureCollection
from imbal.results.outcomes import MOST_ROWS_AS_THEY_ARE, Boundary, SampleView
from imbal.results.run import NotStored, Run, coordinates
from imbal.tables.blocks import sentences
from imbal.tables.runs.facts import made_up_note

MOST_PANELS = 15  # of samplers or methods
ON_PROJECTIONS = "Up to 1,500 rows, on their first two principal components."


class Views:
    """Names these pictures of a run. Under conditions, they are of the first value of each."""

    def __init__(self, run: Run, collection: PictureCollection) -> None:
        self.run = run.where({name: values[0] for name, values in run.conditions.items()})
        self.collection = collection
        held = [f"{name} {self.run.facet[name]}" for name in run.conditions]
        self.condition = f"At {listing(held)}." if held else None

    def datasets(self, name: str, opening: str, datasets: Sequence[str], labels: dict[str, str]) -> Picture:
        run = self.run

        def views() -> list[scatter.View]:
            return [
                scatter.View(labels.get(each, each), *run.view(each), run.datasets[each].feature_names)
                for each in datasets
            ]

        draw = partial(scatter.datasets, classes=self._shared_class_names(datasets))
        collection = self.collection.shared_along([*run.method_axes, *run.conditions])
        return collection.add(name, sentences(opening, self._on_the_rows(datasets)), draw, views)

    def samples(self, dataset: str, methods: Sequence[str], labels: dict[str, str]) -> dict[str, SampleView]:
        """Give the stored view of each distinct sampler, under its name in a grid, or else its first method's."""
        samples: dict[str, SampleView] = {}
        seen = []
        for method in methods:
            about = self.run.methods[method]
            sampler = about.method.get("sampler")
            outcome = self.run.first_outcome(dataset, method) if sampler and sampler not in seen else None
            if outcome and outcome.view:
                seen.append(sampler)
                name = coordinates(about).get("sampler", method)
                name = labels.get(name, name)
                samples.setdefault(f"{name} (fell back)" if "fallback" in outcome.details else name, outcome.view)
        return samples

    def samplers(self, name: str, opening: str, dataset: str, samples: dict[str, SampleView]) -> Picture:
        about = self.run.datasets[dataset]
        what = f"What each sampler makes of the first training fold of {dataset}."
        caption = sentences(
            opening, what, _on_the_cut(samples, "samplers"), self.condition, self._on_the_rows([dataset])
        )
        draw = partial(scatter.samples, classes=about.classes, features=about.feature_names)
        why_none = "No sampler's rows are stored. Choose methods with a sampler, or run the config again."
        return self.collection.shared_along(["learner"]).add(name, caption, draw, lambda: _first(samples, why_none))

    def stored_boundaries(self, dataset: str, methods: Sequence[str], labels: dict[str, str]) -> dict[str, Boundary]:
        labels = short_labels(self.run) | labels
        outcomes = {labels.get(method, method): self.run.first_outcome(dataset, method) for method in methods}
        found = {title: Boundary.among(outcome.arrays) for title, outcome in outcomes.items() if outcome}
        return {title: boundary for title, boundary in found.items() if boundary}

    def boundaries(self, name: str, opening: str, dataset: str, boundaries: dict[str, Boundary]) -> Picture:
        about = self.run.datasets[dataset]
        what = f"Each method's decision boundary on {dataset}, fitted on the first training fold, with all rows."
        caption = sentences(opening, what, _on_the_cut(boundaries, "methods"), self.condition)
        why_none = "No boundary is stored. Run the config again."
        if not about.feature_names:
            why_none = "A boundary is drawn only for data of two numeric features."

        def gather() -> tuple[dict[str, Boundary], scatter.View]:
            return _first(boundaries, why_none), scatter.View("", *self.run.view(dataset), about.feature_names)

        draw = partial(scatter.boundaries, classes=about.classes)
        return self.collection.add(name, sentences(caption, self._on_the_rows([dataset])), draw, gather)

    def _on_the_rows(self, datasets: Sequence[str]) -> str:
        records = [self.run.datasets[name] for name in datasets]
        as_they_are = [about for about in records if about.feature_names]
        on_projections = f"Without a scale: {ON_PROJECTIONS.lower()}" if as_they_are else ON_PROJECTIONS
        is_cut = any(max(about.counts) > MOST_ROWS_AS_THEY_ARE // len(about.counts) for about in as_they_are)
        return sentences(
            on_projections if len(as_they_are) < len(records) else None,
            f"Of large classes, a sample is drawn: up to {MOST_ROWS_AS_THEY_ARE:,} rows in all." if is_cut else None,
            made_up_note(self.run, datasets),
        )

    def _shared_class_names(self, datasets: Sequence[str]) -> Sequence[str]:
        """The names that one legend can give the classes of all these data sets, if any."""
        class_lists = {tuple(self.run.datasets[dataset].classes) for dataset in datasets}
        if len(class_lists) == 1:
            return class_lists.pop()
        return ["negative", "positive"] if all(len(classes) == 2 for classes in class_lists) else []


def _first(panels: dict, why_none: str) -> dict:
    if not panels:
        raise NotStored(why_none)
    return dict(list(panels.items())[:MOST_PANELS])


def _on_the_cut(panels: dict, what: str) -> str | None:
    return f"Of {len(panels)} {what}, the first {MOST_PANELS}." if len(panels) > MOST_PANELS else None
