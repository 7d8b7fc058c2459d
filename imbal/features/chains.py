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
    of_several_columns = [
        (np.array(own), part.features_on_chains(columns, references, orders))
        for part, own in encoder.features_of_derived
        if len(part.sources) > 1
    ]
    offsets, units = encoder.scaling
    by_feature = np.ascontiguousarray(X.T)
    for order, end in zip(orders, encoder.transform(references), strict=True):
        steps = order.argsort()[sources] + 1
        changes = np.lexsort([steps, features])
        changed = features[changes]
        values = np.empty((encoder.width + len(changes), len(X)))
        values[: encoder.width] = by_feature
        values[encoder.width :] = end[changed, None]
        for own, on_chains in of_several_columns:
            on_the_way = (next(on_chains) - offsets[own]) / units[own]
            for number, first in enumerate(encoder.width + changed.searchsorted(own)):
                values[first : first + len(on_the_way)] = on_the_way[:, :, number]
        yield DenseChain(order, values, changed, steps[changes])
