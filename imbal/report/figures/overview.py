"""Figures of a whole experiment: sweeps, fit times, and views of the data sets."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from imbal.report.figures.style import COLOURS, MARKERS, WIDTH, grid, label, line, new_figure


def sweep(means: pd.DataFrame, seconds: pd.DataFrame | None, values: Sequence, names: tuple[str, str]) -> Figure:
    """A line per data set. The frames have a row per value; `names` are the parameter's and the metric's."""
    figure = new_figure(3.6 + 0.2 * -(-means.shape[1] // 4))
    panels = [(means, names[1])] + ([] if seconds is None else [(seconds, "Seconds per fit")])
    numeric = all(isinstance(value, int | float) for value in values)
    x = np.array(values, float) if numeric else np.arange(len(values))
    order = np.argsort(x)
    for axes, (frame, title) in zip(grid(figure, len(panels), len(panels)), panels, strict=True):
        lines = [
            axes.plot(x[order], column.to_numpy()[order], marker=MARKERS[n % len(MARKERS)], markersize=4, **line(n))[0]
            for n, (_, column) in enumerate(frame.items())
        ]
        axes.set(xlabel=label(names[0]), ylabel=title)
        if not numeric:
            axes.set_xticks(x, [label(_short(value), 30) for value in values], rotation=35, ha="right")
        elif x.min() > 0 and x.max() / x.min() >= 100:
            _logarithmic(axes)
        else:
            axes.locator_params(axis="x", integer=all(isinstance(value, int) for value in values))
    figure.legend(lines, [label(name, 28) for name in means], loc="outside lower center", ncols=4, handlelength=3)
    return figure


def _short(value: object) -> str:
    return "–".join(map(_short, value)) if isinstance(value, list) else str(value)


def _logarithmic(axes: Any) -> None:
    # The default labels are written as formulas, which these figures do not parse.
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def fit_times(seconds: pd.DataFrame) -> Figure:
    """For a frame of methods × data sets: a dot per data set, and a bar at their median."""
    seconds = seconds.loc[seconds.median(axis=1).sort_values().index].clip(lower=1e-5)
    figure = new_figure(0.8 + 0.24 * len(seconds))
    axes, y = figure.subplots(), np.arange(len(seconds))
    axes.plot(seconds.to_numpy(), y, "o", color=COLOURS[0], alpha=0.45, markersize=4)
    axes.plot(seconds.median(axis=1), y, "|", color="black", markersize=12, markeredgewidth=2)
    _logarithmic(axes)
    decades = (np.floor(np.log10(seconds.min(axis=None)) - 0.05), np.ceil(np.log10(seconds.max(axis=None)) + 0.05))
    axes.set_yticks(y, [label(method, 200) for method in seconds.index])
    axes.set(xlabel="Seconds per fit", xlim=10.0 ** np.array(decades), ylim=(len(y) - 0.5, -0.5))
    axes.grid(color="0.92")
    return figure


def views(points_of: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    columns = min(4, len(points_of))
    figure = new_figure(2.2 * -(-len(points_of) // columns) + 0.4, max(3.5, WIDTH * columns / 4))
    for axes, (name, (points, y)) in zip(grid(figure, len(points_of), columns), points_of.items(), strict=True):
        negative = axes.scatter(*points[y == 0].T, s=7, color=COLOURS[-1], alpha=0.6, linewidths=0)
        positive = axes.scatter(*points[y == 1].T, s=9, color=COLOURS[1], alpha=0.7, marker="x", linewidths=0.6)
        axes.set(title=label(name, 28), xticks=[], yticks=[])
        for values, set_limits in zip(points.T, (axes.set_xlim, axes.set_ylim), strict=True):
            low, high = np.quantile(values, [0.01, 0.99])  # or a few far rows squeeze the rest into a dot
            margin = 0.15 * (high - low) or 1
            set_limits(low - margin, high + margin)
    figure.legend([negative, positive], ["negative", "positive"], loc="outside lower center", ncols=2, markerscale=2)
    return figure
