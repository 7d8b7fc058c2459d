"""The `methods` and `grid` sections: a row of the tables for each entry, value of a sweep, or pair of the grid."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from imbal.config.builder import Builder
from imbal.config.decisions import DECISION_KEYS, checked_at, decision_of
from imbal.config.document import Place, Problem, refuse_unknown_keys
from imbal.config.tuning import is_untuned, prefixed, shared_tuning, tuning_options, values_to_try, with_shared_tuning
from imbal.config.variants import MOST_VARIANTS, as_mapping, count_variants, shown, with_values, without
from imbal.deciding.decision import Decision
from imbal.foreign.importing import Importer
from imbal.methods.catalogue import SAMPLERS
from imbal.methods.inner_selection import Decided
from imbal.methods.parameters import MOST_MEMBERS, ClassWeight, Seed, checked, plain
from imbal.methods.parts import Need, needs_of
from imbal.methods.recipe import OnDenseRows, Recipe
from imbal.sections import as_list

SHARED_KEYS = ("on_failure", *DECISION_KEYS)  # of the grid, which go to every pair
GRID_KEYS = ("samplers", "learners", *SHARED_KEYS)
# Among a grid's samplers may stand any treatment of the imbalance: a method's entry without its learner.
TREATMENT_KEYS = ("sampler", "class_weight", *DECISION_KEYS)
SharedTuning = dict[str, Any] | None  # the config's own `tune`


@dataclass(frozen=True)
class Method:
    """A row of the tables."""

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


class _Entry(NamedTuple):
    """A method as the config gives it, before a sweep makes several rows of it."""

    label: str
    written: Any
    place: Place
    coordinates: dict[str, str]


def build_methods(config: dict[str, Any], importer: Importer) -> tuple[list[Method], list[Problem]]:
    """Build each method that can be built, and collect the problems of the others."""
    builder = Builder(importer, _seed_of(config))
    try:
        for_all = shared_tuning(plain(config.get("tune")))
        entries = _entries(plain(config.get("methods")), plain(config.get("grid")), builder, for_all)
    except Problem as problem:
        return [], [problem]
    methods: dict[str, Method] = {}
    problems = []
    for label, written, place, coordinates in entries:
        try:
            for method in _rows(label, as_mapping(written), place, builder, for_all):
                if method.label in methods:
                    raise Problem(place, f"two rows are labelled '{method.label}'. Change or remove one.")
                methods[method.label] = replace(method, coordinates=coordinates)
                if len(methods) > MOST_VARIANTS:
                    return [], [Problem(place[:1], f"over the limit of {MOST_VARIANTS:,} methods. Split it up.")]
        except Problem as problem:
            problems.append(problem)
    return list(methods.values()), problems


def _seed_of(config: dict[str, Any]) -> int:
    try:
        return checked(Seed, config.get("seed", 0))
    except ValueError:
        return 0  # the check of the settings reports it


def _entries(section: Any, grid: Any, builder: Builder, for_all: SharedTuning) -> list[_Entry]:
    if section is None and grid is None:
        raise Problem((), "the key 'methods' is missing. Add it.")
    entries: list[_Entry] = []
    if section is not None:
        by_label = _labelled(section, ("methods",), "method", "CART: cart")
        entries += [_Entry(label, written, ("methods", label), {}) for label, written in by_label.items()]
    if grid is not None:
        entries += _grid_entries(grid, builder, for_all)
    return entries


def _labelled(section: Any, place: Place, what: str, example: str) -> dict[str, Any]:
    """Give a section's entries by label. In a list of names, each is its own label, and an object's is its class."""
    if isinstance(section, list | tuple) and not any(isinstance(item, dict | list) for item in section):
        labels = [item if isinstance(item, str) else type(item).__name__ for item in section]
        if any(not isinstance(item, str) and labels.count(type(item).__name__) > 1 for item in section):
            raise Problem(place, "has two objects of one class. Give each a label, in a mapping.")
        section = dict(zip(labels, section, strict=True))
    if not isinstance(section, dict) or not section:
        raise Problem(place, f"must give each {what} a label, as in `{example}`.")
    return {str(label): entry for label, entry in section.items()}


def _grid_entries(grid: Any, builder: Builder, for_all: SharedTuning) -> Iterator[_Entry]:
    """Yield an entry for each pair of a sampler and a learner."""
    if not isinstance(grid, dict):
        raise Problem(("grid",), "must have the keys samplers and learners.")
    refuse_unknown_keys(grid, GRID_KEYS, ("grid",))
    samplers = _labelled(grid.get("samplers"), ("grid", "samplers"), "sampler", "SMOTE: smote")
    learners = _labelled(grid.get("learners"), ("grid", "learners"), "learner", "CART: cart")
    if len(samplers) * len(learners) > MOST_VARIANTS:
        raise Problem(("grid",), f"has over the limit of {MOST_VARIANTS:,} methods. Split it up.")
    # Each is built alone first, so that a fault is told once, and at its own place.
    treatments = {
        label: _treatment(entry, ("grid", "samplers", label), builder, for_all) for label, entry in samplers.items()
    }
    class_weights = {each["class_weight"] for each in treatments.values() if each.get("class_weight") is not None}
    for label, learner in learners.items():
        place = ("grid", "learners", label)
        _check_tuning(learner, for_all, place)
        is_tuned = isinstance(learner, dict) and "tune" in learner
        builder.method(with_shared_tuning(learner, for_all, place) if is_tuned else learner, place)
        for class_weight in class_weights:
            builder.class_weighted(_without(learner, "tune", *DECISION_KEYS), class_weight, place)
    shared = {key: grid[key] for key in SHARED_KEYS if key in grid}
    for sampler_label, learner_label in product(samplers, learners):
        written = shared | _pair(treatments[sampler_label], as_mapping(learners[learner_label]))
        coordinates = {"sampler": sampler_label, "learner": learner_label}
        yield _Entry(f"{sampler_label} + {learner_label}", written, ("grid",), coordinates)


def _treatment(entry: Any, place: Place, builder: Builder, for_all: SharedTuning) -> dict[str, Any]:
    """Check an entry among a grid's samplers, and write it out with the key `sampler`."""
    if isinstance(entry, dict) and "use" not in entry:
        refuse_unknown_keys(entry, TREATMENT_KEYS, place)
        decision_of(entry, place)
        checked_at(ClassWeight | None, entry.get("class_weight"), (*place, "class_weight"))
        treatment = {"sampler": "none"} | entry
        place = (*place, "sampler")
    else:
        _refuse_keys_of_a_treatment(entry, place)
        treatment = {"sampler": entry}
    builder.sampler(_without(treatment["sampler"], "tune"), place)
    _check_tuning(treatment["sampler"], for_all, place)
    return treatment


def _refuse_keys_of_a_treatment(sampler: Any, place: Place) -> None:
    """Someone else's sampler may have parameters of these names, but none in the catalogue has."""
    if not isinstance(sampler, dict) or str(sampler["use"]) not in SAMPLERS:
        return
    for key in TREATMENT_KEYS:
        if key in sampler:
            mend = f"Write {{sampler: {sampler['use']}, {key}: {shown(sampler[key])}}}."
            raise Problem((*place, key), f"{key} stands beside a sampler, not inside it. {mend}")


def _without(part: Any, *keys: str) -> Any:
    return without(part, *keys) if isinstance(part, dict) else part


def _check_tuning(part: Any, for_all: SharedTuning, place: Place) -> None:
    own = part.get("tune") if isinstance(part, dict) else None
    if not is_untuned(own):
        tuning_options((for_all or {}) | own if isinstance(own, dict) else own, (*place, "tune"))


def _pair(treatment: dict[str, Any], learner: dict[str, Any]) -> dict[str, Any]:
    """Join a treatment and a learner. Tuning and decision go around both, so inner folds hold out real rows only."""
    entry = {key: learner[key] for key in DECISION_KEYS if key in learner} | treatment
    sampler = treatment["sampler"]
    parts = {"sampler": sampler, "learner": learner}
    tunes = {slot: part["tune"] for slot, part in parts.items() if isinstance(part, dict) and "tune" in part}
    searches = {slot: tune for slot, tune in tunes.items() if not is_untuned(tune)}
    if tunes:
        entry["tune"] = _joined_tuning(searches) if searches else "none"
    return entry | {"sampler": _without(sampler, "tune"), "learner": without(learner, "tune", *DECISION_KEYS)}


def _joined_tuning(searches: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Make one `tune` of those of a pair's parts. Where they differ in a key, the learner's holds."""
    joined: dict[str, Any] = {}
    for slot, tune in searches.items():
        joined |= without(tune, "grid")
        if "grid" in tune:
            joined["grid"] = joined.get("grid", {}) | prefixed(slot, tune["grid"])
    return joined


def _rows(label: str, entry: Any, place: Place, builder: Builder, for_all: SharedTuning) -> Iterator[Method]:
    """Yield an entry's one row, or a row for each combination of its sweep."""
    if not label.strip() or not isinstance(entry, dict):
        raise Problem(place, "needs a label and what the method is, as in `CART: cart`.")
    if "best_of" in entry:
        if len(entry) > 1 or not entry["best_of"]:
            raise Problem(place, "best_of stands alone, with the labels of other methods.")
        yield Method(label, place, best_of=[str(name) for name in as_list(entry["best_of"])])
        return
    only = [str(name) for name in as_list(entry.get("only", []))]
    base = without(entry, "only", "sweep")
    if "sweep" not in entry:
        builder.combinations = 1
        yield replace(_method(label, with_shared_tuning(base, for_all, place), place, builder), only=only)
        return
    builder.combinations = count_variants(entry["sweep"], (*place, "sweep"))
    for chosen in values_to_try(entry["sweep"], tries=None, seed=builder.seed):
        varied = with_values(base, chosen, (*place, "sweep"))
        values = ", ".join(f"{name}={shown(value)}" for name, value in chosen.items())
        method = _method(f"{label} ({values})", with_shared_tuning(varied, for_all, place), place, builder)
        yield replace(method, only=only, sweep={"of": label, "values": chosen})


def _method(label: str, entry: dict[str, Any], place: Place, builder: Builder) -> Method:
    built, decision = builder.undecided(entry, place)
    members = built.made.members(ratio=1)
    if members > MOST_MEMBERS:
        raise Problem(place, f"has {members:,} members in all, over the limit of {MOST_MEMBERS:,}. Lower a size.")
    recipe = OnDenseRows(built.made) if "dense" in needs_of(built.made) else built.made
    return Method(label, place, recipe, decision, built.resolved)
