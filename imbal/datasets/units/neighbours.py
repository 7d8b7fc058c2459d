"""The nearest neighbours of a sample of rows, the probes. The search for near-copies cannot afford those of all."""

import numpy as np
import pandas as pd

from imbal.features.derived import Values
from imbal.features.tabular import Table, columns_of

MOST_COLUMNS = 60
MOST_ROWS_SAMPLED = 30_000
PROBES = 300  # rows whose neighbours are sought
NEIGHBOURS = 40
FEWEST_SETS = 10  # of near-copies


def some_columns(X: Table) -> list[Values]:
    """All columns, or of a wide table some that are evenly spread."""
    columns = columns_of(X)
    places = np.linspace(0, len(columns) - 1, min(len(columns), MOST_COLUMNS)).round().astype(int)
    return [columns[place] for place in places]


def balanced_sample(y: np.ndarray, most: int) -> np.ndarray:
    """At most so many rows, in their order. A rare class keeps more of its rows, since it alone may be copied."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    classes = sorted(np.unique(y), key=np.bincount(y).__getitem__)
    chosen: list[np.ndarray] = []
    for place, number in enumerate(classes):
        room = (most - sum(map(len, chosen))) // (len(classes) - place)
        chosen.append(shuffled[y[shuffled] == number][:room])
    return np.sort(np.concatenate(chosen))


def as_points(columns: list[Values]) -> np.ndarray:
    """Rows × columns, each in units of its spread. A category stands for its number, and a gap for the mean."""
    points = np.zeros((len(columns[0]), len(columns)), np.float32)
    for place, column in enumerate(columns):
        values = column.codes.astype(float) if isinstance(column, pd.Categorical) else column
        is_present = np.isfinite(values)
        present = values[is_present] / (np.abs(values[is_present]).max(initial=0) or 1)  # squares must not overflow
        if len(present) and present.std() > 0:
            points[is_present, place] = (present - present.mean()) / present.std()
    return points


def neighbours_of(points: np.ndarray, probes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each probe's nearest other rows, and their distances, nearest first."""
    count = min(NEIGHBOURS, len(points) - 1)
    squares = (points**2).sum(axis=1) - 2 * points[probes] @ points.T
    squares[np.arange(len(probes)), probes] = np.inf
    nearest = np.argpartition(squares, count - 1, axis=1)[:, :count]
    distances = np.linalg.norm(points[nearest] - points[probes, None], axis=2)  # the shortcut above rounds too much
    order = distances.argsort(axis=1)
    return np.take_along_axis(nearest, order, 1), np.take_along_axis(distances, order, 1)
