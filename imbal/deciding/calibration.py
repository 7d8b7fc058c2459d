"""Maps from scores to probabilities, fitted on held-out scores. Each class has its own, or all share a slope."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtrc, expit, log_expit, log_softmax, softmax

from imbal.arrays.scores import Scores, normalised
from imbal.messages.notes import note

Calibration = Literal["sigmoid", "isotonic"]
SMOOTHING = 1e-3  # keeps the log-odds of 0 and 1 finite, and all scores in their order
SMALLEST_PROBABILITY = 1e-16  # stands in for 0. Nothing smaller is left of 1 - p
BANDS = 5  # of scores, in each of which the rows of a class are counted
MOST_ROWS_MISPLACED = 0.25  # by calibrated scores, as a share of the class
ALPHA = 0.01


@dataclass(frozen=True)
class Sigmoid:
    slope: float
    intercept: float

    @classmethod
    def fitted(cls, evidence: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None) -> "Sigmoid":
        """Fit Platt's (1999) sigmoid, whose targets are a little short of 0 and 1. It cannot turn the order round."""
        from scipy.optimize import minimize

        counted = np.ones(len(truth)) if weights is None else _in_rows_of_the_lightest_class(weights, truth)
        positives = counted[truth].sum()
        negatives = counted[~truth].sum()
        targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        centre = evidence.mean()
        unit = evidence.std() or 1.0
        x = (evidence - centre) / unit

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            z = line[0] * x + line[1]
            errors = counted * (expit(z) - targets)
            gradient = np.array([np.mean(errors * x), errors.mean()])
            return np.mean(counted * ((1 - targets) * z - log_expit(z))), gradient

        start = [1.0, np.log((positives + 1) / (negatives + 1))]
        slope, intercept = minimize(loss, start, jac=True, bounds=[(1e-6, None), (None, None)], tol=1e-12).x
        return cls(float(slope / unit), float(intercept - slope * centre / unit))

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        return expit(self.slope * evidence + self.intercept)


def _in_rows_of_the_lightest_class(weights: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Scale the weights, so that the row that Platt's targets add to each class is no heavier than a real one."""
    of_classes = (weights[truth == number] for number in np.unique(truth))
    means = [own.mean() for own in of_classes if own.any()]
    return weights / min(means, default=1)


@dataclass(frozen=True)
class Isotonic:
    evidence: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def fitted(cls, evidence: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None) -> "Isotonic":
        from sklearn.isotonic import IsotonicRegression

        steps = IsotonicRegression().fit(evidence, truth.astype(float), weights)
        return cls(steps.X_thresholds_, steps.y_thresholds_)

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        return np.interp(evidence, self.evidence, self.probabilities)


@dataclass(frozen=True)
class TemperatureScaling:
    """One slope for all classes' log-probabilities, and an intercept for each.

    Log-odds that were a sum of curves are still one after it. With two classes it is a sigmoid without `SMOOTHING`.
    """

    slope: float
    intercepts: np.ndarray

    @classmethod
    def fitted(
        cls, probabilities: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None
    ) -> "TemperatureScaling":
        """Fit it to Platt's targets. It cannot turn the order round."""
        from scipy.optimize import minimize

        n_classes = probabilities.shape[1]
        counted = np.ones(len(truth)) if weights is None else _in_rows_of_the_lightest_class(weights, truth)
        totals = np.bincount(truth, counted, n_classes)
        doubts = 1 / (totals[truth, None] + 2)
        targets = np.where(truth[:, None] == np.arange(n_classes), 1 - doubts, doubts / (n_classes - 1))
        shares = counted[:, None] / counted.sum()
        logs = _logarithms(probabilities)
        centres = logs.mean(axis=0)
        unit = (logs - centres).std() or 1.0
        x = (logs - centres) / unit

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            fitted = log_softmax(parameters[0] * x + parameters[1:], axis=1)
            errors = shares * (np.exp(fitted) - targets)
            return -np.sum(shares * targets * fitted), np.append(np.sum(errors * x), errors.sum(axis=0))

        start = np.append(unit, np.log(totals + 1))
        bounds = [(1e-6 * unit, None)] + [(None, None)] * n_classes
        found = minimize(loss, start, jac=True, bounds=bounds, tol=1e-12).x
        slope = float(found[0] / unit)
        intercepts = found[1:] - slope * centres
        return cls(slope, intercepts - intercepts.mean())

    def __call__(self, probabilities: np.ndarray) -> np.ndarray:
        logs = self.slope * _logarithms(probabilities) + self.intercepts
        return expit(logs[:, 1] - logs[:, 0]) if logs.shape[1] == 2 else softmax(logs, axis=1)


def _logarithms(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, SMALLEST_PROBABILITY))


Calibrators = list[Sigmoid | Isotonic] | TemperatureScaling  # a list has one for two classes, or else one per class


def fit_calibrators(
    calibration: Calibration,
    scores: Scores,
    truth: np.ndarray,
    weights: np.ndarray | None = None,
    keeps_sum: bool = False,
) -> Calibrators:
    """With `keeps_sum`, log-odds that are a sum of curves stay one."""
    if keeps_sum:
        if calibration == "isotonic":
            note("an isotonic calibration would spoil the sum of the curves, so a sigmoid was fitted")
        return TemperatureScaling.fitted(scores.values, truth, weights)
    kind = Sigmoid if calibration == "sigmoid" else Isotonic
    return [kind.fitted(evidence, truth == number, weights) for number, evidence in _decision_values(scores).items()]


def calibrated(scores: Scores, calibrators: Calibrators) -> Scores:
    if isinstance(calibrators, TemperatureScaling):
        return Scores.of(calibrators(scores.values), "probabilities")
    pairs = zip(calibrators, _decision_values(scores).values(), strict=True)
    columns = np.column_stack([to_probability(evidence) for to_probability, evidence in pairs])
    return Scores.of(columns if scores.n_classes == 2 else normalised(columns), "probabilities")


def with_odds_times(probabilities: Scores, factor: float) -> Scores:
    """Multiply the odds of class 1, which by Bayes' rule is all that another base rate changes."""
    return Scores.of(normalised(probabilities.values * [1, factor]), probabilities.kind)


def are_miscalibrated(scores: Scores, truth: np.ndarray, weights: np.ndarray | None = None) -> bool:
    """Tell whether held-out rows show that the scores are no probabilities: by much, and beyond chance."""
    counted = np.ones(len(truth)) if weights is None else weights / weights.mean()
    return any(
        _fails_hosmer_lemeshow(scores.values[:, number], truth == number, counted)
        for number in _calibrated_classes(scores)
    )


def _fails_hosmer_lemeshow(probabilities: np.ndarray, is_of_class: np.ndarray, weights: np.ndarray) -> bool:
    """Compare the rows that the scores expect with those that there are, band by band, as Hosmer and Lemeshow do."""
    edges = np.quantile(probabilities, np.arange(1, BANDS) / BANDS)
    # Scores that tie at an edge get a band of their own.
    places = np.searchsorted(edges, probabilities, "left") + np.searchsorted(edges, probabilities, "right")
    bands = np.unique(places, return_inverse=True)[1]
    errors = weights * (probabilities - is_of_class)
    gaps = np.bincount(bands, errors)
    expected_variances = np.bincount(bands, weights**2 * probabilities * (1 - probabilities))
    variances = np.maximum(expected_variances, np.bincount(bands, errors**2))
    chi_square = np.sum(gaps**2 / np.maximum(variances, 1))
    is_significant = chdtrc(len(gaps), chi_square) < ALPHA
    smaller_side = min(weights[is_of_class].sum(), weights[~is_of_class].sum())
    return bool(is_significant and np.abs(gaps).sum() > MOST_ROWS_MISPLACED * smaller_side)


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    return np.log((probabilities + SMOOTHING) / (1 - probabilities + SMOOTHING))


def _decision_values(scores: Scores) -> dict[int, np.ndarray]:
    """Put each class's scores on a scale on which the log-odds are about linear."""
    values = scores.values
    if scores.kind == "probabilities":
        values = log_odds(values)
    elif scores.kind == "margins" and scores.n_classes == 2:
        centred = 2 * values - 1
        values = centred / np.maximum(1 - np.abs(centred), 1e-12)  # the margins, as they were before squashing
    return {number: values[:, number] for number in _calibrated_classes(scores)}


def _calibrated_classes(scores: Scores) -> range:
    return range(1, 2) if scores.n_classes == 2 else range(scores.n_classes)
