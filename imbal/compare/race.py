"""A race of the panel on a sample of a large data set, after which only the best methods run on all of it."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from imbal.analysis.summaries.summary import Summary
from imbal.arrays.splitting import deal_units
from imbal.compare.panel import BASELINE, BLEND
from imbal.compare.planning import METRICS_OF_SCORES, with_changes
from imbal.compare.record import Race
from imbal.datasets.dataset import Dataset
from imbal.deciding.goal import Goal
from imbal.experiment.planning.plan import Plan
from imbal.experiment.runner import Options, holding, run_held
from imbal.methods.threads import cores_for
from imbal.results.run import Run

SAMPLE_ROWS = 8000
ROWS_OF_THE_RAREST = 300  # the sample grows until it has so many
LARGEST_SHARE = 0.4  # of the rows. A larger sample would save too little
FOLDS = 4
MOST_FINALISTS = 3
FITS_FOR_A_GOAL = 3  # since the inner folds cost about two more
GROWTH = 1.25  # a fit's time grows about as this power of its rows

log = logging.getLogger(__name__)


def run_race(plan: Plan, goal: Goal, folder: Path, options: Options) -> tuple[Plan, Race | None]:
    """The plan of the finalists, and the race's record. A small data set is not raced, and keeps its plan.

    The race is an ordinary experiment, whose results go to `race` in the folder.
    """
    data = plan.datasets[0].data
    entries = plan.config.document.data["methods"]
    rivals = {label: entry for label, entry in entries.items() if label != BASELINE}
    sample = _sample(data)
    if sample is None or len(rivals) <= MOST_FINALISTS:
        return plan, None

    is_tuned = goal.as_threshold(len(data.classes)) is not None
    metrics = list(METRICS_OF_SCORES) if is_tuned else [goal.metric]
    if is_tuned:  # a threshold would take more fits
        rivals = {label: _without_threshold(entry) for label, entry in rivals.items()}
    protocol = plan.config.document.data["protocol"] | {"use": "cv", "folds": FOLDS, "repeats": 1}
    race = with_changes(plan, sample, name="race", methods=rivals, protocol=protocol, metrics=metrics, average="folds")
    log.info("Racing %d methods on %s of the %s rows.", len(rivals), f"{len(sample.y):,}", f"{len(data.y):,}")
    with holding(race, folder, options, is_comparison=True) as held:
        run = run_held(race, held, options)

    stopped = _stopped(run, metrics)
    finalists = {label: entry for label, entry in entries.items() if label not in stopped}
    final = with_changes(plan, data, methods=finalists)
    names = ", ".join(label for label in finalists if label != BASELINE)
    log.info("Going on with %s. Expect about %s s more.", names, f"{_expected_seconds(run, final, options):,.0f}")
    return final, Race(rows=len(sample.y), metric=metrics[-1], stopped=stopped)


def _sample(data: Dataset) -> Dataset | None:
    """Whole units in the classes' own shares, and no row of a test file. None if the data set is too small to gain."""
    rows = data.first_training_rows
    rarest = np.bincount(data.y[rows], minlength=len(data.classes)).min()
    share = max(SAMPLE_ROWS / len(rows), ROWS_OF_THE_RAREST / max(rarest, 1))
    if share > LARGEST_SHARE:
        return None
    units = rows if data.groups is None else data.groups[rows]
    parts = deal_units(data.y[rows], units, [share, 1 - share], np.random.default_rng(0))
    return replace(data.take(rows[parts == 0]), official=(), warnings=())


def _without_threshold(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key != "threshold"}


def _stopped(run: Run, metrics: list[str]) -> dict[str, float]:
    """The methods that lose to the leader on most folds, or are not among the best, each with its gap to the leader.

    Blend goes on in any case, since it gains most from more rows. So does a method that failed, to show why. A lone
    winner gets the best of the quicker methods for company, which shows what its lead is worth.
    """
    [dataset] = run.datasets
    summaries = [Summary.of(run, metric) for metric in metrics]
    finishers = [label for label in run.methods if all(summary.whole(dataset, label) for summary in summaries)]
    merits = {
        label: sum(summary.direction * summary.samples[dataset, label].by_split for summary in summaries)
        for label in finishers
    }
    ranked = sorted(finishers, key=lambda label: -np.mean(merits[label]))
    if not ranked:
        return {}
    leader = ranked[0]
    in_contention = [label for label in ranked if np.mean(merits[label] >= merits[leader]) >= 0.5]
    finalists = list(dict.fromkeys([leader, *([BLEND] if BLEND in ranked else []), *in_contention]))[:MOST_FINALISTS]
    if len(finalists) == 1:
        seconds = Summary.of(run, "fit_seconds").means()[dataset]
        finalists += [label for label in ranked if FITS_FOR_A_GOAL * seconds[label] < seconds[leader]][:1]
    shown = summaries[-1].samples
    gaps = {label: shown[dataset, label].mean - shown[dataset, leader].mean for label in ranked}
    return {label: round(gap, 6) for label, gap in gaps.items() if label not in finalists}


def _expected_seconds(race: Run, final: Plan, options: Options) -> float:
    """Guess the final's time from the race's, to two figures."""
    [(dataset, facts)] = race.datasets.items()
    seconds = Summary.of(race, "fit_seconds").means()[dataset].fillna(0)
    of_cells = []
    for cell in final.cells:
        fits = 1 if len(cell.fittings) == 1 else FITS_FOR_A_GOAL
        growth = (len(cell.tested.split.train) / facts.train_rows) ** GROWTH
        of_cells.append(fits * seconds.get(cell.method.label, 0) * growth)
    for_importance = max(of_cells)
    return float(f"{sum(of_cells) / cores_for(options.jobs) + for_importance:.2g}")
