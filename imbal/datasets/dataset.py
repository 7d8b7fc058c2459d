"""A data set in memory."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.datasets.layout import Layout
from imbal.deciding.stakes import NO_STAKES, Stakes
from imbal.features import Rows, Weights, Words, take_rows
from imbal.questions import OpenQuestions, Question
from imbal.row_weights import differ_within_a_class

TARGET = 0  # a row's domain in transfer learning
SOURCE = 1
NOISE = 2
Prices = tuple[float | str, ...]  # the cost of missing a row of each class: a number, or the name of a column


class Column(NamedTuple):
    name: str
    kind: str  # as in `Layout.features`
    values: np.ndarray  # numbers, days, or the whole numbers that stand for categories, with -1 for a gap

    @property
    def gaps(self) -> np.ndarray:
        return self.values < 0 if self.kind == "category" else np.isnan(self.values)

    def take(self, rows: np.ndarray) -> "Column":
        return Column(self.name, self.kind, self.values[rows])


class Drift(NamedTuple):
    """A class share that changes over time, which shuffled folds hide."""

    time: str  # as the key `time` would name it
    times: np.ndarray  # per row; NaN where a row has none
    description: str


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Rows
    y: np.ndarray  # numbers into `classes`; of two classes, 1 is positive
    classes: tuple[str, ...]
    official: Sequence[tuple[np.ndarray, np.ndarray]] = ()  # pairs of training and test rows
    domain: np.ndarray | None = None
    groups: np.ndarray | None = None  # each row's unit, if some rows belong together; every split deals units
    group_column: str | None = None  # that names the groups
    times: np.ndarray | None = None
    delay: float = 0  # how long after its time a row's label is known
    stakes: Stakes = NO_STAKES  # for what comes after the fit. Their weights include the base rate
    row_weights: np.ndarray | None = None  # as the file gives them
    weight_column: str | None = None  # "" for the weights of a format that has its own
    base_rate: float | None = None  # which the weights bring about
    prices: Prices | None = None
    cost_columns: Mapping[str, np.ndarray] = field(default_factory=dict)  # by the names that `costs` gives them
    positive: tuple[str, ...] = ()  # unless the config names another
    weights: Weights = "tfidf"
    votes: bool = False
    layout: Layout = field(default_factory=Layout)
    reading: tuple[str, ...] = ()  # how it was read
    warnings: tuple[str, ...] = ()
    drift: Drift | None = None
    leaks: tuple[str, ...] = ()  # columns that probably hold the label
    questions: tuple[Question, ...] = ()  # that the user must answer before a model is made
    numbers_in_file: np.ndarray | None = None  # of the rows, if any were left out
    left_out: tuple[Column, ...] = ()  # of the file, until the checks have seen them

    @classmethod
    def labelled(cls, X: Any, labels: Sequence[str] | np.ndarray, **rest: Any) -> "Dataset":
        y, classes = pd.factorize(np.asarray(labels, object), sort=True)
        return cls(X, y, tuple(classes), **rest)

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.X, Words) or sparse.issparse(self.X)

    @property
    def own_rows(self) -> np.ndarray:
        """The rows that the class counts are of: each one once, and of the target domain."""
        if self.official:
            return np.concatenate(self.official[0])
        return np.arange(len(self.y)) if self.domain is None else np.flatnonzero(self.domain == TARGET)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.y[self.own_rows], minlength=len(self.classes))

    @property
    def weighted_counts(self) -> np.ndarray:
        """How many real rows each class stands for."""
        return self.stakes.take(self.own_rows).class_totals(self.y[self.own_rows], len(self.classes))

    @property
    def positive_class(self) -> str | None:
        return self.classes[1] if len(self.classes) == 2 else None

    @property
    def file_rows(self) -> np.ndarray:
        """Each row's number in its file, from 0, in which the rows that were left out count too."""
        return np.arange(len(self.y)) if self.numbers_in_file is None else self.numbers_in_file

    def warning_of(self, *warnings: str) -> "Dataset":
        return replace(self, warnings=(*self.warnings, *warnings))

    def refuse_if_in_doubt(self) -> None:
        """Raise the open questions. A run only marks its scores, but a model or a recommendation would be used."""
        if self.questions:
            raise OpenQuestions(self.questions)

    def without(self, columns: Collection[str]) -> "Dataset":
        """The data set without those of these columns that are its features."""
        is_kept = np.array([name not in columns for name in self.layout.features])
        if is_kept.all():
            return self
        X = self.X.compress(is_kept, axis=1) if isinstance(self.X, np.ndarray) else self.X.loc[:, is_kept]
        if isinstance(X, pd.DataFrame) and not (X.dtypes == "category").any():
            X = np.ascontiguousarray(X.to_numpy(float))  # as a table of numbers is read
        return replace(self, X=X, layout=self.layout.without(columns))

    def take(self, rows: np.ndarray) -> "Dataset":
        """The data set of these rows, which are in rising order. This is the one place where rows are left out."""
        position = np.full(len(self.y), -1)
        position[rows] = np.arange(len(rows))
        official = [(_present(position[train]), _present(position[test])) for train, test in self.official]
        per_row = {name: getattr(self, name) for name in ("y", "domain", "groups", "times", "row_weights")}
        taken = {name: values[rows] for name, values in per_row.items() if values is not None}
        taken["numbers_in_file"] = self.file_rows[rows]
        taken["stakes"] = self.stakes.take(rows)
        taken["cost_columns"] = {name: values[rows] for name, values in self.cost_columns.items()}
        taken["left_out"] = tuple(column.take(rows) for column in self.left_out)
        taken["drift"] = self.drift and self.drift._replace(times=self.drift.times[rows])
        return replace(self, X=take_rows(self.X, rows), official=official, **taken)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the rows, their classes and their splits, and of no name. Results folders record it."""
        digest = hashlib.sha256(repr((self.X.shape, self.votes)).encode())
        splits = [rows for pair in self.official for rows in pair]
        for part in (*self._feature_parts(), self.y, self.domain, self.groups, self.times, *splits):
            if isinstance(part, np.ndarray):
                digest.update(np.ascontiguousarray(part, np.float64).data)
            else:
                digest.update(repr(part).encode())
        if self.delay:
            digest.update(repr(self.delay).encode())
        return digest.hexdigest()[:16]

    @cached_property
    def key(self) -> str:
        """A hash of all that a fit can depend on. Features also come from a text's words and from a code's digits."""
        digest = hashlib.sha256(repr((self.fingerprint, self.layout.roles)).encode())
        if differ_within_a_class(self.row_weights, self.y):
            digest.update(np.ascontiguousarray(self.row_weights, np.float64).data)
        if isinstance(self.X, pd.DataFrame):
            for _, column in self.X.select_dtypes("category").items():
                digest.update(pd.util.hash_array(column.cat.categories.to_numpy(object), categorize=False).data)
        return digest.hexdigest()[:16]

    def _feature_parts(self) -> Iterator[Any]:
        X = self.X
        if isinstance(X, Words):
            yield self.weights
            X = X.counts
        if sparse.issparse(X):
            yield from (X.data, X.indices, X.indptr)
        elif isinstance(X, np.ndarray):
            yield X
        else:
            for _, column in X.items():
                if isinstance(column.dtype, pd.CategoricalDtype):
                    yield from ("categories", column.cat.codes.to_numpy())
                else:
                    yield column.to_numpy()


def _present(positions: np.ndarray) -> np.ndarray:
    return positions[positions >= 0]


def first_then_rest(train: int, total: int) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(np.arange(train), np.arange(train, total))]


def numbered(width: int) -> list[str]:
    """Names for columns that have none."""
    return [f"column {number}" for number in range(1, width + 1)]
