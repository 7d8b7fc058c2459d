"""A metric's influence function: how much it would move if a row counted for more.

Summed by unit, the influences give the metric's variance as a bootstrap of the units would, but in one pass.
"""

import math

import numpy as np

from imbal.metrics import METRICS, Confusion, LabelledPredictions, curve

FLAGGED = "flagged"  # the share of the rows that are predicted positive
POSITIVE = "positive"  # the share that are positive
LOSSES = ("cost", "brier", "log_loss")
STEP = 1e-6  # as a share of all rows, by which a count is moved to find a slope


def with_influences(name: str, predictions: LabelledPredictions) -> tuple[float, np.ndarray]:
    """Give the metric, which is NaN if these rows cannot tell it, and each row's influence on it."""
    weights = row_weights(predictions)
    lacks_probabilities = name in METRICS and METRICS[name].needs_probabilities and not predictions.are_probabilities
    if lacks_probabilities or not weights[counted_rows(name, predictions)].any():
        return math.nan, np.zeros(len(weights))
    if name in (FLAGGED, POSITIVE, *LOSSES):
        terms = _terms(name, predictions)
        value = float(np.average(terms, weights=weights))
        return value, weights * (terms - value) / weights.sum()
    value = float(METRICS[name].of(predictions))
    slopes = (
        _slopes_of_area(name, predictions, value) if METRICS[name].from_scores else _slopes_of_counts(name, predictions)
    )
    return value, weights * slopes


def counted_rows(name: str, predictions: LabelledPredictions) -> np.ndarray:
    """Mark the rows that a share is of. Any other metric stands or falls with those of the rarer class."""
    if name in (FLAGGED, POSITIVE, "accuracy", *LOSSES) or predictions.n_classes > 2:
        return np.ones(len(predictions.truth), bool)
    if name == "precision":
        return predictions.predicted == 1
    is_positive = predictions.truth == 1
    return is_positive if name == "recall" or 2 * is_positive.sum() <= len(is_positive) else ~is_positive


def row_weights(predictions: LabelledPredictions) -> np.ndarray:
    return np.ones(len(predictions.truth)) if predictions.weights is None else predictions.weights


def _terms(name: str, predictions: LabelledPredictions) -> np.ndarray:
    """Give each row's part in a metric that is a mean."""
    if name == "cost":
        return predictions.losses
    if name == "log_loss":
        return predictions.log_losses
    if name == "brier":
        return predictions.squared_errors
    return ((predictions.predicted if name == FLAGGED else predictions.truth) == 1).astype(float)


def _slopes_of_counts(name: str, predictions: LabelledPredictions) -> np.ndarray:
    """Give each row the metric's slope in its own cell of the confusion matrix."""
    matrix = predictions.confusion.matrix.astype(float)
    cells, cell_of_row = np.unique(
        predictions.truth * predictions.n_classes + predictions.predicted, return_inverse=True
    )
    step = STEP * matrix.sum()
    formula = METRICS[name].formula
    value = formula(Confusion(matrix))
    slopes = np.zeros(len(cells))
    for number, cell in enumerate(cells):
        moved = matrix.copy()
        moved.flat[cell] += step
        slopes[number] = (formula(Confusion(moved)) - value) / step
    return slopes[cell_of_row]


def _slopes_of_area(name: str, predictions: LabelledPredictions, area: float) -> np.ndarray:
    """Differentiate the AUC, as DeLong does, or the average precision, by each row's weight. For two classes."""
    levels, tp, fp = curve(predictions.truth, predictions.scores[:, 1], predictions.weights)
    level_of_row = np.searchsorted(-levels, -predictions.scores[:, 1])
    new_tp = np.diff(tp, prepend=0)
    if name == "auc":
        of_positives = (1 - (fp - np.diff(fp, prepend=0) / 2) / fp[-1] - area) / tp[-1]
        of_negatives = ((tp - new_tp / 2) / tp[-1] - area) / fp[-1]
    else:
        flagged = np.maximum(tp + fp, np.finfo(float).tiny)
        precision = tp / flagged
        # A row also moves the precision at each positive row from its own score down.
        of_negatives = -np.cumsum((new_tp * precision / flagged)[::-1])[::-1] / tp[-1]
        of_positives = (precision - area + np.cumsum((new_tp / flagged)[::-1])[::-1]) / tp[-1] + of_negatives
    return np.where(predictions.truth == 1, of_positives[level_of_row], of_negatives[level_of_row])
