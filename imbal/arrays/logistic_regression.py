"""Maximum likelihood for a stack of small logistic regressions, which share their design and differ in their counts."""

import numpy as np

MOST_STEPS = 200
TOLERANCE = 1e-7  # of a Newton step, after which the error is about its square
RIDGE = 1e-14  # keeps the Hessian invertible where the likelihood is flat


def logistic_coefficients(
    design: np.ndarray, positives: np.ndarray, negatives: np.ndarray, offset: np.ndarray | float = 0.0
) -> np.ndarray:
    """Fit by Newton's method, halving any step that lowers the likelihood. Each maximum must exist.

    `design` is points × terms, the counts are samples × points, and the answer is samples × terms.
    """
    totals = (positives + negatives).sum(axis=1, keepdims=True)
    positives = positives / totals
    trials = positives + negatives / totals
    terms = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)

    def loss_and_step(coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log_odds = coefficients @ design.T + offset
        softplus = np.logaddexp(0, log_odds)
        fitted = np.exp(log_odds - softplus)
        gradient = (positives - trials * fitted) @ design
        hessian = ((trials * fitted * (1 - fitted)) @ products).reshape(-1, terms, terms) + RIDGE * np.eye(terms)
        loss = (trials * softplus - positives * log_odds).sum(axis=1)
        return loss, np.linalg.solve(hessian, gradient[..., None])[..., 0]

    coefficients = np.zeros((len(trials), terms))
    loss, step = loss_and_step(coefficients)
    for _ in range(MOST_STEPS):
        if not (np.abs(step) > TOLERANCE).any():
            break
        next_loss, next_step = loss_and_step(coefficients + step)
        is_better = next_loss < loss
        coefficients[is_better] += step[is_better]
        loss = np.where(is_better, next_loss, loss)
        step = np.where(is_better[:, None], next_step, step / 2)
    return coefficients + step
