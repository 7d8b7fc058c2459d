"""The `grid` section: a method for each pair of a sampler and a learner."""

from collections.abc import Iterator
from typing import Any

from imbal.config.decisions import DECISION_KEYS
from imbal.config.document import Place, Problem
from imbal.config.parts import Builder
from imbal.config.variants import MOST_VARIANTS, as_mapping, without
from imbal.errors import suggest

SHARED_KEYS = ("on_failure", *DECISION_KEYS)  # which go to every pair
KEYS = ("samplers", "learners", *SHARED_KEYS)


def labelled(section: Any, place: Place, what: str, example: str) -> dict[str, Any]:
    """In a list of names, each is its own label."""
    if isinstance(section, list | tuple) and not any(isinstance(item, dict | list) for item in section):
        labels = [item if isinstance(item, str) else type(item).__name__ for item in section]
        if any(not isinstance(item, str) and labels.count(type(item).__name__) > 1 for item in section):
            raise Problem(place, "has two objects of one class. Give each a label, in a mapping.")
        section = dict(zip(labels, section, strict=True))
    if not isinstance(section, dict) or not section:
        raise Problem(place, f"must give each {what} a label, as in `{example}`.")
    return {str(label): entry for label, entry in section.items()}


def grid_entries(grid: Any, builder: Builder) -> Iterator[tuple[str, dict[str, Any], Place, dict[str, str]]]:
    """Each pair's label, entry, place and coordinates."""
    if not isinstance(grid, dict):
        raise Problem(("grid",), "must have the keys samplers and learners.")
    if unknown := [key for key in grid if key not in KEYS]:
        raise Problem(("grid", unknown[0]), f"unknown key '{unknown[0]}'. {suggest(unknown[0], KEYS)}")
    samplers = labelled(grid.get("samplers"), ("grid", "samplers"), "sampler", "SMOTE: smote")
    learners = labelled(grid.get("learners"), ("grid", "learners"), "learner", "CART: cart")
    if len(samplers) * len(learners) > MOST_VARIANTS:
        raise Problem(("grid",), f"has over the limit of {MOST_VARIANTS:,} methods. Split it up.")
    for key, build, parts in (("samplers", builder.sampler, samplers), ("learners", builder.method, learners)):
        for label, entry in parts.items():
            build(entry, ("grid", key, label))  # so that a fault is told once, and at its own place
    shared = {key: grid[key] for key in SHARED_KEYS if key in grid}
    for sampler_label, sampler in samplers.items():
        for label, learner in learners.items():
            entry = shared | {"sampler": sampler} | _lifted(as_mapping(learner))
            yield f"{sampler_label} + {label}", entry, ("grid",), {"sampler": sampler_label, "learner": label}


def _lifted(learner: dict[str, Any]) -> dict[str, Any]:
    """A learner's inner folds go around the sampler, so that they hold out real rows only."""
    entry = {key: learner[key] for key in DECISION_KEYS if key in learner}
    if "tune" in learner:
        grid = {f"learner.{name}": values for name, values in learner["tune"]["grid"].items()}
        entry["tune"] = learner["tune"] | {"grid": grid}
    return entry | {"learner": without(learner, "tune", *DECISION_KEYS)}
