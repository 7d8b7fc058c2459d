"""Rows in two dimensions: of data sets, of what samplers make of one, and on decision boundaries."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from imbal.report.figures.style import (
    COLOURS,
    columns_for,
    full_width,
    grid,
    label,
    letters_in,
    line_height,
    new_figure,
    placed,
    rows_for,
)
from imbal.results.outcomes import Boundary, SampleView

Look = dict  # of matplotlib's line properties
CLASS_COLOURS = (COLOURS[-1], *COLOURS[1:-1], COLOURS[0])
CLASS_MARKERS = ".x+1234"
MOST_CLASSES_NAMED = 14
LEGEND_ENTRY = 17  # letters
NARROWEST_PANEL = 1.05  # inches
NARROWEST_PANEL_WITH_SCALES = 1.5
PANEL_OF_FULL_MARKERS = 2.5
WIDEST_PANEL = 3.6
CHANGES: dict[str, Look] = {
    "(dropped)": {"color": "0.8", "marker": ".", "markersize": 3.0},
    "(synthetic)": {"color": "#7B3294", "marker": "^", "markersize": 2.5, "alpha": 0.6, "mew": 0, "zorder": 3},
    "(repeated)": {"color": "0.3", "marker": "o", "markersize": 5.0, "fillstyle": "none", "mew": 0.4},
}


class View(NamedTuple):
    title: str
    points: np.ndarray
    y: np.ndarray
    features: Sequence[str] = ()  # the names of the two, unless the points are projected


def datasets(views: Sequence[View], classes: Sequence[str]) -> Figure:
    """A panel per data set."""
    titles = [view.title for view in views]
    has_scales = any(view.features for view in views)
    figure, panels = (_panels_with_scales if has_scales else _panels)(titles, _looks_of(classes))
    for axes, view in zip(panels, views, strict=True):
        _draw(axes, view.points, view.y)
        _frame(axes, view.points, view.features)
    return figure


def samples(views: Mapping[str, SampleView], classes: Sequence[str], features: Sequence[str]) -> Figure:
    """The training rows as they are, and then as each sampler leaves them."""
    changes = {title: _changes(view.copies) for title, view in views.items()}
    seen = {change: look for change, look in CHANGES.items() if any(of[change].any() for of in changes.values())}
    titles = ["Before sampling", *views]
    figure, panels = (_panels_with_scales if features else _panels)(titles, _looks_of(classes) | seen)
    first = next(iter(views.values()))
    _draw(panels[0], first.points[first.copies >= 0], first.y[first.copies >= 0])
    for axes, (title, (points, y, copies)) in zip(panels[1:], views.items(), strict=True):
        for change, rows in changes[title].items():
            _plot(axes, points[rows], CHANGES[change])
        _draw(axes, points[copies > 0], y[copies > 0])
    everything = np.vstack([view.points for view in views.values()])
    for axes, view in zip(panels, [first, *views.values()], strict=True):
        _frame(axes, everything if features else view.points[view.copies >= 0], features)
    _share_scales(panels)
    return figure


def _changes(copies: np.ndarray) -> dict[str, np.ndarray]:
    return {"(dropped)": copies == 0, "(synthetic)": copies < 0, "(repeated)": copies > 1}


def boundaries(drawn: tuple[Mapping[str, Boundary], View], classes: Sequence[str]) -> Figure:
    """A panel per method: the rows, on the regions in which it predicts each class."""
    of_methods, view = drawn
    figure, panels = _panels_with_scales(list(of_methods), _looks_of(classes))
    for axes, boundary in zip(panels, of_methods.values(), strict=True):
        side = math.isqrt(len(boundary.predicted))
        grid_lines = [np.linspace(low, high, side) for low, high in boundary.extent.reshape(2, 2)]
        for of_class in np.unique(boundary.predicted):
            is_of_class = (boundary.predicted == of_class).reshape(side, side).astype(float)
            if of_class or len(classes) > 2:  # the negative class stays white
                axes.contourf(*grid_lines, is_of_class, [0.5, 2], colors=[_look(of_class)["color"]], alpha=0.22)
            if not is_of_class.all():
                axes.contour(*grid_lines, is_of_class, [0.5], colors="black", linewidths=0.5, zorder=3)
        _draw(axes, view.points, view.y)
        _frame(axes, view.points, view.features)
        axes.set(xlim=boundary.extent[:2], ylim=boundary.extent[2:])
    _share_scales(panels)
    return figure


def _panels_with_scales(titles: Sequence[str], legend: Mapping[str, Look]) -> tuple[Figure, list[Axes]]:
    """As `_panels`, with room for ticks and the features' names."""
    columns = columns_for(len(titles), NARROWEST_PANEL_WITH_SCALES)
    width = min(full_width(), columns * WIDEST_PANEL)
    side = min(WIDEST_PANEL, (width - 0.4) / columns)
    titles = [_wrapped_at_slashes(title, letters_in(side) - 2) for title in titles]
    title_height = line_height() * (1 + max(title.count("\n") for title in titles))
    legend_columns = letters_in(width) // LEGEND_ENTRY
    below = 0.45 + line_height() * rows_for(len(legend), legend_columns)
    figure = new_figure((side + title_height - 0.05) * rows_for(len(titles), columns) + below, width)
    panels = grid(figure, len(titles), columns)
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title)
        axes.set_box_aspect(1)
    _add_legend(figure, legend, legend_columns)
    return figure, panels


def _wrapped_at_slashes(title: str, width: int) -> str:
    return label(title.replace("/", "/ "), width).replace("/ ", "/")


def _share_scales(panels: Sequence[Axes]) -> None:
    """Leave the scales of equal panels only on those at the left, and on those with no panel beneath."""
    places = [axes.get_subplotspec() for axes in panels]
    for number, (axes, place) in enumerate(zip(panels, places, strict=True)):
        if place is None:
            continue
        if not place.is_first_col():
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
        if number + place.get_gridspec().ncols < len(panels):
            axes.set_xlabel("")
            axes.tick_params(labelbottom=False)


def _panels(titles: Sequence[str], legend: Mapping[str, Look]) -> tuple[Figure, list[Axes]]:
    """A figure with a square panel per title, and the legend below them."""
    columns = columns_for(len(titles), NARROWEST_PANEL)
    side = min(WIDEST_PANEL, full_width() / columns)
    legend_columns = letters_in(side * columns) // LEGEND_ENTRY
    below = 0.1 + 0.2 * rows_for(len(legend), legend_columns)
    figure = Figure(figsize=(side * columns, side * rows_for(len(titles), columns) + below))
    panels = []
    for number, title in enumerate(titles):
        row, column = divmod(number, columns)
        axes = placed(figure, column * side + 0.1, row * side + 0.4, side - 0.2, side - 0.45)
        axes.set_title(label(title, letters_in(side), lines=2))
        panels.append(axes)
    _add_legend(figure, legend, legend_columns)
    return figure, panels


def _add_legend(figure: Figure, legend: Mapping[str, Look], columns: int) -> None:
    handles = [Line2D([], [], linestyle="", **look) for look in legend.values()]
    names = [label(name, 16, lines=1) for name in legend]
    place: Any = "outside lower center" if figure.get_constrained_layout() else "lower center"
    if names:
        figure.legend(handles, names, loc=place, ncols=columns, markerscale=2, handlelength=1)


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


def _draw(axes: Axes, points: np.ndarray, y: np.ndarray) -> None:
    for of_class in np.unique(y):
        _plot(axes, points[y == of_class], _look(int(of_class)) | {"alpha": 0.7})


def _plot(axes: Axes, points: np.ndarray, look: Look) -> None:
    """Draw points, smaller in a small panel."""
    inches = axes.get_position().width * axes.figure.bbox.width / axes.figure.dpi
    size = look["markersize"] * min(1, inches / PANEL_OF_FULL_MARKERS) ** 0.7
    axes.plot(*points.T, linestyle="", **look | {"markersize": size})


def _frame(axes: Axes, points: np.ndarray, features: Sequence[str]) -> None:
    """Give two features their scales, which reach every row. A projection has none, and leaves out the farthest."""
    if not features:
        axes.set(xlim=_limits(points[:, 0]), ylim=_limits(points[:, 1]))
        axes.xaxis.set_visible(False)
        axes.yaxis.set_visible(False)
        return
    axes.update_datalim(points)
    axes.autoscale_view()
    axes.set(xlabel=label(features[0], 20, lines=1), ylabel=label(features[1], 20, lines=1))
    axes.locator_params(nbins=3)
