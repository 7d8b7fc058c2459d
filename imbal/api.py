"""Running an experiment from Python."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from imbal.analysis.summary import Summary, chosen_metrics
from imbal.datasets.store import Store
from imbal.experiment.config import load_config
from imbal.experiment.plan import make_plan
from imbal.experiment.runner import Options, run_plan
from imbal.results.run import Run


class Results:
    """What `run` returns."""

    def __init__(self, experiment: Run) -> None:
        self._experiment = experiment

    @property
    def folder(self) -> Path:
        return self._experiment.folder.path

    @property
    def scores(self) -> pd.DataFrame:
        """scores.csv: a row per cell."""
        return self._experiment.scores.copy()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """`table` for each of the config's metrics."""
        return {metric: self.table(metric) for metric in chosen_metrics(self._experiment)}

    def table(self, metric: str) -> pd.DataFrame:
        """Means, with a row per method and a column per data set.

        NaN where any fold failed. A `best_of` row is among them, and is optimistic.
        """
        [metric] = chosen_metrics(self._experiment, [metric])
        return Summary.of(self._experiment, metric).means()

    def __repr__(self) -> str:
        failed = (self._experiment.scores["status"] != "ok").sum()
        return f"<Results in {self.folder}: {len(self._experiment.scores):,} cells, {failed:,} failed>"


def run(
    config: str | Path | Mapping[str, Any],
    *,
    out: str | Path = "results",
    jobs: int | None = None,
    data_dir: str | Path | None = None,
    cluster: Any = None,
    timeout: float | None = None,
    fresh: bool = False,
) -> Results:
    """Do what `imbal run` does, and return the results.

    `config` is a file, a shipped config's name, or a mapping with a config's keys, in which a data
    set may be `{"data": frame, "target": column}`. `cluster` is a scheduler's address or a Dask client.
    Bad input raises `InputError`. A failed cell does not raise: see the `status` column of `scores`.
    """
    options = Options(jobs, cluster, timeout, fresh)
    plan = make_plan(load_config(config), Store.at(data_dir))
    plan.log_warnings()
    return Results(run_plan(plan, out, options))
