"""Which figures tell of a model's goal, what held-out rows promised of them, and whether new rows break the goal."""

from dataclasses import replace
from typing import Literal

import numpy as np

from imbal.deciding.goal import Goal
from imbal.intervals.estimate import Estimate
from imbal.intervals.influence import FLAGGED, POSITIVE
from imbal.intervals.of_metrics import estimates, paired_difference
from imbal.metrics import METRICS, LabelledPredictions
from imbal.models.fitted_model import ModelMetadata

Verdict = Literal["kept", "not clearly broken", "broken"]
OF_TWO_CLASSES = (POSITIVE, FLAGGED, "precision", "recall", "f1", "auc", "auprc", "brier")
OF_MORE_CLASSES = ("accuracy", "balanced_accuracy", "macro_f1", "gmean", "log_loss")


def title_of(name: str) -> str:
    return {POSITIVE: "Share positive", FLAGGED: "Share flagged", "cost": "Cost per row"}.get(name) or METRICS[
        name
    ].title


def figures_of(predictions: LabelledPredictions, goal: Goal | None, units: np.ndarray | None) -> dict[str, Estimate]:
    """Measure the figures that these rows can tell, the goal's own first."""
    names = [*_of_goal(goal), *(OF_TWO_CLASSES if predictions.n_classes == 2 else OF_MORE_CLASSES), "cost"]
    found = estimates(
        [name for name in dict.fromkeys(names) if name != "cost" or predictions.costs is not None], predictions, units
    )
    return {name: figure for name, figure in found.items() if figure.is_known}


def promise_of(predictions: LabelledPredictions, goal: Goal | None, units: np.ndarray | None) -> dict[str, list[float]]:
    """Give the figures of held-out rows as a model file records them: each with the ends of its interval."""
    found = figures_of(predictions, goal, units)
    return {
        name: [float(f"{end:.6g}") for end in figure] for name, figure in found.items() if np.isfinite(figure).all()
    }


def _of_goal(goal: Goal | None) -> list[str]:
    if goal is None or not goal.needs_held_out_scores:
        return []
    return [limited_figure(goal), goal.metric] if goal.is_limit else [goal.metric]


def limited_figure(limit: Goal) -> str:
    return FLAGGED if limit.rule == "budget" else limit.rule


def deciding_figure(metadata: ModelMetadata) -> str:
    """Name the figure by which one model is better than another at this model's goal."""
    return [("f1" if len(metadata.classes) == 2 else "macro_f1"), *_of_goal(metadata.goal)][-1]


def goal_text(goal: Goal | None) -> str | None:
    """Put a goal in words, if it is one that new rows can break."""
    if goal is None:
        return None
    if goal.is_limit:
        return goal.limit_text
    return "a lower cost than without a model" if goal.metric == "cost" else None


def verdict_on(goal: Goal | None, predictions: LabelledPredictions, units: np.ndarray | None) -> Verdict | None:
    """Judge the goal. It is broken only if the whole 95% interval is on the wrong side."""
    if goal is None or goal_text(goal) is None:
        return None
    if goal.is_limit:
        [figure] = estimates([limited_figure(goal)], predictions, units).values()
        sign = -1 if goal.rule == "budget" else 1
        spare = [sign * (end - goal.level) for end in figure]
    else:
        blind = [
            replace(predictions, predicted=np.full(len(predictions.truth), number))
            for number in range(predictions.n_classes)
        ]
        cheapest = min(blind, key=METRICS["cost"].of)
        spare = list(paired_difference("cost", predictions, cheapest, units)[:3])
    if spare[0] >= 0:
        return "kept"
    return "broken" if spare[1] < 0 and spare[2] < 0 else "not clearly broken"
