"""The thresholds of symmetric trees, which the kernels and the fitted trees share."""

from typing import NamedTuple

import numpy as np


class Grid(NamedTuple):
    """The sorted thresholds of some features. Those of the nth are thresholds[starts[n]:starts[n + 1]]."""

    features: np.ndarray
    starts: np.ndarray
    thresholds: np.ndarray
