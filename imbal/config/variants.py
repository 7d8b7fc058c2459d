"""A method's entry with other values for some parameters, as sweeps and tuning need it."""

import math
from typing import Any

from imbal.config.document import Place, Problem

MOST_VARIANTS = 10_000


def as_mapping(part: Any) -> Any:
    """Write `NAME` out as `{use: NAME}`, and likewise an object that a Python caller gives."""
    is_object = hasattr(part, "fit") or hasattr(part, "fit_resample")
    return {"use": part} if isinstance(part, str) or is_object else part


def without(entry: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in keys}


def count_variants(grid: Any, place: Place) -> int:
    """Check a grid, and count the combinations of its values."""
    if not isinstance(grid, dict) or not grid:
        raise Problem(place, "must give parameters and their values, as in {alpha: [0.2, 0.5]}.")
    for name, values in grid.items():
        if not isinstance(values, list | tuple) or not values:
            raise Problem((*place, name), "must be a list of values, as in [0.2, 0.5].")
    count = math.prod(len(values) for values in grid.values())
    if count > MOST_VARIANTS:
        raise Problem(place, f"has {count:,} combinations, over the limit of {MOST_VARIANTS:,}. Give fewer values.")
    return count


def with_values(entry: dict[str, Any], chosen: dict[str, Any], place: Place) -> dict[str, Any]:
    """Copy an entry with these values set, in their order. `place` is that of their grid."""
    for name, value in chosen.items():
        entry = _with_value(entry, str(name).split("."), value, (*place, name))
    return entry


def _with_value(part: Any, keys: list[str], value: Any, place: Place) -> Any:
    """Copy `part`, with the value at the end of these keys. A list's items are numbered from 1."""
    if not keys:
        return value
    key = keys[0]
    part = as_mapping(part)
    if isinstance(part, list | tuple):
        if not key.isdecimal() or not 1 <= int(key) <= len(part):
            raise Problem(place, f"'{key}' leads into a list. Name its item by a number from 1 to {len(part)}.")
        items = list(part)
        items[int(key) - 1] = _with_value(items[int(key) - 1], keys[1:], value, place)
        return items
    if not isinstance(part, dict) or (len(keys) > 1 and key not in part):
        raise Problem(place, f"the method has no part '{key}' to set this in. Write that part out.")
    return part | {key: _with_value(part.get(key), keys[1:], value, place)}


def shown(value: Any) -> str:
    """Write a value as a config would."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(shown, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    return "null" if value is None else str(value)
