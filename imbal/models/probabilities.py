"""Whether a model's scores may be called probabilities, and how to make them so."""

from dataclasses import fields, is_dataclass

import numpy as np

from imbal.arrays.scores import Kind, Scores
from imbal.deciding.calibration import are_miscalibrated, calibrated, fit_calibrators
from imbal.deciding.decision import DecisionRule, HeldOut
from imbal.methods.inner_selection import Decided
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.samplers.random import Bootstrap
from imbal.methods.samplers.sampler import NoSampler
from imbal.predictors.wrappers import WithDecisionRule

UNCALIBRATED = "uncalibrated"


def score_kind(recipe: Recipe, rule: DecisionRule, kind: Kind, held_out: HeldOut | None, is_weighted: bool) -> str:
    """Name what a model's scores are, where `kind` is what its predictor calls them.

    The recipe shows class weights and samplers even on few rows. Held-out rows show any other cause, also inside
    someone else's class.
    """
    if kind != "probabilities" or rule.maps:
        return kind
    if is_weighted or _shifts_class_shares(recipe):
        return UNCALIBRATED
    if held_out is not None and are_miscalibrated(held_out.scores, held_out.truth):
        return UNCALIBRATED
    return kind


def _shifts_class_shares(value: object) -> bool:
    """Tell whether a part weighs or samples the classes unequally, with no calibration around it."""
    if isinstance(value, list | tuple):
        return any(map(_shifts_class_shares, value))
    if not is_dataclass(value) or (isinstance(value, Decided) and value.decision.calibration):
        return False
    if hasattr(value, "bags"):  # a sampler
        return not isinstance(value, NoSampler | Bootstrap)
    if getattr(value, "class_weight", None) not in (None, 1):
        return True
    return _shifts_class_shares([getattr(value, field.name) for field in fields(value)])


def with_calibration(fit: Fit, held_out: HeldOut, keeps_sum: bool) -> tuple[Fit, DecisionRule]:
    """Add a sigmoid calibration that changes no row's class. A threshold is then given as a probability."""
    calibrators = fit_calibrators("sigmoid", held_out.scores, held_out.truth, held_out.weighting.weights, keeps_sum)
    rule = DecisionRule(calibrators, keeps_classes=True)
    fit = fit._replace(predictor=WithDecisionRule(fit.predictor, rule))
    threshold = _threshold_of(fit, held_out.scores)
    if threshold is not None:
        at_threshold = Scores.of(np.clip([threshold], 0, 1), held_out.scores.kind)
        fit = fit.adding(threshold=float(calibrated(at_threshold, calibrators).values[0, 1]))
    return fit, rule


def _threshold_of(fit: Fit, scores: Scores) -> float | None:
    """Find the score above which rows are flagged, if there is one."""
    threshold = fit.details.get("threshold")
    if isinstance(threshold, int | float):
        return threshold
    flags_above_half = scores.n_classes == 2 and np.array_equal(scores.predicted, scores.values[:, 1] > 0.5)
    return 0.5 if flags_above_half else None
