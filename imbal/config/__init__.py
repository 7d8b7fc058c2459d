"""A config, checked whole before any work is done."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from imbal.config.claims import Claim
from imbal.config.document import Document, Place, Problem, read_document
from imbal.config.methods import Method, build_methods
from imbal.config.schema import Conditions, DatasetEntry, Protocol, Settings
from imbal.config.shipped import find_config
from imbal.config.tables import DeclaredFigure, DeclaredTable, declaration_problems
from imbal.errors import suggest
from imbal.foreign.fingerprints import Code
from imbal.foreign.importing import Importer
from imbal.methods.parameters import plain
from imbal.metrics import ALWAYS_STORED, METRICS, Metric, users_metric
from imbal.results.measures import GROUPS, MEASURES


@dataclass(frozen=True)
class Config:
    document: Document
    settings: Settings
    methods: list[Method]
    stored_metrics: dict[str, Metric]  # those that scores.csv has a column for
    code: Code  # that it imports


def load_config(source: str | Path | Mapping[str, Any] | Document) -> Config:
    """From a file, a shipped config's name, or a mapping with a file's keys."""
    if isinstance(source, Mapping | Document):
        document, name = source if isinstance(source, Document) else Document(dict(source)), "experiment"
    else:
        path = find_config(source)
        document, name = read_document(path), path.stem
    if not isinstance(document.data, dict):
        raise document.error([Problem((), "a config has the keys datasets and methods. `imbal init` writes one.")])
    data = {"name": name} | {k: v for k, v in document.data.items() if v is not None or k not in Settings.model_fields}
    importer = Importer(document.folder)
    methods, problems = build_methods(data, importer)
    try:
        settings = _with_cost(Settings.model_validate(plain(data)))
    except ValidationError as error:
        raise document.error([*map(_problem, error.errors()), *problems]) from None
    metrics = _stored_metrics(settings, importer, problems)
    if problems := problems or list(_unknown_labels(settings, methods)):
        raise document.error(problems)
    return Config(document, settings, methods, metrics, importer.code)


def _with_cost(settings: Settings) -> Settings:
    has_costs = settings.costs or all(entry.costs for entry in settings.datasets)
    if not has_costs or "cost" in settings.metrics:
        return settings
    return settings.model_copy(update={"metrics": [*settings.metrics, "cost"]})


def _stored_metrics(settings: Settings, importer: Importer, problems: list[Problem]) -> dict[str, Metric]:
    shown = [name for layout in (*settings.tables, *settings.figures) for name in layout.metrics]
    named = [*settings.metrics, *shown, *(claim.metric for claim in settings.claims)]
    named += ["cost"] if any(entry.costs for entry in settings.datasets) else []
    metrics = ALWAYS_STORED | {name: METRICS[name] for name in named if name in METRICS}
    for number, name in enumerate(settings.metrics):
        try:
            metrics |= {name: users_metric(name, importer.function(name))} if "." in name else {}
        except ValueError as error:
            problems.append(Problem(("metrics", number), str(error)))
    return metrics


def _problem(error: Any) -> Problem:
    place = error["loc"]
    if error["type"] == "extra_forbidden":
        sections: dict[str, Any] = {"datasets": DatasetEntry, "protocol": Protocol, "claims": Claim}
        sections |= {"tables": DeclaredTable, "figures": DeclaredFigure, "conditions": Conditions}
        section = next((sections[key] for key in reversed(place[:-1]) if key in sections), Settings)
        return Problem(place, f"unknown key '{place[-1]}'. {suggest(place[-1], section.model_fields)}")
    if error["type"] == "missing":
        return Problem(place[:-1], f"the key '{place[-1]}' is missing. Add it.")
    if error["type"] == "value_error":
        message = error["msg"].removeprefix("Value error, ")
        return Problem(place, message if message[-1] in ".?" else message + ".")
    wanted = "must be a mapping of keys to values" if error["type"] == "model_type" else error["msg"]
    return Problem(place, f"{wanted.replace('Input should', 'must')}, not {str(error['input'])[:60]!r}.")


def _unknown_labels(settings: Settings, methods: list[Method]) -> Iterator[Problem]:
    computed = [method.label for method in methods if not method.best_of]
    for method in methods:
        yield from unknown_names(method.best_of, computed, "method", (*method.place, "best_of"))
    labels = [method.label for method in methods]
    for number, claim in enumerate(settings.claims):
        for key in ("method", "beats"):
            yield from unknown_names(getattr(claim, key), labels, "method", ("claims", number, key))
    yield from _unknown_in_tables(settings, methods)


def _unknown_in_tables(settings: Settings, methods: list[Method]) -> Iterator[Problem]:
    declarations = [
        ((key, n), declared) for key in ("tables", "figures") for n, declared in enumerate(getattr(settings, key))
    ]
    sweeps = [method.sweep for method in methods if method.sweep]
    labels = [*(method.label for method in methods), *(sweep["of"] for sweep in sweeps)]
    axes = [name for sweep in sweeps for name in ("sweep", *sweep["values"])]
    axes += [*settings.conditions.levels, *(["sampler", "learner"] if settings.grid else [])]
    metrics = [*MEASURES, *GROUPS, *(name for name in settings.metrics if "." in name)]
    yield from declaration_problems(declarations, labels, metrics, axes)
    for number, table in enumerate(settings.tables):
        if table.baseline:
            yield from unknown_names([table.baseline], labels, "method", ("tables", number, "baseline"))


def unknown_names(names: Sequence[str], known: Sequence[str], what: str, place: Place) -> Iterator[Problem]:
    for name in names:
        if name not in known:
            yield Problem(place, f"this config has no {what} '{name}'. {suggest(name, known)}")
