"""Scatter plots of a score or a gain against a fact about the data sets, with a point for each data set."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from imbal.report.figures.style import (
    COLOURS,
    MARKERS,
    columns_for,
    full_width,
    label,
    letters_in,
    line_height,
    logarithmic,
    new_figure,
    rows_for,
)

NARROWEST_PANEL = 3.0  # inches


class Series(NamedTuple):
    name: str
    values: pd.Series  # by data set
    correlation: str  # in words


class Panel(NamedTuple):
    x_title: str
    y_title: str
    facts: pd.Series  # by data set
    series: list[Series]
    is_by_ratio: bool
    is_gain: bool


def against_facts(panels: Sequence[Panel]) -> Figure:
    """Each panel has its own legend beneath it, since that holds its correlations."""
    columns = columns_for(len(panels), NARROWEST_PANEL, most=2)
    width = min(full_width() / columns, 6.0)
    height = min(3.3, 0.7 * width)
    legend = line_height() * max(len(panel.series) for panel in panels) + 0.15
    rows = rows_for(len(panels), columns)
    figure = new_figure((height + legend) * rows, width * columns)
    for part, panel in zip(figure.subfigures(rows, columns, squeeze=False).flat, panels, strict=False):
        axes = part.subplots()
        handles = _points(axes, panel)
        axes.set_xlabel(label(panel.x_title, letters_in(0.8 * width)))
        axes.set_ylabel(label(panel.y_title, letters_in(0.9 * height)))
        names = [_with_correlation(series, letters_in(width)) for series in panel.series]
        part.legend(handles, names, loc="outside lower center", handlelength=1)
    return figure


def _with_correlation(series: Series, room: int) -> str:
    name = label(series.name, max(12, room - len(series.correlation)), lines=2)
    return ": ".join(filter(None, [name, series.correlation]))


def _points(axes: Axes, panel: Panel) -> list[Line2D]:
    if panel.is_gain:
        axes.axhline(0, color="0.6", linewidth=0.8)
    handles = []
    for number, series in enumerate(panel.series):
        look = {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)], "markersize": 4}
        handles += axes.plot(panel.facts, series.values, linestyle="", fillstyle="none", **look)  # type: ignore[arg-type]
    if panel.is_by_ratio:
        logarithmic(axes, panel.facts.dropna().to_numpy())
    return handles
