"""A finished run, as its folder has it."""

import json
import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbal.errors import InputError
from imbal.metrics import Metric
from imbal.results.facts import FactAxis
from imbal.results.folder import Folder
from imbal.results.outcomes import Outcome, Predictions
from imbal.results.record_file import damaged, read_record
from imbal.results.run_record import ConfigRecord, DatasetRecord, MethodRecord, RunRecord
from imbal.results.score_files import key_columns, read_scores, read_timings

log = logging.getLogger(__name__)


class NotStored(InputError):
    """The folder has run.json and scores.csv, but not the further file that something needs."""


@dataclass(frozen=True, eq=False)
class Run:
    folder: Folder
    record: RunRecord  # run.json
    scores: pd.DataFrame
    facet: Mapping[str, str] = field(default_factory=dict)  # the coordinates that this part of a run is held to
    group: Collection[str] | None = None  # its data sets, if the facet is of a fact about them
    own_metrics: Mapping[str, Metric] = field(default_factory=dict)  # that the user names after the run
    _parts: dict[tuple[tuple[str, str], ...], "Run"] = field(default_factory=dict)
    _whole: "Run | None" = None

    @classmethod
    def read(cls, path: Path) -> "Run":
        folder = Folder(path)
        record = read_record(folder.record)
        return cls(folder, record, read_scores(path / "scores.csv", record))

    @property
    def config(self) -> ConfigRecord:
        return self.record.config

    @property
    def name(self) -> str:
        return self.config.name

    @property
    def whole(self) -> "Run":
        """The run that this is a part of, or else itself."""
        return self._whole or self

    @property
    def not_run(self) -> dict[str, str]:
        """Why each data set that is absent was not run."""
        return {absent.name: absent.reason for absent in self.record.not_run}

    @cached_property
    def datasets(self) -> dict[str, DatasetRecord]:
        return {about.name: about for about in self.record.datasets if self.group is None or about.name in self.group}

    @cached_property
    def methods(self) -> dict[str, MethodRecord]:
        held = {axis: value for axis, value in self.facet.items() if axis in self.method_axes}
        return {about.label: about for about in self.config.methods if held.items() <= coordinates(about).items()}

    @cached_property
    def method_axes(self) -> list[str]:
        """The coordinates that any method of the whole run has."""
        return list(dict.fromkeys(axis for about in self.config.methods for axis in coordinates(about)))

    def fact_axis(self, axis: str) -> FactAxis | None:
        """The fact about the data sets that the axis names. A swept parameter of the same name comes first."""
        return None if axis in self.method_axes else FactAxis.read(axis)

    def of_group(self, fact: str, label: str, datasets: Collection[str]) -> "Run":
        """The part that has the data sets of one group."""
        scores = self.scores[self.scores["dataset"].isin(datasets)]
        held = {**self.facet, fact: label}
        return replace(self, scores=scores, facet=held, group=datasets, _parts={}, _whole=self.whole)

    @cached_property
    def conditions(self) -> dict[str, list[str]]:
        """The values of each condition."""
        return {name: self.scores[name].unique().tolist() for name in self.record.conditions}

    def values_of(self, axis: str) -> list[str]:
        """The values of a condition, or of a coordinate of the methods."""
        if axis in self.conditions:
            return self.conditions[axis]
        places = map(coordinates, self.methods.values())
        return list(dict.fromkeys(place[axis] for place in places if axis in place))

    def where(self, facet: Mapping[str, str]) -> "Run":
        """The part that has these values of conditions, or these coordinates of methods."""
        key = tuple(sorted(facet.items()))
        if key and key not in self._parts:
            kept = np.ones(len(self.scores), bool)
            for name in facet.keys() & self.conditions.keys():
                kept &= (self.scores[name] == facet[name]).to_numpy()
            held = {**self.facet, **facet}
            self._parts[key] = replace(self, scores=self.scores[kept], facet=held, _parts={}, _whole=self.whole)
        return self._parts[key] if key else self

    @cached_property
    def positions(self) -> dict[tuple[str, str], np.ndarray]:
        """By data set and method, the places of its cells in `scores`, in the order of the splits."""
        order = np.lexsort((self.scores["fold"], self.scores["repeat"]))
        groups = self.scores.iloc[order].groupby(["dataset", "method"], sort=False).indices
        return {key: order[rows] for key, rows in groups.items() if key[1] in self.methods}

    @cached_property
    def cells(self) -> dict[tuple[str, str], np.ndarray]:
        """By data set and method, its rows of `scores`. They are records, because small frames are slow."""
        records = np.asarray(self.scores.to_records(index=False))
        return {key: records[rows] for key, rows in self.positions.items()}

    @cached_property
    def failed(self) -> np.ndarray:
        return (self.scores["status"] != "ok").to_numpy()

    @cached_property
    def details(self) -> list[dict[str, Any]]:
        """What the method chose on the way, for each row of `scores`."""
        try:
            parsed = {text: json.loads(text or "{}") for text in self.scores["details"].unique()}
        except ValueError as error:
            raise damaged(self.folder.path / "scores.csv", "its details are not JSON") from error
        return [parsed[text] for text in self.scores["details"].tolist()]

    @cached_property
    def timings(self) -> pd.DataFrame:
        """timings.csv, in the order of `scores`."""
        content = self.folder.content("timings.csv")
        if content is None:
            raise self._lacking("timings")
        timings = read_timings(self.folder.path / "timings.csv", content, self.record)
        keys = key_columns(self.record)
        return self.scores[keys].merge(timings, "left", keys)

    def is_whole(self, dataset: str, method: str) -> bool:
        """Whether the method ran on the data set, and no fold failed."""
        return (dataset, method) in self.positions and not self.failed[self.positions[dataset, method]].any()

    def outcome(self, position: int) -> Outcome:
        """The stored outcome of a cell that did not fail."""
        outcome = self.folder.outcome(self._keys[position])
        if outcome is None:
            raise self._lacking("predictions")
        return outcome

    def first_outcome(self, dataset: str, method: str) -> Outcome | None:
        """The outcome of the method's first split, if that ran, did not fail, and is stored."""
        try:
            return self.outcome(self.positions[dataset, method][0])
        except (NotStored, KeyError):
            return None

    @cached_property
    def _keys(self) -> list[str]:
        try:
            return self.timings["key"].tolist()
        except NotStored:
            raise self._lacking("predictions") from None

    def predictions(self, dataset: str, method: str) -> list[Predictions]:
        """The predictions of each cell of a method that is whole on the data set."""
        return [self.cell_predictions(position) for position in self.positions[dataset, method]]

    def cell_predictions(self, position: int) -> Predictions:
        predictions = self.outcome(position).predictions
        assert predictions is not None  # a cell that failed has no file
        return predictions

    def view(self, dataset: str) -> tuple[np.ndarray, np.ndarray]:
        """A sample of the data set's rows in two dimensions, and their classes."""
        fingerprint = self.datasets[dataset].fingerprint
        if not self.folder.view(fingerprint).exists():
            raise self._lacking("views of the data")
        view = self.folder.read_view(fingerprint)
        if view is None:
            raise NotStored(f"The view of {dataset} is damaged. Run the config of {self.name} again.")
        return view.points, view.y

    def costs(self, dataset: str) -> np.ndarray | None:
        """The cost of missing a row of each class."""
        costs = self.datasets[dataset].costs
        return None if costs is None else np.array(costs, float)

    def average(self, dataset: str) -> str:
        """Whether its scores are to be `pooled` over a repeat's folds, or be the mean over the `folds`."""
        return self.datasets[dataset].average

    def folds(self, dataset: str) -> int:
        """How many splits a repeat has."""
        return self.datasets[dataset].folds

    def pools(self, dataset: str, metric: str = "") -> bool:
        return self.datasets[dataset].pools(metric)

    def leaks(self, dataset: str) -> list[str]:
        """The columns that probably give the class away."""
        return self.datasets[dataset].leaks

    def _lacking(self, what: str) -> NotStored:
        return NotStored(f"The {what} of {self.name} are not in its folder. Run its config to make them.")


def coordinates(method: MethodRecord) -> dict[str, str]:
    """A method's sampler and learner, and its place in a sweep."""
    sweep = method.sweep
    swept = {"sweep": sweep.of, **sweep.values} if sweep else {}
    return {axis: _shown(value) for axis, value in (method.coordinates | swept).items()}


def _shown(value: object) -> str:
    if isinstance(value, list):
        is_range = len(value) == 2 and all(isinstance(end, int | float) for end in value)
        return ("–" if is_range else ", ").join(map(_shown, value))
    if isinstance(value, dict):
        return ", ".join(_shown(item) if key == "use" else f"{key}={_shown(item)}" for key, item in value.items())
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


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
    found = [Run.read(folder) for folder in folders if (folder / "run.json").exists()]
    if found:
        return found
    raise InputError(f"{path} holds no finished results: there is no run.json. Make some with `imbal run CONFIG`.")
