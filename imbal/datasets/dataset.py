"""A data set in memory."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.arrays.matrices import some_of
from imbal.arrays.row_weights import differ_within_a_class
from imbal.datasets.schema import CATEGORY, TEXT, Kind, Role, Schema
from imbal.deciding.weights_and_costs import NO_WEIGHTS_OR_COSTS, WeightsAndCosts
from imbal.features import Rows, Weights, Words, take_rows
from imbal.features.rare import is_rare
from imbal.features.tabular import columns_of
from imbal.messages.questions import OpenQuestions, Question

TARGET = 0  # a row's domain in transfer learning
SOURCE = 1
NOISE = 2
Prices = tuple[float | str, ...]  # the cost of missing a row of each class: a number, or the name of a column


class Column(NamedTuple):
    """A column's values as the checks see them."""

    name: str
    kind: Kind
    values: np.ndarray  # numbers, days, or places among the `categories`, with -1 for a gap
    categories: Any = None  # a pandas index, of categories and of texts

    @classmethod
    def of(cls, name: str, kind: Kind, values: np.ndarray | pd.Categorical) -> "Column":
        if not isinstance(values, pd.Categorical):
            return cls(name, kind, values)
        has_gaps = int("" in values.categories[:1])  # the category of the gaps sorts first
        return cls(name, kind, values.codes - has_gaps, values.categories[has_gaps:])

    @property
    def gaps(self) -> np.ndarray:
        return self.values < 0 if self.kind in (CATEGORY, TEXT) else np.isnan(self.values)

    @property
    def varies(self) -> bool:
        return bool(np.fmin.reduce(self.values) < np.fmax.reduce(self.values))

    @property
    def groups(self) -> np.ndarray:
        """A number from 0 for each row's value. A row with a gap is a group of its own."""
        codes = pd.factorize(np.where(self.gaps, np.nan, self.values))[0]
        return pd.factorize(np.where(codes >= 0, codes, -1 - np.arange(len(codes))))[0]

    @property
    def is_nearly_all_rare(self) -> bool:
        """Whether nine in ten of its filled rows have a value that a model would leave out."""
        counts = np.unique(self.values[~self.gaps], return_counts=True)[1]
        return bool(counts[is_rare(counts)].sum() > 0.9 * counts.sum())

    def take(self, rows: np.ndarray | slice) -> "Column":
        return self._replace(values=self.values[rows])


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
    weighting: WeightsAndCosts = NO_WEIGHTS_OR_COSTS  # for after the fit. Its weights include the base rate
    row_weights: np.ndarray | None = None  # as the file gives them
    weight_column: str | None = None  # "" for the weights of a format that has its own
    base_rate: float | None = None  # which the weights bring about
    prices: Prices | None = None
    cost_columns: Mapping[str, np.ndarray] = field(default_factory=dict)  # by the names that `costs` gives them
    positive: tuple[str, ...] = ()  # unless the config names another
    positive_labels: tuple[str, ...] = ()  # of the file, which make up the positive one of two classes
    has_rest: bool = False  # whether the negative class is all other labels together
    weights: Weights = "tfidf"
    votes: bool = False
    schema: Schema = field(default_factory=Schema)
    reading: tuple[str, ...] = ()  # how it was read
    warnings: tuple[str, ...] = ()
    drift: Drift | None = None
    questions: tuple[Question, ...] = ()  # that the user must answer before a model is made
    numbers_in_file: np.ndarray | None = None  # of the rows, if any were left out
    left_out: tuple[Column, ...] = ()  # the columns that are no features, until the checks have seen them

    @classmethod
    def labelled(cls, X: Any, labels: Sequence[str] | np.ndarray, **rest: Any) -> "Dataset":
        y, classes = pd.factorize(np.asarray(labels, object), sort=True)
        return cls(X, y, tuple(classes), **rest)

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.X, Words) or sparse.issparse(self.X)

    @property
    def has_two_features(self) -> bool:
        """Whether it is two columns of numbers, which can be drawn as they are."""
        return isinstance(self.X, np.ndarray) and self.X.shape[1] == 2

    @property
    def own_rows(self) -> np.ndarray:
        """The rows that the class counts are of: each one once, and of the target domain."""
        if self.official:
            return np.concatenate(self.official[0])
        return np.arange(len(self.y)) if self.domain is None else np.flatnonzero(self.domain == TARGET)

    @property
    def first_training_rows(self) -> np.ndarray:
        """The training rows of its first ready-made split or, if it has none, its own rows."""
        return self.official[0][0] if self.official else self.own_rows

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.y[self.own_rows], minlength=len(self.classes))

    @property
    def weighted_counts(self) -> np.ndarray:
        """How many real rows each class stands for."""
        return self.weighting.take(self.own_rows).class_totals(self.y[self.own_rows], len(self.classes))

    @property
    def positive_class(self) -> str | None:
        return self.classes[1] if len(self.classes) == 2 else None

    @property
    def file_rows(self) -> np.ndarray:
        """Each row's number in its file, from 0, in which the rows that were left out count too."""
        return np.arange(len(self.y)) if self.numbers_in_file is None else self.numbers_in_file

    def with_warnings(self, *warnings: str) -> "Dataset":
        return replace(self, warnings=(*self.warnings, *warnings))

    def with_reading(self, message: str) -> "Dataset":
        return replace(self, reading=(*self.reading, message))

    def refuse_if_in_doubt(self) -> None:
        """Raise the open questions. A run only marks its scores, but a model or a recommendation would be used."""
        if self.questions:
            raise OpenQuestions(self.questions)

    @property
    def leaks(self) -> tuple[str, ...]:
        """The columns in doubt that probably make the scores too good."""
        return tuple(name for question in self.questions if question.inflates_scores for name in question.columns)

    def feature_columns(self, with_texts: bool = False) -> Iterator[Column]:
        """A table's named features. Sparse rows, and the words of a single text, have none."""
        if not self.is_sparse and self.schema.features:
            for (name, kind), values in zip(self.schema.features.items(), columns_of(self.X), strict=True):
                if with_texts or kind != TEXT:
                    yield Column.of(name, kind, values)

    def some_rows(self, most: int) -> np.ndarray:
        rows = self.own_rows
        return rows[some_of(len(rows), most)]

    def with_role(self, name: str, role: Role, why: str) -> "Dataset":
        """The data set in which this column is no feature."""
        schema = self.schema.changed([name], role=role, why=why, is_code=False)
        if name not in self.schema.features:
            return replace(self, schema=schema)
        left_out = (*self.left_out, *(column for column in self.feature_columns() if column.name == name))
        is_kept = np.array([feature != name for feature in self.schema.features])
        X = self.X.compress(is_kept, axis=1) if isinstance(self.X, np.ndarray) else self.X.loc[:, is_kept]
        if isinstance(X, pd.DataFrame) and not (X.dtypes == "category").any():
            X = np.ascontiguousarray(X.to_numpy(float))  # as a table of numbers is read
        return replace(self, X=X, schema=schema, left_out=left_out)

    def take(self, rows: np.ndarray) -> "Dataset":
        """The data set of these rows, which are in rising order. This is the one place where rows are left out."""
        position = np.full(len(self.y), -1)
        position[rows] = np.arange(len(rows))
        official = [(_present(position[train]), _present(position[test])) for train, test in self.official]
        per_row = {name: getattr(self, name) for name in ("y", "domain", "groups", "times", "row_weights")}
        taken = {name: values[rows] for name, values in per_row.items() if values is not None}
        taken["numbers_in_file"] = self.file_rows[rows]
        taken["weighting"] = self.weighting.take(rows)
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
        digest = hashlib.sha256(repr((self.fingerprint, self.schema.roles)).encode())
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
