"""Rows in two dimensions: of data sets, and of what samplers make of one."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from imbal.report.figures.style import COLOURS, WIDTH, label, placed, rows_for

View = tuple[np.ndarray, np.ndarray]  # points, and their classes
CLASS_COLOURS = (COLOURS[-1], *COLOURS[1:-1], COLOURS[0])
CLASS_MARKERS = ".x+1234"
MOST_CLASSES_NAMED = 14


def views(of: Mapping[str, View], classes: Sequence[str], share_limits: bool = False) -> Figure:
    columns = min(4, len(of))
    side = WIDTH / max(columns, 2.5)
    named = classes[:MOST_CLASSES_NAMED]
    below = 0.1 + 0.2 * rows_for(len(named), columns + 1)
    figure = Figure(figsize=(side * columns, side * rows_for(len(of), columns) + below))
    for number, (name, view) in enumerate(of.items()):
        row, column = divmod(number, columns)
        axes = placed(figure, column * side + 0.1, row * side + 0.4, side - 0.2, side - 0.45)
        _draw(axes, view, limits_from=(next(iter(of.values())) if share_limits else view)[0])
        axes.set_title(label(name, int(13 * side), lines=2))
    handles = [Line2D([], [], linestyle="", **_look(number)) for number in range(len(named))]
    figure.legend(handles, [label(name, 16, 1) for name in named], loc="lower center", ncols=columns + 1, markerscale=2)
    return figure


def _look(of_class: int) -> dict:
    marker = CLASS_MARKERS[(of_class + of_class // len(CLASS_COLOURS)) % len(CLASS_MARKERS)]
    return {"color": CLASS_COLOURS[of_class % len(CLASS_COLOURS)], "marker": marker, "markersize": 3.5, "mew": 0.6}


def _limits(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [0.01, 0.99])  # or a few far rows squeeze the rest into a dot
    margin = 0.15 * (high - low) or 1
    return low - margin, high + margin


def _draw(axes: Axes, view: View, limits_from: np.ndarray) -> None:
    points, y = view
    for of_class in np.unique(y):
        axes.plot(*points[y == of_class].T, linestyle="", alpha=0.7, **_look(int(of_class)))
    axes.set(xlim=_limits(limits_from[:, 0]), ylim=_limits(limits_from[:, 1]))
    axes.xaxis.set_visible(False)
    axes.yaxis.set_visible(False)
