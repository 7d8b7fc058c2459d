"""The curves of an additive model: the points that each column adds, by its value."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib import dates as date_axes
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from imbal.models.scorecard import Curve
from imbal.report.figures.style import (
    columns_for,
    full_width,
    grid,
    label,
    legend_below,
    legend_height,
    letters_in,
    line,
    new_figure,
    number_text,
    rows_for,
)
from imbal.tables.points import POINTS_PER_LOG_ODDS, curve_title

NARROWEST_PANEL = 2.6  # inches
PANEL_HEIGHT = 2.1
MOST_CATEGORIES = 12
LONGEST_CATEGORY = 14  # letters
MARGIN = 0.08  # of the cuts' range, for the open interval at each end


def scorecard_curves(
    curves: Sequence[Curve], classes: Sequence[str], dates: Collection[str], log_odds_range: tuple[float, float]
) -> Figure:
    """Draw a panel for each curve. Of more than two classes, each has its own line."""
    columns = columns_for(len(curves), NARROWEST_PANEL)
    side = min(2 * NARROWEST_PANEL, full_width() / columns)
    legend = legend_height(classes) if len(classes) > 2 else 0
    figure = new_figure(PANEL_HEIGHT * rows_for(len(curves), columns) + legend, side * columns)
    low, high = POINTS_PER_LOG_ODDS * np.array(log_odds_range)
    margin = 0.06 * (high - low) or 1
    for number, (axes, curve) in enumerate(zip(grid(figure, len(curves), columns), curves, strict=True)):
        points = POINTS_PER_LOG_ODDS * curve.log_odds
        axes.axhline(0, color="0.8", linewidth=0.8, zorder=0)
        if curve.edges is None or len(curve.edges) < 2:
            _draw_categories(axes, curve.labels, points)
        else:
            _draw_steps(axes, curve.edges, points, is_date=curve.title in dates)
        axes.set_title(label(curve_title(curve), letters_in(0.9 * side), lines=2))
        axes.set_ylim(low - margin, high + margin)
        if number % columns == 0:
            axes.set_ylabel("Points")
    if legend:
        handles = [figure.axes[0].plot([], [], **line(number))[0] for number in range(len(classes))]
        legend_below(figure, handles, classes)
    return figure


def _draw_steps(axes: Axes, edges: np.ndarray, points: np.ndarray, is_date: bool) -> None:
    """Draw a step for each interval, and the points of a gap as a dot beside them."""
    margin = MARGIN * np.ptp(edges) or 0.5
    ends = np.array([edges[0] - margin, *edges, edges[-1] + margin])
    steps, of_gaps = np.split(points, [len(edges) + 1])
    for output, values in enumerate(steps.T):
        axes.stairs(values, ends, baseline=None, linewidth=1.5, **line(output))
    axes.set_xlim(ends[0], ends[-1])
    if is_date:
        locator = date_axes.AutoDateLocator(minticks=2, maxticks=5)
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(date_axes.ConciseDateFormatter(locator))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value, ",.7g")))
    if not len(of_gaps):
        return
    beside = axes.get_yaxis_transform()  # across as a share of the panel, and up in points
    for output, value in enumerate(of_gaps[0]):
        axes.plot(1.07, value, "o", transform=beside, clip_on=False, markersize=4, color=line(output)["color"])
    axes.text(1.07, 0, "missing", transform=axes.transAxes, rotation=90, ha="center", va="top", fontsize="small")


def _draw_categories(axes: Axes, names: Sequence[str], points: np.ndarray) -> None:
    """Draw bars. Of many categories, those with the most points either way are drawn, from the lowest."""
    shown = np.arange(len(names))
    if len(names) > MOST_CATEGORIES:
        strongest = np.argsort(-np.abs(points).max(axis=1), kind="stable")[:MOST_CATEGORIES]
        shown = strongest[np.argsort(points[strongest, 0])]
        axes.set_xlabel(f"The strongest {MOST_CATEGORIES} of {len(names):,}", fontsize="small")
    places = np.arange(len(shown))
    width = 0.7 / points.shape[1]
    for output, values in enumerate(points[shown].T):
        axes.bar(places - 0.35 + (output + 0.5) * width, values, width, color=line(output)["color"])
    texts = [label(names[number]) for number in shown.tolist()]
    texts = [text if len(text) <= LONGEST_CATEGORY else f"{text[: LONGEST_CATEGORY - 1]}…" for text in texts]
    axes.set_xticks(places, texts, rotation=45, ha="right", rotation_mode="anchor", fontsize="small")
