"""Class weights, as row weights."""

import numpy as np


def with_class_weight(
    weights: np.ndarray | None, y: np.ndarray, class_weight: str | float | None, rare_class: int
) -> np.ndarray | None:
    """`balanced`, which is scikit-learn's rule, and `ratio` even out these rows. A number weighs the rare class."""
    counts = np.bincount(y, minlength=2)
    if class_weight is None or not counts.all():
        return weights
    if class_weight == "balanced":
        per_class = len(y) / (2 * counts)
    elif class_weight == "ratio":
        per_class = counts.max() / counts
    else:
        per_class = np.where(np.arange(2) == rare_class, float(class_weight), 1.0)
    return per_class[y] if weights is None else per_class[y] * weights
