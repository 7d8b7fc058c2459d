"""Near-copies whose numbers all differ a little, as repeated measurements do, or copies with noise added."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from imbal.datasets.units.neighbours import (
    FEWEST_SETS,
    MOST_ROWS_SAMPLED,
    NEIGHBOURS,
    PROBES,
    as_points,
    balanced_sample,
    neighbours_of,
)
from imbal.datasets.units.partitions import connected_sets, merged_sets, without_large_sets
from imbal.features.derived import Values

FEWEST_MEASUREMENTS = 3  # columns of many different numbers. In fewer, rows lie close by chance
VALUES_OF_A_MEASUREMENT = 30
STEADY = 0.3  # a column is steady if it differs between neighbours by this share of what it does between any rows
ALPHA = 1e-3  # the probability of a gap among rows that are evenly scattered
TREE_DIMENSIONS = 8  # a search tree is slow in more
LINKS_PER_ROW = 4


class Separation(NamedTuple):
    """How clearly clusters of copies must stand apart from the other rows."""

    gap: float  # the nearest other row is so many times further than the furthest copy
    copies: int  # that a row has at least
    share: float  # of a class's probes that are in such clusters


# The narrower the gap, the more rows must show it. In `hmeq`, which holds each good loan about ten times with noise,
# 0.49 of a class show the narrow one. Of 225 other public tables, `vowel0` has 0.37, and the rest have up to 0.2.
SEPARATIONS = (Separation(gap=3, copies=1, share=0.1), Separation(gap=1.5, copies=3, share=0.45))


def noisy_copies(columns: list[Values], y: np.ndarray) -> np.ndarray:
    """A number per row, which is equal for the rows of a tight cluster that lies far from all others.

    The rows must all differ. A sample shows whether there are such clusters, and how wide they are.
    """
    alone = np.arange(len(y))
    sample = balanced_sample(y, MOST_ROWS_SAMPLED)
    is_measurement = np.array([_is_measurement(column[sample]) for column in columns])
    if len(y) <= NEIGHBOURS or is_measurement.sum() < FEWEST_MEASUREMENTS:
        return alone
    points = as_points([column[sample] for column in columns])
    probes = balanced_sample(y[sample], PROBES)
    is_steady = _steady_columns(points, probes)
    measurements = int((is_steady & is_measurement).sum())
    if measurements < FEWEST_MEASUREMENTS:
        return alone
    distances = neighbours_of(points[:, is_steady], probes)[1]
    of_probes = y[sample][probes]
    sets = alone
    for separation in SEPARATIONS:
        radii = _cluster_radii(distances, measurements, separation)
        counts = np.bincount(of_probes, radii > 0)
        needed = np.maximum(separation.share * len(sample) / len(y) * np.bincount(of_probes), FEWEST_SETS)
        if (counts >= needed).any():
            steady = [column for column, is_kept in zip(columns, is_steady, strict=True) if is_kept]
            reach = separation.gap / 2 * np.quantile(radii[radii > 0], 0.9)
            sets = merged_sets(sets, without_large_sets(_single_linkage(as_points(steady), reach)))
    return sets


def _is_measurement(column: Values) -> bool:
    return isinstance(column, np.ndarray) and len(np.unique(column[:1000])) >= VALUES_OF_A_MEASUREMENT


def _steady_columns(points: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """The columns that hardly differ within the closest pairs. A counter of the visits would hide the clusters."""
    nearest, distances = neighbours_of(points, probes)
    closest = np.argsort(distances[:, 0] / np.maximum(distances[:, -1], 1e-9))[: max(FEWEST_SETS, len(probes) // 10)]
    within_pairs = np.abs(points[probes[closest]] - points[nearest[closest, 0]]).mean(axis=0)
    between_random_pairs = np.abs(points[probes] - points[np.random.default_rng(0).permutation(probes)]).mean(axis=0)
    return within_pairs <= STEADY * between_random_pairs


def _cluster_radii(distances: np.ndarray, measurements: int, separation: Separation) -> np.ndarray:
    """For each probe, the distance to its furthest copy, or 0 if no gap sets it and its copies apart."""
    distances = np.maximum(distances, 1e-9).astype(float)
    half = NEIGHBOURS // 2
    gaps = distances[:, 1 : half + 1] / distances[:, :half]
    # Along a line, wide gaps are common. The further rows tell in how many dimensions rows lie (Levina and Bickel).
    growth = np.log(distances[:, -1:] / distances[:, half:-1]).mean(axis=1)
    dimensions = np.minimum(measurements, (1 - np.log(2)) / np.maximum(growth, 1e-9))
    gaps[:, : separation.copies - 1] = 1
    widest = gaps.max(axis=1)
    # Among evenly scattered rows, the gap after the k-th neighbour exceeds g with probability g ** -(k * dimensions).
    is_apart = (widest >= separation.gap) & (widest ** -(separation.copies * dimensions) <= ALPHA)
    return np.where(is_apart, distances[np.arange(len(gaps)), gaps.argmax(axis=1)], 0)


def _single_linkage(points: np.ndarray, reach: float) -> np.ndarray:
    """The sets of rows that are linked by steps of at most this length."""
    width = points.shape[1]
    directions = np.linalg.qr(np.random.default_rng(0).normal(size=(width, min(width, TREE_DIMENSIONS))))[0]
    projected = points @ directions.astype(np.float32)
    projected_reach = reach * min(1, 1.5 * np.sqrt(TREE_DIMENSIONS / width))
    tree = KDTree(projected, balanced_tree=False)
    rows = tree.indices  # in the tree's order, one search warms the cache for the next
    nearest = tree.query(projected[rows], 1 + LINKS_PER_ROW, distance_upper_bound=projected_reach)[1]
    firsts = []
    seconds = []
    for candidates in nearest.T:
        is_found = (candidates < len(points)) & (candidates != rows)
        first = rows[is_found]
        second = candidates[is_found]
        is_near = np.linalg.norm(points[first] - points[second], axis=1) <= reach
        firsts.append(first[is_near])
        seconds.append(second[is_near])
    return connected_sets(len(points), np.concatenate(firsts), np.concatenate(seconds))
