"""What each column holds: numbers, dates or categories. Where that is in doubt, reading stops and asks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets import numbers
from imbal.datasets.columns.of_categories import read_categories
from imbal.datasets.columns.of_dates import read_dates
from imbal.datasets.columns.of_numbers import NumberReader
from imbal.datasets.readers.raw import Raw, as_texts, is_numeric
from imbal.datasets.spec import FileOptions, option
from imbal.errors import counted, listing

NUMBER, CATEGORY, EMPTY = "number", "category", "empty"  # any other kind is a date format
# Among categories only "" and "?" are missing, because NA may be a region.
MISSING = ["", "?", "na", "n/a", "nan", "nat", "null", "<null>", "none", "#n/a", "-", "--", "–", "—", "."]
FEWEST_FOR_ID = 20


class ColumnReader:
    def __init__(self, raw: Raw, options: FileOptions, after_commas: bool = False) -> None:
        """`after_commas`: the model's training file had decimal commas."""
        self.raw, self.options = raw, options
        self._categorical = raw.nominal | {raw.column(name, "categorical") for name in options.categorical}
        self.numbers = NumberReader(raw, options, self._categorical, after_commas)

    def features(self, names: Sequence[str]) -> tuple[Any, dict[str, str]]:
        """The features and their kinds, without the columns that are ids."""
        read = {name: self.read(name) for name in names}
        if ids := [name for name, (kind, values) in read.items() if kind == CATEGORY and _is_id(values)]:
            self.raw.warnings.append(
                f"left out {listing(map(repr, ids))}: nearly every row has its own value, as with ids. "
                f"For a column of texts, add {option('text', ids[0])}"
            )
        kinds = {name: kind for name, (kind, _) in read.items() if name not in ids}
        columns = {name: read[name][1] for name in kinds}
        self._describe(kinds, columns)
        empty = [name for name, kind in kinds.items() if kind == NUMBER and np.isnan(columns[name]).all()]
        return _joined(columns), kinds | dict.fromkeys(empty, EMPTY)

    def features_like(self, kinds: Mapping[str, str]) -> Any:
        return _joined({name: self.read(name, kind)[1] for name, kind in kinds.items()})

    def read(self, name: str, kind: str | None = None) -> tuple[str, Any]:
        """The column's kind, unless that is given, and its values."""
        if kind == EMPTY:
            return kind, np.full(len(self.raw.cells), np.nan)
        cells = self.raw.cells[name]
        if kind == CATEGORY or (kind is None and name in self._categorical):
            return CATEGORY, read_categories(self.raw, name, self.options.missing)
        if is_numeric(cells) and kind in (None, NUMBER):
            return NUMBER, self.numbers.checked(name, numbers.as_floats(cells))
        texts = self._present(name)
        if kind in (None, NUMBER) and (values := self.numbers.read(name, texts, kind == NUMBER)) is not None:
            return NUMBER, self.numbers.checked(name, values)
        dated = read_dates(self.raw, name, texts, self.options.dates, kind)
        return dated or self.read(name, CATEGORY)

    def _present(self, name: str) -> pa.Array:
        """The texts, with null for each word that means missing."""
        texts = as_texts(self.raw.cells[name])
        words = pa.array([*MISSING, *(word.lower() for word in self.options.missing)], texts.type)
        return pc.if_else(pc.is_in(pc.utf8_lower(texts), words), None, texts)

    def _describe(self, kinds: dict[str, str], columns: dict[str, Any]) -> None:
        numeric = {name: values for name, values in columns.items() if kinds[name] != CATEGORY}
        tally = Counter(kind if kind in (NUMBER, CATEGORY) else "date" for kind in kinds.values())
        titles = {NUMBER: "numeric", CATEGORY: "categorical", "date": "date"}
        self.raw.reading.append("features: " + ", ".join(f"{n:,} {titles[kind]}" for kind, n in tally.items()))
        gaps = sum(int((np.isnan(v) if name in numeric else v == "").sum()) for name, v in columns.items())
        if gaps:
            self.raw.reading.append(f"{counted(gaps, 'missing value')}, filled inside each fold")
        if flat := [name for name, values in columns.items() if _is_flat(values)]:
            self.raw.reading.append(f"empty or constant: {listing(flat)}")


def _is_id(values: pd.Categorical) -> bool:
    return len(values) >= FEWEST_FOR_ID and len(values.categories) > 0.9 * len(values)


def _is_flat(values: Any) -> bool:
    if isinstance(values, pd.Categorical):
        return len(values.categories) == 1
    return not np.fmin.reduce(values) < np.fmax.reduce(values)


def _joined(columns: dict[str, Any]) -> Any:
    if columns and not any(isinstance(values, pd.Categorical) for values in columns.values()):
        return np.column_stack(list(columns.values()))
    return pd.DataFrame(columns)
