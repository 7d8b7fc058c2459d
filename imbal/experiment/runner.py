"""Carry out a plan: compute the cells that the folder lacks, then write its scores."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from imbal.errors import InputError, counted
from imbal.experiment.executors.local import LocalExecutor
from imbal.experiment.plan import Cell, Plan
from imbal.experiment.versions import versions
from imbal.experiment.views import two_dimensions
from imbal.metrics import METRICS
from imbal.progress import working
from imbal.results.bootstrap import bootstrap, contrast
from imbal.results.cells import Outcome
from imbal.results.folder import Folder
from imbal.results.run import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    cluster: Any = None  # an address, or a Dask client
    timeout: float | None = None
    fresh: bool = False

    def __post_init__(self) -> None:
        if self.jobs == 0:
            raise InputError("jobs must be 1 or more, or -1 for every core.")
        if self.timeout is not None and not 0 < self.timeout <= 1e6:
            raise InputError("timeout must be a number of seconds above 0, and at most 1,000,000.")


def folder_of(plan: Plan, out: str | Path) -> Folder:
    return Folder(Path(out) / plan.config.settings.name)


def run_plan(plan: Plan, out: str | Path, options: Options) -> Run:
    if not plan.cells:
        reasons = "".join(f"\n{name}: {why}." for name, why in plan.not_run.items())
        raise InputError(f"{plan.config.document.name}: there is nothing to run.{reasons}")
    folder = folder_of(plan, out)
    with folder.writing():
        cells = {cell.task.key: cell for cell in plan.cells}  # equal methods share their cells
        reusable = [] if options.fresh else cells
        rows = {key: outcome.row() for key in reusable if (outcome := Outcome.read(folder.cell(key)))}
        missing = [cell for key, cell in cells.items() if key not in rows]
        log.info("%s: %s to run, %s done before.", folder.path.name, counted(len(missing), "cell"), f"{len(rows):,}")
        if missing:
            rows |= _compute(missing, folder, options)
        with threadpool_limits(1):
            _save_views(plan, folder)
            run = _described(plan) | {"bootstrap": _bootstraps(plan, folder)}
        folder.save_run(run, [_identity(cell) | rows[cell.task.key] for cell in _in_table_order(plan)])
        return Run.read(folder.path)


def _compute(cells: list[Cell], folder: Folder, options: Options) -> dict[str, dict[str, Any]]:
    rows = {}

    def finished(cell: Cell, outcome: Outcome) -> None:
        if outcome.predictions is not None:  # a failed cell is tried again by the next run
            folder.save_cell(cell.task.key, outcome)
        rows[cell.task.key] = outcome.row()
        advance()

    with working("Running cells", len(cells)) as advance, _executor(cells, options) as executor:
        if options.fresh:  # only now, so that a cluster that refuses the run costs nothing
            folder.discard_cells()
        executor.run(finished)
    return rows


def _executor(cells: list[Cell], options: Options) -> Any:
    if options.cluster is None:
        return LocalExecutor(cells, options.jobs, options.timeout)
    from imbal.experiment.executors.cluster import ClusterExecutor  # Dask is optional

    return ClusterExecutor(cells, options.cluster, options.timeout)


def _in_table_order(plan: Plan) -> list[Cell]:
    datasets = {planned.name: number for number, planned in enumerate(plan.datasets)}
    methods = {method.label: number for number, method in enumerate(plan.config.methods)}
    return sorted(plan.cells, key=lambda cell: (datasets[cell.dataset.name], methods[cell.label]))


def _identity(cell: Cell) -> dict[str, Any]:
    split = cell.task.split
    names = {"dataset": cell.dataset.name, "method": cell.label}
    return names | {"repeat": split.repeat, "fold": split.fold, "key": cell.task.key}


def _described(plan: Plan) -> dict[str, Any]:
    settings = plan.config.settings
    config = settings.model_dump(mode="json", exclude={"datasets", "methods", "claims", "protocol"}) | {
        "protocol": settings.protocol and settings.protocol.resolved(),
        "datasets": [entry.model_dump(mode="json", exclude_defaults=True) for entry in settings.datasets],
        "methods": [method.described() for method in plan.config.methods],
        "claims": [claim.model_dump(mode="json", exclude_defaults=True) for claim in settings.claims],
    }
    return {
        "config": config,
        "config_text": plan.config.document.text,
        "datasets": [planned.described() for planned in plan.datasets],
        "not_run": [{"name": name, "reason": reason} for name, reason in plan.not_run.items()],
        "versions": versions(),
    }


def _save_views(plan: Plan, folder: Folder) -> None:
    for planned in plan.datasets:
        if not folder.view(planned.data.fingerprint).exists():
            folder.save_view(planned.data.fingerprint, *two_dimensions(planned.data))


def _bootstraps(plan: Plan, folder: Folder) -> dict[str, Any]:
    """The intervals that the claims need on fixed test sets, so that verifying needs no predictions."""
    stored = {}
    for planned in plan.datasets:
        claims = [claim for claim in plan.config.settings.claims if planned.name in (claim.dataset or [planned.name])]
        metrics = sorted({contrast(claim.metric, claim.rival_metric) for claim in claims if claim.metric in METRICS})
        if metrics and planned.has_fixed_test_set and planned.protocol.use != "whole":
            repeats_of: dict[str, list[Any]] = {}
            for cell in (cell for cell in plan.cells if cell.dataset is planned):
                outcome = Outcome.read(folder.cell(cell.task.key))
                repeats_of.setdefault(cell.label, []).append(outcome and outcome.predictions)
            whole = {label: repeats for label, repeats in repeats_of.items() if all(repeats)}
            stored[planned.name] = {metric: bootstrap(whole, metric, planned.test_groups) for metric in metrics}
    return stored
