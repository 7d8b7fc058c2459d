"""Charts of means: lines, bars, heat maps, and the time of a fit."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from imbal.report.figures.style import (
    COLOURS,
    MARKERS,
    SMALLEST_TYPE,
    are_far_apart,
    columns_for,
    full_width,
    grid,
    label,
    legend_below,
    legend_height,
    letters_in,
    line,
    logarithmic,
    new_figure,
    number_text,
    rows_for,
)

MOST_VALUES_WRITTEN = 150  # on a heat map
VALUE_WIDTH = 0.42  # inches that a mean takes, written on a bar or a heat map
NARROWEST_PANEL = 3.0
HATCHES = ("", "//", "..", "xx")


class Panel(NamedTuple):
    means: pd.DataFrame
    band: tuple[pd.DataFrame, pd.DataFrame] | None = None  # the lower and the upper ends, for lines
    is_by_ratio: bool = False  # whether the columns are ratios, which go on a logarithmic axis


Panels = Mapping[str, Panel]  # by the title of what they measure


def lines(panels: Panels, x_title: str, y_title: str) -> Figure:
    """A line per row, in its error band."""
    return _with_legend(panels, x_title, _lines)


def bars(panels: Panels, x_title: str, y_title: str) -> Figure:
    """A group of bars per column."""
    return _with_legend(panels, x_title, _bars)


def _with_legend(panels: Panels, x_title: str, draw: Callable[[Axes, Panel], list[Artist]]) -> Figure:
    names = list(dict.fromkeys(name for panel in panels.values() for name in panel.means.index))
    columns = columns_for(len(panels), NARROWEST_PANEL, most=2)
    width = full_width() / columns
    height = min(3.3, 0.7 * width)
    figure = new_figure(height * rows_for(len(panels), columns) + legend_height(names))
    for axes, (title, panel) in zip(grid(figure, len(panels), columns), panels.items(), strict=True):
        handles = draw(axes, panel._replace(means=panel.means.reindex(names)))
        axes.set(xlabel=label(x_title, letters_in(0.8 * width)), ylabel=label(title, letters_in(0.9 * height)))
    legend_below(figure, handles, names)
    return figure


def _lines(axes: Axes, panel: Panel) -> list[Artist]:
    frame = panel.means
    x = pd.to_numeric(frame.columns, errors="coerce").to_numpy(float)
    if not np.isfinite(x).all():
        x = _named_ticks(axes, frame.columns)
    elif x.min() > 0 and (panel.is_by_ratio or x.max() / x.min() >= 100):
        logarithmic(axes, x)
    elif are_far_apart(x):
        axes.set_xticks(x, [number_text(level) for level in x])
    else:
        are_whole = bool((x == x.round()).all())
        axes.locator_params(axis="x", integer=are_whole)
    order = np.argsort(x)
    handles: list[Artist] = []
    for number, row in enumerate(frame.to_numpy()):
        marker = MARKERS[number % len(MARKERS)]
        handles += axes.plot(x[order], row[order], marker=marker, markersize=3.5, **line(number))
    if panel.band:
        lows, highs = (ends.reindex_like(frame).to_numpy()[:, order] for ends in panel.band)
        opacity = max(0.04, min(0.18, 0.5 / len(frame)))  # many bands lie over each other
        for number, (low, high) in enumerate(zip(lows, highs, strict=True)):
            colour = line(number)["color"]
            axes.fill_between(x[order], low, high, color=colour, alpha=opacity, linewidth=0)
            if np.isfinite(low).sum() == 1:  # one point has no area
                axes.vlines(x[order], low, high, color=colour, alpha=0.4)
    return handles


def _bars(axes: Axes, panel: Panel) -> list[Artist]:
    frame = panel.means
    x = _named_ticks(axes, frame.columns)
    width = 0.8 / len(frame)
    handles: list[Artist] = []
    for number, row in enumerate(frame.to_numpy()):
        round_of_colours, colour = divmod(number, len(COLOURS))
        hatch = HATCHES[round_of_colours % len(HATCHES)]
        middles = x - 0.4 + (number + 0.5) * width
        drawn = axes.bar(middles, row, width, color=COLOURS[colour], hatch=hatch, edgecolor="white")
        if frame.size * VALUE_WIDTH <= 0.8 * _width_of(axes):
            axes.bar_label(drawn, fmt=lambda mean: number_text(mean, ".3f"), fontsize=SMALLEST_TYPE)
        handles.append(drawn[0])
    return handles


def _width_of(axes: Axes) -> float:
    """Its inches, before the layout has made room for the labels."""
    return axes.get_position().width * full_width()


def _named_ticks(axes: Axes, names: pd.Index) -> np.ndarray:
    """Write the names along the horizontal axis, and return their places."""
    x = np.arange(len(names))
    is_crowded = len(names) * (1 + max(map(len, names))) > letters_in(_width_of(axes))
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axes.set_xticks(x, [label(name, 30) for name in names], minor=False, **slant)
    return x


def heat(panels: Panels, x_title: str, y_title: str) -> Figure:
    """A heat map per panel."""
    frames = {title: panel.means for title, panel in panels.items()}
    most_rows = max(len(frame) for frame in frames.values())
    height = 1.2 + min(8.0, 0.35 * most_rows)
    figure = new_figure(height * len(frames))
    for axes, (title, frame) in zip(grid(figure, len(frames), 1), frames.items(), strict=True):
        image = axes.pcolormesh(np.arange(frame.shape[1]), np.arange(len(frame)), frame.to_numpy(), cmap="viridis")
        axes.invert_yaxis()
        figure.colorbar(image, label=label(title, 30))
        _named_ticks(axes, frame.columns)
        axes.set_yticks(np.arange(len(frame)), [label(name, letters_in(0.25 * full_width())) for name in frame.index])
        axes.set(xlabel=label(x_title), ylabel=label(y_title))
        light = np.interp(0.6, (0, 1), image.get_clim())
        has_room = frame.size <= MOST_VALUES_WRITTEN and frame.shape[1] * VALUE_WIDTH <= _width_of(axes)
        for (row, column), mean in np.ndenumerate(frame.to_numpy()):
            if has_room and not np.isnan(mean):
                colour = "black" if mean > light else "white"
                axes.text(column, row, number_text(mean, ".3f"), ha="center", va="center", color=colour)
    return figure


def fit_times(seconds: pd.DataFrame) -> Figure:
    """A dot per data set and a bar at their median, for a frame of methods × data sets."""
    fastest_first = seconds.median(axis=1).sort_values().index
    seconds = seconds.loc[fastest_first].clip(lower=1e-5)
    figure = new_figure(0.8 + 0.24 * len(seconds))
    axes = figure.subplots()
    y = np.arange(len(seconds))
    axes.plot(seconds.to_numpy().ravel(), y.repeat(seconds.shape[1]), "o", color=COLOURS[0], alpha=0.45, markersize=4)
    axes.plot(seconds.median(axis=1), y, "|", color="black", markersize=12, markeredgewidth=2)
    logarithmic(axes, seconds.to_numpy().ravel())
    axes.xaxis.set_major_locator(LogLocator(numticks=int(1.2 * full_width())))
    axes.minorticks_off()
    first_decade = np.floor(np.log10(seconds.min(axis=None)) - 0.05)
    last_decade = np.ceil(np.log10(seconds.max(axis=None)) + 0.05)
    axes.set_yticks(y, [label(method, letters_in(0.5 * full_width()), lines=1) for method in seconds.index])
    axes.set(xlabel="Training time (s)", xlim=(10**first_decade, 10**last_decade), ylim=(len(y) - 0.5, -0.5))
    axes.grid(color="0.92")
    return figure
