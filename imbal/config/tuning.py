"""The key `tune`: its options, a method's own space, the tuning that all methods share, and the values to try."""

import math
import zlib
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from imbal.config.decisions import DECISION_KEYS, checked_at, metric_among, options_in
from imbal.config.document import Place, Problem
from imbal.config.variants import MOST_VARIANTS, as_mapping, shown, without
from imbal.errors import suggest
from imbal.methods.catalogue import METHODS
from imbal.methods.spaces import METHOD_SPACES, SAMPLER_SPACES, SET_BY, Space
from imbal.metrics import GOAL_METRICS

SHARED_TUNING_KEYS = ("tries", "metric", "folds")
RANGES = ("log", "uniform", "whole")
SLOTS = ("sampler", "ensemble", "learner", "learners")
LARGEST_END = 1e15
DRAWS_PER_TRY = 100  # before a space counts as used up
Tries = Annotated[int, Field(ge=1, le=MOST_VARIANTS, strict=True)]


class Range(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    kind: str
    low: float
    high: float


def _drawn(dimension: Range | list[Any], rng: np.random.Generator) -> Any:
    if isinstance(dimension, list):
        return dimension[rng.integers(len(dimension))]
    kind, low, high = dimension
    if kind == "whole":
        return int(rng.integers(int(low), int(high), endpoint=True))
    value = math.exp(rng.uniform(math.log(low), math.log(high))) if kind == "log" else rng.uniform(low, high)
    unit = min(abs(value), high - low) or 1
    short = round(value, 2 - math.floor(math.log10(unit)))  # three digits, so that a paper can quote it
    return float(min(max(short, low), high))


def is_untuned(given: Any) -> bool:
    """Tell whether this value of `tune` asks for no tuning."""
    return given is None or given is False or given == "none"


def tuning_options(given: Any, place: Place) -> dict[str, Any]:
    """Check a method's `tune`, and write its defaults out."""
    options = {"metric": "auc"} | options_in(
        given, [*SHARED_TUNING_KEYS, "grid"], place, "a mapping with tries or a grid"
    )
    metric_among(options["metric"], GOAL_METRICS, place)
    if "tries" in options:
        checked_at(Tries, options["tries"], (*place, "tries"))
    elif "grid" not in options:
        raise Problem(place, "needs `tries: 30` for a random search, or a `grid` of values to try.")
    if "grid" in options:
        _check_grid(options["grid"], "tries" in options, (*place, "grid"))
    return options


def _check_grid(grid: Any, is_random: bool, place: Place) -> None:
    if not isinstance(grid, dict) or not grid:
        raise Problem(place, "must give parameters and their values, as in {alpha: [0.2, 0.5]}.")
    for name, values in grid.items():
        if str(name).partition(".")[0] in DECISION_KEYS:
            raise Problem(place, "the decision is made after tuning, so it cannot be tuned. Sweep it instead.")
        _dimension(values, (*place, name))
        if isinstance(values, dict) and not is_random:
            raise Problem((*place, name), "a range is searched at random. Add `tries: 30` to tune, or list the values.")


def _dimension(values: Any, place: Place) -> Range | list[Any]:
    """Read what a parameter may be: a list of values, or a range."""
    if isinstance(values, list | tuple) and values:
        return list(values)
    if not isinstance(values, dict) or len(values) != 1:
        raise Problem(place, "must be a list of values, as in [0.2, 0.5], or a range, as in {log: [0.01, 100]}.")
    [(kind, ends)] = values.items()
    if kind not in RANGES:
        raise Problem((*place, kind), f"there is no range '{kind}'. {suggest(kind, RANGES)}")
    place = (*place, kind)
    allowed = (int,) if kind == "whole" else (int, float)
    is_pair = isinstance(ends, list | tuple) and len(ends) == 2 and all(type(end) in allowed for end in ends)
    if not is_pair or not -LARGEST_END <= ends[0] < ends[1] <= LARGEST_END:
        numbers = "whole numbers" if kind == "whole" else "numbers"
        raise Problem(place, f"must be two {numbers}, the lower one first, not {shown(ends)}.")
    if kind == "log" and ends[0] <= 0:
        raise Problem(place, "must start above 0. Raise its lower end, or use `uniform`.")
    return Range(kind, *ends)


def values_to_try(grid: Space, tries: int | None, seed: int) -> Iterator[dict[str, Any]]:
    """Yield different combinations of a checked grid's values: all in order if `tries` allows that, or else at random.

    Each parameter has its own stream of draws. So more tries go on from the same first ones, and a learner gets the
    same values beside every sampler.
    """
    dimensions = {name: _dimension(values, ()) for name, values in grid.items()}
    lists = [values for values in dimensions.values() if isinstance(values, list)]
    if tries is None or (len(lists) == len(grid) and math.prod(map(len, lists)) <= tries):
        for values in product(*lists):
            yield dict(zip(grid, values, strict=True))
        return
    streams = {name: np.random.default_rng([seed, zlib.crc32(ascii(name).encode())]) for name in grid}
    seen = set()
    for _ in range(DRAWS_PER_TRY * tries):
        chosen = {name: _drawn(dimensions[name], streams[name]) for name in grid}
        if repr(chosen) not in seen:
            seen.add(repr(chosen))
            yield chosen


def own_space(entry: Any, slot: str = "learner") -> Space:
    """Join the spaces of an entry's built-in parts, without the parameters that the entry sets itself."""
    if isinstance(entry, list | tuple):
        spaces = [prefixed(number, own_space(part, slot)) for number, part in enumerate(entry, 1)]
        return {name: values for space in spaces for name, values in space.items()}
    part = as_mapping(entry)
    if not isinstance(part, dict) or not is_untuned(part.get("tune")):
        return {}
    use = part.get("use")
    spaces_by_name = SAMPLER_SPACES if slot == "sampler" else METHOD_SPACES
    if use is not None and not (isinstance(use, str) and use in spaces_by_name):
        return {}
    taken = {*part, *(name for name, other in SET_BY.items() if other in part)}
    if slot == "ensemble":
        taken.add("learner")  # it stands beside the ensemble
    listed = spaces_by_name[use] if use else {}
    space = {name: values for name, values in listed.items() if name.partition(".")[0] not in taken}
    for key in SLOTS:
        space |= prefixed(key, own_space(part.get(key), key))
    return space


def prefixed(part: object, space: Space) -> Space:
    """Name a part's parameters as the entry around it does."""
    return {f"{part}.{name}": values for name, values in space.items()}


def shared_tuning(given: Any) -> dict[str, Any] | None:
    """Check the config's own `tune`, which goes to every method."""
    if is_untuned(given):
        return None
    if not isinstance(given, dict) or "tries" not in given:
        raise Problem(("tune",), "must give every method its number of tries, as in `tune: {tries: 30}`.")
    if "grid" in given:
        raise Problem(("tune", "grid"), "a grid belongs to one method. Move it to that method's own `tune`.")
    return tuning_options(given, ("tune",))


def with_shared_tuning(entry: dict[str, Any], for_all: dict[str, Any] | None, place: Place) -> dict[str, Any]:
    """Give a method the config's `tune`. Its own keys of `tune` come first, and `tune: none` keeps it out."""
    own = entry.get("tune", {})
    if for_all is None or not isinstance(own, dict):
        return entry
    untuned = without(entry, "tune")
    space = own_space(untuned)
    grid = own.get("grid")
    if isinstance(grid, dict) and grid:
        return entry | {"tune": for_all | own | {"grid": _beside_other_parts(grid, space)}}
    if space or own:
        return entry | {"tune": for_all | own}
    if _lacks_a_space(untuned):
        mend = "Give it `tune: {grid: …}`, or `tune: none` to run it with its defaults."
        raise Problem(place, f"the config tunes every method, and imbal has no space for this class. {mend}")
    return entry


def _beside_other_parts(grid: Space, space: Space) -> Space:
    """Add to a grid the spaces of the parts that it leaves alone."""
    named = {_part_of(name) for name in grid}
    others = {name: values for name, values in space.items() if _part_of(name) not in named}
    return others | grid


def _part_of(name: object) -> str:
    """Give the slot that a parameter lies in, or nothing for one of the method's own."""
    first = str(name).partition(".")[0]
    return first if first in SLOTS else ""


def _lacks_a_space(entry: Any) -> bool:
    """Tell whether the entry's classifier is someone else's, and has no `tune`. A misspelt name is told later."""
    part = as_mapping(entry)
    if not isinstance(part, dict) or "tune" in part:
        return False
    use = part.get("use")
    if use is None or (isinstance(use, str) and use in METHODS):
        return _lacks_a_space(part.get("learner"))
    return not isinstance(use, str) or "." in use.strip(".")
