"""A cell's row in scores.csv and timings.csv."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from imbal.datasets.difficulty.facts import MINORITY_TYPES, UNTYPED
from imbal.foreign.calling import what_failed
from imbal.messages.notes import SEPARATOR
from imbal.metrics import Counts, LabelledPredictions, Metric
from imbal.results.folder import SECONDS_COLUMNS
from imbal.results.outcomes import TYPE_COUNTS, Outcome


def row_of(
    outcome: Outcome, metrics: Mapping[str, Metric], costs: np.ndarray | None, types: np.ndarray | None = None
) -> dict[str, Any]:
    """`types` are those of the test rows."""
    row = {name: getattr(outcome, name) for name in SECONDS_COLUMNS} | {
        "status": "failed" if outcome.predictions is None else "ok",
        "note": outcome.note,
        "details": json.dumps(outcome.details, ensure_ascii=False, sort_keys=True, default=repr),
    }
    if outcome.predictions is None:
        return row
    row |= {
        "members": outcome.members,
        "compiled_trees": int(outcome.has_compiled_trees),
        "merged": int(outcome.is_merged),
    }
    predictions = outcome.predictions.labelled(costs=costs)
    for name, metric in metrics.items():
        try:
            value = float(metric.of(predictions))
            row[name] = round(value, 12) if np.isfinite(value) else None
        except Exception as error:  # a user's metric can fail in any way
            row["note"] = SEPARATOR.join(filter(None, [row["note"], f"{name} failed ({what_failed(error)})"]))
    if types is not None:
        row[TYPE_COUNTS] = _type_counts(predictions, types)
    return row | _counts(predictions)


def _type_counts(predictions: LabelledPredictions, types: np.ndarray) -> str:
    weights = np.ones(len(types)) if predictions.weights is None else predictions.weights
    is_typed = types != UNTYPED
    is_found = is_typed & (predictions.predicted == predictions.truth)
    counts = [np.bincount(types[rows], weights[rows], len(MINORITY_TYPES)) for rows in (is_found, is_typed)]
    return " ".join(f"{found:.12g}/{tested:.12g}" for found, tested in zip(*counts, strict=True))


def _counts(predictions: LabelledPredictions) -> dict[str, Any]:
    matrix = predictions.confusion.matrix
    if predictions.weights is not None:  # without the last digits, which depend on the order of a sum
        matrix = np.array([[float(f"{total:.12g}") for total in row] for row in matrix])
    if predictions.n_classes > 2:
        return {"confusion": json.dumps(matrix.tolist(), separators=(",", ":"))}
    (tn, fp), (fn, tp) = matrix.tolist()
    return Counts(tp, fp, fn, tn)._asdict()
