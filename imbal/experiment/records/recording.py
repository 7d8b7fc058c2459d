"""Make a run's record, which becomes its run.json."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from imbal.config import Config
from imbal.datasets.difficulty.facts import Difficulty
from imbal.experiment.computing import CellOutcomes
from imbal.experiment.planning.cells import Cell
from imbal.experiment.planning.plan import Plan
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.records.origins import path_from
from imbal.experiment.versions import versions
from imbal.intervals.bootstrap import FEWEST_GROUPS, Intervals, bootstrap, contrast
from imbal.metrics import METRICS, Metric
from imbal.results.folder import Folder, as_json
from imbal.results.outcomes import Predictions
from imbal.results.pooling import pooled_predictions, repeat_key
from imbal.results.run_record import ConfigRecord, DatasetRecord, MetricRecord, NotRun, PooledScores, RunRecord


def record_of(
    plan: Plan, folder: Folder, outcomes: CellOutcomes, difficulties: Mapping[str, Difficulty | None]
) -> RunRecord:
    """Make the record of a plan whose cells are all finished."""
    config = plan.config
    metrics = config.stored_metrics
    datasets = []
    bootstraps = {}
    pooled = {}
    for planned in plan.datasets:
        dataset = planned.described(config.settings.average, difficulties[planned.name])
        datasets.append(dataset)
        cells = [cell for cell in plan.cells if cell.dataset is planned]
        contrasts = _claimed_contrasts(config, dataset)
        if contrasts:
            bootstraps[planned.name] = _bootstraps(contrasts, planned, cells, outcomes)
        to_pool = {name: metric for name, metric in metrics.items() if dataset.pools(name)}
        if to_pool:
            pooled[planned.name] = _pooled(to_pool, cells, outcomes)
    return RunRecord(
        config=_resolved(config),
        config_text=config.document.as_text(),
        conditions=config.settings.conditions.levels,
        metrics={
            name: MetricRecord(title=metric.title, lower_is_better=metric.lower_is_better)
            for name, metric in metrics.items()
        },
        datasets=datasets,
        not_run=[NotRun(name=name, reason=reason) for name, reason in plan.not_run.items()],
        versions=versions() | config.code.packages,
        bootstrap=bootstraps,
        pooled=pooled,
        config_folder=_way_to_config(config, folder),
    )


def _way_to_config(config: Config, folder: Folder) -> str | None:
    """The path from the results to the config's folder, by which `imbal export` finds any data files."""
    if not any(entry.path for entry in config.settings.datasets):
        return None
    return path_from(folder, config.document.folder)


def _resolved(config: Config) -> ConfigRecord:
    """The config with every default written out."""
    settings = config.settings
    resolved = settings.model_dump(mode="json", exclude={"datasets", "methods", "grid", "claims", "protocol"}) | {
        "protocol": settings.protocol and settings.protocol.resolved(),
        "datasets": [entry.model_dump(mode="json", exclude_defaults=True) for entry in settings.datasets],
        "methods": [method.described() for method in config.methods],
        "claims": [claim.as_record() for claim in settings.claims],
        "conditions": settings.conditions.levels,
    }
    return ConfigRecord.model_validate(json.loads(as_json(resolved)))  # as it will be read: an object becomes text


def _claimed_contrasts(config: Config, dataset: DatasetRecord) -> list[str]:
    """The bootstraps that the claims need on the data set. They are stored, so that verifying needs no predictions."""
    if not dataset.is_bootstrapped or dataset.protocol.use == "whole" or config.settings.conditions.levels:
        return []
    if dataset.test_groups and len(set(dataset.test_groups)) < FEWEST_GROUPS:
        return []
    claims = [claim for claim in config.settings.claims if not claim.across]
    claims = [claim for claim in claims if not claim.dataset or dataset.name in claim.dataset]
    claims = [claim for claim in claims if {claim.metric, claim.rival_metric or claim.metric} <= METRICS.keys()]
    return sorted({contrast(claim.metric, claim.rival_metric) for claim in claims})


def _bootstraps(
    contrasts: Sequence[str], planned: PlannedDataset, cells: Sequence[Cell], outcomes: CellOutcomes
) -> dict[str, Intervals]:
    cells_of = defaultdict(list)
    for cell in cells:
        cells_of[cell.method.label].append(cell)
    repeats_of = {label: _predictions(own, outcomes) for label, own in cells_of.items()}
    whole = {label: repeats for label, repeats in repeats_of.items() if repeats}
    return {name: bootstrap(whole, name, planned.test_groups, planned.cost_array) for name in contrasts}


def _pooled(metrics: dict[str, Metric], cells: Sequence[Cell], outcomes: CellOutcomes) -> PooledScores:
    """The pooled scores that the counts in scores.csv do not give, so that tables need no predictions."""
    cells_of = defaultdict(list)
    for cell in cells:
        repeat = repeat_key(cell.tested.split.repeat, cell.condition.values())
        cells_of[cell.method.label, repeat].append(cell)
    pooled: PooledScores = defaultdict(lambda: defaultdict(dict))
    for (label, repeat), own in cells_of.items():
        for name, scores in _pooled_of_repeat(metrics, _predictions(own, outcomes), own[0].dataset.cost_array):
            pooled[label][name][repeat] = [round(score, 12) if np.isfinite(score) else None for score in scores]
    return pooled


def _pooled_of_repeat(
    metrics: dict[str, Metric], folds: list[Predictions], costs: np.ndarray | None
) -> Iterator[tuple[str, list[float]]]:
    for name, metric in metrics.items():
        if folds and metric.from_scores:
            try:
                yield name, pooled_predictions(metric, folds, costs).tolist()
            except Exception:  # a user's metric can fail in any way; tables then say that it is not pooled
                if name in METRICS:
                    raise


def _predictions(cells: Sequence[Cell], outcomes: CellOutcomes) -> list[Predictions]:
    """The predictions of all of the cells, or none if any failed."""
    found = [outcomes.outcome(cell.key).predictions for cell in cells]
    return [each for each in found if each] if all(found) else []
