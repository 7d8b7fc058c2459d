"""A table's rows as chains of features, on which each column in turn takes a reference row's value."""

from collections.abc import Iterator

import numpy as np

from imbal.arrays.chains import DenseChain
from imbal.features.derived import Columns
from imbal.features.tabular import TableEncoder


def encoded_chains(
    encoder: TableEncoder, columns: Columns, X: np.ndarray, references: Columns, orders: np.ndarray
) -> Iterator[DenseChain]:
    """Give the chain to each reference row, which takes the columns in its own order. `X` has the rows' features."""
    features_of = encoder.features_of_columns(columns)
    features = np.array([feature for own in features_of for feature in own], int)
    sources = np.arange(len(columns)).repeat([len(own) for own in features_of])
    starts = encoder.plain_width + np.cumsum([0, *(part.width for part in encoder.derived)])
    of_several_columns = [
        (np.arange(start, start + part.width), part.features_on_chains(columns, references, orders))
        for start, part in zip(starts, encoder.derived, strict=False)
        if len(part.sources) > 1
    ]
    by_feature = np.ascontiguousarray(X.T)
    for order, end in zip(orders, encoder.transform(references), strict=True):
        steps = order.argsort()[sources] + 1
        changes = np.lexsort([steps, features])
        changed = features[changes]
        values = np.empty((encoder.width + len(changes), len(X)))
        values[: encoder.width] = by_feature
        values[encoder.width :] = end[changed, None]
        for own, on_chains in of_several_columns:
            on_the_way = _scaled(encoder, own, next(on_chains))
            for number, first in enumerate(encoder.width + changed.searchsorted(own)):
                values[first : first + len(on_the_way)] = on_the_way[:, :, number]
        yield DenseChain(order, values, changed, steps[changes])


def _scaled(encoder: TableEncoder, derived_features: np.ndarray, values: np.ndarray) -> np.ndarray:
    if encoder.offsets is None or encoder.units is None:
        return values
    from_the_end = derived_features - encoder.width
    return (values - encoder.offsets[from_the_end]) / encoder.units[from_the_end]
