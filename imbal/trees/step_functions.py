"""A step function of one feature, made short enough to read, and written as a tree."""

import math
from typing import NamedTuple

import numpy as np

from imbal.trees.nodes import NODE
from imbal.trees.trees import Trees

RESOLUTION = 0.04  # in log-odds. Neighbouring steps that are no further apart become one
LEEWAY = 0.05  # by which a threshold may move to a rounder number, as a share of the gap that it lies in


class StepFunction(NamedTuple):
    """A value up to the first threshold has the first height, and one above the last has the last."""

    feature: int
    thresholds: np.ndarray
    heights: np.ndarray

    def merged(self, weights: np.ndarray) -> "StepFunction":
        """Give neighbouring steps of about one height their mean, by the `weights` of their rows. The order is kept."""
        starts = [0]
        lowest = highest = self.heights[0]
        for step, height in enumerate(self.heights.tolist()):
            if max(highest, height) - min(lowest, height) > RESOLUTION:
                starts.append(step)
                lowest = highest = height
            lowest = min(lowest, height)
            highest = max(highest, height)
        means = np.add.reduceat(self.heights * weights, starts) / np.add.reduceat(weights, starts)
        return StepFunction(self.feature, self.thresholds[np.array(starts[1:], int) - 1], means)

    def rounded(self, values: np.ndarray) -> "StepFunction":
        """Give the thresholds few digits. None of these sorted values changes sides, or becomes a threshold."""
        above = values.searchsorted(self.thresholds, "right")
        rooms = np.minimum(self.thresholds - values[above - 1], values[above] - self.thresholds)
        shortened = [_round_within(*pair) for pair in zip(self.thresholds.tolist(), rooms.tolist(), strict=True)]
        return self._replace(thresholds=np.array(shortened))

    def as_tree(self, n_features: int, importance: float, gap: tuple[int, float] | None = None) -> Trees:
        """Write it as a balanced tree. With `gap`, the rows that have that flag get that height instead."""
        nodes = np.zeros(2 * len(self.heights) + (1 if gap else -1), NODE)
        values = np.zeros((len(nodes), 1))
        made = 1
        pending = [(0, 0, len(self.heights))]  # a node, and the steps below it
        if gap:
            nodes[0] = (0.5, 0.0, gap[0], 1)
            values[2] = gap[1]
            made = 3
            pending = [(1, 0, len(self.heights))]
        for node, start, end in pending:
            if end - start == 1:
                values[node] = self.heights[start]
                continue
            middle = (start + end) // 2
            nodes[node] = (self.thresholds[middle - 1], 0.0, self.feature, made)
            pending += [(made, start, middle), (made + 1, middle, end)]
            made += 2
        nodes["decrease"][0] = importance
        return Trees(nodes, values, np.zeros(1, np.int64), n_features)


def _round_within(number: float, room: float) -> float:
    """Round a number that has this much room on each side."""
    leeway = 2 * LEEWAY * room
    return round(number, -math.floor(math.log10(2 * leeway))) if leeway > 0 else number
