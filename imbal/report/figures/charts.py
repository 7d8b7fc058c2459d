"""Charts of means: lines, bars, heat maps, and the time of a fit."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from imbal.report.figures.style import (
    COLOURS,
    MARKERS,
    grid,
    label,
    legend_below,
    legend_height,
    line,
    new_figure,
    rows_for,
)

Frames = Mapping[str, pd.DataFrame]  # by the title of what they measure; one panel each
MOST_VALUES_WRITTEN = 150  # on a heat map
MOST_BARS_LABELLED = 20
HATCHES = ("", "//", "..", "xx")


def lines(frames: Frames, x_title: str, y_title: str) -> Figure:
    """A line per row."""
    return _with_legend(frames, x_title, _lines)


def bars(frames: Frames, x_title: str, y_title: str) -> Figure:
    """A group of bars per column."""
    return _with_legend(frames, x_title, _bars)


def _with_legend(frames: Frames, x_title: str, draw: Callable[[Axes, pd.DataFrame], list[Artist]]) -> Figure:
    names = list(dict.fromkeys(name for frame in frames.values() for name in frame.index))
    columns = min(2, len(frames))
    figure = new_figure(3.3 * rows_for(len(frames), columns) + legend_height(names))
    panels = grid(figure, len(frames), columns)
    for axes, (title, frame) in zip(panels, frames.items(), strict=True):
        handles = draw(axes, frame.reindex(names))
        axes.set(xlabel=label(x_title), ylabel=label(title))
    legend_below(figure, handles, names)
    return figure


def _lines(axes: Axes, frame: pd.DataFrame) -> list[Artist]:
    x = pd.to_numeric(frame.columns, errors="coerce").to_numpy(float)
    if not np.isfinite(x).all():
        x = _named_ticks(axes, frame.columns)
    elif x.min() > 0 and x.max() / x.min() >= 100:
        _logarithmic(axes)
    else:
        are_whole = bool((x == x.round()).all())
        axes.locator_params(axis="x", integer=are_whole)
    order = np.argsort(x)
    handles: list[Artist] = []
    for number, row in enumerate(frame.to_numpy()):
        marker = MARKERS[number % len(MARKERS)]
        handles += axes.plot(x[order], row[order], marker=marker, markersize=4, **line(number))
    return handles


def _bars(axes: Axes, frame: pd.DataFrame) -> list[Artist]:
    x = _named_ticks(axes, frame.columns)
    width = 0.8 / len(frame)
    handles: list[Artist] = []
    for number, row in enumerate(frame.to_numpy()):
        round_of_colours, colour = divmod(number, len(COLOURS))
        hatch = HATCHES[round_of_colours % len(HATCHES)]
        middles = x - 0.4 + (number + 0.5) * width
        drawn = axes.bar(middles, row, width, color=COLOURS[colour], hatch=hatch, edgecolor="white")
        if frame.size <= MOST_BARS_LABELLED:
            axes.bar_label(drawn, fmt="%.3f")
        handles.append(drawn[0])
    return handles


def _named_ticks(axes: Axes, names: pd.Index) -> np.ndarray:
    """Write the names along the horizontal axis, and return their places."""
    x = np.arange(len(names))
    is_crowded = sum(len(name) for name in names) > 45
    slant = {"rotation": 35, "ha": "right"} if is_crowded else {}
    axes.set_xticks(x, [label(name, 30) for name in names], minor=False, **slant)
    return x


def _logarithmic(axes: Axes) -> None:
    # The default labels are written as formulas, which these figures do not parse.
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def heat(frames: Frames, x_title: str, y_title: str) -> Figure:
    """A heat map per frame."""
    most_rows = max(len(frame) for frame in frames.values())
    height = 1.2 + min(8.0, 0.35 * most_rows)
    figure = new_figure(height * len(frames))
    for axes, (title, frame) in zip(grid(figure, len(frames), 1), frames.items(), strict=True):
        image = axes.imshow(frame.to_numpy(), cmap="viridis", aspect="auto")
        figure.colorbar(image, label=label(title, 30))
        _named_ticks(axes, frame.columns)
        axes.set_yticks(np.arange(len(frame)), [label(name, 30) for name in frame.index])
        axes.set(xlabel=label(x_title), ylabel=label(y_title))
        light = np.interp(0.6, (0, 1), image.get_clim())
        for (row, column), mean in np.ndenumerate(frame.to_numpy()):
            if frame.size <= MOST_VALUES_WRITTEN and not np.isnan(mean):
                colour = "black" if mean > light else "white"
                axes.text(column, row, f"{mean:.3f}", ha="center", va="center", color=colour)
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
    _logarithmic(axes)
    axes.minorticks_off()
    first_decade = np.floor(np.log10(seconds.min(axis=None)) - 0.05)
    last_decade = np.ceil(np.log10(seconds.max(axis=None)) + 0.05)
    axes.set_yticks(y, [label(method, 200) for method in seconds.index])
    axes.set(xlabel="Seconds per fit", xlim=(10**first_decade, 10**last_decade), ylim=(len(y) - 0.5, -0.5))
    axes.grid(color="0.92")
    return figure
