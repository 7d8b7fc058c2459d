"""One cell: a method fitted on a split's training rows, and asked about its test rows."""

import pickle
import random
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.experiment.protocols import Split
from imbal.features import Encoder, encoder_for, take_rows
from imbal.methods.base import AdjustmentWarning, ask, details_of, note, train
from imbal.methods.fold import Fold, Matrix
from imbal.methods.transfer import KEPT_ROWS
from imbal.results.cells import NOTE_SEPARATOR, Outcome, Predictions

LONGEST_NOTE = 300


class Task(NamedTuple):
    key: str
    split: Split
    method: bytes  # the unfitted estimator, pickled
    dense: bool


class Prepared(NamedTuple):
    fold: Fold
    test_X: Matrix
    domain: np.ndarray | None  # of the training rows


def training_fold(data: Dataset, rows: np.ndarray, seed: int) -> tuple[Encoder, Fold]:
    """An encoder fitted on these rows alone, and the rows as it encodes them."""
    X, y, source = take_rows(data.X, rows), data.y[rows], None
    encoder = encoder_for(X, data.weights).fit(X)
    if data.domain is not None:
        source, noise = data.domain[rows] != TARGET, data.domain[rows] == NOISE
        y[noise] = np.random.default_rng(seed).integers(2, size=noise.sum())
    groups = None if data.groups is None else data.groups[rows]
    return encoder, Fold(encoder.transform(X), y, source=source, groups=groups)


def prepare(data: Dataset, split: Split) -> Prepared:
    encoder, fold = training_fold(data, split.train, split.seed)
    domain = None if data.domain is None else data.domain[split.train]
    return Prepared(fold, encoder.transform(take_rows(data.X, split.test)), domain)


class Calculator:
    """Computes one data set's cells. It keeps the last split's features for the next method."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._prepared: dict[str, Prepared] = {}

    def compute(self, task: Task) -> Outcome:
        """A failure is returned, not raised, so that the other cells go on."""
        try:
            if task.split.fingerprint not in self._prepared:
                self._prepared.clear()
                self._prepared[task.split.fingerprint] = prepare(self._data, task.split)
            return self._evaluate(task, self._prepared[task.split.fingerprint])
        except (Exception, SystemExit) as error:
            return Outcome(None, _one_line(f"{type(error).__name__}: {error}"))

    def _evaluate(self, task: Task, prepared: Prepared) -> Outcome:
        rows, estimator = task.split.test, pickle.loads(task.method)
        seed_global_generators(task.split.seed)
        with collected_notes() as notes:
            start = time.perf_counter()
            model = train(estimator, as_needed(prepared.fold, task.dense), task.split.seed)
            fitted = time.perf_counter()
            predicted, scores = ask(model, dense_if(prepared.test_X, task.dense))
            seconds = round(fitted - start, 6), round(time.perf_counter() - fitted, 6)
        if predicted.shape != rows.shape or scores.shape != rows.shape or not np.isfinite(scores).all():
            raise ValueError("the method did not give one class and one finite score per test row")
        truth, matrix = self._data.y[rows].astype(np.int16), np.column_stack([1 - scores, scores])
        predictions = Predictions(rows, truth, predicted.astype(np.int16), matrix)
        return Outcome(predictions, NOTE_SEPARATOR.join(notes), _details(model, prepared), *seconds)


def seed_global_generators(seed: int) -> None:
    """For users' classes that draw from them."""
    random.seed(seed)
    np.random.seed(seed)


def dense_if(X: Matrix, needed: bool) -> Matrix:
    return X.toarray() if needed and sparse.issparse(X) else X


def as_needed(fold: Fold, dense: bool) -> Fold:
    if not (dense and fold.is_sparse):
        return fold
    note("the sparse features were made dense for this method")
    return replace(fold, X=fold.X.toarray())


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """When the block ends, the list holds each of its warnings once."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert caught is not None
        # These are about code, not results, and some are given only once per process.
        for category in (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        yield notes
    kinds = ("" if w.category is AdjustmentWarning else f"{w.category.__name__}: " for w in caught)
    notes += dict.fromkeys(_one_line(f"{kind}{w.message}") for kind, w in zip(kinds, caught, strict=True))


def _one_line(text: str) -> str:
    return " ".join(text.split()).replace(NOTE_SEPARATOR, ", ")[:LONGEST_NOTE]


def _details(model: Any, prepared: Prepared) -> dict[str, Any]:
    details = {"features": prepared.fold.X.shape[1]} | details_of(model)
    kept = details.pop(KEPT_ROWS, None)
    if kept is not None and prepared.domain is not None and len(kept) == len(prepared.domain):
        for name, domain in (("source", SOURCE), ("noise", NOISE)):
            rows = prepared.domain == domain
            details |= {f"{name}_rows": int(rows.sum()), f"{name}_kept": int(kept[rows].sum())}
    return details
