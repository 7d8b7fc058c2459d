"""What run.json holds."""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from imbal.experiment.computing import Ledger
from imbal.experiment.plan import Plan
from imbal.experiment.planned import PlannedDataset
from imbal.experiment.portraits import minority_types
from imbal.experiment.versions import versions
from imbal.metrics import METRICS
from imbal.results.bootstrap import FEWEST_GROUPS, Intervals, bootstrap, contrast
from imbal.results.folder import Folder


def record_of(plan: Plan, folder: Folder, ledger: Ledger) -> dict[str, Any]:
    """What run.json holds."""
    config, settings = plan.config, plan.config.settings
    resolved = settings.model_dump(mode="json", exclude={"datasets", "methods", "grid", "claims", "protocol"}) | {
        "protocol": settings.protocol and settings.protocol.resolved(),
        "datasets": [entry.model_dump(mode="json", exclude_defaults=True) for entry in settings.datasets],
        "methods": [method.described() for method in config.methods],
        "claims": [claim.model_dump(mode="json", exclude_defaults=True) for claim in settings.claims],
        "conditions": settings.conditions.levels,
    }
    record = {
        "config": resolved,
        "config_text": config.document.as_text(),
        "conditions": settings.conditions.levels,
        "metrics": {
            n: {"title": m.title, "lower_is_better": m.lower_is_better} for n, m in config.stored_metrics.items()
        },
        "datasets": [
            planned.described() | {"minority_types": minority_types(planned.name, planned.data, folder)}
            for planned in plan.datasets
        ],
        "not_run": [{"name": name, "reason": reason} for name, reason in plan.not_run.items()],
        "versions": versions() | config.code.packages,
        "bootstrap": {p.name: found for p in plan.datasets if (found := _bootstraps(plan, p, ledger))},
    }
    if any(entry.path for entry in settings.datasets):  # so that `imbal export` finds the files
        record["config_folder"] = Path(
            os.path.relpath(config.document.folder.resolve(), folder.path.resolve())
        ).as_posix()
    return record


def _bootstraps(plan: Plan, planned: PlannedDataset, ledger: Ledger) -> dict[str, Intervals]:
    """The intervals that the claims need on a fixed test set, so that verifying needs no predictions."""
    claims = [claim for claim in plan.config.settings.claims if planned.name in (claim.dataset or [planned.name])]
    metrics = sorted({contrast(claim.metric, claim.rival_metric) for claim in claims if claim.metric in METRICS})
    if not (metrics and planned.has_fixed_test_set) or planned.protocol.use == "whole":
        return {}
    groups = planned.test_groups
    if plan.config.settings.conditions.levels or (groups is not None and len(set(groups)) < FEWEST_GROUPS):
        return {}
    repeats_of = defaultdict(list)
    for cell in (cell for cell in plan.cells if cell.dataset is planned):
        repeats_of[cell.method.label].append(ledger.outcome(cell.key).predictions)
    whole = {label: list(filter(None, repeats)) for label, repeats in repeats_of.items() if all(repeats)}
    return {metric: bootstrap(whole, metric, groups, planned.cost_array) for metric in metrics}
