"""Class weights, as row weights."""

import numpy as np


def with_class_weight(weights: np.ndarray | None, y: np.ndarray, class_weight: str | float | None) -> np.ndarray | None:
    """`balanced` is scikit-learn's rule. With `ratio` or a number, a majority row keeps its weight."""
    counts = np.bincount(y, minlength=2)
    if class_weight is None or not counts.all():
        return weights
    per_class = np.ones(2)
    if class_weight == "balanced":
        per_class = len(y) / (2 * counts)
    else:
        minority = int(counts[1] <= counts[0])
        per_class[minority] = counts.max() / counts.min() if class_weight == "ratio" else class_weight
    return per_class[y] if weights is None else per_class[y] * weights
