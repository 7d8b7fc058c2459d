"""The config that `imbal compare` writes for one file."""

import os
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from imbal.datasets.dataset import Dataset
from imbal.results.folder import write_atomically

BOOSTED = "hist-gradient-boosting"


def panel(data: Dataset, metric: str) -> dict[str, Any]:
    """No treatment, class weights, a tuned threshold, samplers and ensembles."""
    threshold = {"metric": "f1" if metric in ("auc", "auprc") else metric}
    linear = {
        "Always the majority": "constant",
        "Logistic": "logistic",
        "Logistic, class weights": {"use": "logistic", "class_weight": "balanced"},
        "Logistic, tuned threshold": {"use": "logistic", "threshold": dict(threshold)},
        "Under-sampling + logistic": {"sampler": "rus", "learner": "logistic"},
    }
    if data.is_sparse:
        signed = (data.X.counts if hasattr(data.X, "counts") else data.X).min() < 0  # no input for naive Bayes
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


def write_config(config: dict[str, Any], folder: Path) -> Path:
    """With its paths from `folder`. A different config that is there, perhaps edited, is kept beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    [entry] = config["datasets"]
    moved = {key: _from(folder, entry[key]) for key in ("path", "test") if key in entry}
    text = yaml.safe_dump(
        config | {"datasets": [entry | moved]}, allow_unicode=True, sort_keys=False, default_flow_style=None, width=110
    )
    path = folder / "config.yaml"
    if path.exists() and path.read_bytes() != text.encode():
        spare = (folder / f"config.{number}.yaml" for number in count(1))
        path.rename(next(name for name in spare if not name.exists()))
    write_atomically({path: text.encode()})
    return path


def _from(folder: Path, file: str) -> str:
    return Path(os.path.relpath(Path(file).expanduser().resolve(), folder.resolve())).as_posix()
