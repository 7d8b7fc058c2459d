"""A saved model with a new goal, threshold or base rate. Nothing is fitted but a threshold, or a calibration."""

from dataclasses import replace
from typing import Any

import numpy as np

from imbal.datasets.dataset import Prices
from imbal.datasets.drift.profile import usual_rates
from imbal.datasets.frames import Source
from imbal.datasets.weights_and_costs import prices_by_class
from imbal.deciding.calibration import fit_calibrators
from imbal.deciding.decision import RULE_DETAILS, Decision, DecisionRule, HeldOut
from imbal.deciding.goal import Goal
from imbal.deciding.score_histogram import ScoreHistogram
from imbal.errors import GoalNotKept, InputError
from imbal.messages.notes import collected_notes
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.monitoring.goal_metrics import promised_metrics
from imbal.models.monitoring.labelled_rows import LabelledOptions, UnlabelledRows, lacks_labels, score_file
from imbal.predictors.base import Predictor
from imbal.predictors.wrappers import WithDecisionRule

ON_A_FILE = "Give labelled rows that the model has not seen, with --on FILE (in Python, on=)."
OF_SCORES_ALONE = ("positive", "auc", "auprc", "brier")


def redecide(
    metadata: ModelMetadata,
    fitted: FittedModel,
    new_goal: Goal | None,
    base_rate: float | None,
    on: Source | None,
    options: LabelledOptions,
) -> tuple[ModelMetadata, FittedModel]:
    """Decide by the labelled rows `on`, or else by the model's own held-out scores.

    A goal or a base rate that is None stays as it is. A limit that cannot be kept raises GoalNotKept.
    """
    goal = new_goal or metadata.goal
    prices = prices_by_class(new_goal.costs if new_goal else None, tuple(metadata.classes)) or metadata.costs
    _check_two_classes(metadata, new_goal, base_rate)
    if on is None and goal and goal.is_limit and fitted.committee:
        # The held-out scores are on the scale of the fits that gave them, so those must score the new rows.
        fitted = replace(fitted, predictor=fitted.committee, committee=None)
    if on is None:
        held = fitted.held_out.as_rows() if fitted.held_out else None
    else:
        held = _held_out_in_file(metadata, fitted, on, options, prices)
    with collected_notes() as notes:
        calibration, held = _calibration(metadata, held, base_rate, needs_probabilities=_has_row_costs(goal, prices))
        rule = _rule(metadata, goal, prices, held, calibration)

    predictor = WithDecisionRule(_without_threshold(fitted.predictor) if goal else fitted.predictor, rule)
    inner_ensemble = fitted.committee if on is None else None
    if inner_ensemble and calibration.changes_scores:
        inner_ensemble = WithDecisionRule(inner_ensemble, calibration)
    histogram = ScoreHistogram.of(held) if held is not None and len(metadata.classes) == 2 else None
    if on is None and fitted.held_out and held is not None:  # its bands stay as they are
        histogram = _with_weights_of(fitted.held_out.under(calibration), held)
    changes = _changes(metadata, goal, prices, base_rate, rule, held, calibration) | {"notes": notes}
    profile = fitted.profile and replace(fitted.profile, **_rates(metadata, rule, held))
    decided = replace(fitted, predictor=predictor, committee=inner_ensemble, held_out=histogram, profile=profile)
    return metadata.model_copy(update=changes), decided


def _check_two_classes(metadata: ModelMetadata, goal: Goal | None, base_rate: float | None) -> None:
    n_classes = len(metadata.classes)
    if n_classes > 2 and (base_rate or (goal and (goal.is_limit or goal.metric != "cost"))):
        raise InputError(
            f"a threshold, a floor, a budget and a base rate need two classes, and the model has {n_classes}. "
            "Give the cost of missing each class."
        )


def _held_out_in_file(
    metadata: ModelMetadata, fitted: FittedModel, on: Source, options: LabelledOptions, prices: Prices | None
) -> HeldOut:
    labelled = score_file(metadata, fitted, on, options, prices)
    if isinstance(labelled, UnlabelledRows):
        raise InputError(f"a decision needs labels, and {lacks_labels('the file', fitted)}")
    if labelled.share_seen:
        raise InputError(
            f"the model was fitted on rows of {labelled.cells.name}, so a threshold from them would not hold on new "
            "rows. Name other rows, or none, to decide by its held-out scores."
        )
    if len(np.unique(labelled.truth)) < 2:
        raise InputError(f"the rows of {labelled.cells.name} are all of one class. A decision needs rows of each.")
    return labelled.as_held_out()


def _has_row_costs(goal: Goal | None, prices: Prices | None) -> bool:
    return goal is not None and goal.metric == "cost" and any(isinstance(price, str) for price in prices or ())


def _calibration(
    metadata: ModelMetadata, held: HeldOut | None, base_rate: float | None, needs_probabilities: bool
) -> tuple[DecisionRule, HeldOut | None]:
    """Give the rule that makes the scores probabilities at the base rate, if any is needed, and the rows under it."""
    are_probabilities = metadata.score_kind == "probabilities"
    if not base_rate and (are_probabilities or not needs_probabilities):
        return DecisionRule(), held
    if held is None:
        raise InputError(f"this model holds no held-out scores to calibrate by. {ON_A_FILE}")
    if base_rate:
        held = held.at_base_rate(base_rate)
    if base_rate and are_probabilities and metadata.rate_of_scores:
        rule = DecisionRule().at_base_rate(metadata.rate_of_scores, base_rate)
    else:
        weights = held.weighting.weights
        rule = DecisionRule(fit_calibrators("sigmoid", held.scores, held.truth, weights, metadata.is_additive))
    return rule, held._replace(scores=rule.applied_to(held.scores))


def _rule(
    metadata: ModelMetadata, goal: Goal | None, prices: Prices | None, held: HeldOut | None, calibration: DecisionRule
) -> DecisionRule:
    if goal is None:
        return calibration
    if goal.rule == "number":
        return replace(calibration, threshold=goal.level)
    if not _has_row_costs(goal, prices):
        costs = np.array(prices, float) if prices and goal.metric == "cost" else None
    elif not goal.is_limit:
        return replace(calibration, reads_costs=True)
    elif held is None or (costs := held.weighting.costs) is None:
        raise InputError(f"a limit on rows that have their own costs needs those, and a model holds none. {ON_A_FILE}")
    if held is None and costs is not None and metadata.score_kind == "probabilities":
        return DecisionRule(threshold=float(costs[0] / costs.sum())) if len(costs) == 2 else DecisionRule(weights=costs)
    if held is None:
        raise InputError(f"this model holds no held-out scores to choose a threshold by. {ON_A_FILE}")
    try:
        counts = held.weighting.class_totals(held.truth, len(metadata.classes))
        found = Decision(goal=goal).rule_with(None, held, counts, costs, insist=True)
    except GoalNotKept as error:
        raise GoalNotKept(f"No model was written, because {error}. Ease the goal, or decide on more rows.") from None
    return replace(found, maps=calibration.maps, odds_factor=calibration.odds_factor)


def _without_threshold(predictor: Predictor) -> Predictor:
    """Take off the outer rules that change no score, so that a model does not grow with each decision."""
    while isinstance(predictor, WithDecisionRule) and not predictor.rule.changes_scores:
        predictor = predictor.inner
    return predictor


def _with_weights_of(histogram: ScoreHistogram, held: HeldOut) -> ScoreHistogram:
    if held.weighting.weights is None:
        return histogram
    counts = histogram.counts.ravel()
    totals = np.bincount(np.arange(len(counts)).repeat(counts), held.weighting.weights, len(counts))
    return replace(histogram, weights=(totals / np.maximum(counts, 1)).reshape(-1, 2))


def _without_calibration(rule: DecisionRule) -> DecisionRule:
    """Give the rule for scores that are calibrated already."""
    return replace(rule, maps=None, odds_factor=1.0)


def _changes(
    metadata: ModelMetadata,
    goal: Goal | None,
    prices: Prices | None,
    base_rate: float | None,
    rule: DecisionRule,
    held: HeldOut | None,
    calibration: DecisionRule,
) -> dict[str, Any]:
    details = {key: value for key, value in metadata.details.items() if key not in RULE_DETAILS}
    changes: dict[str, Any] = {
        "details": details | rule.details,
        "costs": prices,
        "decided_for": goal and goal.as_record(),
    }
    changes["promised"] = _promise(metadata, goal, prices, rule, held)
    if calibration.changes_scores:
        assert held is not None
        totals = held.weighting.class_totals(held.truth, len(metadata.classes))
        changes |= {"score_kind": "probabilities", "rate_of_scores": float(totals[1] / totals.sum())}
    return changes | ({"base_rate": base_rate} if base_rate else {})


def _promise(
    metadata: ModelMetadata, goal: Goal | None, prices: Prices | None, rule: DecisionRule, held: HeldOut | None
) -> dict[str, list[float]]:
    if held is None:
        return {name: ends for name, ends in metadata.promised.items() if name in OF_SCORES_ALONE}
    if held.weighting.costs is None and prices and not any(isinstance(price, str) for price in prices):
        held = held._replace(weighting=replace(held.weighting, costs=np.array(prices, float)))
    predictions = held.labelled(_without_calibration(rule))
    predictions = replace(predictions, are_probabilities=metadata.score_kind == "probabilities" or rule.changes_scores)
    promise = promised_metrics(predictions, goal, held.units)
    is_unknown = rule.reads_costs and held.weighting.costs is None  # the model keeps no row's costs
    return {name: ends for name, ends in promise.items() if name in OF_SCORES_ALONE or not is_unknown}


def _rates(metadata: ModelMetadata, rule: DecisionRule, held: HeldOut | None) -> dict[str, Any]:
    """Give the rates at which each class will now be predicted, or any rate where that is unknown."""
    classes = len(metadata.classes)
    least = [0.0] * classes
    most = [1.0] * classes
    if held is not None and not (rule.reads_costs and held.weighting.costs is None):
        predicted = held.labelled(_without_calibration(rule)).predicted
        least, most = usual_rates([predicted[held.weighting.weighted_sample(len(predicted))]], classes)
    return {"least_rates": least, "most_rates": most}
