"""Metrics of a binary task in which class 1 is positive.

Each one works on arrays of counts or of row weights, so a fold, every threshold of a search
and a thousand bootstrap samples all go through the same formula.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np


class Counts(NamedTuple):
    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @property
    def flipped(self) -> "Counts":
        """The same predictions, with the other class as the positive one."""
        return Counts(self.tn, self.fn, self.fp, self.tp)


class Curve(NamedTuple):
    """True and false positives when each distinct score, highest first, is the lowest one accepted."""

    scores: np.ndarray
    tp: np.ndarray
    fp: np.ndarray


def confusion(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None = None) -> Counts:
    real, said = truth == 1, predicted == 1
    kinds = (real & said, ~real & said, real & ~said, ~real & ~said)
    if weights is None:
        return Counts(*(int(kind.sum()) for kind in kinds))
    return Counts(*(weights @ kind for kind in kinds))


def curve(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> Curve:
    order = np.argsort(scores, kind="stable")[::-1]
    ranked, positive = scores[order], truth[order] == 1
    last_of_tie = np.append(ranked[1:] != ranked[:-1], True)
    weight = 1.0 if weights is None else weights[..., order]
    tp, fp = (np.cumsum(weight * side, axis=-1)[..., last_of_tie] for side in (positive, ~positive))
    return Curve(ranked[last_of_tie], tp, fp)


def _share(part: Any, whole: Any) -> Any:
    """part / whole, and 0 where there is no whole, as in scikit-learn."""
    return part / np.where(whole == 0, 1, whole)


def _precision(c: Counts) -> Any:
    return _share(c.tp, c.tp + c.fp)


def _recall(c: Counts) -> Any:
    return _share(c.tp, c.tp + c.fn)


def _f1(c: Counts) -> Any:
    return _share(2 * c.tp, 2 * c.tp + c.fp + c.fn)


def _mcc(c: Counts) -> Any:
    margins = 1.0 * (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)
    return _share(1.0 * c.tp * c.tn - 1.0 * c.fp * c.fn, np.sqrt(margins))


def _macro(measure: Callable[[Counts], Any]) -> Callable[[Counts], Any]:
    return lambda c: (measure(c) + measure(c.flipped)) / 2


def _auc(c: Curve) -> Any:
    new_tp, new_fp = np.diff(c.tp, prepend=0), np.diff(c.fp, prepend=0)
    return _share((new_fp * (c.tp - new_tp / 2)).sum(axis=-1), c.tp[..., -1] * c.fp[..., -1])


def _average_precision(c: Curve) -> Any:
    return _share((np.diff(c.tp, prepend=0) * _share(c.tp, c.tp + c.fp)).sum(axis=-1), c.tp[..., -1])


class Metric(NamedTuple):
    title: str
    summary: str
    formula: Callable[[Any], Any]
    from_scores: bool = False


METRICS = {
    "accuracy": Metric("Accuracy", "Share of rows right", lambda c: _share(c.tp + c.tn, sum(c))),
    "balanced_accuracy": Metric("Balanced accuracy", "Mean of the two classes' recalls", _macro(_recall)),
    "precision": Metric("Precision", "Share of predicted positives that are right; 0 if none", _precision),
    "recall": Metric("Recall", "Share of positives found", _recall),
    "specificity": Metric("Specificity", "Share of negatives found", lambda c: _recall(c.flipped)),
    "f1": Metric("F1", "Harmonic mean of precision and recall", _f1),
    "gmean": Metric("G-mean", "Root of the two recalls' product", lambda c: np.sqrt(_recall(c) * _recall(c.flipped))),
    "mcc": Metric("MCC", "Matthews correlation; 0 for a constant prediction", _mcc),
    "auc": Metric("AUC", "Area under the ROC curve, from scores", _auc, from_scores=True),
    "auprc": Metric("AUPRC", "Average precision, from scores", _average_precision, from_scores=True),
    "macro_precision": Metric("Macro precision", "Mean of the two classes' precisions", _macro(_precision)),
    "macro_recall": Metric("Macro recall", "Mean of the two classes' recalls", _macro(_recall)),
    "macro_f1": Metric("Macro F1", "Mean of the two classes' F1", _macro(_f1)),
}
# No metrics, but tables that can be asked for wherever a metric's can.
OTHER_TABLES = {"confusion": "Confusion counts", "kept": "Source and noise rows kept"}
TABLES = (*METRICS, *OTHER_TABLES)


def measure(
    names: Iterable[str],
    truth: np.ndarray,
    predicted: np.ndarray,
    scores: np.ndarray,
    weights: np.ndarray | None = None,
) -> dict[str, Any]:
    """The named metrics. With `weights` of shape (samples, rows), each is an array over the samples."""
    wanted = {name: METRICS[name] for name in names}
    counts = confusion(truth, predicted, weights)
    ranking = curve(truth, scores, weights) if any(m.from_scores for m in wanted.values()) else None
    return {name: m.formula(ranking if m.from_scores else counts) for name, m in wanted.items()}
