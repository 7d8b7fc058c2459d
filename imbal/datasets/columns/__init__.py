"""What each column holds: numbers, dates or categories. Where that is in doubt, reading stops and asks."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.advising import option
from imbal.datasets import dates, numbers
from imbal.datasets.columns.of_categories import read_categories, remembered
from imbal.datasets.columns.of_dates import read_dates
from imbal.datasets.columns.of_numbers import NumberReader
from imbal.datasets.file_options import FileOptions
from imbal.datasets.layout import Layout
from imbal.datasets.readers.raw import Raw, as_texts
from imbal.errors import InputError, counted, listing

NUMBER, CATEGORY, EMPTY = "number", "category", "empty"  # any other kind is a date format
FEWEST_FOR_ID = 20


Values: TypeAlias = np.ndarray | pd.Categorical
Features: TypeAlias = np.ndarray | pd.DataFrame


class ColumnReader:
    def __init__(self, raw: Raw, options: FileOptions, trained: Layout | None = None) -> None:
        """`trained` is the layout of a model's training file."""
        self.raw, self.options, self._trained = raw, options, trained or Layout()
        self._categorical = {*raw.nominal, *(raw.column(name, "categorical") for name in options.categorical)}
        self.numbers = NumberReader(raw, options, self._categorical, self._trained.decimal_commas)

    def features(self, names: Sequence[str], allow: Collection[str] = ()) -> tuple[Features, Layout]:
        """These columns as features, and how they were read. Ids are left out, unless `allow` names them."""
        allowed = {self.raw.column(name, "allow") for name in allow}
        table, kinds, ids, flat, gaps = _Table(len(self.raw.cells), len(names)), {}, [], [], 0
        for name in names:
            kind, values = self.read(name)
            if isinstance(values, pd.Categorical) and name not in allowed and _is_id(values):
                ids.append(name)
                continue
            absent = int((values == "" if kind == CATEGORY else np.isnan(values)).sum())
            kinds[name] = EMPTY if kind == NUMBER and absent == len(values) else kind
            gaps += absent
            if _is_flat(values):
                flat.append(name)
            table.add(name, values)
        self._tell_of_ids(ids, others=bool(kinds))
        self._describe(kinds, gaps, flat)
        known = {name: remembered(self.raw, name, table.columns[name]) for name in kinds if kinds[name] == CATEGORY}
        commas, shares = self.numbers.has_decimal_commas, tuple(self.numbers.percentages)
        return table.joined(), Layout(kinds, decimal_commas=commas, percentages=shares, categories=known)

    def features_like(self, kinds: Mapping[str, str]) -> Features:
        table = _Table(len(self.raw.cells), len(kinds))
        for name, kind in kinds.items():
            table.add(name, self.read(name, kind)[1])
        return table.joined()

    def read(self, name: str, kind: str | None = None) -> tuple[str, Values]:
        """The column's kind, unless that is given, and its values."""
        if kind == EMPTY:
            return kind, np.full(len(self.raw.cells), np.nan)
        if kind == CATEGORY or (kind is None and name in self._categorical):
            known = (self._trained.categories or {}).get(name, ())
            return CATEGORY, read_categories(self.raw, name, self.options.missing, known)
        may_be_numbers = kind == NUMBER or (kind is None and name not in self.raw.date_forms)
        if kind is None and (dated := self._dates_like_numbers(name)):
            return dated
        if may_be_numbers and (values := self.numbers.plain(self.raw.cells[name])) is not None:
            return NUMBER, self.numbers.checked(name, values)
        texts = self._present(name)
        if may_be_numbers and (values := self.numbers.read(name, texts, kind == NUMBER)) is not None:
            return NUMBER, self.numbers.checked(name, values)
        dated = read_dates(self.raw, name, texts, self.options.dates, kind)
        return dated or self.read(name, CATEGORY)

    def _dates_like_numbers(self, name: str) -> tuple[str, np.ndarray] | None:
        """20240131 is a date only if the user has given that form."""
        if dates.number_width(self.options.dates) and (texts := self._present(name)).null_count < len(texts):
            return read_dates(self.raw, name, texts, self.options.dates, None)
        return None

    def _present(self, name: str) -> pa.Array:
        """The texts, with null for each word that means missing."""
        texts = as_texts(self.raw.cells[name])
        words = pa.array([*numbers.MISSING, *(word.lower() for word in self.options.missing)], texts.type)
        return pc.if_else(pc.is_in(pc.utf8_lower(texts), words), None, texts)

    def _tell_of_ids(self, ids: list[str], others: bool) -> None:
        if ids:
            told = (
                f"left out {listing(map(repr, ids))}: nearly every row has its own value, as with ids. "
                f"For a column of texts, add {option('text', ids[0])}. "
                f"To use it as it is, add {option('allow', ids[0])}"
            )
            if not others:
                raise InputError(f"{self.raw.described} has no feature columns, as imbal {told}.")
            self.raw.warnings.append(told)

    def _describe(self, kinds: dict[str, str], gaps: int, flat: list[str]) -> None:
        titles = {NUMBER: "numeric", EMPTY: "numeric", CATEGORY: "categorical"}
        tally = Counter(titles.get(kind, "date") for kind in kinds.values())
        self.raw.reading.append("features: " + ", ".join(f"{n:,} {title}" for title, n in tally.items()))
        if gaps:
            self.raw.reading.append(f"{counted(gaps, 'missing value')}, filled inside each fold")
        if flat:
            self.raw.reading.append(f"empty or constant: {listing(flat)}")


class _Table:
    """Numbers go to their place in one matrix as they are read, so that they are never held twice."""

    def __init__(self, rows: int, most_columns: int) -> None:
        self.columns: dict[str, Values] = {}
        self._matrix, self._filled = np.empty((rows, most_columns)), 0

    def add(self, name: str, values: Values) -> None:
        if isinstance(values, np.ndarray):
            self._matrix[:, self._filled] = values
            values = self._matrix[:, self._filled]
            self._filled += 1
        self.columns[name] = values

    def joined(self) -> Features:
        if self._filled == len(self.columns):
            return np.ascontiguousarray(self._matrix[:, : self._filled])
        return pd.DataFrame(self.columns)


def _is_id(values: pd.Categorical) -> bool:
    return len(values) >= FEWEST_FOR_ID and len(values.categories) > 0.9 * len(values)


def _is_flat(values: Values) -> bool:
    if isinstance(values, pd.Categorical):
        return len(values.categories) == 1
    return not np.fmin.reduce(values) < np.fmax.reduce(values)
