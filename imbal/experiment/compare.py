"""The config that `imbal compare` writes for one file."""

import os
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from imbal.datasets.dataset import Dataset
from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Store
from imbal.errors import InputError, suggest
from imbal.experiment.config import load_config
from imbal.experiment.config.document import Document
from imbal.experiment.plan import Plan, make_plan
from imbal.features import Words
from imbal.metrics import METRICS
from imbal.results.folder import write_atomically

METRICS_SHOWN = ("f1", "gmean", "auc", "auprc")
BOOSTED = "hist-gradient-boosting"


def panel(data: Dataset, metric: str) -> dict[str, Any]:
    """No treatment, class weights, a tuned threshold, samplers and ensembles."""
    threshold = {"metric": "f1" if METRICS[metric].from_scores else metric}
    linear = {
        "Always the majority": "constant",
        "Logistic": "logistic",
        "Logistic, class weights": {"use": "logistic", "class_weight": "balanced"},
        "Logistic, tuned threshold": {"use": "logistic", "threshold": dict(threshold)},
        "Under-sampling + logistic": {"sampler": "rus", "learner": "logistic"},
    }
    if data.is_sparse:
        signed = (data.X.counts if isinstance(data.X, Words) else data.X).min() < 0  # no input for naive Bayes
        return linear | {
            "Over-sampling + logistic": {"sampler": "ros", "learner": "logistic"},
            "Linear SVM": "linear-svm",
            "Linear SVM, class weights": {"use": "linear-svm", "class_weight": "balanced"},
            **({} if signed else {"Naive Bayes": "naive-bayes", "Mixed ensemble": "mixed-ensemble"}),
        }
    return linear | {
        "Random forest": "random-forest",
        "Gradient boosting": BOOSTED,
        "Gradient boosting, class weights": {"use": BOOSTED, "class_weight": "balanced"},
        "Gradient boosting, tuned threshold": {"use": BOOSTED, "threshold": dict(threshold)},
        "SMOTE + gradient boosting": {"sampler": "smote", "learner": BOOSTED},
        "Balanced random forest": "balanced-random-forest",
        "Self-paced ensemble": "self-paced",
        "RUSBoost": "rusboost",
        "RUS-multiple": "rus-multiple",
        "ARIRF": "arirf",
    }


def plan_comparison(entry: dict[str, Any], folds: int, metric: str) -> Plan:
    if metric not in METRICS:
        raise InputError(f"there is no metric '{metric}'. {suggest(metric, METRICS)}")
    spec, store = DatasetSpec(**entry), Store(Path(), download=False)
    try:
        data = load_task(spec, Path(), store, seed=0)
    except InputError as error:
        raise InputError(str(error) if str(spec.path) in str(error) else f"{spec.path}: {error}") from error
    config = {
        "name": spec.label,
        "datasets": [entry],
        "protocol": {"use": "official"} if spec.test else {"use": "cv", "folds": folds},
        "methods": panel(data, metric),
        "metrics": list(dict.fromkeys([metric, *METRICS_SHOWN])),
    }
    return make_plan(load_config(Document(config, str(spec.path), placed=False)), store, load=lambda *_: data)


def write_config(plan: Plan, folder: Path) -> tuple[Plan, Path]:
    """Write the plan's config with its paths from `folder`, and give the plan as that of this file.

    A different config that is there, perhaps edited, is kept beside it.
    """
    folder.mkdir(parents=True, exist_ok=True)
    config, path = plan.config.document.data, folder / "config.yaml"
    [entry] = config["datasets"]
    entry = entry | {key: _from(folder, entry[key]) for key in ("path", "test") if key in entry}
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "default_flow_style": None, "width": 110}
    text = yaml.safe_dump(config | {"datasets": [entry]}, **style).encode()
    if path.exists() and path.read_bytes() != text:
        spare = (folder / f"config.{number}.yaml" for number in count(1))
        path.rename(next(name for name in spare if not name.exists()))
    write_atomically({path: text})
    return replace(plan, config=load_config(path)), path


def _from(folder: Path, file: str) -> str:
    return Path(os.path.relpath(Path(file).expanduser().resolve(), folder.resolve())).as_posix()
