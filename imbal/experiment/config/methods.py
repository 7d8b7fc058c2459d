"""The `methods` section: a row of the tables for each entry, or for each value of its sweep."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from imbal.datasets.spec import as_list
from imbal.experiment.config.document import Place, Problem
from imbal.experiment.config.imports import Importer
from imbal.experiment.config.parts import Builder
from imbal.experiment.config.variants import MOST_VARIANTS, as_mapping, shown, variants


@dataclass(frozen=True)
class Method:
    label: str
    place: Place
    estimator: Any = None  # unfitted; None for a row that is derived from others
    resolved: Any = None
    needs: frozenset[str] = frozenset()
    code: str = ""
    sweep: dict[str, Any] | None = None
    only: list[str] = field(default_factory=list)
    best_of: list[str] = field(default_factory=list)

    def runs_on(self, dataset: str) -> bool:
        return self.estimator is not None and (not self.only or dataset in self.only)

    def described(self) -> dict[str, Any]:
        about = {"method": self.resolved, "sweep": self.sweep, "only": self.only, "best_of": self.best_of}
        return {"label": self.label} | {key: value for key, value in about.items() if value}


def build_methods(section: Any, importer: Importer) -> tuple[list[Method], list[Problem]]:
    section = _without_numpy(section)
    if isinstance(section, list) and all(isinstance(name, str) for name in section):
        section = {name: name for name in section}
    if not isinstance(section, dict) or not section:
        return [], [Problem(("methods",), "must give each method a label, as in `CART: cart`.")]
    methods: dict[str, Method] = {}
    problems = []
    for label, entry in section.items():
        try:
            for method in _rows(str(label), as_mapping(entry), importer):
                if methods.setdefault(method.label, method) is not method:
                    raise Problem(method.place, f"two rows are labelled '{method.label}'. Change or remove one.")
                if len(methods) > MOST_VARIANTS:
                    return [], [Problem(("methods",), f"over the limit of {MOST_VARIANTS:,} methods. Split it up.")]
        except Problem as problem:
            problems.append(problem)
    return list(methods.values()), problems


def _without_numpy(value: Any) -> Any:
    """Python callers write grids with `np.arange` and the like."""
    if isinstance(value, dict):
        return {key: _without_numpy(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_without_numpy, value))
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _rows(label: str, entry: Any, importer: Importer) -> Iterator[Method]:
    place = ("methods", label)
    if not label.strip() or not isinstance(entry, dict):
        raise Problem(place, "needs a label and what the method is, as in `CART: cart`.")
    if "best_of" in entry:
        if len(entry) > 1 or not entry["best_of"]:
            raise Problem(place, "best_of stands alone, with the labels of other methods.")
        yield Method(label, place, best_of=list(map(str, as_list(entry["best_of"]))))
        return
    only = list(map(str, as_list(entry.get("only", []))))
    base = {key: value for key, value in entry.items() if key not in ("only", "sweep")}
    for chosen, varied in variants(base, entry["sweep"], (*place, "sweep")) if "sweep" in entry else [({}, base)]:
        builder = Builder(importer)
        part = builder.method(varied, place)
        values = ", ".join(f"{name}={shown(value)}" for name, value in chosen.items())
        sweep = {"of": label, "values": chosen} if chosen else None
        needs, code = frozenset(builder.needs), "".join(sorted(builder.code))
        yield Method(f"{label} ({values})" if chosen else label, place, *part, needs, code, sweep, only)
