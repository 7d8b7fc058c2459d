"""From a config's `costs` to the cost of missing a row of each class."""

from collections.abc import Mapping

from imbal.datasets.names import label_key
from imbal.errors import InputError, listing


def costs_by_class(costs: Mapping[str, float] | None, classes: tuple[str, ...]) -> tuple[float, ...] | None:
    """`fn` and `fp` are for two classes. A class that is not named costs 1."""
    if not costs:
        return None
    numbers = {"fp": 0, "fn": 1} if len(classes) == 2 else {}
    numbers |= {label_key(name): number for number, name in enumerate(classes)}
    numbers |= {name: number for number, name in enumerate(classes)}
    by_class = {}
    for name, cost in costs.items():
        number = numbers.get(name, numbers.get(label_key(name)))
        if number is None or number in by_class:
            wanted = "fn and fp" if len(classes) == 2 else f"the cost of missing each class: {listing(classes, 30)}"
            raise InputError(f"costs cannot take '{name}' here. Give {wanted}.")
        by_class[number] = cost
    return tuple(by_class.get(number, 1.0) for number in range(len(classes)))
