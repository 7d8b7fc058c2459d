"""The keys of a method that make a decision of its scores: `threshold` and `calibration`."""

from collections.abc import Collection
from typing import Any

from imbal.config.document import Place, Problem, as_problem_at, refuse_unknown_keys
from imbal.config.variants import shown
from imbal.deciding.calibration import Calibration
from imbal.deciding.decision import INNER_FOLDS, Decision
from imbal.deciding.goal import METRIC_WITHIN, Goal
from imbal.errors import suggest
from imbal.methods.parameters import Folds, Level, Share, checked
from imbal.metrics import METRICS

DECISION_KEYS = ("threshold", "calibration")


def checked_at(annotation: Any, value: Any, place: Place) -> Any:
    with as_problem_at(place):
        return checked(annotation, value)


def decision_of(entry: dict[str, Any], place: Place) -> tuple[Decision | None, dict[str, Any]]:
    """Build a method's decision. It comes with its keys with every default written out."""
    calibration = checked_at(Calibration | None, entry.get("calibration"), (*place, "calibration"))
    resolved = {"calibration": calibration} if calibration else {}
    if entry.get("threshold") is None:
        decision = Decision(calibration) if calibration else None
        return decision, resolved
    goal, written = _goal(entry["threshold"], (*place, "threshold"))
    folds = written["folds"] if isinstance(written, dict) else INNER_FOLDS
    return Decision(calibration, goal, folds), resolved | {"threshold": written}


def _goal(given: Any, place: Place) -> tuple[Goal, Any]:
    if given == "prior":
        return Goal("prior"), given
    if isinstance(given, int | float) and not isinstance(given, bool):
        return Goal("number", level=checked_at(Level, given, place)), given
    options = options_in(
        given, ["metric", *METRIC_WITHIN, "folds"], place, "a number, prior, or a mapping such as {precision: 0.8}"
    )
    limits = [limit for limit in METRIC_WITHIN if limit in options]
    if len(limits) > 1:
        raise Problem(place, f"{limits[0]} and {limits[1]} are two rules. Give one of them.")
    if not limits:
        usable = [name for name, metric in METRICS.items() if not metric.from_scores]
        options = {"metric": "gmean"} | options
        return Goal("metric", metric_among(options["metric"], usable, place)), options
    [limit] = limits
    if options.get("metric", "cost") != "cost":
        raise Problem(place, f"metric and {limit} are two rules. Only `metric: cost` goes with a limit.")
    return Goal(limit, options.get("metric", ""), checked_at(Share, options[limit], (*place, limit))), options


def options_in(given: Any, known: list[str], place: Place, wanted: str) -> dict[str, Any]:
    """Check the keys of a choice on inner folds, and add the number of those. A name alone stands for a metric."""
    options = {"metric": given} if isinstance(given, str) else given
    if not isinstance(options, dict):
        raise Problem(place, f"must be {wanted}, not {shown(given)}.")
    refuse_unknown_keys(options, known, place)
    folds = checked_at(Folds, options.get("folds", INNER_FOLDS), (*place, "folds"))
    return options | {"folds": folds}


def metric_among(name: Any, usable: Collection[str], place: Place) -> str:
    if not isinstance(name, str) or name not in usable:
        raise Problem((*place, "metric"), f"{place[-1]} cannot use '{name}'. {suggest(name, usable)}")
    return name
