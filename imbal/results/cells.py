"""One cell's outcome, and its file."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from imbal.metrics import ALWAYS_STORED, Answers, Counts, Metric, measure
from imbal.scores import Kind, Scores

KEY_COLUMNS = ["dataset", "method", "repeat", "fold"]
# Every scores.csv has these. Conditions and further metrics add columns.
SCORE_COLUMNS = [*KEY_COLUMNS, "status", "note", "details", *Counts._fields, *ALWAYS_STORED]
ARRAYS = ("rows", "truth", "predicted", "scores")


class Predictions(NamedTuple):
    rows: np.ndarray  # the test rows' numbers in the data set
    truth: np.ndarray  # class numbers
    predicted: np.ndarray
    scores: np.ndarray  # rows × classes
    kind: Kind | None = None  # format 1 did not record it

    @classmethod
    def of(cls, rows: np.ndarray, truth: np.ndarray, scores: Scores) -> "Predictions":
        return cls(rows, truth.astype(np.int16), scores.predicted.astype(np.int16), scores.values, scores.kind)

    @property
    def as_scores(self) -> Scores:
        return Scores(self.scores, self.kind or "margins", self.predicted)

    def answers(self, weights: np.ndarray | None = None, costs: np.ndarray | None = None) -> Answers:
        return Answers(self.truth, self.predicted, self.scores, weights, costs, self.kind == "probabilities")

    def measure(
        self,
        metrics: Iterable[str] | Mapping[str, Metric],
        weights: np.ndarray | None = None,
        costs: np.ndarray | None = None,
    ) -> dict[str, Any]:
        """A metric of probabilities is NaN for votes and margins, and so is `cost` without costs."""
        return measure(metrics, self.answers(weights, costs))


class SampleView(NamedTuple):
    """Some training rows and some synthetic ones, in two dimensions."""

    points: np.ndarray
    y: np.ndarray
    copies: np.ndarray  # how often the sample has the row: 0 if it was dropped, and -1 if it is synthetic


@dataclass(frozen=True)
class Outcome:
    """A failed cell has no predictions, and its note says why."""

    predictions: Predictions | None
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    fit_seconds: float | None = None  # sampling included
    predict_seconds: float | None = None
    sample_seconds: float | None = None
    training_counts: list[int] | None = None  # rows per class
    view: SampleView | None = None
    traceback: str = ""

    def to_bytes(self) -> bytes:
        assert self.predictions is not None
        about = {name: value for name, value in vars(self).items() if name not in ("predictions", "view", "traceback")}
        arrays = {name: getattr(self.predictions, name) for name in ARRAYS}
        arrays |= {f"view_{name}": array for name, array in self.view._asdict().items()} if self.view else {}
        buffer = io.BytesIO()
        np.savez(buffer, about=json.dumps(about | {"kind": self.predictions.kind}, default=repr), **arrays)
        return buffer.getvalue()

    @classmethod
    def read(cls, path: Path) -> "Outcome | None":
        """None if the file is absent or damaged: either way the cell has to run."""
        arrays = read_arrays(path)
        try:
            about = json.loads(str(arrays["about"]))
            predictions = Predictions._make([*(arrays[name] for name in ARRAYS), about.pop("kind", None)])
            view = [arrays[f"view_{name}"] for name in SampleView._fields if "view_y" in arrays]
            is_whole = len({len(arrays[name]) for name in ARRAYS}) == 1 and predictions.scores.ndim == 2
            return cls(predictions, view=SampleView(*view) if view else None, **about) if is_whole else None
        except (KeyError, TypeError, ValueError):
            return None


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """Those of an npz file, or none if it is absent or damaged."""
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as arrays:
            return dict(arrays)
    except PermissionError:
        raise
    except Exception:  # a damaged zip file fails in many ways, down to "not implemented"
        return {}
