"""From a sampler's synthetic rows, which are features, back to a table's columns.

Each starts as a copy of the nearest real row of its class. That gives it a label, texts, rare categories and whatever
the sampler did not see. Its numbers, dates, common categories and gaps are then made the sampler's.
"""

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances_argmin

from imbal.arrays.matrices import mean_and_spread
from imbal.datasets.dataset import Dataset
from imbal.datasets.inference.ids import row_id_evidence
from imbal.datasets.readers.typed_tables import column_names as names_in
from imbal.datasets.schema import NUMBER
from imbal.experiment.training.preparing import column_names
from imbal.features import take_rows
from imbal.features.tabular import TableEncoder, columns_of
from imbal.methods.fold import Bag, Fold
from imbal.resampling.number_cells import as_cells

# If fewer rows than this share have a value of their own, the column has shown the values that it can take.
MOST_SHARE_OF_SINGLES = 0.05


def decoded_rows(
    source: pd.DataFrame, data: Dataset, rows: np.ndarray, encoder: TableEncoder, fold: Fold, bag: Bag, seed: int
) -> pd.DataFrame:
    """Write the bag's synthetic rows. `source` and `fold` both hold these `rows` of the data set."""
    decoder = _Decoder(encoder, fold, bag, np.random.default_rng(seed))
    features = dict(zip(column_names(data), columns_of(take_rows(data.X, rows)), strict=True))
    ids = {column.name for column in data.left_out if row_id_evidence(column)}
    ids |= {column.name for column in data.schema.columns if column.role == "id"}
    ids -= {data.group_column, data.weight_column, *data.cost_columns}
    columns = []
    for name, (_, cells) in zip(names_in(source), source.items(), strict=True):
        about = data.schema.by_name.get(name)
        is_index = about is None and data.schema.target is not None and name not in features  # of a frame
        if is_index or (name in ids and about and about.role != "time"):
            columns.append(_gaps_like(cells, bag.added))
        elif name not in features or (about and about.is_code):
            columns.append(cells.iloc[decoder.nearest])
        elif isinstance(features[name], pd.Categorical):
            columns.append(cells.iloc[decoder.rows_with_category(name)])
        else:
            columns.append(decoder.numbers(name, cells, features[name], is_amount=not about or about.kind == NUMBER))
    return pd.concat([column.reset_index(drop=True) for column in columns], axis=1)


def _gaps_like(cells: pd.Series, count: int) -> pd.Series:
    """NumPy's integers have no gap, and as floats a long id would be rounded."""
    nullable = cells.iloc[:0].convert_dtypes() if cells.dtype.kind in "iu" else cells.iloc[:0]
    return nullable.reindex(range(count))


class _Decoder:
    def __init__(self, encoder: TableEncoder, fold: Fold, bag: Bag, rng: np.random.Generator) -> None:
        self._offsets, self._units = encoder.scaling
        self._real = np.asarray(fold.X)
        self._new = np.asarray(bag.new_X)
        self._rng = rng
        self._spans = {span.name: span for span in reversed(fold.spans)}  # a column's own comes first
        flags = [span.features[0] for span in fold.spans if span.is_flag]
        self._flag_of = dict(zip(encoder.flagged, flags, strict=True))
        self.nearest = _nearest_of_own_class(self._real, fold.y, self._new, np.asarray(bag.new_y))

    def rows_with_category(self, name: str) -> np.ndarray:
        return self._rows_alike_in(list(self._spans[name].features))

    def numbers(self, name: str, cells: pd.Series, values: np.ndarray, is_amount: bool) -> pd.Series:
        """Give a column of numbers, dates or durations, within its range.

        An amount is rounded as the others are. Where that cannot be written, or would not be one of the column's few
        values, it is the cell with the nearest value.
        """
        [feature] = self._spans[name].features
        known, first_rows, counts = np.unique(values, return_index=True, return_counts=True)
        is_number = ~np.isnan(known)
        known, first_rows, counts = known[is_number], first_rows[is_number], counts[is_number]
        if not len(known):
            return cells.iloc[self.nearest]
        wanted = self._unscaled(feature).clip(known[0], known[-1])
        has_more_values = (counts == 1).sum() > MOST_SHARE_OF_SINGLES * counts.sum()
        made = as_cells(wanted, cells.iloc[first_rows], known) if is_amount and has_more_values else None
        if made is None:
            made = cells.iloc[first_rows[np.searchsorted(known[:-1] / 2 + known[1:] / 2, wanted)]]
        made = made.reset_index(drop=True)
        if feature not in self._flag_of:
            return made
        donors = self._rows_alike_in([self._flag_of[feature]])
        return made.mask(np.isnan(values[donors]), cells.iloc[donors].reset_index(drop=True))

    def _unscaled(self, feature: int) -> np.ndarray:
        return self._new[:, feature] * self._units[feature] + self._offsets[feature]

    def _rows_alike_in(self, indicators: list[int]) -> np.ndarray:
        """Find for each synthetic row a real one that has the same of these indicators set: the nearest, if it has."""
        real = _set_indicator(self._real[:, indicators])
        new = _set_indicator(self._new[:, indicators])
        donors = self.nearest.copy()
        differs = real[donors] != new
        for level in np.intersect1d(new[differs], real):
            places = np.flatnonzero(differs & (new == level))
            donors[places] = self._rng.choice(np.flatnonzero(real == level), len(places))
        return donors


def _set_indicator(block: np.ndarray) -> np.ndarray:
    """Number each row's highest indicator from 1, and give 0 if none is set."""
    return np.column_stack([1 - block.sum(axis=1), block]).argmax(axis=1)


def _nearest_of_own_class(real: np.ndarray, y: np.ndarray, new: np.ndarray, new_y: np.ndarray) -> np.ndarray:
    means, units = mean_and_spread(real, None)
    nearest = np.empty(len(new), np.intp)
    for label in np.unique(new_y):
        own = np.flatnonzero(y == label)
        places = pairwise_distances_argmin((new[new_y == label] - means) / units, (real[own] - means) / units)
        nearest[new_y == label] = own[places]
    return nearest
