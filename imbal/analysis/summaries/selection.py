"""The part of the results that a user asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from imbal.errors import InputError, suggest
from imbal.results.axes import FACT_AXIS_TITLES, SPELLINGS, datasets_named
from imbal.results.facts import FactAxis, why_none_has
from imbal.results.run import Run, coordinates


@dataclass(frozen=True)
class Selection:
    """The methods and data sets to show, in this order. By default, all."""

    methods: Sequence[str] = ()
    datasets: Sequence[str] = ()

    def methods_of(self, run: Run) -> list[str]:
        named = (label for name in self.methods for label in labels_named(run, name))
        return list(dict.fromkeys(named if self.methods else run.methods))

    def datasets_of(self, run: Run) -> list[str]:
        named = (found for name in self.datasets for found in datasets_named(name, run.datasets))
        return list(dict.fromkeys(named if self.datasets else run.datasets))

    def among(self, runs: Sequence[Run], baseline: str | None = None) -> list[Run]:
        """The runs that have something to show. A name that none of them has is an error."""
        for name in (*self.methods, *filter(None, [baseline])):
            if not any(labels_named(run, name) for run in runs):
                known = [label for run in runs for label in run.methods]
                raise InputError(f"these results have no method '{name}'. {suggest(name, known)}")
        datasets = [name for run in runs for name in run.datasets]
        unknown = [name for name in self.datasets if not datasets_named(name, datasets)]
        if unknown:
            raise InputError(f"these results have no data set '{unknown[0]}'. {suggest(unknown[0], datasets)}")
        found = [run for run in runs if self.methods_of(run) and self.datasets_of(run)]
        if found:
            return found
        raise InputError("no experiment has both these methods and these data sets. Name others, or fewer.")


def labels_named(run: Run, name: str) -> list[str]:
    """The method with this label, or else all that have it as their sampler, learner or sweep."""
    if name in run.methods:
        return [name]
    places = {label: coordinates(about) for label, about in run.methods.items()}
    return [label for label, at in places.items() if name in (at.get("sampler"), at.get("learner"), at.get("sweep"))]


def baseline_in(run: Run, name: str | None, methods: Sequence[str]) -> str | None:
    """The one method that the name stands for. A sampler's name is enough among the methods of one learner."""
    labels = labels_named(run, name) if name else []
    if len(labels) > 1:
        labels = [label for label in labels if label in methods]
    return labels[0] if len(labels) == 1 else None


def short_labels(run: Run) -> dict[str, str]:
    """For one learner of a grid, each method by its sampler alone, and the reverse, if that tells them apart."""
    free = {"sampler", "learner"} - run.facet.keys()
    if len(free) != 1:
        return {}
    [axis] = free
    labels = {label: coordinates(about).get(axis, label) for label, about in run.methods.items()}
    return labels if len(set(labels.values())) == len(labels) else {}


def baselines_of(run: Run, name: str, within: str | None) -> dict[str, str]:
    """Give each method's baseline. If `name` is a sampler or a learner, it is the method that differs only in that.

    Where methods compete along the axis `within`, a method's label stands for its value on that axis.
    """
    places = {label: coordinates(about) for label, about in run.methods.items()}
    if within in places.get(name, {}):
        name = places[name][str(within)]
    candidates = labels_named(run, name)
    if len(candidates) == 1:
        return dict.fromkeys(places, candidates[0])
    shared = {label: {axis: at for axis, at in places[label].items() if at != name} for label in candidates}
    matches = {
        method: [label for label in candidates if shared[label].items() <= place.items()]
        for method, place in places.items()
    }
    return {method: labels[0] for method, labels in matches.items() if len(labels) == 1}


def facets(runs: Sequence[Run], by: str | None, selection: Selection | None = None) -> list[Run]:
    """A part of each run for each value of a coordinate, or for each group of the selected data sets by a fact."""
    if by is None:
        return list(runs)
    axis = SPELLINGS.get(by, by)
    parts = [part for run in runs for part in _parts_along(run, axis, selection or Selection())]
    if parts:
        return parts
    fact_axis = FactAxis.read(axis)
    if fact_axis:
        raise InputError(f"--by {by}: {why_none_has(fact_axis.fact)}")
    known = [*(name for run in runs for name in (*run.method_axes, *run.conditions)), *FACT_AXIS_TITLES]
    raise InputError(f"--by {by}: these results have no such coordinate or fact. {suggest(by, known)}")


def _parts_along(run: Run, axis: str, selection: Selection) -> list[Run]:
    fact_axis = run.fact_axis(axis)
    if fact_axis is None:
        return [run.where({axis: value}) for value in run.values_of(axis)]
    groups = fact_axis.groups([run.datasets[name] for name in selection.datasets_of(run) or run.datasets])
    return [run.of_group(fact_axis.fact, label, names) for label, names in groups.items()]
