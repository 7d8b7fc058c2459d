"""Why a row scored as it did: the columns, or words, without which its score falls most."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import gen_batches

from imbal.datasets.layout import Layout
from imbal.errors import InputError
from imbal.features import Rows, Words, take_rows
from imbal.features.tabular import Columns, Table, columns_of
from imbal.features.text import TextEncoder
from imbal.models.contents import VALUES_AT_ONCE, Contents
from imbal.models.profile import Categories, Numbers
from imbal.progress import working
from imbal.scores import Scores

LEAST_FALL = 1e-9
MOST_CATEGORIES_TRIED = 4
STORED_VALUES_AT_ONCE = 2**20  # in the copies of sparse rows that are scored together


def reasons(contents: Contents, X: Rows, scores: Scores, most: int) -> list[list[str]]:
    """Give up to `most` names per row. The score is the positive class's or, of more classes, the predicted one's."""
    if not X.shape[0]:
        return []
    classes = np.ones(X.shape[0], int) if scores.n_classes == 2 else scores.predicted
    own_scores = scores.values[np.arange(len(classes)), classes]
    if isinstance(X, Words) or sparse.issparse(X):
        return _of_sparse_rows(contents, X, classes, own_scores, most)
    return _of_table(contents, X, classes, own_scores, most)


def _of_table(contents: Contents, X: Table, classes: np.ndarray, own_scores: np.ndarray, most: int) -> list[list[str]]:
    if contents.profile is None:
        raise InputError("reasons need the training profile, which a model of format 1 lacks. Fit it again.")
    names = _feature_names(contents.layout, X.shape[1])
    stand_ins = [_typical_values(column) for column in contents.profile.columns]
    batches = list(gen_batches(len(X), max(1, VALUES_AT_ONCE // len(names))))
    found = []
    with working("Finding reasons", len(batches) * len(names)) as advance:
        for batch in batches:
            columns = columns_of(take_rows(X, batch))
            falls = np.zeros((batch.stop - batch.start, len(names)))
            for place, typical in enumerate(stand_ins):
                if typical:
                    falls[:, place] = own_scores[batch] - _mean_score(contents, columns, place, typical, classes[batch])
                advance()
            found += [_strongest(names, row, most) for row in falls]
    return found


def _typical_values(column: Numbers | Categories) -> list[tuple[str | float, float]]:
    """Give the values that stand in for a row's own, each with its weight."""
    if isinstance(column, Numbers):
        return [(value, 1.0) for value in column.typical]
    by_share = sorted([*column.shares.items(), ("", column.empty)], key=lambda pair: -pair[1])
    return [(category, share) for category, share in by_share[:MOST_CATEGORIES_TRIED] if share]


def _mean_score(
    contents: Contents, columns: Columns, place: int, typical: list[tuple[str | float, float]], classes: np.ndarray
) -> np.ndarray:
    """Give each row's mean score with typical values in place of its own in one column."""
    rows = np.arange(len(classes))
    changed = list(columns)
    tried = []
    for value, _ in typical:
        if isinstance(value, str):
            changed[place] = pd.Categorical.from_codes(np.zeros(len(rows), int), [value])
        else:
            changed[place] = np.full(len(rows), value, float)
        tried.append(contents.scores(changed).values[rows, classes])
    return np.average(tried, axis=0, weights=[weight for _, weight in typical])


def _of_sparse_rows(
    contents: Contents, X: Rows, classes: np.ndarray, own_scores: np.ndarray, most: int
) -> list[list[str]]:
    """Score a copy of each row without each of its stored values."""
    if isinstance(contents.encoder, TextEncoder):
        is_known = contents.encoder.knows(X.words)  # no other word can move a score
        matrix = X.counts[:, is_known]
        names = X.words[is_known]
    else:
        matrix = sparse.csr_matrix(X)
        names = _feature_names(contents.layout, X.shape[1])
    sizes = np.diff(matrix.indptr)
    row_of_value = np.arange(len(sizes)).repeat(sizes)
    falls = own_scores[row_of_value]
    batches = list(_batches_of_total(sizes[row_of_value], STORED_VALUES_AT_ONCE))
    with working("Finding reasons", len(batches)) as advance:
        for batch in batches:
            rows = row_of_value[batch]
            left_out = (matrix.data[batch], matrix.indices[batch], np.arange(len(rows) + 1))
            copies = matrix[rows] - sparse.csr_matrix(left_out, (len(rows), len(names)))
            scores = contents.scores(Words(copies, names) if isinstance(X, Words) else copies)
            falls[batch] -= scores.values[np.arange(len(rows)), classes[rows]]
            advance()
    per_row = map(slice, matrix.indptr[:-1], matrix.indptr[1:])
    return [_strongest(names[matrix.indices[values]], falls[values], most) for values in per_row]


def _batches_of_total(sizes: np.ndarray, total: int) -> Iterator[slice]:
    """Give consecutive slices whose sizes add up to about the total."""
    batch_numbers = np.cumsum(sizes, dtype=np.int64) // total
    starts = np.flatnonzero(np.diff(batch_numbers, prepend=-1))
    return map(slice, starts, [*starts[1:], len(sizes)])


def _strongest(names: np.ndarray, falls: np.ndarray, most: int) -> list[str]:
    order = np.argsort(-falls, kind="stable")[:most]
    return names[order[falls[order] > LEAST_FALL]].tolist()


def _feature_names(layout: Layout, width: int) -> np.ndarray:
    indices = layout.used_indices or layout.indices or range(width)
    return np.array(list(layout.features) or [f"feature {index}" for index in indices], object)
