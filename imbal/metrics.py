"""Metrics, as pure functions of stored predictions.

Of two classes, class 1 is positive. With more, a metric of the positive class becomes the mean over the
classes that the test rows have. Each formula works on stacks of confusion matrices or of row weights,
so a fold, every threshold of a search and a thousand bootstrap samples all go through the same one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from imbal.arrays.logistic_regression import logistic_coefficients

DOMINANCE_WEIGHT = 0.1  # of the index of balanced accuracy, as in imbalanced-learn
PAIRS_AT_ONCE = 16  # of a true and a predicted class, whose weights are summed in one product
CALIBRATION_BINS = 10  # of equal width, for the expected calibration error
LEAST_PROBABILITY = 1e-6  # of either class, so that the log-odds of a calibration line are finite
MOST_ROWS_REPEATED = 1_000_000  # for a user's metric, which takes no weights


class Counts(NamedTuple):
    tp: Any
    fp: Any
    fn: Any
    tn: Any


@dataclass(frozen=True)
class Confusion:
    matrix: np.ndarray  # truth × predicted, in the last two axes
    costs: np.ndarray | None = None  # of missing a row of each class
    total_cost: np.ndarray | None = None  # of the mistakes, where each row has costs of its own

    @classmethod
    def of_counts(cls, counts: Counts, costs: np.ndarray | None = None) -> "Confusion":
        cells = np.stack([counts.tn, counts.fp, counts.fn, counts.tp], axis=-1)
        return cls(cells.reshape(*cells.shape[:-1], 2, 2), costs)

    def take(self, places: np.ndarray) -> "Confusion":
        """Pick some of a stack of matrices."""
        return Confusion(self.matrix[places], self.costs, None if self.total_cost is None else self.total_cost[places])

    @cached_property
    def by_class(self) -> Counts:
        """Each class against the rest, along the last axis."""
        tp = np.diagonal(self.matrix, axis1=-2, axis2=-1).astype(float)
        fp = self.matrix.sum(axis=-2) - tp
        fn = self.matrix.sum(axis=-1) - tp
        return Counts(tp, fp, fn, self.total[..., None] - tp - fp - fn)

    @property
    def total(self) -> np.ndarray:
        return np.asarray(self.matrix.sum(axis=(-2, -1)), float)

    @property
    def present(self) -> np.ndarray:
        return self.matrix.sum(axis=-1) > 0

    @property
    def has_two_classes(self) -> bool:
        return self.matrix.shape[-1] == 2


class Curve(NamedTuple):
    """True and false positives when each distinct score, highest first, is the lowest one accepted."""

    scores: np.ndarray
    tp: np.ndarray
    fp: np.ndarray


def curve(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> Curve:
    """Of one class: `truth` is 1 for its rows, and `scores` is its column."""
    order = np.argsort(scores, kind="stable")[::-1]
    ranked = scores[order]
    positive = truth[order] == 1
    last_of_tie = np.append(ranked[1:] != ranked[:-1], True)
    weight = 1.0 if weights is None else weights[..., order]
    tp = np.cumsum(weight * positive, axis=-1)[..., last_of_tie]
    fp = np.cumsum(weight * ~positive, axis=-1)[..., last_of_tie]
    return Curve(ranked[last_of_tie], tp, fp)


@dataclass(frozen=True)
class LabelledPredictions:
    """Some rows' true classes, predicted classes and scores, which is all that a metric needs.

    `weights` has one for each row, or is samples × rows. `costs` are those of missing a row of each class, and may be
    rows × classes.
    """

    truth: np.ndarray
    predicted: np.ndarray
    scores: np.ndarray  # rows × classes
    weights: np.ndarray | None = None
    costs: np.ndarray | None = None
    are_probabilities: bool = True

    @property
    def n_classes(self) -> int:
        return self.scores.shape[1]

    @cached_property
    def confusion(self) -> Confusion:
        if self.costs is None or self.costs.ndim == 1:
            return Confusion(self._matrix(), self.costs)
        losses = self.losses
        return Confusion(self._matrix(), total_cost=losses.sum() if self.weights is None else self.weights @ losses)

    @property
    def prices(self) -> np.ndarray:
        """What a mistake on each row would cost."""
        assert self.costs is not None
        return np.broadcast_to(self.costs, self.scores.shape)[np.arange(len(self.truth)), self.truth]

    @property
    def losses(self) -> np.ndarray:
        """What each row's prediction costs."""
        return self.prices * (self.predicted != self.truth)

    @property
    def squared_errors(self) -> np.ndarray:
        """Each row's term in the Brier score."""
        squares = (self.scores - (self.truth[:, None] == np.arange(self.n_classes))) ** 2
        return squares[:, 1] if self.n_classes == 2 else squares.sum(axis=1)

    @property
    def log_losses(self) -> np.ndarray:
        scores_of_true_class = self.scores[np.arange(len(self.truth)), self.truth]
        return -np.log(np.maximum(scores_of_true_class, np.finfo(float).eps))

    def take(self, rows: np.ndarray) -> "LabelledPredictions":
        weights = None if self.weights is None else self.weights[..., rows]
        costs = self.costs[rows] if self.costs is not None and self.costs.ndim == 2 else self.costs
        return LabelledPredictions(
            self.truth[rows], self.predicted[rows], self.scores[rows], weights, costs, self.are_probabilities
        )

    def _matrix(self) -> np.ndarray:
        size = self.n_classes
        pairs = self.truth.astype(np.intp) * size + self.predicted
        if self.weights is None or self.weights.ndim == 1:
            return np.bincount(pairs, self.weights, minlength=size**2).reshape(size, size)
        cells = np.zeros((len(self.weights), size**2))
        found = np.flatnonzero(np.bincount(pairs))
        for start in range(0, len(found), PAIRS_AT_ONCE):
            some = found[start : start + PAIRS_AT_ONCE]
            cells[:, some] = self.weights @ (pairs[:, None] == some).astype(float)
        return cells.reshape(-1, size, size)

    def curves(self, weights: np.ndarray | None) -> list[Curve]:
        """The curve of the positive class, or else one for each class that the rows have."""
        classes = [1] if self.n_classes == 2 else np.unique(self.truth)
        return [curve(self.truth == number, self.scores[:, number], weights) for number in classes]

    def mean(self, per_row: np.ndarray) -> Any:
        return per_row.mean() if self.weights is None else self.weights @ per_row / self.weights.sum(axis=-1)


def _safe_divide(part: Any, whole: Any) -> Any:
    """Gives part / whole, and 0 where there is no whole, as in scikit-learn."""
    return part / np.where(whole == 0, 1, whole)


def _precision(c: Counts) -> Any:
    return _safe_divide(c.tp, c.tp + c.fp)


def _recall(c: Counts) -> Any:
    return _safe_divide(c.tp, c.tp + c.fn)


def _specificity(c: Counts) -> Any:
    return _safe_divide(c.tn, c.tn + c.fp)


def _f1(c: Counts) -> Any:
    return _safe_divide(2 * c.tp, 2 * c.tp + c.fp + c.fn)


def _iba(c: Counts) -> Any:
    return (1 + DOMINANCE_WEIGHT * (_recall(c) - _specificity(c))) * _recall(c) * _specificity(c)


def _macro(of_class: Callable[[Counts], Any]) -> Callable[[Confusion], Any]:
    return lambda c: (of_class(c.by_class) * c.present).sum(axis=-1) / c.present.sum(axis=-1)


def _positive(of_class: Callable[[Counts], Any]) -> Callable[[Confusion], Any]:
    return lambda c: of_class(c.by_class)[..., 1][()] if c.has_two_classes else _macro(of_class)(c)


def _accuracy(c: Confusion) -> Any:
    return _safe_divide(c.by_class.tp.sum(axis=-1), c.total)


def _gmean(c: Confusion) -> Any:
    product = np.where(c.present, _recall(c.by_class), 1).prod(axis=-1)
    # A square root has the same last digit on every processor, which a power has not.
    return np.sqrt(product) if c.has_two_classes else product ** (1 / c.present.sum(axis=-1))


def _excess_agreement(c: Confusion) -> tuple[Any, Any, Any]:
    """Give the numerator that MCC and kappa share, and each class's true and predicted rows."""
    true_totals = c.by_class.tp + c.by_class.fn
    predicted_totals = c.by_class.tp + c.by_class.fp
    return (
        c.by_class.tp.sum(axis=-1) * c.total - (true_totals * predicted_totals).sum(axis=-1),
        true_totals,
        predicted_totals,
    )


def _mcc(c: Confusion) -> Any:
    excess, true_totals, predicted_totals = _excess_agreement(c)
    return _safe_divide(
        excess,
        np.sqrt((c.total**2 - (true_totals**2).sum(axis=-1)) * (c.total**2 - (predicted_totals**2).sum(axis=-1))),
    )


def _kappa(c: Confusion) -> Any:
    excess, true_totals, predicted_totals = _excess_agreement(c)
    return _safe_divide(excess, c.total**2 - (true_totals * predicted_totals).sum(axis=-1))


def _cost(c: Confusion) -> Any:
    if c.total_cost is not None:
        return _safe_divide(c.total_cost, c.total)
    if c.costs is None:
        return np.full(c.total.shape, np.nan)[()]
    return _safe_divide((c.by_class.fn * c.costs).sum(axis=-1), c.total)


def area_under(c: Curve) -> Any:
    new_tp = np.diff(c.tp, prepend=0)
    new_fp = np.diff(c.fp, prepend=0)
    return _safe_divide((new_fp * (c.tp - new_tp / 2)).sum(axis=-1), c.tp[..., -1] * c.fp[..., -1])


def _mean_over_classes(area: Callable[[Curve], Any], curves: list[Curve]) -> Any:
    """The mean area of the classes that have any weight. The others' areas are 0."""
    present = np.sum([c.tp[..., -1] > 0 for c in curves], axis=0)
    return _safe_divide(np.sum([area(c) for c in curves], axis=0), present)


def _auc(a: LabelledPredictions) -> Any:
    """Hand and Till's mean over pairs of classes is each class against the rest, with all classes weighing alike."""
    weights = a.weights
    if a.n_classes > 2:
        weights = _safe_divide(1 if weights is None else weights, a.confusion.matrix.sum(axis=-1)[..., a.truth])
    return _mean_over_classes(area_under, a.curves(weights))


def _average_precision(c: Curve) -> Any:
    return _safe_divide((np.diff(c.tp, prepend=0) * _safe_divide(c.tp, c.tp + c.fp)).sum(axis=-1), c.tp[..., -1])


def _auprc(a: LabelledPredictions) -> Any:
    return _mean_over_classes(_average_precision, a.curves(a.weights))


def _brier(a: LabelledPredictions) -> Any:
    return a.mean(a.squared_errors)


def _log_loss(a: LabelledPredictions) -> Any:
    return a.mean(a.log_losses)


def _of_calibration(of_class: Callable[[np.ndarray, np.ndarray, np.ndarray], Any]) -> Callable[[Any], Any]:
    """Make a formula of a function of the distinct probabilities, and each sample's positives and negatives at them."""

    def formula(a: LabelledPredictions) -> Any:
        values = []
        present = []
        for c in a.curves(a.weights):
            positives = np.atleast_2d(np.diff(c.tp, prepend=0))
            negatives = np.atleast_2d(np.diff(c.fp, prepend=0))
            values.append(of_class(c.scores.astype(float), positives, negatives))
            present.append(positives.any(axis=1) | (a.n_classes == 2))
        means = np.mean(values, axis=0, where=np.array(present))
        return means if np.ndim(a.weights) == 2 else means[0]  # type: ignore[arg-type]

    return formula


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    clipped = probabilities.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    return np.log(clipped / (1 - clipped))


def _calibration_slope(probabilities: np.ndarray, positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """Regress the class on the log-odds (Cox, 1958). The slope is finite only if the classes' scores overlap."""
    log_odds = _log_odds(probabilities)

    def is_ever_above(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.where(first > 0, log_odds, -np.inf).max(axis=1) > np.where(second > 0, log_odds, np.inf).min(axis=1)

    overlap = is_ever_above(positives, negatives) & is_ever_above(negatives, positives)
    design = np.column_stack([log_odds - log_odds.mean(), np.ones(len(log_odds))])
    slopes = np.full(len(positives), np.nan)
    slopes[overlap] = logistic_coefficients(design, positives[overlap], negatives[overlap])[:, 0]
    return slopes


def _calibration_intercept(probabilities: np.ndarray, positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """Calibration in the large: what must be added to all log-odds for the mean probability to be the class's share."""
    has_both = positives.any(axis=1) & negatives.any(axis=1)
    design = np.ones((len(probabilities), 1))
    fitted = logistic_coefficients(design, positives[has_both], negatives[has_both], _log_odds(probabilities))
    intercepts = np.full(len(positives), np.nan)
    intercepts[has_both] = fitted[:, 0]
    return intercepts


def _ece(probabilities: np.ndarray, positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """A bin holds its upper edge, as in scikit-learn's `calibration_curve`."""
    bins = np.searchsorted(np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1], probabilities)
    rows = positives + negatives
    gaps = (positives - rows * probabilities) @ np.eye(CALIBRATION_BINS)[bins]
    return np.abs(gaps).sum(axis=1) / rows.sum(axis=1)


class Metric(NamedTuple):
    title: str
    summary: str
    formula: Callable[[Any], Any]  # of `LabelledPredictions` if it is from scores, and else of a `Confusion`
    from_scores: bool = False
    lower_is_better: bool = False
    needs_probabilities: bool = False
    ideal: float | None = None  # the best value, if that lies between others. The distance from it is then what ranks

    def of(self, predictions: LabelledPredictions) -> Any:
        if self.needs_probabilities and not predictions.are_probabilities:
            return predictions.mean(np.full(len(predictions.truth), np.nan))
        return self.formula(predictions if self.from_scores else predictions.confusion)


# Every scores.csv has a column for each of these.
ALWAYS_STORED = {
    "accuracy": Metric("Accuracy", "Share of rows right", _accuracy),
    "balanced_accuracy": Metric("Balanced accuracy", "Mean of the classes' recalls", _macro(_recall)),
    "precision": Metric("Precision", "Share of predicted positives that are right; 0 if none", _positive(_precision)),
    "recall": Metric("Recall", "Share of positives found", _positive(_recall)),
    "specificity": Metric("Specificity", "Share of negatives found", _positive(_specificity)),
    "f1": Metric("F1", "Harmonic mean of precision and recall", _positive(_f1)),
    "gmean": Metric("G-mean", "Geometric mean of the classes' recalls", _gmean),
    "mcc": Metric("MCC", "Matthews correlation; 0 for a constant prediction", _mcc),
    "auc": Metric("AUC", "Area under the ROC curve, from scores", _auc, from_scores=True),
    "auprc": Metric("AUPRC", "Average precision, from scores", _auprc, from_scores=True),
    "macro_precision": Metric("Macro precision", "Mean of the classes' precisions", _macro(_precision)),
    "macro_recall": Metric("Macro recall", "Mean of the classes' recalls", _macro(_recall)),
    "macro_f1": Metric("Macro F1", "Mean of the classes' F1", _macro(_f1)),
}
_OF_PROBABILITIES: dict[str, Any] = {"from_scores": True, "lower_is_better": True, "needs_probabilities": True}
# A score that tells no rows apart can be perfect by these, so they describe a model and never choose one.
OF_CALIBRATION = {
    "calibration_slope": Metric(
        "Calibration slope",
        "Of the class on the log-odds; best at 1, and lower if they are too extreme",
        _of_calibration(_calibration_slope),
        ideal=1,
        **_OF_PROBABILITIES,
    ),
    "calibration_intercept": Metric(
        "Calibration intercept",
        "With the slope held at 1; best at 0, and lower if the probabilities are too high",
        _of_calibration(_calibration_intercept),
        ideal=0,
        **_OF_PROBABILITIES,
    ),
    "ece": Metric(
        "ECE", "Expected calibration error, over ten bins of equal width", _of_calibration(_ece), **_OF_PROBABILITIES
    ),
}
METRICS = ALWAYS_STORED | {
    "kappa": Metric("Kappa", "Cohen's agreement beyond chance", _kappa),
    "iba": Metric("IBA", "Index of balanced accuracy: squared G-mean, weighted 0.1 towards recall", _positive(_iba)),
    "cost": Metric("Cost", "Mean cost per row, by the config's costs", _cost, lower_is_better=True),
    "brier": Metric("Brier score", "Mean squared error of the probabilities", _brier, **_OF_PROBABILITIES),
    "log_loss": Metric("Log loss", "Mean of -log of the true class's probability", _log_loss, **_OF_PROBABILITIES),
    **OF_CALIBRATION,
}
GOAL_METRICS = [name for name in METRICS if name not in OF_CALIBRATION]  # that a model may be chosen or tuned by
# No metrics, but tables that can be asked for wherever a metric's can.
OTHER_TABLES = {
    "confusion": "Confusion counts",
    "class_recall": "Recall by class",
    "kept": "Source and noise rows kept",
    "effort": "Members and tries",
}
TABLES = (*METRICS, *OTHER_TABLES)


def users_metric(name: str, function: Callable[[np.ndarray, np.ndarray, np.ndarray], float]) -> Metric:
    """A function of truth, predicted and scores. Higher is better, unless it has `lower_is_better = True`."""

    def on_rows(a: LabelledPredictions, rows: np.ndarray) -> float:
        return float(function(a.truth[rows].astype(np.intp), a.predicted[rows].astype(np.intp), a.scores[rows]))

    def formula(a: LabelledPredictions) -> Any:
        rows = np.arange(len(a.truth))
        if a.weights is None:
            return on_rows(a, rows)
        if a.weights.ndim == 1:
            return on_rows(a, rows.repeat(_whole_times(a.weights)))
        return np.array([on_rows(a, rows.repeat(_whole_times(weights))) for weights in a.weights])

    return Metric(name, "", formula, True, bool(getattr(function, "lower_is_better", False)))


def _whole_times(weights: np.ndarray) -> np.ndarray:
    """Say how often to repeat each row, in proportion to its weight. Whole weights stay as they are, if they fit."""
    lightest = weights[weights > 0].min(initial=1)
    most_rows = max(MOST_ROWS_REPEATED, 2 * len(weights))
    scale = min(1 / lightest, most_rows / weights.sum())
    return np.diff(np.round(np.cumsum(weights * scale)), prepend=0).astype(int)


def measure(metrics: Iterable[str] | Mapping[str, Metric], predictions: LabelledPredictions) -> dict[str, Any]:
    """The value of each metric, or of each that is named. With samples of weights, each value is an array."""
    wanted = metrics if isinstance(metrics, Mapping) else {name: METRICS[name] for name in metrics}
    return {name: metric.of(predictions) for name, metric in wanted.items()}
