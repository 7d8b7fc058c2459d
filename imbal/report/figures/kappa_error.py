"""The kappa-error diagram of Margineantu and Dietterich (1997): a dot for each pair of an ensemble's members."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from imbal.report.figures.style import (
    COLOURS,
    columns_for,
    full_width,
    grid,
    label,
    legend_below,
    legend_height,
    letters_in,
    new_figure,
    rows_for,
)

NARROWEST_PANEL = 1.6  # inches
WIDEST_PANEL = 4.5
LEGEND = ("A pair of members", "Their mean", "Other ensembles' means")
MOST_DOTS = 1500  # in a panel
CENTRE: dict[str, Any] = {"linestyle": "", "marker": "X", "markeredgecolor": "white", "markeredgewidth": 0.6}


def kappa_error_diagram(pairs: Mapping[str, np.ndarray]) -> Figure:
    """Draw a panel per ensemble, all on the same axes. Each array has a row per pair: its kappa, and its error."""
    columns = columns_for(len(pairs), NARROWEST_PANEL)
    side = min(WIDEST_PANEL, full_width() / columns)
    figure = new_figure(0.85 * side * rows_for(len(pairs), columns) + 0.3 + legend_height(LEGEND), side * columns)
    centres = np.array([points.mean(axis=0) for points in pairs.values()])
    every_point = np.vstack(list(pairs.values()))
    least_kappa = min(0.0, every_point[:, 0].min()) - 0.05
    most_error = max(0.01, every_point[:, 1].max())
    panels = grid(figure, len(pairs), columns)
    for number, (axes, (method, points)) in enumerate(zip(panels, pairs.items(), strict=True)):
        shown = np.random.default_rng(0).permutation(points)[:MOST_DOTS]
        opacity = float(np.clip(200 / len(shown), 0.2, 0.7))
        dots = axes.plot(*shown.T, ".", color=COLOURS[0], alpha=opacity, markersize=4, markeredgewidth=0)
        others = axes.plot(*np.delete(centres, number, axis=0).T, color="0.35", markersize=6, **CENTRE)
        own = axes.plot(*centres[number], color=COLOURS[1], markersize=10, **CENTRE)
        axes.set_title(label(method, letters_in(0.8 * side), lines=2))
        axes.set(xlim=(least_kappa, 1.05), ylim=(-0.03 * most_error, 1.05 * most_error))
        if number + columns >= len(pairs):
            axes.set_xlabel("Kappa")
        if number % columns == 0:
            axes.set_ylabel("Mean error")
    handles = [*dots, *own, *others] if len(pairs) > 1 else [*dots, *own]
    legend_below(figure, handles, LEGEND[: len(handles)])
    return figure
