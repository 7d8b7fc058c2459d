"""The posterior of the Bayesian signed-rank test on its simplex (Benavoli, Corani, Demšar and Zaffalon, 2017)."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from imbal.report.figures.style import SMALLEST_TYPE, columns_for, full_width, label, letters_in, placed, rows_for

HEIGHT = math.sqrt(3) / 2
# Where a sample lies that is sure of a gain for the method, of equivalence, and of a gain for the control.
CORNERS = np.array([(1, 0), (0.5, HEIGHT), (0, 0)])
HEXAGONS_PER_INCH = 20
SHADES = ListedColormap(colormaps["Blues"](np.linspace(0.2, 1, 64)))  # a single sample still shows
# In inches.
NARROWEST_PANEL = 1.05
WIDEST_PANEL = 2.25
MARGIN = 0.07  # beside a triangle
ABOVE = 0.18
BELOW = 0.42
TITLE = 0.17


class Simplex(NamedTuple):
    """A method against the control. Samples and probabilities are of: better, practically equivalent, worse."""

    method: str
    control: str
    samples: np.ndarray
    probabilities: tuple[float, float, float]


def simplex_plots(groups: Mapping[str, list[Simplex]]) -> Figure:
    """A triangle for each test. Each group starts a row, under its title if it has one."""
    columns = columns_for(max(map(len, groups.values())), NARROWEST_PANEL)
    width = min(WIDEST_PANEL, full_width() / columns)
    side = width - 2 * MARGIN
    height = ABOVE + HEIGHT * side + BELOW
    heights = [TITLE * bool(title) + height * rows_for(len(tests), columns) for title, tests in groups.items()]
    figure = Figure(figsize=(width * columns, sum(heights)))
    for top, (title, tests) in zip(np.cumsum([0, *heights]), groups.items(), strict=False):
        heading = label(title, letters_in(width * columns), lines=1)
        figure.text(MARGIN, sum(heights) - top - 0.03, heading, va="top", transform=figure.dpi_scale_trans)
        for number, test in enumerate(tests):
            row, column = divmod(number, columns)
            top_of_triangle = top + TITLE * bool(title) + row * height + ABOVE
            _draw(placed(figure, column * width + MARGIN, top_of_triangle, side, HEIGHT * side), test, side)
    return figure


def on_the_simplex(samples: np.ndarray) -> np.ndarray:
    """The samples' places in a triangle with sides of 1."""
    return samples @ CORNERS


def _draw(axes: Axes, test: Simplex, side: float) -> None:
    axes.fill(*CORNERS.T, fill=False, linewidth=0.5, clip_on=False, zorder=2)
    extent = (0, 1, 0, HEIGHT)
    rows = round(HEXAGONS_PER_INCH * side / 2)
    grid = (2 * rows, rows)  # which makes them regular
    points = on_the_simplex(test.samples).clip(0, (1, HEIGHT)).T  # a rounding error would drop a corner's samples
    axes.hexbin(*points, gridsize=grid, extent=extent, mincnt=1, vmin=0, cmap=SHADES, linewidths=0.1, clip_on=False)
    centre = CORNERS.mean(axis=0)
    for middle_of_side in (CORNERS + np.roll(CORNERS, 1, axis=0)) / 2:
        axes.plot(*zip(centre, middle_of_side, strict=True), color="black", linewidth=0.5)
    axes.set(xlim=extent[:2], ylim=extent[2:])
    axes.set_axis_off()

    better, equivalent, worse = test.probabilities
    letters = letters_in(side, SMALLEST_TYPE)
    control_letters = min(len(test.control), letters // 2)
    control = label(test.control, control_letters, lines=2)
    method = label(test.method, letters - control_letters - 1, lines=2)
    look: dict = {"textcoords": "offset points", "fontsize": SMALLEST_TYPE}
    axes.annotate(f"{better:.3f}\n{method}", tuple(CORNERS[0]), (0, -3), ha="right", va="top", **look)
    axes.annotate(f"ROPE {equivalent:.3f}", tuple(CORNERS[1]), (0, 2), ha="center", va="bottom", **look)
    axes.annotate(f"{worse:.3f}\n{control}", tuple(CORNERS[2]), (0, -3), ha="left", va="top", **look)
