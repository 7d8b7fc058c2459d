"""Confusion matrices, side by side."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from imbal.report.figures.style import WIDTH, label, placed, rows_for

MOST_CLASSES_WITH_COUNTS = 12
TITLE, GAP = 0.38, 0.14  # inches above a matrix, and beside it


def confusion_matrices(matrices: Mapping[str, np.ndarray], true: Sequence[str], said: Sequence[str]) -> Figure:
    """All stand on one pair of axes, in inches, which draws several times faster than a pair for each."""
    true, said = ([label(name, 14, lines=1) for name in names] for names in (true, said))
    margin = 0.15 + 0.075 * max(map(len, true))
    side = float(np.clip(0.32 * len(true), 1.45, WIDTH - margin - GAP))
    columns = min(len(matrices), int((WIDTH - margin) // (side + GAP)) or 1)
    is_upright = 0.075 * max(map(len, said)) > side / len(said)
    below = 0.15 + 0.075 * max(map(len, said)) if is_upright else 0.3
    size = margin + columns * (side + GAP), rows_for(len(matrices), columns) * (side + TITLE) + below
    figure = Figure(figsize=size)
    axes = placed(figure, 0, 0, *size)
    axes.set(xlim=(0, size[0]), ylim=(size[1], 0))
    axes.set_axis_off()
    middles = (np.arange(len(true)) + 0.5) * side / len(true)
    for number, (method, matrix) in enumerate(matrices.items()):
        row, column = divmod(number, columns)
        left, top = margin + column * (side + GAP), TITLE + row * (side + TITLE)
        axes.text(left + side / 2, top - 0.04, label(method, int(14 * side), lines=2), ha="center", va="bottom")
        _draw(axes, matrix, left, top, side)
        for middle, name in zip(middles, true, strict=True) if column == 0 else ():
            axes.text(left - 0.05, top + middle, name, ha="right", va="center")
        for middle, name in zip(middles, said, strict=True) if number + columns >= len(matrices) else ():
            axes.text(left + middle, top + side + 0.05, name, ha="center", va="top", rotation=90 if is_upright else 0)
    return figure


def _draw(axes: Axes, matrix: np.ndarray, left: float, top: float, side: float) -> None:
    """The shade is a count's share of its true class, or a small class would not show."""
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-9)
    edges = np.linspace(0, side, len(matrix) + 1)
    axes.pcolormesh(left + edges, top + edges, shares, cmap="Blues", vmin=0, vmax=1)
    if len(matrix) > MOST_CLASSES_WITH_COUNTS:
        return
    middles, size = ((edges[:-1] + edges[1:]) / 2).tolist(), 9 if len(matrix) == 2 else 7
    for (row, column), count in np.ndenumerate(matrix):
        if count or len(matrix) == 2:
            x, y = left + middles[column], top + middles[row]
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(x, y, f"{count:,.0f}", ha="center", va="center", color=colour, fontsize=size)
