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
from imbal.report.figures.style import WIDTH, label, legend_below, legend_height, line, placed, rows_for
from imbal.results.cells import Predictions

ByMethod = Mapping[str, Sequence[Predictions]]
Points = tuple[np.ndarray, np.ndarray]
STEPS = np.linspace(0, 1, 201)
UNIT = (-0.01, 1.01)
RELIABILITY_BINS = 10


class Panel(NamedTuple):
    title: str
    x: str
    y: str
    lines: list[Points]  # one per method
    diagonal: bool = False
    dots: Sequence[Points] = ()  # one set per method
    is_unit: bool = True  # whether both axes run from 0 to 1


def mean_curves(splits: Sequence[Predictions], of_class: int = 1) -> tuple[Points, Points]:
    """Recall by false positive rate, and precision by recall, over the splits that test the class and another."""
    rocs, precisions = [], []
    for split in splits:
        _, tp, fp = metrics.curve(split.truth == of_class, split.scores[:, of_class])
        if tp[-1] and fp[-1]:
            recall = tp / tp[-1]
            rocs.append(np.interp(STEPS, np.append(0, fp / fp[-1]), np.append(0, recall)))
            precisions.append((tp / (tp + fp))[np.searchsorted(recall, np.maximum(STEPS, 1e-9))])
    if not rocs:
        return (STEPS[:0], STEPS[:0]), (STEPS[:0], STEPS[:0])
    return (np.append(0, STEPS), np.append(0, np.mean(rocs, axis=0))), (STEPS, np.mean(precisions, axis=0))


def ranking_curves(predictions: ByMethod, classes: Mapping[int, str]) -> Figure:
    """A pair of panels for each of these classes against the rest. A class without a name is the positive one."""
    panels = []
    for number, name in classes.items():
        rocs, precisions = zip(*(mean_curves(splits, number) for splits in predictions.values()), strict=True)
        of = f"{label(name, 16, lines=1)}: " if name else ""
        panels.append(Panel(f"{of}ROC", "False positive rate", "Recall", list(rocs), diagonal=True))
        panels.append(Panel(f"{of}Precision and recall", "Recall", "Precision", list(precisions)))
    return _figure(panels, list(predictions))


def reliability(splits: Sequence[Predictions]) -> Points:
    """The mean probability and the share that came true, in bins of equally many rows.

    Probabilities mean the same in every split, so these are pooled. Of several classes, the likeliest counts.
    """
    scores, truth = np.concatenate([s.scores for s in splits]), np.concatenate([s.truth for s in splits])
    claimed = np.ones(len(truth), int) if scores.shape[1] == 2 else scores.argmax(axis=1)
    said = scores[np.arange(len(truth)), claimed]
    edges = np.quantile(said, np.linspace(0, 1, RELIABILITY_BINS + 1)[1:-1])
    bins = np.unique(np.searchsorted(edges, said), return_inverse=True)[1]
    return np.bincount(bins, said) / np.bincount(bins), np.bincount(bins, truth == claimed) / np.bincount(bins)


def reliability_curves(predictions: ByMethod) -> Figure:
    lines = list(map(reliability, predictions.values()))
    panel = Panel("Reliability", "Probability given", "Share that came true", lines, True, lines, is_unit=False)
    return _figure([panel], list(predictions))


def mean_cost(splits: Sequence[Predictions], costs: Sequence[float]) -> tuple[Points, Points]:
    """Cost per row by the share of rows flagged, highest scores first; and the point of the method's own decision.

    `costs` are those of missing a negative row and a positive one.
    """
    curves, own = [], []
    for split in splits:
        _, tp, fp = metrics.curve(split.truth, split.scores[:, 1])
        tp, fp, rows = np.append(0, tp), np.append(0, fp), len(split.truth)
        curves.append(np.interp(STEPS, (tp + fp) / rows, (costs[0] * fp + costs[1] * (tp[-1] - tp)) / rows))
        own.append((np.mean(split.predicted), np.mean(np.take(costs, split.truth) * (split.predicted != split.truth))))
    flagged, cost = np.mean(own, axis=0, keepdims=True).T
    return (STEPS, np.mean(curves, axis=0)), (flagged, cost)


def cost_curves(predictions: ByMethod, costs: Sequence[float]) -> Figure:
    lines, dots = zip(*(mean_cost(splits, costs) for splits in predictions.values()), strict=True)
    panel = Panel("Cost", "Share of rows flagged", "Cost per row", list(lines), dots=dots, is_unit=False)
    return _figure([panel], list(predictions))


def _figure(panels: Sequence[Panel], methods: Sequence[str]) -> Figure:
    columns = min(len(panels), 2 if len(panels) <= 2 else 4)
    width, height = WIDTH / columns, 2.3 if columns > 2 else 3.6
    figure = Figure(figsize=(WIDTH, height * rows_for(len(panels), columns) + legend_height(methods)))
    for number, panel in enumerate(panels):
        row, column = divmod(number, columns)
        axes = placed(figure, column * width + 0.6, row * height + 0.3, width - 0.75, height - 0.8)
        handles = _draw(axes, panel, ticks=3 if columns > 2 else 6)
    legend_below(figure, handles, methods)
    return figure


def _draw(axes: Axes, panel: Panel, ticks: int) -> list[Line2D]:
    handles = [axes.plot(*points, linewidth=1.3, **line(number))[0] for number, points in enumerate(panel.lines)]
    for number, points in enumerate(panel.dots):
        axes.plot(*points, "o", markersize=4, color=line(number)["color"])
    if panel.diagonal:
        axes.axline((0, 0), slope=1, color="0.8", linewidth=0.8, zorder=0)
    axes.set(title=panel.title, xlabel=panel.x, ylabel=panel.y)
    if panel.is_unit:
        axes.set(xlim=UNIT, ylim=UNIT, xticks=np.linspace(0, 1, ticks), yticks=np.linspace(0, 1, ticks))
    return handles
