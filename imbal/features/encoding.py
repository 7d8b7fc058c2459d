"""Fit the encoder that suits some training rows, and encode them."""

from dataclasses import replace
from typing import NamedTuple

from scipy import sparse

from imbal.arrays.matrices import Matrix
from imbal.features import Encoder, Rows, SparseEncoder
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.deriving import derive
from imbal.features.tabular import (
    COMMON_SHARE,
    DEFAULT_IMPUTE,
    NO_ROLES,
    Impute,
    Roles,
    Scale,
    TableEncoder,
    columns_of,
)
from imbal.features.text import TextEncoder, Weights, Words

LESSER_SHARE = 0.02  # of the rows, for a category to have a feature if a method asks for more of them
FEWEST_ROWS_OF_MORE = 20
MOST_ROWS_FOR_MORE = 200_000  # with more, their features would take too much memory


class Encoded(NamedTuple):
    encoder: Encoder
    features: Matrix  # of the training rows. No row's own label is in them, as it would be after `transform`


def encode_training_rows(
    X: Rows,
    labels: TrainingLabels,
    roles: Roles = NO_ROLES,
    weights: Weights = "tfidf",
    impute: Impute = DEFAULT_IMPUTE,
    scale: Scale | None = None,
    more_categories: bool = False,
) -> Encoded:
    """If the labels come with the rows' support, the encoder holds no rare value."""
    if isinstance(X, Words) or sparse.issparse(X):
        of_sparse_rows = TextEncoder.fitted(X, weights, labels.row_weights) if isinstance(X, Words) else SparseEncoder()
        return Encoded(of_sparse_rows, of_sparse_rows.transform(X))

    columns = columns_of(X)
    common_share = _lesser_share(len(labels)) if more_categories else COMMON_SHARE
    encoder = TableEncoder.fitted(columns, roles, impute, labels.support, labels.row_weights, common_share)
    learned = derive(columns, roles, labels, has_no_others=not encoder.width)
    encoder = replace(encoder, derived=[each.part for each in learned])
    features = encoder.transform(X, [each.training_features for each in learned])
    if scale is None:
        return Encoded(encoder, features)
    features = features.copy() if features is X else features
    return Encoded(encoder.scaled(features, scale, labels.support, labels.row_weights), features)


def _lesser_share(rows: int) -> float:
    if not 0 < rows <= MOST_ROWS_FOR_MORE:
        return COMMON_SHARE
    return min(COMMON_SHARE, max(LESSER_SHARE, FEWEST_ROWS_OF_MORE / rows))
