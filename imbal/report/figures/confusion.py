"""Confusion matrices, side by side."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbal.report.figures.style import SMALLEST_TYPE, full_width, label, letter_width, letters_in, placed, rows_for

MOST_CLASSES_WITH_COUNTS = 12
# In inches.
NARROWEST_COUNT = 0.2
TITLE = 0.38  # above a matrix
GAP = 0.14  # beside it
NARROWEST_MATRIX = 1.15


def confusion_matrices(matrices: Mapping[str, np.ndarray], true: Sequence[str], predicted: Sequence[str]) -> Figure:
    """A matrix per method, with `true` as the names of its rows and `predicted` as those of its columns.

    All stand on one pair of axes, in inches, which draws several times faster than a pair for each.
    """
    true = [label(name, 14, lines=1) for name in true]
    predicted = [label(name, 14, lines=1) for name in predicted]
    margin = 0.15 + _longest(true)
    side = float(np.clip(0.32 * len(true), NARROWEST_MATRIX, full_width() - margin - GAP))
    fitting = int((full_width() - margin) // (side + GAP))
    columns = max(1, min(len(matrices), fitting))
    is_upright = _longest(predicted) > side / len(predicted)
    below = 0.15 + _longest(predicted) if is_upright else 0.3
    width = margin + columns * (side + GAP)
    height = rows_for(len(matrices), columns) * (side + TITLE) + below

    figure = Figure(figsize=(width, height))
    axes = placed(figure, 0, 0, width, height)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    middles = (np.arange(len(true)) + 0.5) * side / len(true)
    rotation = 90 if is_upright else 0
    for number, (method, matrix) in enumerate(matrices.items()):
        row, column = divmod(number, columns)
        left = margin + column * (side + GAP)
        top = TITLE + row * (side + TITLE)
        axes.text(left + side / 2, top - 0.04, label(method, letters_in(side), lines=2), ha="center", va="bottom")
        _draw(axes, matrix, left, top, side)
        if column == 0:
            for middle, name in zip(middles, true, strict=True):
                axes.text(left - 0.05, top + middle, name, ha="right", va="center")
        is_lowest = number + columns >= len(matrices)
        if is_lowest:
            for middle, name in zip(middles, predicted, strict=True):
                axes.text(left + middle, top + side + 0.05, name, ha="center", va="top", rotation=rotation)
    return figure


def _longest(names: Sequence[str]) -> float:
    """The length of the longest name, in inches."""
    return letter_width() * max(len(name) for name in names)


def _draw(axes: Axes, matrix: np.ndarray, left: float, top: float, side: float) -> None:
    """Draw one matrix. The shade is a count's share of its true class, or a small class would not show."""
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-9)
    edges = np.linspace(0, side, len(matrix) + 1)
    axes.pcolormesh(left + edges, top + edges, shares, cmap="Blues", vmin=0, vmax=1)
    if len(matrix) > MOST_CLASSES_WITH_COUNTS or side / len(matrix) < NARROWEST_COUNT:
        return
    middles = ((edges[:-1] + edges[1:]) / 2).tolist()
    has_two_classes = len(matrix) == 2
    size = "medium" if has_two_classes else SMALLEST_TYPE
    for (row, column), count in np.ndenumerate(matrix):
        if count or has_two_classes:
            x = left + middles[column]
            y = top + middles[row]
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(x, y, f"{count:,.0f}", ha="center", va="center", color=colour, fontsize=size)
