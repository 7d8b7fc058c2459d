"""A config, checked whole before any work is done."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from imbal.errors import suggest
from imbal.experiment.config.claims import Claim
from imbal.experiment.config.document import Document, Place, Problem, read_document
from imbal.experiment.config.imports import Importer
from imbal.experiment.config.methods import Method, build_methods
from imbal.experiment.config.schema import DatasetEntry, Protocol, Settings
from imbal.experiment.config.tables import DeclaredFigure, DeclaredTable, declaration_problems
from imbal.experiment.shipped import find_config
from imbal.results.measures import GROUPS, MEASURES


@dataclass(frozen=True)
class Config:
    document: Document
    settings: Settings
    methods: list[Method]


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
    methods, problems = build_methods(data["methods"], Importer(document.folder)) if "methods" in data else ([], [])
    try:
        settings = Settings.model_validate(data)
    except ValidationError as error:
        raise document.error([*map(_problem, error.errors()), *problems]) from None
    if problems := problems or list(_unknown_labels(settings, methods)):
        raise document.error(problems)
    return Config(document, settings, methods)


def _problem(error: Any) -> Problem:
    place = error["loc"]
    if error["type"] == "extra_forbidden":
        sections: dict[str, Any] = {"datasets": DatasetEntry, "protocol": Protocol, "claims": Claim}
        sections |= {"tables": DeclaredTable, "figures": DeclaredFigure}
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
    yield from declaration_problems(declarations, labels, [*MEASURES, *GROUPS, *settings.metrics], axes)
    for number, table in enumerate(settings.tables):
        if table.baseline:
            yield from unknown_names([table.baseline], labels, "method", ("tables", number, "baseline"))


def unknown_names(names: Sequence[str], known: Sequence[str], what: str, place: Place) -> Iterator[Problem]:
    for name in names:
        if name not in known:
            yield Problem(place, f"this config has no {what} '{name}'. {suggest(name, known)}")
