"""Why a row scored as it did: the columns, or words, without which its score falls most."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from imbal.arrays.matrices import Variants, batches
from imbal.arrays.scores import Scores
from imbal.datasets.drift.profile import Categories, Numbers
from imbal.datasets.new_rows import NewRows
from imbal.datasets.readers.file_cells import as_texts
from imbal.datasets.schema import CATEGORY, NUMBER, Schema
from imbal.errors import InputError
from imbal.features import Rows, Words
from imbal.features.derived import Change
from imbal.features.tabular import Columns, Table, TableEncoder, columns_of
from imbal.features.text import TextEncoder
from imbal.models.fitted_model import FittedModel
from imbal.predictors.perturbation import variant_scores

LEAST_EFFECT = 1e-9
MOST_CATEGORIES_TRIED = 4
VALUES_AT_ONCE = 2**19  # of the variants' features and scores
STORED_VALUES_AT_ONCE = 2**20  # in the copies of sparse rows that are scored together
Advance = Callable[[int], None]  # is told of the rows that are done


class Reason(NamedTuple):
    """Each row's first reason, or its second, and so on. All three are null in a row that has no more."""

    name: pa.Array
    value: pa.Array  # as the file has it. Of a word, how often the text has it
    effect: pa.Array  # by how much it raised the score


class _ReferenceValue(NamedTuple):
    """A typical value, to put in the place of a row's own."""

    column: int
    value: str | float
    share: float  # among the column's reference values


def reasons(
    fitted: FittedModel, rows: NewRows, scores: Scores, most: int, advance: Advance = lambda _: None
) -> list[Reason]:
    """Give `most` reasons for the score of the positive class or, of more classes, of the predicted one."""
    if isinstance(fitted.encoder, TableEncoder) and fitted.profile is None:
        raise InputError("reasons need the training profile, which a model of format 1 lacks. Fit it again.")
    X = rows.X
    classes = np.ones(X.shape[0], int) if scores.n_classes == 2 else scores.predicted
    if not X.shape[0]:
        nothing = pa.array([], pa.string())
        return [Reason(nothing, nothing, pa.array([], pa.float64()))] * most
    if isinstance(X, Words) or sparse.issparse(X):
        own_scores = scores.values[np.arange(len(classes)), classes]
        found = _of_sparse_rows(fitted, X, classes, own_scores, most)
        advance(len(classes))
        return found

    places, effects = _strongest_columns(fitted, X, classes, most, advance)
    names = _feature_names(fitted.schema, X.shape[1])
    found = []
    for columns, effect in zip(places.T, effects.T, strict=True):
        values = np.full(len(columns), None)
        for place in np.unique(columns[effect > LEAST_EFFECT]):
            chosen = np.flatnonzero(columns == place)
            written = rows.written[names[place]].take(chosen) if rows.written else pa.array(X[chosen, place])
            values[chosen] = as_texts(written).to_numpy(zero_copy_only=False)
        found.append(_reason(names[columns], values, effect))
    return found


def _reason(names: np.ndarray, values: np.ndarray, effects: np.ndarray) -> Reason:
    is_none = effects <= LEAST_EFFECT
    return Reason(
        pa.array(names, pa.string(), mask=is_none),
        pa.array(values, pa.string(), mask=is_none),
        pa.array(effects, mask=is_none),
    )


def _strongest_columns(
    fitted: FittedModel, X: Table, classes: np.ndarray, most: int, advance: Advance
) -> tuple[np.ndarray, np.ndarray]:
    """Give rows × `most`: the columns' places, and by how much the score exceeds its mean at reference values."""
    assert fitted.profile is not None
    assert isinstance(fitted.encoder, TableEncoder)
    columns = columns_of(X)
    kinds = list(fitted.schema.features.values()) or [NUMBER] * len(columns)
    profiles = enumerate(zip(fitted.profile.columns, kinds, strict=True))
    references = [reference for place, (known, kind) in profiles for reference in _reference_values(place, known, kind)]
    features_of = fitted.encoder.features_of_columns(columns)
    values_per_row = sum(len(features_of[each.column]) for each in references)
    shares = sparse.csr_matrix(
        ([each.share for each in references], (np.arange(len(references)), [each.column for each in references])),
        (len(references), max(len(columns), most)),
    )

    places = np.zeros((len(classes), most), int)
    effects = np.zeros((len(classes), most))
    n_classes = max(2, classes.max() + 1)
    for batch in batches(len(classes), max(64, VALUES_AT_ONCE // (values_per_row + len(references) * n_classes + 1))):
        variants = _variants(fitted.encoder, [column[batch] for column in columns], references)
        values = variant_scores(fitted.predictor, variants).values
        rows = np.arange(len(variants.X))
        tried = values.reshape(len(rows), variants.count, -1)[rows, :, classes[batch]]
        drops = (tried[:, -1:] - tried[:, :-1]) @ shares
        places[batch] = np.argsort(-drops, axis=1, kind="stable")[:, :most]
        effects[batch] = np.take_along_axis(drops, places[batch], axis=1)
        advance(len(rows))
    return np.minimum(places, len(columns) - 1), effects


def _reference_values(place: int, known: Numbers | Categories, kind: str) -> list[_ReferenceValue]:
    if isinstance(known, Numbers):
        return [
            _ReferenceValue(place, value, times / len(known.typical)) for value, times in Counter(known.typical).items()
        ]
    if kind != CATEGORY:  # a free text has no typical value
        return [_ReferenceValue(place, "", 1.0)]
    by_share = sorted([*known.shares.items(), ("", known.empty)], key=lambda pair: -pair[1])[:MOST_CATEGORIES_TRIED]
    total = sum(share for _, share in by_share)
    return [_ReferenceValue(place, category, share / total) for category, share in by_share if share]


def _variants(encoder: TableEncoder, columns: Columns, references: list[_ReferenceValue]) -> Variants:
    """Give a variant for each reference value, and last the row as it is."""
    rows = len(columns[0])
    changes = [Change(each.column, _constant_column(each.value, rows)) for each in references]
    changed = encoder.features_after(columns, changes)
    owners = np.arange(len(changed)).repeat([len(features) for features, _ in changed])
    features = np.array([feature for features, _ in changed for feature in features], int)
    values = np.hstack([np.empty((rows, 0)), *(values for _, values in changed)])
    return Variants(encoder.transform(columns), len(references) + 1, owners, features, values)


def _constant_column(value: str | float, rows: int) -> np.ndarray | pd.Categorical:
    if isinstance(value, str):
        return pd.Categorical.from_codes(np.zeros(rows, int), [value])
    return np.full(rows, value, float)


def _of_sparse_rows(
    fitted: FittedModel, X: Rows, classes: np.ndarray, own_scores: np.ndarray, most: int
) -> list[Reason]:
    """Score a copy of each row without each of its stored values."""
    if isinstance(fitted.encoder, TextEncoder):
        is_known = fitted.encoder.knows(X.words)  # no other word can move a score
        matrix = X.counts[:, is_known]
        names = X.words[is_known]
    else:
        matrix = sparse.csr_matrix(X)
        names = _feature_names(fitted.schema, X.shape[1])
    sizes = np.diff(matrix.indptr)
    row_of_value = np.arange(len(sizes)).repeat(sizes)
    drops = own_scores[row_of_value]
    for batch in _batches_of_total(sizes[row_of_value], STORED_VALUES_AT_ONCE):
        rows = row_of_value[batch]
        left_out = (matrix.data[batch], matrix.indices[batch], np.arange(len(rows) + 1))
        copies = matrix[rows] - sparse.csr_matrix(left_out, (len(rows), len(names)))
        scores = fitted.scores(Words(copies, names) if isinstance(X, Words) else copies)
        drops[batch] -= scores.values[np.arange(len(rows)), classes[rows]]

    # One more value, without an effect, stands for the reasons that a row lacks.
    order = np.append(np.lexsort([-drops, row_of_value]), len(drops))
    all_names = np.append(names[matrix.indices], "")
    values = np.append(as_texts(pa.array(matrix.data)).to_numpy(zero_copy_only=False), "")
    drops = np.append(drops, 0)
    chosen = [order[np.where(place < sizes, matrix.indptr[:-1] + place, -1)] for place in range(most)]
    return [_reason(all_names[places], values[places], drops[places]) for places in chosen]


def _batches_of_total(sizes: np.ndarray, total: int) -> Iterator[slice]:
    """Give consecutive slices whose sizes add up to about the total."""
    batch_numbers = np.cumsum(sizes, dtype=np.int64) // total
    starts = np.flatnonzero(np.diff(batch_numbers, prepend=-1))
    return map(slice, starts, [*starts[1:], len(sizes)])


def _feature_names(schema: Schema, width: int) -> np.ndarray:
    indices = schema.used_indices or schema.indices or range(width)
    return np.array(list(schema.features) or [f"feature {index}" for index in indices], object)
