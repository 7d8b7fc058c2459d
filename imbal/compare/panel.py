"""The methods of a comparison, by their labels, which scripts rely on."""

from collections.abc import Sequence
from typing import Any

from imbal.datasets.dataset import Dataset
from imbal.deciding.goal import Goal
from imbal.errors import InputError, suggest
from imbal.features import Words
from imbal.metrics import METRICS

BASELINE = "Always the majority"  # the label of the method that learns nothing
BLEND = "Blend"
LOGISTIC = "Logistic"
# Each of these sometimes wins, or is a baseline that a reader expects; docs/compare.md has the figures. The other
# methods run only if they are named. A limit is tried in this order, and the first of equal methods is recommended.
DEFAULT_FOR_TABLES = (
    LOGISTIC,
    "Gradient boosting",
    BLEND,
    "Additive",
    "Gradient boosting, class weights",
    "Random forest",
    "Balanced random forest",
    "Rotated forests",
)
DEFAULT_FOR_SPARSE_ROWS = (LOGISTIC, BLEND, "Mixed ensemble", "Linear SVM", "Naive Bayes")
# Their scores are probabilities at the classes' own shares, so at 0.5 they would flag few rows of a rare class.
UNBALANCED = (LOGISTIC, "Gradient boosting", "Random forest", "Rotated forests", "Naive Bayes")

Entries = dict[str, dict[str, Any]]


def panel(data: Dataset, goal: Goal, labels: Sequence[str] = (), effort: int = 1) -> dict[str, Any]:
    """Give the config's entries of the baseline, and of the methods of these labels or else the default ones."""
    methods = candidates(data, goal)
    chosen = _named(labels, methods) or _default_labels(data, goal)
    if effort != 1:
        if BLEND not in chosen:
            raise InputError(f"effort is a setting of '{BLEND}', which is not among the methods.")
        methods[BLEND] |= {"effort": effort}
    return {BASELINE: "constant"} | {label: _shortest(methods[label]) for label in chosen if label in methods}


def candidates(data: Dataset, goal: Goal) -> Entries:
    """Give every method that can be named, with the threshold that the goal asks for."""
    methods = _treatments(LOGISTIC, "logistic", data, goal)
    methods["Under-sampling + logistic"] = {"sampler": "rus", "learner": "logistic"}
    methods[BLEND] = {"use": "blend"}
    methods |= _for_sparse_rows(data) if data.is_sparse else _for_tables(data, goal)
    if threshold := goal.as_threshold(len(data.classes)):
        return {label: entry | {"threshold": threshold} for label, entry in methods.items()}
    if METRICS[goal.metric].from_scores:  # which no threshold changes, so all flag as `blend` does
        methods |= {label: methods[label] | {"threshold": "prior"} for label in UNBALANCED if label in methods}
    return methods


def _named(labels: Sequence[str], methods: Entries) -> list[str]:
    """Find the labels, in any case of letters."""
    by_folded = {label.casefold(): label for label in (BASELINE, *methods)}
    for label in labels:
        if label.casefold() not in by_folded:
            raise InputError(f"the panel has no method '{label}' here. {suggest(label, methods)}")
    return [by_folded[label.casefold()] for label in labels]


def _default_labels(data: Dataset, goal: Goal) -> list[str]:
    labels = list(DEFAULT_FOR_SPARSE_ROWS if data.is_sparse else DEFAULT_FOR_TABLES)
    if METRICS[goal.metric].from_scores:
        return labels
    return labels + [f"{label}, prior threshold" for label in labels]  # which more than two classes have


def _treatments(label: str, learner: str, data: Dataset, goal: Goal) -> Entries:
    entries: Entries = {
        label: {"use": learner},
        f"{label}, class weights": {"use": learner, "class_weight": "balanced"},
    }
    if goal.is_limit or goal.costs:
        return entries
    if len(data.classes) > 2:  # there is no one threshold to tune
        return entries | {f"{label}, prior threshold": {"use": learner, "threshold": "prior"}}
    return entries | {f"{label}, tuned threshold": {"use": learner, "threshold": {"metric": "f1"}}}


def _for_tables(data: Dataset, goal: Goal) -> Entries:
    return {
        "Additive": {"use": "additive"},
        "Random forest": {"use": "random-forest"},
        "Rotated forests": {"use": "rotation-forest", "trees": 25, "max_features": "sqrt"},
        **_treatments("Gradient boosting", "gradient-boosting", data, goal),
        "SMOTE + gradient boosting": {"sampler": "smote", "learner": "gradient-boosting"},
        "Balanced random forest": {"use": "balanced-random-forest"},
        "Self-paced ensemble": {"use": "self-paced"},
        "RUSBoost": {"use": "rusboost"},
        "RUS-multiple": {"use": "rus-multiple"},
        "ARIRF": {"use": "arirf"},
    }


def _for_sparse_rows(data: Dataset) -> Entries:
    entries: Entries = {
        "Over-sampling + logistic": {"sampler": "ros", "learner": "logistic"},
        "Linear SVM": {"use": "linear-svm"},
        "Linear SVM, class weights": {"use": "linear-svm", "class_weight": "balanced"},
    }
    values = data.X.counts if isinstance(data.X, Words) else data.X
    if values.min() < 0:  # no input for naive Bayes
        return entries
    return entries | {"Naive Bayes": {"use": "naive-bayes"}, "Mixed ensemble": {"use": "mixed-ensemble"}}


def _shortest(entry: dict[str, Any]) -> dict[str, Any] | str:
    return entry["use"] if list(entry) == ["use"] else entry
