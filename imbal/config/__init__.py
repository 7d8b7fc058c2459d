"""A config, checked whole before any work is done."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from imbal.config.document import Document, Place, Problem, read_document, unknown_names
from imbal.config.expansion import expanded
from imbal.config.including import with_included_files
from imbal.config.methods import Method, build_methods
from imbal.config.schema import Settings
from imbal.config.shipped import find_config
from imbal.config.variants import without
from imbal.datasets.synthetic_settings import SYNTHETIC
from imbal.errors import InputError, listing
from imbal.foreign.fingerprints import Code
from imbal.foreign.importing import Importer
from imbal.methods.parameters import plain
from imbal.metrics import ALWAYS_STORED, METRICS, Metric, users_metric
from imbal.results import axes
from imbal.results.facts import FactAxis
from imbal.results.measures import DIVERSITY, GROUPS, MEASURES
from imbal.sections import violations


@dataclass(frozen=True)
class Config:
    document: Document
    settings: Settings
    methods: list[Method]
    stored_metrics: dict[str, Metric]  # those that scores.csv has a column for
    code: Code  # that it imports

    @property
    def asks_for_diversity(self) -> bool:
        """Whether a run is to compare each ensemble's members, which cannot be done afterwards."""
        return any(name in ("diversity", *DIVERSITY) for name in _metrics_named(self.settings))


def load_config(source: str | Path | Mapping[str, Any] | Document) -> Config:
    """Read and check a file, a shipped config by its name, or a mapping with a file's keys."""
    document, default_name = _document_and_name(source)
    if not isinstance(document.data, dict):
        raise document.error([Problem((), "a config has the keys datasets and methods. `imbal init` writes one.")])
    document = expanded(with_included_files(document))
    empty = [key for key in Settings.model_fields if document.data.get(key) is None]  # an unknown one is reported
    data = {"name": default_name} | without(document.data, *empty)
    importer = Importer(document.folder)
    methods, problems = build_methods(data, importer)
    try:
        settings = _with_cost(Settings.model_validate(plain(data)))
    except ValidationError as errors:
        in_settings = [Problem(*violation) for violation in violations(errors, Settings)]
        raise document.error(in_settings + problems) from None
    metrics = _stored_metrics(settings, importer, problems)
    if not problems:  # a method that could not be built would count as an unknown label too
        problems = list(_unknown_labels(settings, methods))
    if problems:
        raise document.error(problems)
    return Config(document, settings, methods, metrics, importer.code)


def _document_and_name(source: str | Path | Mapping[str, Any] | Document) -> tuple[Document, str]:
    if isinstance(source, Document):
        return source, "experiment"
    if isinstance(source, Mapping):
        return Document(dict(source)), "experiment"
    path = find_config(source)
    return read_document(path), path.stem


def _with_cost(settings: Settings) -> Settings:
    """Add the metric `cost` if every data set has costs."""
    has_costs = settings.costs or all(entry.costs for entry in settings.datasets)
    if not has_costs or "cost" in settings.metrics:
        return settings
    return settings.model_copy(update={"metrics": [*settings.metrics, "cost"]})


def _metrics_named(settings: Settings) -> list[str]:
    in_layouts = [name for layout in (*settings.tables, *settings.figures) for name in layout.metrics]
    return [*settings.metrics, *in_layouts, *(claim.metric for claim in settings.claims)]


def _stored_metrics(settings: Settings, importer: Importer, problems: list[Problem]) -> dict[str, Metric]:
    """Collect each metric that the config names anywhere. One that cannot be imported is added to `problems`."""
    named = _metrics_named(settings)
    if any(entry.costs for entry in settings.datasets):
        named.append("cost")
    metrics = ALWAYS_STORED | {name: METRICS[name] for name in named if name in METRICS}
    for number, name in enumerate(settings.metrics):
        if "." not in name:
            continue
        try:
            metrics[name] = users_metric(name, importer.function(name))
        except ValueError as error:
            problems.append(Problem(("metrics", number), str(error)))
    return metrics


def _unknown_labels(settings: Settings, methods: list[Method]) -> Iterator[Problem]:
    computed = [method.label for method in methods if not method.best_of]
    for method in methods:
        yield from unknown_names(method.best_of, computed, "method", (*method.place, "best_of"))
    labels = [method.label for method in methods]
    for number, claim in enumerate(settings.claims):
        yield from unknown_names(claim.method, labels, "method", ("claims", number, "method"))
        yield from unknown_names(claim.beats, labels, "method", ("claims", number, "beats"))
        yield from _unknown_levels(claim.where, settings, ("claims", number, "where"))
    yield from _unknown_in_tables(settings, methods)


def _unknown_levels(where: Mapping[str, float], settings: Settings, place: Place) -> Iterator[Problem]:
    levels = settings.conditions.levels
    yield from unknown_names(where, levels, "condition", place)
    for name in where.keys() & levels.keys():
        if where[name] not in levels[name]:
            yield Problem(place, f"{name} has no level {where[name]:g}. Choose from: {listing(levels[name])}.")


def _unknown_in_tables(settings: Settings, methods: list[Method]) -> Iterator[Problem]:
    """A problem for each name that tables and figures use twice, or that the config does not have."""
    sweeps = [method.sweep for method in methods if method.sweep]
    labels = [method.label for method in methods] + [sweep["of"] for sweep in sweeps]
    labels += [name for method in methods for name in method.coordinates.values()]  # of a grid's samplers and learners
    known_axes = [axes.METHODS, axes.DATASETS, axes.METRICS, axes.FACTS]
    known_axes += [name for sweep in sweeps for name in ("sweep", *sweep["values"])]
    known_axes += settings.conditions.levels
    has_synthetic = any(entry.use == SYNTHETIC for entry in settings.datasets)
    known_facts = [fact for fact in axes.FACT_AXIS_TITLES if has_synthetic or fact not in axes.SETTINGS_ONLY]
    if settings.grid:
        known_axes += ["sampler", "learner"]
    metrics = [*MEASURES, *GROUPS, *(name for name in settings.metrics if "." in name)]
    seen = set()
    for section in ("tables", "figures"):
        for number, declared in enumerate(getattr(settings, section)):
            place = (section, number)
            if declared.name.casefold() in seen:
                yield Problem((*place, "name"), f"two tables or figures are called '{declared.name}'. Rename one.")
            seen.add(declared.name.casefold())
            for side in ("rows", "columns"):
                yield from _unknown_axes(getattr(declared, side), known_axes, known_facts, (*place, side))
            yield from unknown_names(declared.against, known_facts, "fact", (*place, "against"))
            yield from unknown_names(declared.methods, labels, "method", (*place, "methods"))
            yield from unknown_names(declared.metrics, metrics, "metric", (*place, "metrics"))
            if declared.baseline:
                yield from unknown_names([declared.baseline], labels, "method", (*place, "baseline"))


def _unknown_axes(given: list[str], known: list[str], facts: list[str], place: Place) -> Iterator[Problem]:
    for axis in (axis for axis in given if axis not in known):
        try:
            fact_axis = FactAxis.read(axis)
        except InputError as error:
            yield Problem(place, str(error))
        else:
            yield from unknown_names([fact_axis.fact if fact_axis else axis], [*known, *facts], "axis", place)
