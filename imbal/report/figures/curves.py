"""Curves of one data set: ROC, precision and recall, reliability and cost.

Each split's curve is averaged. Pooling would mix the scores of different models.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from imbal import metrics
from imbal.deciding.weights_and_costs import WeightsAndCosts, flagging_order
from imbal.intervals.influence import row_weights
from imbal.report.figures.style import (
    MARKERS,
    columns_for,
    full_width,
    label,
    legend_below,
    legend_height,
    line,
    placed,
    rows_for,
)
from imbal.results.outcomes import Predictions

ByMethod = Mapping[str, Sequence[Predictions]]
Points = tuple[np.ndarray, np.ndarray]
STEPS = np.linspace(0, 1, 201)
NO_POINTS = (np.empty(0), np.empty(0))
UNIT = (-0.01, 1.01)
RELIABILITY_BINS = 10
NARROWEST_PANEL = 1.6  # inches


class CurvePanel(NamedTuple):
    title: str
    x: str
    y: str
    lines: list[Points]  # one per method
    diagonal: bool = False
    dots: Sequence[Points] = ()  # one set per method
    is_unit: bool = True  # whether both axes run from 0 to 1


def mean_curves(splits: Sequence[Predictions], of_class: int = 1) -> tuple[Points, Points]:
    """Recall by false positive rate, and precision by recall, over the splits that test the class and another."""
    rocs = []
    precisions = []
    for split in splits:
        _, tp, fp = metrics.curve(split.truth == of_class, split.scores[:, of_class], split.weights)
        if not tp[-1] or not fp[-1]:
            continue
        recall = tp / tp[-1]
        false_positive_rate = fp / fp[-1]
        precision = tp / np.where(tp > 0, tp + fp, 1)  # the first rows may have no weight
        rocs.append(np.interp(STEPS, np.append(0, false_positive_rate), np.append(0, recall)))
        first_to_reach = np.searchsorted(recall, np.maximum(STEPS, 1e-9))
        precisions.append(precision[first_to_reach])
    if not rocs:
        return NO_POINTS, NO_POINTS
    roc = (np.append(0, STEPS), np.append(0, np.mean(rocs, axis=0)))
    precision_by_recall = (STEPS, np.mean(precisions, axis=0))
    return roc, precision_by_recall


def ranking_curves(predictions: ByMethod, classes: Mapping[int, str]) -> Figure:
    """A pair of panels for each of these classes against the rest. A class without a name is the positive one."""
    panels = []
    for number, name in classes.items():
        per_method = [mean_curves(splits, number) for splits in predictions.values()]
        rocs, precisions = zip(*per_method, strict=True)
        prefix = f"{label(name, 16, lines=1)}: " if name else ""
        roc = CurvePanel(f"{prefix}ROC", "False positive rate", "True positive rate", list(rocs), diagonal=True)
        panels.append(roc)
        panels.append(CurvePanel(f"{prefix}Precision-recall", "Recall", "Precision", list(precisions)))
    return _figure(panels, list(predictions))


def reliability(splits: Sequence[Predictions]) -> Points:
    """The mean predicted probability and the observed frequency, in bins of equally many rows.

    Probabilities mean the same in every split, so these are pooled. Of several classes, the likeliest counts.
    """
    joined = Predictions.joined(splits)
    scores = joined.scores
    truth = joined.truth
    of_class = np.ones(len(truth), int) if scores.shape[1] == 2 else scores.argmax(axis=1)
    probabilities = scores[np.arange(len(truth)), of_class]
    weighted_sample = probabilities[WeightsAndCosts(joined.weights).weighted_sample(len(probabilities))]
    edges = np.quantile(weighted_sample, np.linspace(0, 1, RELIABILITY_BINS + 1)[1:-1])
    bins = np.searchsorted(edges, probabilities)
    weights = row_weights(joined.labelled())
    sizes = np.bincount(bins, weights)
    is_filled = sizes > 0
    mean_predicted = np.bincount(bins, weights * probabilities)[is_filled] / sizes[is_filled]
    observed = np.bincount(bins, weights * (truth == of_class))[is_filled] / sizes[is_filled]
    return mean_predicted, observed


def reliability_curves(predictions: ByMethod) -> Figure:
    lines = [reliability(splits) for splits in predictions.values()]
    titles = ("", "Predicted probability", "Observed frequency")
    panel = CurvePanel(*titles, lines, diagonal=True, dots=lines, is_unit=False)
    return _figure([panel], list(predictions))


def mean_cost(splits: Sequence[Predictions], costs: Sequence[float]) -> tuple[Points, Points]:
    """Cost per row by the share of rows flagged, highest scores first; and the point of the method's own decision.

    `costs` are those of missing a negative row and a positive one.
    """
    curves = []
    decisions = []
    for split in splits:
        predictions = split.labelled(costs=np.asarray(costs))
        shares = row_weights(predictions) / row_weights(predictions).sum()
        order = flagging_order(split.scores, split.costs)
        _, caught, false_alarms = metrics.curve(split.truth, order, shares)
        _, saved, wasted = metrics.curve(split.truth, order, shares * predictions.prices)
        cost_by_cut = saved[-1] + np.append(0, wasted - saved)
        curves.append(np.interp(STEPS, np.append(0, caught + false_alarms), cost_by_cut))
        decisions.append((predictions.mean(split.predicted), predictions.mean(predictions.losses)))
    flagged, cost = np.mean(decisions, axis=0, keepdims=True).T
    return (STEPS, np.mean(curves, axis=0)), (flagged, cost)


def cost_curves(predictions: ByMethod, costs: Sequence[float]) -> Figure:
    per_method = [mean_cost(splits, costs) for splits in predictions.values()]
    lines, dots = zip(*per_method, strict=True)
    panel = CurvePanel("Cost", "Share of rows flagged", "Cost per row", list(lines), dots=dots, is_unit=False)
    return _figure([panel], list(predictions))


def _figure(panels: Sequence[CurvePanel], methods: Sequence[str]) -> Figure:
    columns = columns_for(len(panels), NARROWEST_PANEL)
    if columns == 3 < len(panels):
        columns = 2  # a class's two panels stay side by side
    width = full_width() / columns
    are_small = width < 2.5
    height = min(3.6, 1 + 0.55 * width)
    figure = Figure(figsize=(full_width(), height * rows_for(len(panels), columns) + legend_height(methods)))
    for number, panel in enumerate(panels):
        row, column = divmod(number, columns)
        axes = placed(figure, column * width + 0.55, row * height + 0.3, width - 0.67, height - 0.8)
        handles = _draw(axes, panel, ticks=3 if are_small else 6)
    legend_below(figure, handles, methods)
    return figure


def _draw(axes: Axes, panel: CurvePanel, ticks: int) -> list[Line2D]:
    """Draw a panel, and return its lines for the legend."""
    handles = []
    for number, points in enumerate(panel.lines):
        handles += axes.plot(*points, **line(number))
    for number, points in enumerate(panel.dots):
        axes.plot(*points, MARKERS[number % len(MARKERS)], markersize=3.5, color=line(number)["color"])
    if panel.diagonal:
        axes.axline((0, 0), slope=1, color="0.8", linewidth=0.8, zorder=0)
    axes.set(title=panel.title, xlabel=panel.x, ylabel=panel.y)
    if panel.is_unit:
        axes.set(xlim=UNIT, ylim=UNIT, xticks=np.linspace(0, 1, ticks), yticks=np.linspace(0, 1, ticks))
    return handles
