"""Any measure of every cell: as stored, or else worked out from what is stored. Nothing is fitted."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from imbal.errors import InputError, suggest
from imbal.intervals.bootstrap import FEWEST_GROUPS, Intervals, bootstrap
from imbal.intervals.of_metrics import mean_interval
from imbal.messages.notes import Note
from imbal.messages.progress import working
from imbal.metrics import METRICS, TABLES, Confusion, Metric
from imbal.results.measures import DIVERSITY, GROUPS, KEPT, MEASURES, OF_SELECTORS, SECONDS, Measure
from imbal.results.outcomes import Predictions
from imbal.results.pooling import pooled_counts, pooled_predictions, repeat_key
from imbal.results.run import NotStored, Run
from imbal.results.run_record import Entry


class NoTest(InputError):
    """The results do not allow a test. The message says why."""

    def __init__(self, reason: str, mend: str = "") -> None:
        self.note = Note.advising(reason, mend) if mend else reason
        super().__init__(self.note)


def measure_of(run: Run, name: str) -> Measure:
    if name in MEASURES:
        return MEASURES[name]
    stored = run.record.metrics.get(name)
    if stored:
        return Measure(stored.title, stored.lower_is_better)
    if name in run.own_metrics:
        return Measure(name, run.own_metrics[name].lower_is_better)
    raise InputError(f"there is no metric '{name}'. {suggest(name, [*MEASURES, *TABLES, *GROUPS])}")


def is_of_predictions(name: str) -> bool:
    """Whether the measure is a metric of the test rows, imbal's own or a user's."""
    return name in METRICS or name not in MEASURES


def values_of(run: Run, name: str) -> np.ndarray:
    """The measure of each row of the run's scores, and NaN for a cell that has none."""
    if name == "cost" and all(run.costs(dataset) is None for dataset in run.datasets):
        mend = "Add `costs: {fn: 20, fp: 1}` to its config and run it again, which refits nothing."
        raise InputError(f"{run.name} has no costs. {mend}")
    if name in run.scores:
        return pd.to_numeric(run.scores[name], errors="coerce").to_numpy(float)
    if name == "tries":
        tries = {about.label: _tries_of(about.method) for about in run.config.methods}
        return run.scores["method"].map(tries).to_numpy(float)
    if name == "members" and name not in run.timings:
        raise NotStored(f"The folder of {run.name} is too old to count members. Run its config again.")
    if name in (*SECONDS, "members"):
        return run.timings[name].to_numpy(float) if name in run.timings else np.full(len(run.scores), np.nan)
    if name in DIVERSITY and not _measures_diversity(run):
        raise InputError(f"{run.name} has not measured diversity. Add `diversity` to its `metrics`, and run it again.")
    if name in (*KEPT, *DIVERSITY):
        return np.array([details.get(name, np.nan) for details in run.details], float)
    if name in OF_SELECTORS:
        return _of_selectors(run, name)
    values = np.full(len(run.scores), np.nan)
    whole = [key for key in run.positions if run.is_whole(*key)]
    with working(f"Measuring {name}", len(whole)) as advance:
        for dataset, method in whole:
            values[run.positions[dataset, method]] = _afterwards(run, name, dataset, method)
            advance()
    return values


def _measures_diversity(run: Run) -> bool:
    in_layouts = [name for layout in (*run.config.tables, *run.config.figures) for name in layout.metrics]
    is_asked = any(name in ("diversity", *DIVERSITY) for name in (*run.config.metrics, *in_layouts))
    return is_asked or any("pairwise_kappa" in details for details in run.details)


def _tries_of(entry: object) -> int:
    """Count the settings that a method compares, through tuning within tuning. One that is not tuned has 1."""
    if isinstance(entry, dict) and "tune" in entry and "candidates" in entry:
        return sum(map(_tries_of, entry["candidates"]))
    return max(map(_tries_of, _values_in(entry)), default=1)


def tunings_in(entry: object) -> Iterator[Entry]:
    """Yield each `tune` of a method's entry in run.json, from the outermost in."""
    return (part["tune"] for part in nested_entries(entry) if "tune" in part and "candidates" in part)


def nested_entries(entry: object) -> Iterator[Entry]:
    """Yield a method's entry in run.json, and every mapping within it."""
    if isinstance(entry, dict):
        yield entry
    for value in _values_in(entry):
        yield from nested_entries(value)


def _values_in(entry: object) -> list[object]:
    if isinstance(entry, dict):
        return list(entry.values())
    return entry if isinstance(entry, list) else []


def _afterwards(run: Run, name: str, dataset: str, method: str) -> np.ndarray:
    metric = _metrics_of(run)[name]
    costs = run.costs(dataset)
    if not metric.from_scores:
        return metric.formula(cell_counts(run, dataset, method))
    return np.array([metric.of(split.labelled(costs=costs)) for split in run.predictions(dataset, method)])


def pooled_scores(run: Run, name: str, dataset: str, method: str) -> np.ndarray:
    """A whole method's pooled scores, for each of its `repeats`. Raises NotStored if the folder has too little."""
    costs = run.costs(dataset)
    metric = _metrics_of(run).get(name)
    places = repeats(run, dataset, method)
    if metric and not metric.from_scores:
        counts = cell_counts(run, dataset, method)
        return np.array([pooled_counts(metric, counts.take(folds)) for folds in places])
    firsts = run.cells[dataset, method][places[:, 0]]
    keys = [repeat_key(first["repeat"], [first[axis] for axis in run.conditions]) for first in firsts]
    stored = run.record.pooled.get(dataset, {}).get(method, {}).get(name, {})
    if all(key in stored for key in keys):
        return np.array([stored[key] for key in keys], float)
    if metric is None:
        raise NotStored(f"Pooling {name} calls your function.")
    predictions = run.predictions(dataset, method)
    return np.array([pooled_predictions(metric, [predictions[fold] for fold in folds], costs) for folds in places])


def repeats(run: Run, dataset: str, method: str) -> np.ndarray:
    """Where each repeat's folds stand among the method's cells: a row for each repeat and, within it, condition."""
    conditions = math.prod(map(len, run.conditions.values()))
    folds = run.folds(dataset)
    places = np.arange(len(run.positions[dataset, method])).reshape(-1, folds, conditions)
    return places.transpose(0, 2, 1).reshape(-1, folds)


def _metrics_of(run: Run) -> dict[str, Metric]:
    return {**METRICS, **run.own_metrics}


def _of_selectors(run: Run, name: str) -> np.ndarray:
    metric = METRICS["gmean" if name == "selector_gmean" else name.replace("selector", "macro")]
    matrices = [details.get("selector_confusion") for details in run.details]
    return np.array([metric.formula(Confusion(np.array(matrix))) if matrix else np.nan for matrix in matrices])


def confusion_matrices(run: Run, dataset: str, method: str) -> np.ndarray:
    """Cells × truth × predicted, of a method that is whole on the data set."""
    rows = run.cells[dataset, method]
    if len(run.datasets[dataset].classes) > 2:
        return np.array([json.loads(text) for text in rows["confusion"]], float)
    return np.stack([rows[name] for name in ("tn", "fp", "fn", "tp")], axis=-1).reshape(-1, 2, 2)


def cell_counts(run: Run, dataset: str, method: str) -> Confusion:
    """The counts of each cell of a method that is whole on the data set, with what their mistakes cost."""
    counts = Confusion(confusion_matrices(run, dataset, method), run.costs(dataset))
    if not run.datasets[dataset].cost_columns:
        return counts
    return replace(counts, total_cost=run.cells[dataset, method]["cost"] * counts.total)


def total_cost(run: Run, dataset: str, method: str) -> float:
    """What the mistakes in `confusion` cost. It is NaN without costs."""
    counts = cell_counts(run, dataset, method)
    of_cells = METRICS["cost"].formula(counts) * counts.total
    return float(of_cells.mean() * run.cells[dataset, method]["fold"].max())


def interval_by_rows(run: Run, dataset: str, method: str, name: str) -> tuple[float, float]:
    """The 95% interval that the test rows alone leave a figure of all folds together.

    Repeats test the same rows again, so their intervals are averaged. It reads the cells' predictions.
    """
    predictions = run.predictions(dataset, method)
    joined = (Predictions.joined([predictions[fold] for fold in folds]) for folds in repeats(run, dataset, method))
    return mean_interval(name, (repeat.labelled(costs=run.costs(dataset)) for repeat in joined))


def confusion(run: Run, dataset: str, method: str) -> np.ndarray:
    """The confusion matrix, summed over the folds and averaged over the repeats and conditions."""
    matrices = confusion_matrices(run, dataset, method)
    return matrices.mean(axis=0) * run.cells[dataset, method]["fold"].max()


@lru_cache(maxsize=256)
def intervals(run: Run, dataset: str, metric: str) -> Intervals:
    """The bootstrap of the test rows: as stored at run time, or else from the predictions."""
    groups = run.datasets[dataset].test_groups
    if groups and len(set(groups)) < FEWEST_GROUPS:
        raise NoTest(f"That takes {FEWEST_GROUPS} groups, and it has {len(set(groups))}.", "Use the protocol cv.")
    is_of_all_conditions = not run.facet.keys() & run.conditions.keys()
    stored = run.record.bootstrap.get(dataset, {}).get(metric)
    if stored and is_of_all_conditions:
        return stored
    if not set(metric.split("/")) <= _metrics_of(run).keys():
        raise NoTest(
            "That calls a function of one's own.", f"Name it with --metric {metric}, in the folder of its module."
        )
    repeats_of = {method: run.predictions(dataset, method) for method in run.methods if run.is_whole(dataset, method)}
    with working(f"Resampling the test set of {dataset}"), threadpool_limits(1):  # as at run time
        return bootstrap(repeats_of, metric, groups, run.costs(dataset), _metrics_of(run))
