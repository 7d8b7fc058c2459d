"""Why a row scored as it did: the columns, or words, without which its score falls most."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import gen_batches

from imbal.datasets.layout import Layout
from imbal.errors import InputError
from imbal.features import Rows, Words
from imbal.features.tabular import Table
from imbal.models.contents import Contents
from imbal.models.profile import Categories, Numbers
from imbal.progress import working
from imbal.scores import Scores

LEAST_FALL = 1e-9
MOST_CATEGORIES_TRIED = 4
ROWS_AT_ONCE = 20


def reasons(contents: Contents, X: Rows, scores: Scores, most: int) -> list[list[str]]:
    """Per row, up to `most` names. The score is that of the positive class, or of more classes the predicted one's."""
    classes = np.ones(X.shape[0], int) if scores.n_classes == 2 else scores.predicted
    own = scores.values[np.arange(len(classes)), classes]
    if isinstance(X, Words) or sparse.issparse(X):
        return _of_sparse_rows(contents, X, classes, own, most)
    if contents.profile is None:
        raise InputError("reasons need the training profile, which a model of format 1 lacks. Fit it again.")
    falls, names = [], np.array(_feature_names(contents.layout, X.shape[1]), object)
    with working("Finding reasons", len(names)) as advance:
        for place, known in enumerate(contents.profile.columns):
            falls.append(own - _with_typical_values(contents, X, place, known, classes, own))
            advance()
    return [_strongest(names, row, most) for row in np.transpose(falls)]


def _strongest(names: np.ndarray, falls: np.ndarray, most: int) -> list[str]:
    order = np.argsort(-falls, kind="stable")[:most]
    return names[order[falls[order] > LEAST_FALL]].tolist()


def _feature_names(layout: Layout, width: int) -> list[str]:
    return list(layout.features) or [f"feature {n}" for n in layout.used_indices or layout.indices or range(width)]


def _with_typical_values(
    contents: Contents, X: Table, place: int, known: Numbers | Categories, classes: np.ndarray, own: np.ndarray
) -> np.ndarray:
    """Each row's mean score with the training rows' typical values in place of its own in this column."""
    if isinstance(known, Numbers):
        stand_ins: list = [(value, 1.0) for value in known.typical]
    else:
        stand_ins = sorted([*known.shares.items(), ("", known.empty)], key=lambda pair: -pair[1])[
            :MOST_CATEGORIES_TRIED
        ]
    stand_ins = [(value, share) for value, share in stand_ins if share]
    if not stand_ins:
        return own
    rows = np.arange(len(classes))
    tried = [contents.scores(_with_value(X, place, value)).values[rows, classes] for value, _ in stand_ins]
    return np.average(tried, axis=0, weights=[share for _, share in stand_ins])


def _with_value(X: Table, place: int, value: str | float) -> Table:
    changed = X.copy()
    if isinstance(changed, np.ndarray):
        changed[:, place] = value
    elif isinstance(value, str):
        changed.isetitem(place, pd.Categorical.from_codes(np.zeros(len(X), int), [value]))
    else:
        changed.isetitem(place, np.full(len(X), value, float))
    return changed


def _of_sparse_rows(contents: Contents, X: Rows, classes: np.ndarray, own: np.ndarray, most: int) -> list[list[str]]:
    counts, found = X.counts if isinstance(X, Words) else sparse.csr_matrix(X), []
    names = X.words if isinstance(X, Words) else np.array(_feature_names(contents.layout, X.shape[1]), object)
    as_rows: Callable = (lambda matrix: Words(matrix, names)) if isinstance(X, Words) else sparse.csr_matrix
    with working("Finding reasons", -(-len(own) // ROWS_AT_ONCE)) as advance:
        for batch in gen_batches(len(own), ROWS_AT_ONCE):
            block, sizes = counts[batch], np.diff(counts[batch].indptr)
            falls = own[batch].repeat(sizes)
            if block.nnz:
                values = contents.scores(as_rows(_each_without_one(block))).values
                falls -= values[np.arange(block.nnz), classes[batch].repeat(sizes)]
            per_row = zip(*(np.split(part, block.indptr[1:-1]) for part in (names[block.indices], falls)), strict=True)
            found += [_strongest(own_names, own_falls, most) for own_names, own_falls in per_row]
            advance()
    return found


def _each_without_one(block: sparse.csr_matrix) -> sparse.csr_matrix:
    """For each value that is stored, a copy of its row without it."""
    copies = block[np.arange(block.shape[0]).repeat(np.diff(block.indptr))]
    return copies - sparse.csr_matrix((block.data, block.indices, np.arange(block.nnz + 1)), copies.shape)
