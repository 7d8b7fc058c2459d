"""The columns with which the positive class's score may only rise, or only fall."""

from dataclasses import replace

from imbal.datasets.dataset import Dataset
from imbal.datasets.names import named_column
from imbal.datasets.schema import CATEGORY, EMPTY, TEXT, ColumnSchema, Direction
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError, listing
from imbal.messages.option_hints import option

VERBS: dict[Direction, str] = {"up": "rise", "down": "fall"}


def with_monotone(data: Dataset, spec: DatasetSpec) -> Dataset:
    """The data set whose schema has the directions that `monotone` gives."""
    if data.is_sparse or not data.schema.features:
        raise InputError("monotone is for the named columns of a table, which these features are not. Remove it.")
    if len(data.classes) > 2:
        rarest = data.classes[data.counts.argmin()]
        raise InputError(
            f"monotone needs two classes, and there are {len(data.classes)}: {listing(map(repr, data.classes))}. "
            f"Name the class whose score it is about, as in {option('positive', rarest)}."
        )
    directions: dict[str, Direction] = {}
    for wanted, direction in spec.monotone.items():
        name = named_column(wanted, data.schema.names, "monotone")
        _check_ordered_feature(data.schema.by_name[name])
        if directions.setdefault(name, direction) != direction:
            raise InputError(f"monotone gives '{name}' both up and down. Keep one of them.")

    for direction, verb in VERBS.items():
        if names := [name for name in directions if directions[name] == direction]:
            data = replace(data, schema=data.schema.changed(names, monotone=direction))
            data = data.with_reading(
                f"the score of '{data.classes[1]}' may only {verb} with {listing(map(repr, names))}"
            )
    return data


def _check_ordered_feature(column: ColumnSchema) -> None:
    named = f"monotone names '{column.name}'"
    if column.role == "target":
        raise InputError(f"{named}, which is the target. Name a feature.")
    if not column.is_feature:
        raise InputError(f"{named}, which is no feature ({column.why}). Remove it from monotone.")
    if column.kind == EMPTY:
        raise InputError(f"{named}, which has no value. Remove it from monotone.")
    if column.kind == TEXT:
        raise InputError(f"{named}, but free text has no order. Name a column of numbers or dates.")
    if column.kind == CATEGORY:
        raise InputError(
            f"{named}, but categories have no order ({column.why}). Write its values as numbers or, if they are "
            f"numbers, read them as such with {option('numeric', column.name)}."
        )
