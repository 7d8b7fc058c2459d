"""One cell's outcome, and its file."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from imbal import metrics

NOTE_SEPARATOR = "; "
KEY_COLUMNS = ["dataset", "method", "repeat", "fold"]
SCORE_COLUMNS = [*KEY_COLUMNS, "status", "note", "details", *metrics.Counts._fields, *metrics.METRICS]


class Predictions(NamedTuple):
    rows: np.ndarray  # the test rows' numbers in the data set
    truth: np.ndarray  # class numbers
    predicted: np.ndarray
    scores: np.ndarray  # rows × classes

    def measure(self, names: Any, weights: np.ndarray | None = None) -> dict[str, Any]:
        return metrics.measure(names, self.truth, self.predicted, self.scores[:, 1], weights)


@dataclass(frozen=True)
class Outcome:
    """A failed cell has no predictions, and its note says why."""

    predictions: Predictions | None
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    fit_seconds: float | None = None
    predict_seconds: float | None = None

    def row(self) -> dict[str, Any]:
        """Its values for scores.csv and timings.csv."""
        row = {
            "status": "failed" if self.predictions is None else "ok",
            "note": self.note,
            "details": json.dumps(self.details, ensure_ascii=False, sort_keys=True, default=repr),
            "fit_seconds": self.fit_seconds,
            "predict_seconds": self.predict_seconds,
        }
        if self.predictions is None:
            return row
        counts = metrics.confusion(self.predictions.truth, self.predictions.predicted)
        values = self.predictions.measure(metrics.METRICS)
        return row | counts._asdict() | {name: round(float(value), 12) for name, value in values.items()}

    def to_bytes(self) -> bytes:
        assert self.predictions is not None
        about = {name: value for name, value in vars(self).items() if name != "predictions"}
        buffer = io.BytesIO()
        np.savez(buffer, about=json.dumps(about, default=repr), **self.predictions._asdict())
        return buffer.getvalue()

    @classmethod
    def read(cls, path: Path) -> "Outcome | None":
        """None if the file is absent or damaged: either way the cell has to run."""
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                predictions = Predictions(*(arrays[name] for name in Predictions._fields))
                return cls(predictions, **json.loads(str(arrays["about"])))
        except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
            return None
