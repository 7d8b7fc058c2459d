"""The columns that are no features. An id or a date among them still says how the rows should be split."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from imbal.datasets.dataset import Column
from imbal.datasets.dates import as_days, forms_of
from imbal.datasets.readers.file_cells import FileCells, as_texts, is_numeric

MOST_COLUMNS = 20


def left_out_columns(raw: FileCells, used: Collection[str | None]) -> tuple[Column, ...]:
    names = [name for name in raw.cells.column_names if name not in used]
    return tuple(_column(raw, name) for name in names[:MOST_COLUMNS])


def _column(raw: FileCells, name: str) -> Column:
    """Read roughly and in silence, because it may have been dropped for being unreadable."""
    if is_numeric(raw.cells[name]):
        return Column(name, "number", raw.cells[name].to_numpy().astype(float))
    encoded = as_texts(raw.cells[name]).dictionary_encode()
    written = encoded.dictionary
    codes = encoded.indices.to_numpy()
    for form in forms_of(max(written[:2].to_pylist())):
        days = as_days(pd.Series(written.to_pylist(), dtype=object), form)[codes]
        if np.isnan(days).mean() < 0.1:
            return Column(name, form, days)
    return Column(name, "category", np.where(codes == pc.index(written, "").as_py(), -1, codes))
