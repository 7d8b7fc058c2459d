"""What the npz files of a results folder hold: a cell's outcome, and a view of a data set."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from imbal.arrays.scores import Kind, Scores, common_kind
from imbal.datasets.difficulty.facts import Difficulty
from imbal.deciding.weights_and_costs import NO_WEIGHTS_OR_COSTS, WeightsAndCosts
from imbal.metrics import ALWAYS_STORED, Counts, LabelledPredictions

KEY_COLUMNS = ["dataset", "method", "repeat", "fold"]
# Every scores.csv has these. Conditions and further metrics add columns.
SCORE_COLUMNS = [*KEY_COLUMNS, "status", "note", "details", *Counts._fields, *ALWAYS_STORED]
ROW_ARRAYS = ("rows", "truth", "predicted", "scores", "weights", "costs")  # the last two only where rows differ in them
VIEW_PREFIX = "view_"
EXTRA_PREFIX = "extra_"
MOST_ROWS_AS_THEY_ARE = 10_000  # in a view of two features, which should show the true ratio
BOUNDARY_PREFIX = "boundary_"  # among a cell's further arrays
TYPE_COUNTS = "type_counts"  # in scores.csv: found/tested for each type of minority row, as in 5/6 1/3 0/1 0/0


class Predictions(NamedTuple):
    """What a method said of each test row, beside the truth."""

    rows: np.ndarray  # the rows' numbers, from 0
    truth: np.ndarray  # class numbers
    predicted: np.ndarray
    scores: np.ndarray  # rows × classes
    kind: Kind | None = None  # format 1 did not record it
    weights: np.ndarray | None = None  # how many real rows each stands for
    costs: np.ndarray | None = None  # rows × classes, where each row has its own

    @classmethod
    def of(
        cls, rows: np.ndarray, truth: np.ndarray, scores: Scores, weighting: WeightsAndCosts = NO_WEIGHTS_OR_COSTS
    ) -> "Predictions":
        predicted = scores.predicted.astype(np.int16)
        own_costs = weighting.costs if weighting.has_row_costs else None
        return cls(rows, truth.astype(np.int16), predicted, scores.values, scores.kind, weighting.weights, own_costs)

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        """Put the rows of one data set's cells one after another."""
        names = [name for name in ROW_ARRAYS if getattr(parts[0], name) is not None]
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        kinds = {part.kind for part in parts if part.kind}
        return cls(**arrays, kind=common_kind(kinds) if kinds else None)

    @property
    def as_scores(self) -> Scores:
        return Scores(self.scores, self.kind or "margins", self.predicted)

    def labelled(self, weights: np.ndarray | None = None, costs: np.ndarray | None = None) -> LabelledPredictions:
        """Ready them for the metrics. The rows' own weights multiply these `weights`, and their costs come first."""
        if self.weights is not None:
            weights = self.weights if weights is None else weights * self.weights
        if self.costs is not None:
            costs = self.costs
        return LabelledPredictions(
            self.truth, self.predicted, self.scores, weights, costs, self.kind == "probabilities"
        )


class SampleView(NamedTuple):
    """Some training rows and some synthetic ones, in two dimensions."""

    points: np.ndarray
    y: np.ndarray
    copies: np.ndarray  # how often the sample has the row: 0 if it was dropped, and -1 if it is synthetic


class Boundary(NamedTuple):
    """What a method says on a square grid over two features, row by row from the bottom left."""

    extent: np.ndarray  # the least and the most of the first feature, and then of the second
    scores: np.ndarray  # as `Scores.of` takes them. None are kept once a decision has been applied
    predicted: np.ndarray

    @classmethod
    def among(cls, arrays: Mapping[str, np.ndarray]) -> "Boundary | None":
        found = _with_prefix(BOUNDARY_PREFIX, arrays)
        return cls(**found) if found.keys() == set(cls._fields) else None

    def as_arrays(self) -> dict[str, np.ndarray]:
        return {BOUNDARY_PREFIX + name: array for name, array in self._asdict().items()}


@dataclass(frozen=True)
class Outcome:
    """What came of a cell or a fitting. One that failed has no predictions, and its note says why."""

    predictions: Predictions | None
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    fit_seconds: float | None = None  # sampling included
    predict_seconds: float | None = None
    sample_seconds: float | None = None
    training_counts: list[float] | None = None  # rows per class, as their weights count in the fit
    view: SampleView | None = None
    traceback: str = ""
    arrays: dict[str, np.ndarray] = field(default_factory=dict)  # further numbers that a decision or a figure needs
    members: int | None = None  # the fitted learners in all, if that is known
    has_compiled_trees: bool = False
    is_merged: bool = False  # whether it was taken from another folder

    def to_bytes(self) -> bytes:
        assert self.predictions is not None
        not_json = ("predictions", "view", "traceback", "arrays")
        about = {name: value for name, value in vars(self).items() if name not in not_json}
        about["kind"] = self.predictions.kind
        arrays = {"about": np.array(json.dumps(about, default=repr))}
        of_rows = {name: getattr(self.predictions, name) for name in ROW_ARRAYS}
        arrays |= {name: array for name, array in of_rows.items() if array is not None}
        arrays |= {EXTRA_PREFIX + name: array for name, array in self.arrays.items()}
        if self.view:
            arrays |= {VIEW_PREFIX + name: array for name, array in self.view._asdict().items()}
        return _as_npz(arrays)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self | None:
        """The outcome that a cell's file holds, or None if it is damaged."""
        arrays = _from_npz(content)
        try:
            about = json.loads(str(arrays["about"]))
            columns = {name: arrays[name] for name in ROW_ARRAYS if name in arrays}
            predictions = Predictions(**columns, kind=about.pop("kind", None))
            if len({len(column) for column in columns.values()}) > 1 or predictions.scores.ndim != 2:
                return None
            of_view = _with_prefix(VIEW_PREFIX, arrays)
            view = SampleView(**of_view) if of_view else None
            return cls(predictions, view=view, arrays=_with_prefix(EXTRA_PREFIX, arrays), **about)
        except (AttributeError, KeyError, TypeError, ValueError):
            return None


class DatasetView(NamedTuple):
    """Some of a data set's rows in two dimensions, and the difficulty of all."""

    points: np.ndarray
    y: np.ndarray
    difficulty: Difficulty | None = None  # earlier releases had none

    def to_bytes(self) -> bytes:
        return _as_npz({"points": self.points, "y": self.y} | (self.difficulty._asdict() if self.difficulty else {}))

    @classmethod
    def from_bytes(cls, content: bytes) -> "DatasetView | None":
        """The view that a file holds, or None if it is damaged."""
        arrays = _from_npz(content)
        if not {"points", "y"} <= arrays.keys() or arrays["points"].shape != (arrays["y"].size, 2):
            return None
        measured: list[Any] = [arrays[name][()] for name in Difficulty._fields if name in arrays]
        difficulty = Difficulty(*measured) if len(measured) == len(Difficulty._fields) else None
        return cls(arrays["points"], arrays["y"], difficulty)


def _as_npz(arrays: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _from_npz(content: bytes) -> dict[str, np.ndarray]:
    """The arrays of an npz file, or none if it is damaged."""
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return dict(arrays)
    except Exception:  # a damaged zip file fails in many ways, down to "not implemented"
        return {}


def _with_prefix(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
