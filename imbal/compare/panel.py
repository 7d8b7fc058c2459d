"""The methods that a comparison runs. Scripts name them by their labels, so a released label stays."""

from typing import Any

from imbal.compare.record import BASELINE, Aim
from imbal.datasets.dataset import Dataset
from imbal.features import Words
from imbal.metrics import METRICS

Entries = dict[str, dict[str, Any]]


def panel(data: Dataset, aim: Aim) -> dict[str, Any]:
    """No treatment, class weights, a moved threshold, samplers and ensembles. A goal sets every threshold."""
    methods = _treatments("Logistic", "logistic", data, aim)
    methods["Under-sampling + logistic"] = {"sampler": "rus", "learner": "logistic"}
    methods["Blend"] = {"use": "blend"}
    methods |= _for_sparse_rows(data) if data.is_sparse else _for_tables(data, aim)
    if aim.threshold:
        methods = {label: entry | {"threshold": aim.threshold} for label, entry in methods.items()}
    return {BASELINE: "constant"} | {label: _shortest(entry) for label, entry in methods.items()}


def _treatments(label: str, learner: str, data: Dataset, aim: Aim) -> Entries:
    entries: Entries = {
        label: {"use": learner},
        f"{label}, class weights": {"use": learner, "class_weight": "balanced"},
    }
    if len(data.classes) > 2 and not aim.costs:  # there is no one threshold to tune
        return entries | {f"{label}, prior threshold": {"use": learner, "threshold": "prior"}}
    metric = "f1" if METRICS[aim.metric].from_scores else aim.metric
    return entries | {f"{label}, tuned threshold": {"use": learner, "threshold": {"metric": metric}}}


def _for_tables(data: Dataset, aim: Aim) -> Entries:
    return {
        "Random forest": {"use": "random-forest"},
        **_treatments("Gradient boosting", "gradient-boosting", data, aim),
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
    if (data.X.counts if isinstance(data.X, Words) else data.X).min() < 0:  # no input for naive Bayes
        return entries
    return entries | {"Naive Bayes": {"use": "naive-bayes"}, "Mixed ensemble": {"use": "mixed-ensemble"}}


def _shortest(entry: dict[str, Any]) -> dict[str, Any] | str:
    return entry["use"] if list(entry) == ["use"] else entry
