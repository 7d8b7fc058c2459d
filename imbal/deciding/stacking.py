"""Weights for several learners' scores, from rows that they have not seen."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax

FLOOR = 0.01  # keeps the logarithm of a score of 0 finite, and a sure member from overruling the others
PENALTY_ON_SHARES = 30  # how much evidence it takes to move the weights' shares from those expected
PENALTY_ON_TOTAL = 2
EXPECTED_TOTAL = 1.2  # a mean of several members is less sure than it should be
LEAST_WEIGHT = 1e-3


def evidence(scores: np.ndarray) -> np.ndarray:
    return np.log(scores + FLOOR)


def stacking_weights(
    scores: np.ndarray, y: np.ndarray, expected: Sequence[float], row_weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Find a weight per member and an intercept per class, by least log loss.

    `scores` is members × rows × classes. With few rows of a rare class, the weights stay near the expected shares.
    """
    from scipy.optimize import minimize

    members, _, n_classes = scores.shape
    shares = np.array(expected) / sum(expected)
    sample_weight = 1.0 if row_weights is None else row_weights
    truth = np.eye(n_classes)[:, y] * sample_weight
    logs = np.ascontiguousarray(evidence(scores).transpose(0, 2, 1), float)
    centres = logs.mean(axis=2)
    logs = (logs - centres[:, :, None]).reshape(members, -1)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, intercepts = np.split(parameters, [members])
        logarithms = log_softmax((weights @ logs).reshape(truth.shape) + intercepts[:, None], axis=0)
        errors = np.exp(logarithms) * sample_weight - truth
        deviations = weights - weights.sum() * shares
        excess = weights.sum() - EXPECTED_TOTAL
        penalty = (PENALTY_ON_SHARES * deviations @ deviations + PENALTY_ON_TOTAL * excess**2) / 2
        penalty_gradient = PENALTY_ON_SHARES * (deviations - deviations @ shares) + PENALTY_ON_TOTAL * excess
        gradient = np.append(logs @ errors.ravel() + penalty_gradient, errors.sum(axis=1))
        return penalty - (truth * logarithms).sum(), gradient

    start = np.append(EXPECTED_TOTAL * shares, np.log(truth.sum(axis=1) + 1))
    bounds = [(LEAST_WEIGHT, None)] * members + [(-50, 50)] * n_classes
    found = minimize(loss, start, jac=True, bounds=bounds, tol=1e-7).x
    weights, intercepts = np.split(found, [members])
    return weights, intercepts - weights @ centres
