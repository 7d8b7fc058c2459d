"""Rows in two dimensions: of data sets, and of what samplers make of one."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from imbal.report.figures.style import COLOURS, WIDTH, label, placed, rows_for
from imbal.results.cells import SampleView

Look = dict  # of matplotlib's line properties
View = tuple[np.ndarray, np.ndarray]  # points, and their classes
CLASS_COLOURS = (COLOURS[-1], *COLOURS[1:-1], COLOURS[0])
CLASS_MARKERS = ".x+1234"
MOST_CLASSES_NAMED = 14
CHANGES: dict[str, Look] = {
    "(dropped)": {"color": "0.8", "marker": ".", "markersize": 3.0},
    "(synthetic)": {"color": "#7B3294", "marker": "^", "markersize": 2.5, "alpha": 0.6, "mew": 0, "zorder": 3},
    "(repeated)": {"color": "0.3", "marker": "o", "markersize": 5.0, "fillstyle": "none", "mew": 0.4},
}


def views(of: Mapping[str, View], classes: Sequence[str]) -> Figure:
    figure, panels = _panels(list(of), _looks_of(classes))
    for axes, (points, y) in zip(panels, of.values(), strict=True):
        _draw(axes, (points, y), limits_from=points)
    return figure


def samples(of: Mapping[str, SampleView], classes: Sequence[str]) -> Figure:
    """The training rows as they are, and then as each sampler leaves them."""
    figure, (before, *panels) = _panels(["Before sampling", *of], _looks_of(classes) | CHANGES)
    points, y, copies = next(iter(of.values()))
    _draw(before, (points[copies >= 0], y[copies >= 0]), limits_from=points[copies >= 0])
    for axes, (points, y, copies) in zip(panels, of.values(), strict=True):
        for look, rows in zip(CHANGES.values(), (copies == 0, copies < 0, copies > 1), strict=True):
            axes.plot(*points[rows].T, linestyle="", **look)
        _draw(axes, (points[copies > 0], y[copies > 0]), limits_from=points[copies >= 0])
    return figure


def _panels(titles: Sequence[str], legend: Mapping[str, Look]) -> tuple[Figure, list[Axes]]:
    columns = min(4, len(titles))
    side = WIDTH / max(columns, 2.5)
    below = 0.1 + 0.2 * rows_for(len(legend), columns + 1)
    figure, panels = Figure(figsize=(side * columns, side * rows_for(len(titles), columns) + below)), []
    for number, title in enumerate(titles):
        row, column = divmod(number, columns)
        panels.append(placed(figure, column * side + 0.1, row * side + 0.4, side - 0.2, side - 0.45))
        panels[-1].set_title(label(title, int(13 * side), lines=2))
    handles = [Line2D([], [], linestyle="", **look) for look in legend.values()]
    names = [label(name, 16, lines=1) for name in legend]
    figure.legend(handles, names, loc="lower center", ncols=columns + 1, markerscale=2)
    return figure, panels


def _looks_of(classes: Sequence[str]) -> dict[str, Look]:
    return {name: _look(number) for number, name in enumerate(classes[:MOST_CLASSES_NAMED])}


def _look(of_class: int) -> Look:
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
