"""How the metrics count a row of a class that the model lacks. It is never a hit.

Such a row's class is a number beyond the model's own.
"""

from dataclasses import replace

import numpy as np

from imbal.intervals.influence import FLAGGED, POSITIVE
from imbal.metrics import LabelledPredictions

# These ask what the flags and the scores of the positive class are worth. All others ask what was found.
OF_THE_POSITIVE_CLASS = (POSITIVE, FLAGGED, "precision", "brier")


def with_unseen_classes(predictions: LabelledPredictions) -> LabelledPredictions:
    """Give a model of more than two classes the score 0 for each other one, which costs as much as its dearest."""
    if predictions.n_classes == 2:  # with a third, the positive class would have no metrics of its own
        return predictions
    added = (0, max(0, predictions.truth.max() + 1 - predictions.n_classes))
    costs = predictions.costs
    if costs is not None:
        costs = np.pad(costs, [(0, 0)] * (costs.ndim - 1) + [added], "maximum")
    return replace(predictions, scores=np.pad(predictions.scores, [(0, 0), added]), costs=costs)


def counted_for(metric: str, predictions: LabelledPredictions) -> LabelledPredictions:
    """Put the rows that a model of two classes has no class for into one of its two, as this metric needs.

    Such a row is not of the positive class, so a flag on it is a false alarm. And flagged or not, it was not
    recognised, so it is a miss, with the score 0.
    """
    is_unseen = predictions.truth >= predictions.n_classes
    if not is_unseen.any():
        return predictions
    if metric in OF_THE_POSITIVE_CLASS:
        return replace(predictions, truth=np.where(is_unseen, 0, predictions.truth))
    return replace(
        predictions,
        truth=np.where(is_unseen, 1, predictions.truth),
        predicted=np.where(is_unseen, 0, predictions.predicted),
        scores=np.where(is_unseen[:, None], [1.0, 0.0], predictions.scores),
    )
