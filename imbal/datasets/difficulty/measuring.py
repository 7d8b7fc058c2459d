"""Measure how hard a data set is, and tell the type of each minority row."""

import numpy as np

from imbal.arrays.splitting import rarest_first
from imbal.datasets.dataset import Dataset
from imbal.datasets.difficulty.distances import Scalings
from imbal.datasets.difficulty.facts import UNTYPED, Difficulty
from imbal.datasets.difficulty.minority_types import types_of
from imbal.datasets.difficulty.overlap import fishers_f1, n1_and_n3
from imbal.features.equal_rows import row_identities

MOST_DISTANCES = 200_000_000  # in one search, which then takes about a second
FEWEST_SEARCHES = 1000  # however many rows there are
MOST_SEARCHES_FOR_N3 = 4000


def difficulty_of(data: Dataset) -> Difficulty | None:
    """Measure a data set's own rows, each once whatever its weight. None if no feature tells any two apart."""
    order = np.random.default_rng(0).permutation(len(data.own_rows))  # so that the first rows are a random sample
    rows = data.own_rows[order]
    y = data.y[rows]
    scalings = Scalings(data, rows)
    if not scalings.has_features:
        return None
    searches = max(FEWEST_SEARCHES, MOST_DISTANCES // len(rows))
    points = scalings.from_0_to_1()
    f1 = fishers_f1(points, y)
    n1, n3, rows_measured = n1_and_n3(points, y, min(searches, MOST_SEARCHES_FOR_N3))
    if not scalings.are_alike:
        del points  # frees its memory first
        points = scalings.hvdm()
    minority = next(number for number in rarest_first(data.counts) if data.counts[number])
    typed = np.flatnonzero(y == minority)[:searches]
    row_types = np.full(len(rows), UNTYPED, np.int8)
    row_types[order[typed]] = types_of(points, y, typed)
    return Difficulty(f1, float(n1), float(n3), rows_measured, row_types)


def type_of_each_row(data: Dataset, difficulty: Difficulty) -> np.ndarray:
    """Give the type of every row. Ready-made folds hold a row once per fold, and it is known again by its values."""
    identities = np.arange(len(data.y))
    if len(data.official) > 1:
        identities = row_identities(data.X) * len(data.classes) + data.y
    types = np.full(identities.max() + 1, UNTYPED, np.int8)
    types[identities[data.own_rows]] = difficulty.row_types
    return types[identities]
