"""One model's gains and cost by the share of rows that it flags, with its own decision marked on both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from imbal import metrics
from imbal.deciding.weights_and_costs import flagging_order
from imbal.report.figures.curves import STEPS, mean_cost
from imbal.report.figures.style import COLOURS, columns_for, full_width, label, placed, rows_for
from imbal.results.outcomes import Predictions

HEIGHT = 3.6  # inches
NARROWEST_PANEL = 3.3
FAINT = "0.6"


class OperatingPoint(NamedTuple):
    """What the model's own decision does to all test rows."""

    flagged: float  # a share of the rows
    recall: float
    precision: float
    cost: float | None
    rows: float


def mean_gains(splits: Sequence[Predictions]) -> np.ndarray:
    """Give the recall at each of `STEPS` as the share of the rows flagged, averaged over the splits."""
    curves = []
    for split in splits:
        priorities = flagging_order(split.scores, split.costs)
        _, caught, false_alarms = metrics.curve(split.truth, priorities, split.weights)
        if caught[-1]:
            flagged = np.append(0, caught + false_alarms)
            curves.append(np.interp(STEPS, flagged / flagged[-1], np.append(0, caught) / caught[-1]))
    return np.mean(curves, axis=0)


def operating_curves(
    splits: Sequence[Predictions], point: OperatingPoint, positive: str, costs: Sequence[float] | None
) -> Figure:
    """Draw the gains beside the total cost or, without costs, beside the precision."""
    columns = columns_for(2, NARROWEST_PANEL)
    width = full_width() / columns
    figure = Figure(figsize=(full_width(), HEIGHT * rows_for(2, columns)))
    left, right = (
        placed(figure, column * width + 0.85, row * HEIGHT + 0.35, width - 1.1, HEIGHT - 0.9)
        for row, column in (divmod(0, columns), divmod(1, columns))
    )
    recalls = mean_gains(splits)
    left.plot((0, 1), (0, 1), color=FAINT, linewidth=0.8)
    left.annotate("flagging at random", (0.6, 0.6), (6, -10), textcoords="offset points", color=FAINT)
    _draw(left, recalls, point.flagged, point.recall)
    left.set(
        title=f"Gains: it flags {point.flagged:.1%}, and catches {point.recall:.0%}",
        ylabel=f"Recall (share of '{label(positive, 24, lines=1)}' caught)",
        ylim=(0, 1.02),
    )
    left.yaxis.set_major_formatter(PercentFormatter(1))

    if costs is not None and point.cost is not None:
        (_, per_row), _ = mean_cost(splits, costs)
        _draw(right, per_row * point.rows, point.flagged, point.cost)
        right.set(title=f"Cost: {_amount(point.cost)}", ylabel="Total cost of the mistakes", ylim=(0, None))
        right.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        return figure
    joined = Predictions.joined(splits)
    share_positive = np.average(joined.truth, weights=joined.weights)
    precisions = np.append(np.nan, recalls[1:] * share_positive / STEPS[1:]).clip(max=1)
    _draw(right, precisions, point.flagged, point.precision)
    right.set(title=f"Precision: {point.precision:.0%}", ylabel="Precision", ylim=(0, 1.02))
    right.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _amount(cost: float) -> str:
    return f"{cost:,.0f}" if cost >= 100 else f"{cost:.3g}"


def _draw(axes: Axes, values: np.ndarray, flagged: float, value: float) -> None:
    axes.plot(STEPS, values, color=COLOURS[0], linewidth=1.8)
    axes.plot((0, flagged, flagged), (value, value, 0), ":", color=COLOURS[1], linewidth=1)
    axes.plot(flagged, value, "o", color=COLOURS[1], markersize=7, clip_on=False, zorder=5)
    axes.set(xlabel="Share of rows flagged", xlim=(0, 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
