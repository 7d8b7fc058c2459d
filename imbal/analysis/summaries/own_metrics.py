"""A user's metric that is named after the run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from imbal.errors import InputError
from imbal.metrics import Metric, users_metric
from imbal.results.run import Run


def with_own_metrics(runs: Sequence[Run], asked: Sequence[str]) -> list[Run]:
    """Imports each name with a dot that a run needs. Only the caller's names count: a folder never chooses code."""
    metrics: dict[str, Metric] = {}
    for name in (name for name in asked if "." in name.strip(".")):
        is_stored = all(name in run.scores for run in runs)
        if is_stored and not any(map(_measures_anew, runs)):
            continue
        try:
            metrics[name] = _imported(name)
        except ValueError as error:
            if not is_stored:
                raise InputError(f"metric {name}: {error}") from error
    return [replace(run, own_metrics=metrics, _parts={}) for run in runs] if metrics else list(runs)


def _measures_anew(run: Run) -> bool:
    """Whether it needs a metric on other rows than those of a cell: resampled ones, or pooled ones that it lacks."""
    lacks_pooled = any(run.pools(name) and name not in run.record.pooled for name in run.datasets)
    return lacks_pooled or any(about.is_bootstrapped for about in run.datasets.values())


def _imported(name: str) -> Metric:
    from imbal.foreign.importing import Importer  # it brings scikit-learn, which is slow to import

    metric = users_metric(name, Importer(Path()).function(name))
    return metric._replace(formula=_guarded(name, metric.formula))


def _guarded(name: str, formula: Callable[[object], np.ndarray]) -> Callable[[object], np.ndarray]:
    from imbal.foreign.calling import what_failed

    def guarded(answers: object) -> np.ndarray:
        try:
            return formula(answers)
        except Exception as error:  # a user's function can fail in any way
            mend = "It is called with the truth, the predicted classes and the scores, and must return a number."
            raise InputError(f"metric {name} failed ({what_failed(error)}). {mend}") from error

    return guarded
