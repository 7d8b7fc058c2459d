"""Which figures tell of a model's goal, what held-out rows promised of them, and whether new rows break the goal."""

from dataclasses import replace
from typing import Literal

import numpy as np

from imbal.deciding.goal import Goal
from imbal.intervals.estimate import Estimate
from imbal.intervals.influence import FLAGGED, POSITIVE
from imbal.intervals.of_metrics import estimate, paired_difference
from imbal.metrics import METRICS, LabelledPredictions
from imbal.models.fitted_model import ModelMetadata
from imbal.models.monitoring.disparities import FALSE_POSITIVE_RATE
from imbal.models.monitoring.unseen_classes import counted_for

Verdict = Literal["kept", "not clearly broken", "broken"]
OF_TWO_CLASSES = (POSITIVE, FLAGGED, "precision", "recall", "f1", "auc", "auprc", "brier")
OF_MORE_CLASSES = ("accuracy", "balanced_accuracy", "macro_f1", "gmean", "log_loss")
TITLES = {
    POSITIVE: "Share positive",
    FLAGGED: "Share flagged",
    FALSE_POSITIVE_RATE: "False-positive rate",
    "cost": "Cost per row",
}


def title_of(name: str) -> str:
    return TITLES.get(name) or METRICS[name].title


def estimate_metrics(
    predictions: LabelledPredictions, goal: Goal | None, units: np.ndarray | None
) -> dict[str, Estimate]:
    """Estimate the metrics that these rows can tell, the goal's own first."""
    usual = OF_TWO_CLASSES if predictions.n_classes == 2 else OF_MORE_CLASSES
    names = dict.fromkeys([*_metrics_of_goal(goal), *usual, "cost"])
    if predictions.costs is None:
        del names["cost"]
    estimates = {name: estimate(name, counted_for(name, predictions), units) for name in names}
    return {name: figure for name, figure in estimates.items() if figure.is_known}


def promised_metrics(
    predictions: LabelledPredictions, goal: Goal | None, units: np.ndarray | None
) -> dict[str, list[float]]:
    """Give the figures of held-out rows as a model file records them: each with the ends of its interval."""
    found = estimate_metrics(predictions, goal, units)
    return {
        name: [float(f"{end:.6g}") for end in figure] for name, figure in found.items() if np.isfinite(figure).all()
    }


def _metrics_of_goal(goal: Goal | None) -> list[str]:
    if goal is None or not goal.needs_held_out_scores:
        return []
    return [limited_metric(goal), goal.metric] if goal.is_limit else [goal.metric]


def limited_metric(limit: Goal) -> str:
    return FLAGGED if limit.rule == "budget" else limit.rule


def primary_metric(metadata: ModelMetadata) -> str:
    """Name the figure by which one model is better than another at this model's goal."""
    return [("f1" if len(metadata.classes) == 2 else "macro_f1"), *_metrics_of_goal(metadata.goal)][-1]


def goal_text(goal: Goal | None) -> str | None:
    """Put a goal in words, if it is one that new rows can break."""
    if goal is None:
        return None
    if goal.is_limit:
        return goal.limit_text
    return "a lower cost than without a model" if goal.metric == "cost" else None


def goal_verdict(goal: Goal | None, predictions: LabelledPredictions, units: np.ndarray | None) -> Verdict | None:
    """Judge the goal. It is broken only if the whole 95% interval is on the wrong side."""
    if goal is None or goal_text(goal) is None:
        return None
    value, *ends = _margin_to_limit(goal, predictions, units) if goal.is_limit else _saving(predictions, units)
    if value >= 0:
        return "kept"
    return "broken" if all(end < 0 for end in ends) else "not clearly broken"


def _margin_to_limit(limit: Goal, predictions: LabelledPredictions, units: np.ndarray | None) -> list[float]:
    """Give by how much the limit is kept, and the two ends of that margin's interval."""
    name = limited_metric(limit)
    sign = -1 if limit.rule == "budget" else 1
    return [sign * (end - limit.level) for end in estimate(name, counted_for(name, predictions), units)]


def _saving(predictions: LabelledPredictions, units: np.ndarray | None) -> list[float]:
    """Give the cost per row that is saved against the cheapest constant prediction, and the ends of its interval."""
    rows = len(predictions.truth)
    constants = [replace(predictions, predicted=np.full(rows, number)) for number in range(predictions.n_classes)]
    cheapest = min((counted_for("cost", each) for each in constants), key=METRICS["cost"].of)
    return list(paired_difference("cost", counted_for("cost", predictions), cheapest, units)[:3])
