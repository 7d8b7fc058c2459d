"""Figures of one data set: ROC and precision-recall curves, and confusion matrices."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from imbal import metrics
from imbal.report.figures.style import WIDTH, grid, label, line, new_figure
from imbal.results.cells import Predictions

STEPS = np.linspace(0, 1, 201)


def mean_curves(splits: Sequence[Predictions]) -> tuple[np.ndarray, np.ndarray]:
    """Recall by false positive rate, and precision by recall, at `STEPS`.

    Each split's curve is averaged. Pooling would mix the scores of different models.
    """
    rocs, precisions = [], []
    for split in splits:
        _, tp, fp = metrics.curve(split.truth, split.scores[:, 1])
        recall = tp / tp[-1]
        rocs.append(np.interp(STEPS, np.append(0, fp / fp[-1]), np.append(0, recall)))
        precisions.append((tp / (tp + fp))[np.searchsorted(recall, np.maximum(STEPS, 1e-9))])
    return np.mean(rocs, axis=0), np.mean(precisions, axis=0)


def curves(predictions: Mapping[str, Sequence[Predictions]]) -> Figure:
    figure = new_figure(3.7 + 0.2 * -(-len(predictions) // 3))
    roc, precision = figure.subplots(1, 2)
    lines = []
    for number, splits in enumerate(predictions.values()):
        recalls, precisions = mean_curves(splits)
        lines += roc.plot(np.append(0, STEPS), np.append(0, recalls), linewidth=1.3, **line(number))
        precision.plot(STEPS, precisions, linewidth=1.3, **line(number))
    roc.plot([0, 1], [0, 1], color="0.8", linewidth=0.8, zorder=0)
    limits = {"xlim": (-0.01, 1.01), "ylim": (-0.01, 1.01)}
    roc.set(title="ROC", xlabel="False positive rate", ylabel="Recall", **limits)
    precision.set(title="Precision and recall", xlabel="Recall", ylabel="Precision", **limits)
    figure.legend(lines, [label(name, 36) for name in predictions], loc="outside lower center", ncols=3, handlelength=3)
    return figure


def confusion_matrices(counts: Mapping[str, metrics.Counts]) -> Figure:
    """The shade is a count's share of its true class, or the small class would not show."""
    columns = min(5, len(counts))
    figure = new_figure(1.75 * -(-len(counts) // columns) + 0.2, max(3, WIDTH * columns / 5))
    for axes, (method, c) in zip(grid(figure, len(counts), columns), counts.items(), strict=True):
        matrix = np.array([[c.tp, c.fn], [c.fp, c.tn]])
        shares = matrix / matrix.sum(axis=1, keepdims=True)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), count in np.ndenumerate(matrix):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, f"{count:,.0f}", ha="center", va="center", color=colour)
        axes.set_xticks([0, 1], ["said +", "said −"])
        axes.set_yticks([0, 1], ["is +", "is −"])
        axes.set_title(label(method, 22))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    return figure
