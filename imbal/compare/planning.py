"""The config that `imbal compare` writes for one file."""

import os
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from imbal.compare.goal import check_classes
from imbal.compare.panel import panel
from imbal.compare.record import Aim
from imbal.config import load_config
from imbal.config.document import Document
from imbal.config.schema import DatasetEntry, Protocol
from imbal.datasets.dataset import Dataset
from imbal.datasets.loading import load_task
from imbal.datasets.store import Store
from imbal.errors import InputError
from imbal.experiment.plan import Plan, make_plan
from imbal.outputs import write_atomically

METRICS_SHOWN = ("f1", "gmean", "auc", "auprc")
METRICS_OF_A_GOAL = ("precision", "recall", "auc", "auprc")
REPEATS_IF_SMALL = 3
FEW_ROWS = 2000
FEW_OF_A_CLASS = 100
MOST_VALUES_REPEATED = 500_000  # in a table; with more, repeats are a long wait that nobody asked for
VALUES_PER_SPARSE_ROW = 100  # roughly


def plan_comparison(entry: dict[str, Any], aim: Aim, folds: int, repeats: int | None) -> Plan:
    entry = entry | {"impute": entry.get("impute", "median+flag")}
    spec, store = DatasetEntry.checked(entry), Store(Path(), download=False)
    Protocol.checked({"folds": folds, "repeats": 1 if repeats is None else repeats})
    source = spec.path or "imbal.compare"
    try:
        data = load_task(spec, Path(), store, seed=0)
        check_classes(aim, data)
    except InputError as error:
        raise InputError(str(error) if source in str(error) else f"{source}: {error}") from error
    config = {
        "name": spec.label,
        "datasets": [entry],
        "protocol": _protocol(data, folds, repeats),
        **({"costs": dict(aim.costs)} if aim.costs else {}),
        "methods": panel(data, aim),
        "metrics": list(dict.fromkeys([aim.metric, *(METRICS_OF_A_GOAL if aim.threshold else METRICS_SHOWN)])),
    }
    return make_plan(load_config(Document(config, source, placed=False)), store, load=lambda *_: data)


def _protocol(data: Dataset, folds: int, repeats: int | None) -> dict[str, str | int]:
    protocol: dict[str, str | int] = {"use": "official"} if data.official else {"use": "cv", "folds": int(folds)}
    repeats = repeats or (REPEATS_IF_SMALL if _gains_by_repeats(data) else 1)
    return protocol | {"repeats": int(repeats)} if repeats > 1 else protocol


def _gains_by_repeats(data: Dataset) -> bool:
    """On few rows, the luck of one shuffle decides the order. A test file, or time, leaves nothing to shuffle."""
    if data.official or data.times is not None:
        return False
    values = len(data.y) * (VALUES_PER_SPARSE_ROW if data.is_sparse else data.X.shape[1])
    return values <= MOST_VALUES_REPEATED and (len(data.y) <= FEW_ROWS or data.counts.min() < FEW_OF_A_CLASS)


def write_config(plan: Plan, folder: Path) -> Plan:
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
    return replace(plan, config=load_config(path))


def _from(folder: Path, file: str) -> str:
    return Path(os.path.relpath(Path(file).expanduser().resolve(), folder.resolve())).as_posix()
