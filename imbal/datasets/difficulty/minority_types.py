"""The types of minority rows, after Napierała and Stefanowski (2016)."""

import numpy as np

from imbal.datasets.difficulty.distances import Points
from imbal.datasets.difficulty.facts import MINORITY_TYPES

SAFE, BORDERLINE, RARE, OUTLYING = range(len(MINORITY_TYPES))
TYPE_BY_NEIGHBOURS_ALIKE = np.array([OUTLYING, RARE, BORDERLINE, BORDERLINE, SAFE, SAFE])
NEIGHBOURS = 5


def types_of(points: Points, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Give the type of each of these minority rows, by its five nearest neighbours.

    With four or five of its class it is safe, with two or three borderline, and with none outlying. With one it is
    rare, unless that neighbour has two or more of its own, which makes it borderline.
    """
    near, alike = _neighbours_and_alike(points, y, rows)
    types = TYPE_BY_NEIGHBOURS_ALIKE[alike.sum(axis=1)]
    has_one_alike = types == RARE
    partners = near[has_one_alike][alike[has_one_alike]]
    _, alike_of_partners = _neighbours_and_alike(points, y, partners)
    types[has_one_alike] = np.where(alike_of_partners.sum(axis=1) >= 2, BORDERLINE, RARE)
    return types


def _neighbours_and_alike(points: Points, y: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest neighbours, and which of them are of its class."""
    near = points.neighbours(rows, min(NEIGHBOURS, len(y) - 1))
    return near, y[near] == y[rows, None]
