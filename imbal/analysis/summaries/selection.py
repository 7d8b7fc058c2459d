"""The part of the results that a user asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from imbal.errors import InputError, suggest
from imbal.results.axes import SPELLINGS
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
        return [name for name in dict.fromkeys(self.datasets or run.datasets) if name in run.datasets]

    def among(self, runs: Sequence[Run], baseline: str | None = None) -> list[Run]:
        """The runs that have something to show. A name that none of them has is an error."""
        for name in (*self.methods, *filter(None, [baseline])):
            if not any(labels_named(run, name) for run in runs):
                known = [label for run in runs for label in run.methods]
                raise InputError(f"these results have no method '{name}'. {suggest(name, known)}")
        datasets = [name for run in runs for name in run.datasets]
        unknown = [name for name in self.datasets if name not in datasets]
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


def facets(runs: Sequence[Run], by: str | None) -> list[Run]:
    """A part of each run for each value of a coordinate."""
    if by is None:
        return list(runs)
    axis = SPELLINGS.get(by, by)
    parts = [run.where({axis: value}) for run in runs for value in run.values_of(axis)]
    if parts:
        return parts
    known = [name for run in runs for name in axes_of(run)]
    mend = suggest(by, known) if known else "It takes a config with a grid, a sweep or conditions."
    raise InputError(f"--by {by}: these results have no such coordinate. {mend}")


def axes_of(run: Run) -> list[str]:
    of_methods = [axis for about in run.methods.values() for axis in coordinates(about)]
    return list(dict.fromkeys([*of_methods, *run.conditions]))
