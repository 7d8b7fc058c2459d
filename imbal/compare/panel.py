"""The config of a comparison: its panel of methods, its protocol and its metrics."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from imbal.config import load_config
from imbal.config.document import Document
from imbal.config.schema import DatasetEntry, Protocol
from imbal.datasets.dataset import Dataset
from imbal.datasets.loading import load_task
from imbal.datasets.store import Store
from imbal.errors import InputError, suggest
from imbal.experiment.plan import Plan, make_plan
from imbal.features import Words
from imbal.metrics import METRICS
from imbal.models.aims import Aim, check_classes
from imbal.outputs import write_atomically

BASELINE = "Always the majority"  # the label of the method that learns nothing
BLEND = "Blend"
METRICS_SHOWN = ("f1", "gmean", "auc", "auprc")
METRICS_OF_A_GOAL = ("precision", "recall", "auc", "auprc")
REPEATS_IF_SMALL = 3
FEW_ROWS = 2000
FEW_OF_A_CLASS = 100
MOST_VALUES_REPEATED = 500_000  # in a table; with more, repeats are a long wait that nobody asked for
VALUES_PER_SPARSE_ROW = 100  # roughly

Entries = dict[str, dict[str, Any]]  # methods by their labels, which scripts rely on


def plan_comparison(entry: dict[str, Any], aim: Aim, splitting: dict[str, Any], labels: Sequence[str] = ()) -> Plan:
    """Read and check a data set's entry, and plan the panel on it.

    `splitting` has the protocol's keys as they were given. With `labels`, only those of the panel's methods run.
    """
    entry = {**entry, "rare_values": entry.get("rare_values", "drop")}
    spec = DatasetEntry.checked(entry | ({"costs": aim.costs} if aim.costs else {}))
    asked = Protocol.checked({key: value for key, value in splitting.items() if value is not None})
    source = spec.path or "imbal.compare"
    try:
        data = load_task(spec, Path(), Store(Path(), download=False), seed=0, copies=(spec.protocol or asked).copies)
        data.refuse_if_in_doubt()
        check_classes(aim, data)
    except InputError as error:
        raise InputError(str(error) if source in str(error) else f"{source}: {error}") from error

    config: dict[str, Any] = {"name": spec.label, "datasets": [entry], "protocol": _protocol(data, asked)}
    if aim.costs:
        config["costs"] = dict(aim.costs)
    if aim.rule:  # a limit is about all rows that are flagged, and one fold may have none
        config["average"] = "pooled"
    config["methods"] = _chosen(panel(data, aim), labels)
    config["metrics"] = list(dict.fromkeys([aim.metric, *(METRICS_OF_A_GOAL if aim.threshold else METRICS_SHOWN)]))
    return _planned(Document(config, source, placed=False), data)


def replanned(plan: Plan, data: Dataset, **changes: Any) -> Plan:
    """The plan of the same config with some keys changed, on these rows."""
    document = plan.config.document
    return _planned(Document(document.data | changes, document.name, placed=False), data)


def _planned(document: Document, data: Dataset) -> Plan:
    return make_plan(load_config(document), Store(Path(), download=False), load=lambda *_: data)


def _chosen(methods: dict[str, Any], labels: Sequence[str]) -> dict[str, Any]:
    """The baseline and the methods of these labels, in any case of letters, or else all."""
    by_folded = {label.casefold(): label for label in methods}
    for label in labels:
        if label.casefold() not in by_folded:
            raise InputError(f"the panel has no method '{label}' here. {suggest(label, methods)}")
    chosen = [BASELINE, *(by_folded[label.casefold()] for label in labels)]
    return {label: methods[label] for label in chosen} if labels else methods


def _protocol(data: Dataset, asked: Protocol) -> dict[str, str | float]:
    protocol: dict[str, str | float] = {"use": "official"} if data.official else {"use": "cv", "folds": asked.folds}
    repeats = asked.repeats
    if "repeats" not in asked.model_fields_set and _gains_by_repeats(data):
        repeats = REPEATS_IF_SMALL
    if repeats > 1:
        protocol["repeats"] = repeats
    if asked.copies == "split":
        protocol["copies"] = asked.copies
    if asked.delay:
        protocol["delay"] = asked.delay
    return protocol


def _gains_by_repeats(data: Dataset) -> bool:
    """Whether repeats are cheap and needed. On few rows, the luck of one shuffle decides the order.

    With a test file, it takes repeats to tell how much a method's seed matters. Time leaves nothing to shuffle.
    """
    values = len(data.y) * (VALUES_PER_SPARSE_ROW if data.is_sparse else data.X.shape[1])
    if data.times is not None or values > MOST_VALUES_REPEATED:
        return False
    return bool(data.official) or len(data.y) <= FEW_ROWS or data.counts.min() < FEW_OF_A_CLASS


def panel(data: Dataset, aim: Aim) -> dict[str, Any]:
    """The methods: no treatment, class weights, a moved threshold, samplers and ensembles."""
    methods = _treatments("Logistic", "logistic", data, aim)
    methods["Under-sampling + logistic"] = {"sampler": "rus", "learner": "logistic"}
    methods[BLEND] = {"use": "blend"}
    methods |= _for_sparse_rows(data) if data.is_sparse else _for_tables(data, aim)
    if aim.threshold:
        methods = {label: entry | {"threshold": aim.threshold} for label, entry in methods.items()}
    return {BASELINE: "constant"} | {label: _shortest(entry) for label, entry in methods.items()}


def _treatments(label: str, learner: str, data: Dataset, aim: Aim) -> Entries:
    entries: Entries = {
        label: {"use": learner},
        f"{label}, class weights": {"use": learner, "class_weight": "balanced"},
    }
    if aim.threshold:  # which moves every method's threshold already
        return entries
    if len(data.classes) > 2:  # there is no one threshold to tune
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
    values = data.X.counts if isinstance(data.X, Words) else data.X
    if values.min() < 0:  # no input for naive Bayes
        return entries
    return entries | {"Naive Bayes": {"use": "naive-bayes"}, "Mixed ensemble": {"use": "mixed-ensemble"}}


def _shortest(entry: dict[str, Any]) -> dict[str, Any] | str:
    return entry["use"] if list(entry) == ["use"] else entry


def write_config(plan: Plan, folder: Path) -> Path:
    """Write the plan's config into the folder, for `imbal run` and `imbal fit`.

    A different config that is there, perhaps edited, is kept beside it.
    """
    config = plan.config.document.data
    [entry] = config["datasets"]
    entry = entry | {key: _seen_from(folder, entry[key]) for key in ("path", "test") if key in entry}
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "default_flow_style": None, "width": 110}
    text = yaml.safe_dump(config | {"datasets": [entry]}, **style).encode()
    path = folder / "config.yaml"
    if path.exists() and path.read_bytes() != text:
        spare_names = (folder / f"config.{number}.yaml" for number in count(1))
        path.rename(next(name for name in spare_names if not name.exists()))
    write_atomically({path: text})
    return path


def _seen_from(folder: Path, file: str) -> str:
    return Path(os.path.relpath(Path(file).expanduser().resolve(), folder.resolve())).as_posix()
