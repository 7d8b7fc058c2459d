"""Charts of means: lines, bars, heat maps, and the time of a fit."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from imbal.report.figures.style import COLOURS, MARKERS, grid, label, legend_below, legend_height, line, new_figure

Frames = Mapping[str, pd.DataFrame]  # by the title of what they measure; one panel each
MOST_VALUES_WRITTEN = 150


def lines(frames: Frames, x_title: str, y_title: str) -> Figure:
    """A line per row."""
    return _with_legend(frames, x_title, _lines)


def bars(frames: Frames, x_title: str, y_title: str) -> Figure:
    """A group of bars per column."""
    return _with_legend(frames, x_title, _bars)


def _with_legend(frames: Frames, x_title: str, draw: Callable[[Axes, pd.DataFrame], list[Artist]]) -> Figure:
    names = list(dict.fromkeys(name for frame in frames.values() for name in frame.index))
    figure = new_figure(3.3 * ((len(frames) + 1) // 2) + legend_height(names))
    for axes, (title, frame) in zip(grid(figure, len(frames), min(2, len(frames))), frames.items(), strict=True):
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
        axes.locator_params(axis="x", integer=bool((x == x.round()).all()))
    order = np.argsort(x)
    return [
        axes.plot(x[order], row[order], marker=MARKERS[n % len(MARKERS)], markersize=4, **line(n))[0]
        for n, row in enumerate(frame.to_numpy())
    ]


def _bars(axes: Axes, frame: pd.DataFrame) -> list[Artist]:
    x, width = _named_ticks(axes, frame.columns), 0.8 / len(frame)
    handles: list[Artist] = []
    for n, row in enumerate(frame.to_numpy()):
        hatch = ("", "//", "..", "xx")[n // len(COLOURS) % 4]
        drawn = axes.bar(
            x - 0.4 + (n + 0.5) * width, row, width, color=line(n)["color"], hatch=hatch, edgecolor="white"
        )
        if frame.size <= 20:
            axes.bar_label(drawn, fmt="%.3f")
        handles.append(drawn[0])
    return handles


def _named_ticks(axes: Axes, names: pd.Index) -> np.ndarray:
    x, is_crowded = np.arange(len(names)), sum(map(len, names)) > 45
    slant = {"rotation": 35, "ha": "right"} if is_crowded else {}
    axes.set_xticks(x, [label(name, 30) for name in names], minor=False, **slant)
    return x


def _logarithmic(axes: Axes) -> None:
    # The default labels are written as formulas, which these figures do not parse.
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def heat(frames: Frames, x_title: str, y_title: str) -> Figure:
    height = 1.2 + min(8.0, 0.35 * max(map(len, frames.values())))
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
    """For a frame of methods × data sets: a dot per data set, and a bar at their median."""
    seconds = seconds.loc[seconds.median(axis=1).sort_values().index].clip(lower=1e-5)
    figure = new_figure(0.8 + 0.24 * len(seconds))
    axes, y = figure.subplots(), np.arange(len(seconds))
    axes.plot(seconds.to_numpy().ravel(), y.repeat(seconds.shape[1]), "o", color=COLOURS[0], alpha=0.45, markersize=4)
    axes.plot(seconds.median(axis=1), y, "|", color="black", markersize=12, markeredgewidth=2)
    _logarithmic(axes)
    axes.minorticks_off()
    decades = (np.floor(np.log10(seconds.min(axis=None)) - 0.05), np.ceil(np.log10(seconds.max(axis=None)) + 0.05))
    axes.set_yticks(y, [label(method, 200) for method in seconds.index])
    axes.set(xlabel="Seconds per fit", xlim=10.0 ** np.array(decades), ylim=(len(y) - 0.5, -0.5))
    axes.grid(color="0.92")
    return figure
