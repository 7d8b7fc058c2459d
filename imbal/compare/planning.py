"""The config of a comparison: its data set, its protocol, its methods and its metrics."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from imbal.compare.panel import BASELINE, BLEND, panel
from imbal.config import load_config
from imbal.config.document import Document
from imbal.config.schema import DatasetEntry, Protocol
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.loading import load_task
from imbal.deciding.goal import Goal
from imbal.errors import InputError, listing
from imbal.experiment.planning.plan import Plan, make_plan
from imbal.experiment.records.origins import path_from
from imbal.messages.option_hints import option
from imbal.results.folder import Folder
from imbal.system.output_files import write_atomically

METRICS_OF_FLAGS = ("precision", "recall")
METRICS_OF_SCORES = ("auc", "auprc")  # they judge a method under any goal, and need no threshold
REPEATS_IF_SMALL = 3
FEW_ROWS = 2000
FEW_OF_A_CLASS = 100
MOST_VALUES_REPEATED = 500_000  # in a table; with more, repeats are a long wait that nobody asked for
VALUES_PER_SPARSE_ROW = 100  # roughly

log = logging.getLogger(__name__)


def plan_comparison(
    entry: dict[str, Any], goal: Goal, splitting: dict[str, Any], labels: Sequence[str] = (), effort: int = 1
) -> Plan:
    """Read and check a data set's entry, and plan the panel on it.

    `splitting` has the protocol's keys as they were given. With `labels`, only those of the panel's methods run.
    """
    entry = {**entry, "rare_values": entry.get("rare_values") or "drop"}  # as a saved model does
    spec = DatasetEntry.checked(entry | ({"costs": goal.costs} if goal.costs else {}))
    asked = Protocol.checked({key: value for key, value in splitting.items() if value is not None})
    data = load_task(spec, Path(), Store(Path(), download=False), seed=0, copies=(spec.protocol or asked).copies)
    data.refuse_if_in_doubt()
    _check_classes(goal, data)

    config: dict[str, Any] = {"name": spec.label, "datasets": [entry], "protocol": _protocol(data, asked)}
    if goal.costs:
        config["costs"] = dict(goal.costs)
    if goal.is_limit:  # a limit is about all rows that are flagged, and one fold may have none
        config["average"] = "pooled"
    config["methods"] = panel(data, goal, labels, effort)
    of_flags = METRICS_OF_FLAGS if goal.is_limit or goal.costs else ()
    config["metrics"] = list(dict.fromkeys([goal.metric, *of_flags, *METRICS_OF_SCORES]))
    document = Document(config, spec.path or "imbal.compare", placed=False)
    if data.schema.monotone:
        document = _with_monotone_methods(document, are_named=bool(labels))
    return _planned(document, data)


def _with_monotone_methods(document: Document, are_named: bool) -> Document:
    """The config without the methods that cannot keep `monotone`. It says which those are."""
    left_out = [method.label for method in load_config(document).methods if not method.runnable.keeps_monotone()]
    kept = {label: entry for label, entry in document.data["methods"].items() if label not in left_out}
    names = listing(map(repr, left_out), most=len(left_out))
    if left_out and list(kept) == [BASELINE]:
        raise InputError(f"{names} cannot keep monotone. Name a method that can, such as '{BLEND}'.")
    if left_out:
        log.log(logging.WARNING if are_named else logging.INFO, "Left out %s, which cannot keep monotone.", names)
    return replace(document, data=document.data | {"methods": kept})


def with_changes(plan: Plan, data: Dataset, **changes: Any) -> Plan:
    """The plan of the same config with some keys changed, on these rows."""
    document = plan.config.document
    return _planned(Document(document.data | changes, document.name, placed=False), data)


def with_one_method(plan: Plan, label: str) -> Plan:
    """The plan of one repeat of one of its methods."""
    config = plan.config.document.data
    methods = {name: config["methods"][name] for name in (BASELINE, label)}
    return with_changes(plan, plan.datasets[0].data, methods=methods, protocol=config["protocol"] | {"repeats": 1})


def _planned(document: Document, data: Dataset) -> Plan:
    return make_plan(load_config(document), Store(Path(), download=False), load=lambda *_: data)


def _check_classes(goal: Goal, data: Dataset) -> None:
    """Refuse a goal that has no meaning for more than two classes."""
    if len(data.classes) == 2:
        return
    rarest = data.classes[data.counts.argmin()]
    found = f"there are {len(data.classes)}: {listing(map(repr, data.classes))}"
    choose = f"name the class to find, as in {option('positive', rarest)}"
    if goal.is_limit:
        limit = "a budget" if goal.rule == "budget" else f"a floor on {goal.rule}"
        raise InputError(f"{limit} needs two classes, and {found}. To have two, {choose}.")
    if goal.costs and "fn" in goal.costs and "fn" not in data.classes:
        by_class = f"`cost={{{rarest!r}: 20}}` (or --cost {shlex.quote(rarest + '=20')})"
        raise InputError(
            f"a single cost needs two classes, and {found}. Give the cost of missing each, as in {by_class}, "
            f"or {choose}."
        )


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


def write_config(plan: Plan, folder: Folder) -> Path:
    """Write the plan's config into the folder, for `imbal run` and `imbal fit`.

    A different config that is there, perhaps edited, is kept beside it.
    """
    config = plan.config.document.data
    [entry] = config["datasets"]
    entry = entry | {key: path_from(folder, entry[key]) for key in ("path", "test") if key in entry}
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "default_flow_style": None, "width": 110}
    text = yaml.safe_dump(config | {"datasets": [entry]}, **style).encode()
    path = folder.path / "config.yaml"
    if path.exists() and path.read_bytes() != text:
        spare_names = (folder.path / f"config.{number}.yaml" for number in count(1))
        path.rename(next(name for name in spare_names if not name.exists()))
    write_atomically({path: text})
    return path
