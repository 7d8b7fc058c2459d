"""The segments or periods into which a column parts the rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbal.datasets.file_options import FileOptions
from imbal.datasets.parsing.columns import ColumnReader
from imbal.datasets.readers.file_cells import FileCells, distinct
from imbal.datasets.schema import CATEGORY, DATE, DURATION, NUMBER, TEXT, Schema

MOST_SEGMENTS = 30
MOST_NUMBERS = 24  # of more, each fifth of the rows is a segment
PERIODS = ("M", "Q", "Y")  # the first that gives few enough
SHORT_PERIODS = ("W", "D")  # for dates within one month
NO_VALUE = "(empty)"


def segments_by(raw: FileCells, column: str, options: FileOptions, schema: Schema) -> dict[str, np.ndarray]:
    """Give the rows of each segment: of a category, a range of numbers, or a period of dates."""
    name = raw.column(column, "by")
    reader = ColumnReader(replace(raw, warnings=[], reading=[]), options)
    kind = schema.features.get(name)
    if kind in (CATEGORY, TEXT):
        return _of_categories(raw, name)
    if kind == DATE:  # as in training, since the days of one month may not show which number is the month
        values = np.asarray(ColumnReader(raw, options, schema.notation).read_as_trained({name: kind}))[:, 0]
    else:
        kind, values, _ = reader.read(name)
    if kind in (CATEGORY, TEXT):
        return _of_categories(raw, name)
    if kind not in (NUMBER, DURATION):
        return _grouped(_periods(np.asarray(values)))
    return _grouped(_ranges(pd.Series(values)))


def _ranges(numbers: pd.Series) -> pd.Series:
    """Name each row's number or, of many numbers, the fifth of the rows that it is in."""
    has_many = numbers.nunique() > MOST_NUMBERS
    keys = (
        pd.qcut(numbers, 5, labels=False, duplicates="drop").fillna(0).where(numbers.notna()) if has_many else numbers
    )
    ends = numbers.groupby(keys).agg(["min", "max"])
    names = [f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}" for low, high in ends.to_numpy()]
    return pd.Series(pd.Categorical.from_codes(ends.index.get_indexer(pd.Index(keys)), names))


def _of_categories(raw: FileCells, name: str) -> dict[str, np.ndarray]:
    """Of many categories, the rarest are one segment."""
    texts, codes = distinct(raw.cells[name])
    by_size = np.argsort(-np.bincount(codes), kind="stable")
    own = by_size if len(by_size) <= MOST_SEGMENTS else by_size[: MOST_SEGMENTS - 1]
    found = {texts[code] or NO_VALUE: np.flatnonzero(codes == code) for code in sorted(own, key=texts.__getitem__)}
    if len(own) < len(by_size):
        found[f"({len(by_size) - len(own):,} others)"] = np.flatnonzero(~np.isin(codes, own))
    return found


def _periods(days: np.ndarray) -> pd.Series:
    moments = pd.Series(pd.to_datetime(np.floor(days).clip(-100_000, 100_000), unit="D"))
    periods = moments.dt.to_period(PERIODS[0])
    for length in PERIODS[1:]:
        if periods.nunique() > MOST_SEGMENTS:
            periods = moments.dt.to_period(length)
    for length in SHORT_PERIODS:
        if periods.nunique() == 1:
            periods = moments.dt.to_period(length)
    return periods


def _grouped(values: pd.Series) -> dict[str, np.ndarray]:
    codes, names = pd.factorize(values, sort=True)
    found = {str(name): np.flatnonzero(codes == code) for code, name in enumerate(names)}
    return found | ({NO_VALUE: np.flatnonzero(codes < 0)} if (codes < 0).any() else {})
