"""Rows in two dimensions: of data sets, and of what samplers make of one."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from imbal.report.figures.style import COLOURS, columns_for, full_width, label, letters_in, placed, rows_for
from imbal.results.outcomes import SampleView

Look = dict  # of matplotlib's line properties
View = tuple[np.ndarray, np.ndarray]  # points, and their classes
CLASS_COLOURS = (COLOURS[-1], *COLOURS[1:-1], COLOURS[0])
CLASS_MARKERS = ".x+1234"
MOST_CLASSES_NAMED = 14
NARROWEST_PANEL = 1.05  # inches
WIDEST_PANEL = 3.6
CHANGES: dict[str, Look] = {
    "(dropped)": {"color": "0.8", "marker": ".", "markersize": 3.0},
    "(synthetic)": {"color": "#7B3294", "marker": "^", "markersize": 2.5, "alpha": 0.6, "mew": 0, "zorder": 3},
    "(repeated)": {"color": "0.3", "marker": "o", "markersize": 5.0, "fillstyle": "none", "mew": 0.4},
}


def datasets(views: Mapping[str, View], classes: Sequence[str]) -> Figure:
    """A panel per data set."""
    figure, panels = _panels(list(views), _looks_of(classes))
    for axes, (points, y) in zip(panels, views.values(), strict=True):
        _draw(axes, points, y, limits_from=points)
    return figure


def samples(views: Mapping[str, SampleView], classes: Sequence[str]) -> Figure:
    """The training rows as they are, and then as each sampler leaves them."""
    figure, panels = _panels(["Before sampling", *views], _looks_of(classes) | CHANGES)
    points, y, copies = next(iter(views.values()))
    is_real = copies >= 0
    _draw(panels[0], points[is_real], y[is_real], limits_from=points[is_real])
    for axes, (points, y, copies) in zip(panels[1:], views.values(), strict=True):
        is_real = copies >= 0
        is_kept = copies > 0
        changed = {"(dropped)": copies == 0, "(synthetic)": ~is_real, "(repeated)": copies > 1}
        for change, rows in changed.items():
            axes.plot(*points[rows].T, linestyle="", **CHANGES[change])
        _draw(axes, points[is_kept], y[is_kept], limits_from=points[is_real])
    return figure


def _panels(titles: Sequence[str], legend: Mapping[str, Look]) -> tuple[Figure, list[Axes]]:
    """A figure with a square panel per title, and the legend below them."""
    columns = columns_for(len(titles), NARROWEST_PANEL)
    side = min(WIDEST_PANEL, full_width() / columns)
    legend_columns = letters_in(side * columns) // 17
    below = 0.1 + 0.2 * rows_for(len(legend), legend_columns)
    figure = Figure(figsize=(side * columns, side * rows_for(len(titles), columns) + below))
    panels = []
    for number, title in enumerate(titles):
        row, column = divmod(number, columns)
        axes = placed(figure, column * side + 0.1, row * side + 0.4, side - 0.2, side - 0.45)
        axes.set_title(label(title, letters_in(side), lines=2))
        panels.append(axes)
    handles = [Line2D([], [], linestyle="", **look) for look in legend.values()]
    names = [label(name, 16, lines=1) for name in legend]
    figure.legend(handles, names, loc="lower center", ncols=legend_columns, markerscale=2, handlelength=1)
    return figure, panels


def _looks_of(classes: Sequence[str]) -> dict[str, Look]:
    return {name: _look(number) for number, name in enumerate(classes[:MOST_CLASSES_NAMED])}


def _look(of_class: int) -> Look:
    round_of_colours, colour = divmod(of_class, len(CLASS_COLOURS))
    marker = CLASS_MARKERS[(of_class + round_of_colours) % len(CLASS_MARKERS)]
    return {"color": CLASS_COLOURS[colour], "marker": marker, "markersize": 3.5, "mew": 0.6}


def _limits(values: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(values, [0.01, 0.99])  # or a few far rows squeeze the rest into a dot
    margin = 0.15 * (high - low) or 1
    return low - margin, high + margin


def _draw(axes: Axes, points: np.ndarray, y: np.ndarray, limits_from: np.ndarray) -> None:
    for of_class in np.unique(y):
        axes.plot(*points[y == of_class].T, linestyle="", alpha=0.7, **_look(int(of_class)))
    axes.set(xlim=_limits(limits_from[:, 0]), ylim=_limits(limits_from[:, 1]))
    axes.xaxis.set_visible(False)
    axes.yaxis.set_visible(False)
