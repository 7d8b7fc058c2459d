"""The rows that belong together: a group, the copies of a row, and near-copies. They are found once for a data set."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from imbal.datasets.dataset import Dataset
from imbal.datasets.units.exact_copies import LARGE_SET, copies_of_rows
from imbal.datasets.units.near_copies import near_copies
from imbal.datasets.units.partitions import is_in_a_set, merged_sets
from imbal.datasets.units.similar_texts import similar_texts
from imbal.features import Words, take_rows
from imbal.features.equal_rows import row_identities


class Units(NamedTuple):
    numbers: np.ndarray | None  # per row, or None if every row stands alone
    copied_rows: int  # that are together only for being copies or near-copies
    has_near_copies: bool


def find_units(data: Dataset, with_near_copies: bool = True) -> Units:
    """The data set's groups, joined wherever a row of one is a copy of a row of another."""
    if len(data.official) > 1:
        return _of_ready_made_folds(data, with_near_copies)
    identity = row_identities(data.X)
    groups = np.arange(len(data.y)) if data.groups is None else data.groups
    by_copies = merged_sets(groups, copies_of_rows(data, identity))
    units = merged_sets(by_copies, _near_copies_of_rows(data, identity)) if with_near_copies else by_copies
    if units.max() + 1 == len(np.unique(groups)):
        return Units(data.groups, 0, False)
    is_copied = np.bincount(units)[units] > np.bincount(groups)[groups]
    return Units(units, int(is_copied.sum()), has_near_copies=bool(units.max() < by_copies.max()))


def _of_ready_made_folds(data: Dataset, with_near_copies: bool) -> Units:
    """The units of rows that stand once in each fold's files, which does not make them copies."""
    own = np.sort(data.own_rows)
    units = find_units(replace(data.take(own), official=()), with_near_copies)
    if units.numbers is None:
        return units
    identity = row_identities(data.X)
    in_company = is_in_a_set(units.numbers)
    unit_of_identity = np.full(identity.max() + 1, -1)
    unit_of_identity[identity[own[in_company]]] = units.numbers[in_company]
    found = unit_of_identity[identity]
    return units._replace(numbers=np.where(found >= 0, found, len(own) + np.arange(len(found))))


def _near_copies_of_rows(data: Dataset, identity: np.ndarray) -> np.ndarray:
    """A number per row. They are sought among the different rows, so equal rows are no evidence for them."""
    first_rows = np.unique(identity, return_index=True)[1]
    X = data.X if len(first_rows) == len(identity) else take_rows(data.X, first_rows)
    if isinstance(X, Words):
        sets = similar_texts(X.counts)
    elif data.is_sparse:
        sets = np.arange(len(first_rows))
    else:
        sets = near_copies(X, data.y[first_rows])
    own_numbers = len(sets) + np.arange(len(identity))
    is_near_copy = is_in_a_set(sets) & (np.bincount(identity) < LARGE_SET)  # a common case joins no one
    return np.where(is_near_copy[identity], sets[identity], own_numbers)
