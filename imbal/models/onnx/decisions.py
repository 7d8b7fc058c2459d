"""How the calibrations and the decision rules are exported."""

import numpy as np

from imbal.deciding.calibration import (
    SMALLEST_PROBABILITY,
    SMOOTHING,
    Calibrators,
    Isotonic,
    Sigmoid,
    TemperatureScaling,
)
from imbal.deciding.decision import DecisionRule
from imbal.deciding.weights_and_costs import LEAST_PROBABILITY
from imbal.models.onnx.graph import Tensor, hstack, where
from imbal.models.onnx.scores import GraphScores, expit, normalised, softmax

NO_CLASS = -1


def export_rule(rule: DecisionRule, given: GraphScores) -> GraphScores:
    """Calibrate and decide, as `rule.applied_to` does without costs."""
    scores = _calibrated(given, rule.maps) if rule.maps else given
    if rule.odds_factor != 1:
        scores = GraphScores.of(normalised(scores.values * [1, rule.odds_factor], 2), 2, scores.kind)
    if rule.keeps_classes:
        return scores._replace(predicted=given.predicted)
    if rule.threshold is not None:
        return scores._replace(predicted=(scores.positive > rule.threshold).astype(np.int64))
    if rule.weights is not None:
        return scores._replace(predicted=(scores.values * rule.weights).argmax())
    return scores


def by_row_costs(rule: DecisionRule, scores: GraphScores, costs: Tensor) -> GraphScores:
    """A graph cannot refuse a row whose cost is absent or negative, as imbal does. So that row gets no class."""
    usable_costs = (costs >= 0).astype(np.float64).sum()
    expected = scores.values * costs
    if rule.limit:
        priorities = _priorities(rule, scores.positive, savings=expected.take([1]) - expected.take([0]))
        cheapest = (priorities > rule.least_priority).astype(np.int64)
    else:
        cheapest = expected.argmax()
    return scores._replace(predicted=where(usable_costs.equals(scores.n_classes), cheapest, NO_CLASS))


def _priorities(rule: DecisionRule, positive: Tensor, savings: Tensor) -> Tensor:
    """As `priorities_within`."""
    if rule.limit == "budget":
        return savings
    if rule.limit == "recall":
        return savings / positive.apply("Max", LEAST_PROBABILITY)
    shortfall = rule.level - positive
    return where(savings > 0, where(shortfall > 0, savings / (savings + shortfall), positive + 1), positive - 1)


def _calibrated(scores: GraphScores, calibrators: Calibrators) -> GraphScores:
    if isinstance(calibrators, TemperatureScaling):
        logarithms = calibrators.slope * scores.values.apply("Max", SMALLEST_PROBABILITY).apply("Log")
        probabilities = softmax(logarithms + calibrators.intercepts, scores.n_classes).values
        return GraphScores.of(probabilities, scores.n_classes, "probabilities")
    evidence = _decision_values(scores)
    if scores.n_classes == 2:
        return GraphScores.of(_probability(calibrators[0], evidence.take([1])), 1, "probabilities")
    columns = [_probability(calibrator, evidence.take([number])) for number, calibrator in enumerate(calibrators)]
    return GraphScores.of(normalised(hstack(columns), scores.n_classes), scores.n_classes, "probabilities")


def _decision_values(scores: GraphScores) -> Tensor:
    values = scores.values
    if scores.kind == "probabilities":
        return ((values + SMOOTHING) / (1 - values + SMOOTHING)).apply("Log")
    if scores.kind == "margins" and scores.n_classes == 2:
        centred = 2 * values - 1
        return centred / (1 - centred.apply("Abs")).apply("Max", 1e-12)
    return values


def _probability(calibrator: Sigmoid | Isotonic, evidence: Tensor) -> Tensor:
    if isinstance(calibrator, Sigmoid):
        return expit(calibrator.slope * evidence + calibrator.intercept)
    return _interpolated(evidence, calibrator.evidence.astype(float), calibrator.probabilities.astype(float))


def _interpolated(x: Tensor, knots: np.ndarray, heights: np.ndarray) -> Tensor:
    """As `np.interp`."""
    x = x.clip(knots[0], knots[-1])
    segment = (x >= knots).astype(np.int64).sum() - 1
    slopes = np.append(np.diff(heights) / np.diff(knots), 0)
    return segment.rows_of(slopes) * (x - segment.rows_of(knots)) + segment.rows_of(heights)
