"""The `methods` and `grid` sections: a row of the tables for each entry, value of a sweep, or pair of the grid."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from imbal.config.document import Place, Problem
from imbal.config.grid import grid_entries, labelled
from imbal.config.parts import Builder
from imbal.config.variants import MOST_VARIANTS, as_mapping, count_variants, shown, variants, without
from imbal.deciding.decision import Decision
from imbal.foreign.importing import Importer
from imbal.methods.parameters import MOST_MEMBERS, plain
from imbal.methods.parts import Need, needs_of
from imbal.methods.recipe import Recipe
from imbal.methods.tuning import Decided
from imbal.methods.wrappers import Densified
from imbal.sections import as_list


@dataclass(frozen=True)
class Method:
    label: str
    place: Place
    recipe: Recipe | None = None  # None for a row that is derived from others
    decision: Decision | None = None
    resolved: Any = None
    sweep: dict[str, Any] | None = None
    coordinates: dict[str, str] = field(default_factory=dict)  # in the grid
    only: list[str] = field(default_factory=list)
    best_of: list[str] = field(default_factory=list)

    @property
    def runnable(self) -> Recipe:
        assert self.recipe is not None
        return self.recipe

    @cached_property
    def needs(self) -> set[Need]:
        return needs_of(self.runnable if self.decision is None else Decided(self.runnable, self.decision))

    @property
    def is_target_only(self) -> bool:
        return all(each.get("train_on") == "target" for each in self.resolved.get("candidates", [self.resolved]))

    def runs_on(self, dataset: str) -> bool:
        return self.recipe is not None and (not self.only or dataset in self.only)

    def described(self) -> dict[str, Any]:
        about = {"method": self.resolved, "sweep": self.sweep, "coordinates": self.coordinates}
        about |= {"only": self.only, "best_of": self.best_of}
        return {"label": self.label} | {key: value for key, value in about.items() if value}


def build_methods(config: dict[str, Any], importer: Importer) -> tuple[list[Method], list[Problem]]:
    builder, methods, problems = Builder(importer), dict[str, Method](), []
    try:
        entries = _entries(plain(config.get("methods")), plain(config.get("grid")), builder)
    except Problem as problem:
        return [], [problem]
    for label, entry, place, coordinates in entries:
        try:
            for method in _rows(label, as_mapping(entry), place, builder):
                if method.label in methods:
                    raise Problem(place, f"two rows are labelled '{method.label}'. Change or remove one.")
                methods[method.label] = replace(method, coordinates=coordinates)
                if len(methods) > MOST_VARIANTS:
                    return [], [Problem(place[:1], f"over the limit of {MOST_VARIANTS:,} methods. Split it up.")]
        except Problem as problem:
            problems.append(problem)
    return list(methods.values()), problems


def _entries(section: Any, grid: Any, builder: Builder) -> list[tuple[str, Any, Place, dict[str, str]]]:
    if section is None and grid is None:
        raise Problem((), "the key 'methods' is missing. Add it.")
    own = {} if section is None else labelled(section, ("methods",), "method", "CART: cart")
    entries: list = [(label, entry, ("methods", label), {}) for label, entry in own.items()]
    return entries if grid is None else entries + list(grid_entries(grid, builder))


def _rows(label: str, entry: Any, place: Place, builder: Builder) -> Iterator[Method]:
    if not label.strip() or not isinstance(entry, dict):
        raise Problem(place, "needs a label and what the method is, as in `CART: cart`.")
    if "best_of" in entry:
        if len(entry) > 1 or not entry["best_of"]:
            raise Problem(place, "best_of stands alone, with the labels of other methods.")
        yield Method(label, place, best_of=list(map(str, as_list(entry["best_of"]))))
        return
    only, base = list(map(str, as_list(entry.get("only", [])))), without(entry, "only", "sweep")
    if "sweep" not in entry:
        builder.combinations = 1
        yield replace(_method(label, base, place, builder), only=only)
        return
    builder.combinations = count_variants(entry["sweep"], (*place, "sweep"))
    for chosen, varied in variants(base, entry["sweep"], (*place, "sweep")):
        values = ", ".join(f"{name}={shown(value)}" for name, value in chosen.items())
        method = _method(f"{label} ({values})", varied, place, builder)
        yield replace(method, only=only, sweep={"of": label, "values": chosen})


def _method(label: str, entry: dict[str, Any], place: Place, builder: Builder) -> Method:
    built, decision = builder.undecided(entry, place)
    if (members := built.made.members(ratio=1)) > MOST_MEMBERS:
        raise Problem(place, f"has {members:,} members in all, over the limit of {MOST_MEMBERS:,}. Lower a size.")
    recipe = Densified(built.made) if "dense" in needs_of(built.made) else built.made
    return Method(label, place, recipe, decision, built.resolved)
