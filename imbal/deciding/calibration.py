"""Maps from scores to probabilities, fitted on held-out scores. With more classes, each has its own."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, log_expit

from imbal.scores import Scores, normalised

Calibration = Literal["sigmoid", "isotonic"]
SMOOTHING = 1e-3  # keeps the log-odds of 0 and 1 finite, and all scores in their order


@dataclass(frozen=True)
class Sigmoid:
    slope: float
    intercept: float

    @classmethod
    def fitted(cls, evidence: np.ndarray, truth: np.ndarray) -> "Sigmoid":
        """Platt's (1999), whose targets are a little short of 0 and 1. The slope cannot turn the order round."""
        from scipy.optimize import minimize

        positives, negatives = truth.sum(), (~truth).sum()
        targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        centre, unit = evidence.mean(), evidence.std() or 1.0
        x = (evidence - centre) / unit

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            z = line[0] * x + line[1]
            errors = expit(z) - targets
            return np.mean((1 - targets) * z - log_expit(z)), np.array([np.mean(errors * x), errors.mean()])

        start = [1.0, np.log((positives + 1) / (negatives + 1))]
        slope, intercept = minimize(loss, start, jac=True, bounds=[(1e-6, None), (None, None)], tol=1e-12).x
        return cls(float(slope / unit), float(intercept - slope * centre / unit))

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        return expit(self.slope * evidence + self.intercept)


@dataclass(frozen=True)
class Isotonic:
    evidence: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def fitted(cls, evidence: np.ndarray, truth: np.ndarray) -> "Isotonic":
        from sklearn.isotonic import IsotonicRegression

        steps = IsotonicRegression().fit(evidence, truth.astype(float))
        return cls(steps.X_thresholds_, steps.y_thresholds_)

    def __call__(self, evidence: np.ndarray) -> np.ndarray:
        return np.interp(evidence, self.evidence, self.probabilities)


Maps = list[Sigmoid | Isotonic]  # one for two classes, or else one per class


def fit_maps(calibration: Calibration, scores: Scores, truth: np.ndarray) -> Maps:
    kind = Sigmoid if calibration == "sigmoid" else Isotonic
    return [kind.fitted(evidence, truth == number) for number, evidence in _evidence(scores).items()]


def calibrated(scores: Scores, maps: Maps) -> Scores:
    columns = np.column_stack([to(evidence) for to, evidence in zip(maps, _evidence(scores).values(), strict=True)])
    return Scores.of(columns if scores.n_classes == 2 else normalised(columns), "probabilities")


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    return np.log((probabilities + SMOOTHING) / (1 - probabilities + SMOOTHING))


def _evidence(scores: Scores) -> dict[int, np.ndarray]:
    """By class, its scores on a scale on which the log-odds are about linear."""
    values = scores.values
    if scores.kind == "probabilities":
        values = log_odds(values)
    elif scores.kind == "margins" and scores.n_classes == 2:
        centred = 2 * values - 1
        values = centred / np.maximum(1 - np.abs(centred), 1e-12)  # the margins, as they were before squashing
    return {number: values[:, number] for number in ([1] if scores.n_classes == 2 else range(scores.n_classes))}
