"""Reading results folders."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbal.errors import InputError
from imbal.metrics import Counts
from imbal.results.bootstrap import FEWEST_GROUPS, Intervals, bootstrap
from imbal.results.cells import SCORE_COLUMNS, Outcome, Predictions
from imbal.results.folder import TIMING_COLUMNS, Folder, read_run

TEXT_COLUMNS = ("dataset", "method", "status", "note", "details", "key")
log = logging.getLogger(__name__)


class NoPredictions(InputError):
    """The folder has run.json and scores.csv, but not the cells' files."""


class TooFewGroups(InputError):
    """A fixed test set has too few groups to be resampled."""


@dataclass(frozen=True)
class Run:
    folder: Folder
    record: dict[str, Any]  # run.json
    scores: pd.DataFrame
    _bootstraps: dict[tuple[str, str], Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Run":
        return cls(Folder(path), read_run(path / "run.json"), _read_csv(path / "scores.csv", SCORE_COLUMNS))

    @property
    def name(self) -> str:
        return self.record["config"]["name"]

    @cached_property
    def datasets(self) -> dict[str, dict[str, Any]]:
        return {about["name"]: about for about in self.record["datasets"]}

    @cached_property
    def methods(self) -> dict[str, dict[str, Any]]:
        return {about["label"]: about for about in self.record["config"]["methods"]}

    @cached_property
    def cells(self) -> dict[tuple[str, str], np.ndarray]:
        """The rows of each data set and method, in the order of the splits. As records: small frames are slow."""
        ordered = self.scores.sort_values(["repeat", "fold"], kind="stable")
        records = np.asarray(ordered.to_records(index=False))
        return {key: records[rows] for key, rows in ordered.groupby(["dataset", "method"], sort=False).indices.items()}

    @cached_property
    def timings(self) -> pd.DataFrame:
        if not (self.folder.path / "timings.csv").exists():
            raise self._no_predictions()
        return _read_csv(self.folder.path / "timings.csv", TIMING_COLUMNS)

    def is_whole(self, dataset: str, method: str) -> bool:
        """Whether the method ran on the data set, and no fold failed."""
        return (dataset, method) in self.cells and all(self.cells[dataset, method]["status"] == "ok")

    def confusion(self, dataset: str, method: str) -> Counts:
        """Of a method that is whole on the data set: summed over the folds, and averaged over the repeats."""
        rows = self.cells[dataset, method]
        return Counts(*(rows[name].sum() / rows["repeat"].max() for name in Counts._fields))

    def predictions(self, dataset: str, method: str) -> list[Predictions]:
        """Of a method that is whole on the data set."""
        keys = self.timings["key"][(self.timings["dataset"] == dataset) & (self.timings["method"] == method)]
        outcomes = [Outcome.read(self.folder.cell(key)) for key in keys]
        found = [outcome.predictions for outcome in outcomes if outcome and outcome.predictions]
        if len(found) != len(self.cells[dataset, method]):
            raise self._no_predictions()
        return found

    def view(self, dataset: str) -> tuple[np.ndarray, np.ndarray]:
        """A sample of the data set's rows in two dimensions, and their classes."""
        path = self.folder.view(self.datasets[dataset]["fingerprint"])
        if not path.exists():
            raise self._no_predictions()
        with np.load(path) as arrays:
            return arrays["points"], arrays["y"]

    def bootstrap(self, dataset: str, metric: str) -> Intervals:
        """For a data set with a fixed test set: as stored at run time, or else from the predictions."""
        groups = self.datasets[dataset].get("test_groups")
        if groups and (count := len(set(groups))) < FEWEST_GROUPS:
            raise TooFewGroups(f"That takes {FEWEST_GROUPS} groups, and it has {count}. Use the protocol cv.")
        if stored := self.record["bootstrap"].get(dataset, {}).get(metric):
            return stored
        if (dataset, metric) not in self._bootstraps:
            whole = [method for method in self.methods if self.is_whole(dataset, method)]
            repeats_of = {method: self.predictions(dataset, method) for method in whole}
            self._bootstraps[dataset, metric] = bootstrap(repeats_of, metric, groups)
        return self._bootstraps[dataset, metric]

    def _no_predictions(self) -> NoPredictions:
        return NoPredictions(f"The predictions of {self.name} are not in its folder. Run its config to make them.")


def read_runs(path: Path) -> list[Run]:
    """One experiment's folder, or a folder of them."""
    if not path.is_dir():
        raise InputError(f"{path} is not a folder. Name the folder that `imbal run` wrote, such as results/.")
    own = (path / "run.json").exists() or Folder(path).unfinished.exists()
    folders = [path] if own else sorted(child for child in path.iterdir() if child.is_dir())
    for folder in folders:
        if Folder(folder).unfinished.exists():
            shown = "These are the results of the run before" if (folder / "run.json").exists() else "It has no tables"
            log.warning("The last run into %s has not finished. %s. Run it again to finish it.", folder, shown)
    if found := [Run.read(folder) for folder in folders if (folder / "run.json").exists()]:
        return found
    raise InputError(f"{path} holds no finished results: there is no run.json. Make some with `imbal run CONFIG`.")


def _read_csv(path: Path, columns: list[str]) -> pd.DataFrame:
    kinds = {name: str if name in TEXT_COLUMNS else float for name in columns} | {"repeat": int, "fold": int}
    gaps = {name: [""] for name in columns if name not in TEXT_COLUMNS}  # a method may be labelled NA
    try:
        return pd.read_csv(path, usecols=columns, dtype=kinds, keep_default_na=False, na_values=gaps)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read ({error}). Run the config again to write it anew.") from error
