"""What each column holds: numbers, dates or categories. Where that is in doubt, reading stops and asks."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.advising import option
from imbal.datasets import categories, dates, numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.free_texts import is_free_text, read_free_text
from imbal.datasets.layout import CATEGORY, DURATION, EMPTY, NUMBER, WORDS, Layout
from imbal.datasets.readers.file_cells import Cells, FileCells, as_texts, is_numeric
from imbal.datasets.written import WrittenColumn
from imbal.errors import InputError, counted, listing

FEWEST_ROWS_FOR_ID = 20
ROWS_FOR_PROOF = 2000  # of each column, in which to look for the file's decimal mark
LARGEST_NUMBER = 1e150  # whose square, in a variance or a distance, is still finite

Values: TypeAlias = np.ndarray | pd.Categorical
Features: TypeAlias = np.ndarray | pd.DataFrame


class ColumnReader:
    """Reads a file's columns: afresh for training or, with the layout that was `trained`, as a model knows them."""

    def __init__(self, raw: FileCells, options: FileOptions, trained: Layout | None = None) -> None:
        self._raw = raw
        self._options = options
        self._trained = trained
        self._words = {raw.column(name, "words") for name in options.words}
        self._named_categorical = {raw.column(name, "categorical") for name in options.categorical}
        if trained:
            self._categorical = {name for name, kind in trained.features.items() if kind in (CATEGORY, WORDS)}
        else:
            self._categorical = {*raw.nominal, *self._named_categorical}
        proofs = cache(partial(_proven_marks, raw, options, self._categorical | self._words))
        self._numbers = numbers.NumberReader(options.decimal, raw.separator, trained, proofs, raw.warnings)
        self._dates = dates.DateReader(options.dates, options.century, trained, raw.reading, raw.warnings)

    def features(self, names: Sequence[str], allow: Collection[str] = ()) -> tuple[Features, Layout]:
        """These columns as features, and how they were read. Ids are left out, unless `allow` names them."""
        allowed = {self._raw.column(name, "allow") for name in allow}
        table = _Table(len(self._raw.cells), len(names))
        kinds = {}
        ids = []
        summary = _Summary()
        for name in names:
            kind, values = self.read(name)
            if name not in allowed and kind == CATEGORY and _is_id(values):
                ids.append(name)
                continue
            kinds[name] = EMPTY if kind == NUMBER and np.isnan(values).all() else kind
            summary.add(name, kind, values)
            table.add(name, values)
        self._tell_of_near_twins([name for name, kind in kinds.items() if kind == CATEGORY], table)
        self._tell_of_ids(ids, has_features=bool(kinds))
        if self._numbers.has_decimal_commas:
            self._raw.reading.append("decimal commas")
        self._raw.reading.extend(summary.lines())
        return table.joined(), self._layout(kinds, table, summary)

    def features_as_trained(self) -> Features:
        """The features of the model, in its order."""
        assert self._trained is not None
        kinds = self._trained.features
        table = _Table(len(self._raw.cells), sum(kind not in (CATEGORY, WORDS) for kind in kinds.values()))
        for name, kind in kinds.items():
            values = self._read_as_trained(name, kind, self._trained)
            if kind == NUMBER:
                self._warn_of_scale(name, values, self._trained)
            table.add(name, values)
        return table.joined()

    def read(self, name: str) -> tuple[str, Values]:
        """The kind and the values of a training file's column."""
        if name in self._words:
            return WORDS, self._read_free_text(name)
        found = None if name in self._categorical else self._read_numbers_or_dates(name)
        if found:
            return found
        is_declared = name in self._named_categorical or self._raw.nominal.get(name)
        if not is_declared and is_free_text(self._raw.cells[name]):
            return WORDS, self._read_free_text(name)
        return CATEGORY, categories.read_categories(self._raw, name, self._options.missing)

    def _read_free_text(self, name: str) -> pd.Categorical:
        return read_free_text(self._raw.cells[name], {*categories.NAMED_GAPS, *self._options.missing})

    def _read_numbers_or_dates(self, name: str) -> tuple[str, np.ndarray] | None:
        cells = self._raw.cells[name]
        if pa.types.is_timestamp(cells.type):
            return dates.ISO, self._read_timestamps(cells)
        if name in self._raw.date_forms:
            return self._dates.read(self._written(name), self._raw.date_forms[name])
        if dates.number_width(self._options.dates):  # 20240131 is a date only if the user has given that form
            column = self._written(name)
            found = self._dates.read(column, None) if column.present.any() else None
            if found:
                return found

        values = self._numbers.read_plain(name, cells)
        if values is None:
            column = self._written(name)
            values = self._numbers.read(column)
            if values is None:
                return self._dates.read(column, None)
        return NUMBER, self._checked(name, values)

    def _read_as_trained(self, name: str, kind: str, trained: Layout) -> Values:
        if kind == EMPTY:
            return np.full(len(self._raw.cells), np.nan)
        if kind == WORDS:
            return self._read_free_text(name)
        if kind == CATEGORY:
            return categories.read_categories_as_trained(self._raw, name, self._options.missing, trained)
        cells = self._raw.cells[name]
        if kind == NUMBER:
            values = self._numbers.read_plain(name, cells)
            if values is None:
                values = self._numbers.read(self._written(name))
            assert values is not None  # or a stray word would have been refused
            return self._checked(name, values)
        if pa.types.is_timestamp(cells.type) and kind != DURATION:
            return self._read_timestamps(cells)
        declared = None if kind == DURATION else self._raw.date_forms.get(name)
        return self._dates.read_as_trained(self._written(name), kind, declared)

    def _read_timestamps(self, cells: Cells) -> np.ndarray:
        days = dates.days_since_1970(cells.to_numpy(zero_copy_only=False))
        if self._options.missing:
            texts = _without_missing(as_texts(cells), self._options)
            days[texts.is_null().to_numpy(zero_copy_only=False)] = np.nan
        return days

    def _written(self, name: str) -> WrittenColumn:
        raw = self._raw
        encoded = as_texts(raw.cells[name]).dictionary_encode()
        has_header = raw.read_as and not raw.headerless and len(raw.lines)
        return WrittenColumn(
            name,
            texts=_without_missing(encoded.dictionary, self._options),
            codes=encoded.indices.to_numpy(),
            place=raw.place,
            first_file_rows=int(np.searchsorted(raw.file, 1)),
            is_trained=self._trained is not None,
            second_header=int(raw.lines[0]) if has_header else None,
        )

    def _checked(self, name: str, values: np.ndarray) -> np.ndarray:
        """The values without those that mean missing, in any spelling. The others must be of a usable size."""
        for word in self._options.missing:
            with suppress(ValueError):
                values = np.where(values == float(word), np.nan, values)
        is_older_model = self._trained is not None and not self._trained.records_conventions
        too_large = np.isinf(values) if is_older_model else np.abs(values) > LARGEST_NUMBER
        if not too_large.any():
            return values
        row = int(too_large.argmax())
        place = self._raw.place(row)
        if np.isinf(values[row]):
            raise InputError(f"{place}: '{name}' is infinite. Write a number, or leave the cell empty.")
        raise InputError(
            f"{place}: '{name}' is {values[row]:g}, which is too large to compute with. If it stands for no value, "
            f"add {option('missing', str(values[row]))}. Otherwise, scale the column to below {LARGEST_NUMBER:g}."
        )

    def _warn_of_scale(self, name: str, values: np.ndarray, trained: Layout) -> None:
        """Warn of another unit, and of % signs that have come or gone: 15.8% is 0.158, a hundredth of 15.8."""
        warn = self._raw.warnings.append
        has_percent = name in self._numbers.percentages
        had_percent = name in trained.percentages
        if has_percent and not had_percent:
            warn(f"'{name}' has % signs, and training had none. 15% is read as 0.15: if training had 15, remove them")
        if had_percent and not has_percent and (np.abs(values) > 1).any():
            warn(f"'{name}' had % signs in training, and has none here. If 15 means 15%, write 15% or 0.15")

        unit = self._numbers.units.get(name)
        trained_unit = trained.units.get(name)
        if not trained_unit or unit == trained_unit:
            return
        if unit:
            warn(f"'{name}' has amounts in {unit}, where training had {trained_unit}, and none is converted")
        elif not numbers.is_currency(trained_unit) and not np.isnan(values).all():  # it may be the k of 12k
            warn(f"'{name}' has no unit, and is read in {trained_unit}, as in training")

    def _layout(self, kinds: dict[str, str], table: "_Table", summary: "_Summary") -> Layout:
        known = {}
        lookalikes = {}
        centuries = {}
        for name, kind in kinds.items():
            values = table.columns[name]
            if kind == CATEGORY:
                known[name], lookalikes[name] = categories.remembered(values, self._raw.nominal.get(name, ()))
            elif kind not in (NUMBER, EMPTY, WORDS, DURATION):
                centuries[name] = self._dates.century_of(name, values)
        layout = Layout(
            kinds,
            separator=self._raw.separator,
            decimal_commas=self._numbers.has_decimal_commas,
            decimal_marks=self._numbers.decimal_marks,
            thousands_marks=self._numbers.thousands_marks,
            units=self._numbers.units,
            percentages=tuple(self._numbers.percentages),
            flags=tuple(summary.flags),
            centuries={name: year for name, year in centuries.items() if year},
            categories=known,
            lookalikes={name: found for name, found in lookalikes.items() if found},
        )
        return layout.without(set(self._raw.cells.column_names).difference(kinds))  # such as the time, if it was read

    def _tell_of_near_twins(self, names: list[str], table: "_Table") -> None:
        found = [
            name for name in names if name not in self._raw.nominal and categories.has_near_twins(table.columns[name])
        ]
        if found:
            columns = f"{listing(map(repr, found))} {'has' if len(found) == 1 else 'have'}"
            self._raw.warnings.append(
                f"{columns} categories that differ only in case, spacing or a stop; they stay apart"
            )

    def _tell_of_ids(self, ids: list[str], has_features: bool) -> None:
        if not ids:
            return
        told = (
            f"left out {listing(map(repr, ids))}: nearly every row has its own value, as with ids. "
            f"For a column of texts, add {option('words', ids[0])}. To use it as it is, add {option('allow', ids[0])}"
        )
        if not has_features:
            raise InputError(f"{self._raw.described} has no feature columns, as imbal {told}.")
        self._raw.warnings.append(told)


class _Table:
    """Numbers go to their place in one matrix as they are read, so that they are never held twice."""

    def __init__(self, rows: int, most_columns: int) -> None:
        self.columns: dict[str, Values] = {}
        self._matrix = np.empty((rows, most_columns))
        self._filled = 0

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


class _Summary:
    """What the features are like, gathered while each column is at hand."""

    def __init__(self) -> None:
        self.flags: list[str] = []
        self._constant: list[str] = []
        self._texts: list[str] = []
        self._kinds = Counter[str]()
        self._gaps = 0

    def add(self, name: str, kind: str, values: Values) -> None:
        if kind == WORDS:
            self._texts.append(name)
            return
        if isinstance(values, pd.Categorical):
            self._kinds["categorical"] += 1
            self._gaps += int((values == categories.GAP).sum())
            varies = len(values.categories) > 1
        else:
            self._kinds["numeric" if kind == NUMBER else "date"] += 1
            self._gaps += int(np.isnan(values).sum())
            least = np.fmin.reduce(values)
            most = np.fmax.reduce(values)
            varies = least < most
            if kind == NUMBER and least >= 0 and most <= 1 and not numbers.has_fractions(values):
                self.flags.append(name)
        if not varies:
            self._constant.append(name)

    def lines(self) -> list[str]:
        kinds = [f"{count:,} {kind}" for kind, count in self._kinds.items()]
        if self._texts:
            kinds.append(f"the words of {listing(map(repr, self._texts))}")
        lines = [f"features: {', '.join(kinds)}"] if self._kinds or len(self._texts) > 1 else []
        if self._gaps:
            lines.append(f"{counted(self._gaps, 'missing value')}, filled inside each fold")
        if self._constant:
            lines.append(f"empty or constant: {listing(self._constant)}")
        return lines


def _is_id(values: Values) -> bool:
    if not isinstance(values, pd.Categorical):
        return False
    return len(values) >= FEWEST_ROWS_FOR_ID and len(values.categories) > 0.9 * len(values)


def _without_missing(texts: pa.Array, options: FileOptions) -> pa.Array:
    """The texts, with null for each word that means missing."""
    words = pa.array([*numbers.MISSING, *(word.lower() for word in options.missing)], texts.type)
    return pc.if_else(pc.is_in(pc.utf8_lower(texts), words), None, texts)


def _proven_marks(raw: FileCells, options: FileOptions, categorical: Collection[str]) -> dict[str, set[str]]:
    """The decimal marks that each column of numbers proves, in some of its rows."""
    step = max(1, len(raw.cells) // ROWS_FOR_PROOF)
    proofs = {}
    for name, cells in zip(raw.cells.column_names, raw.cells.columns, strict=True):
        # A typed number was never written with a mark, but those of a large text file were before they were packed.
        if name in categorical or (is_numeric(cells) and not raw.separator):
            continue
        texts = numbers.bare(_without_missing(as_texts(cells[::step]), options).drop_null())
        if (numbers.fits(texts, ".") | numbers.fits(texts, ",")).all():
            proofs[name] = numbers.marks_in(texts)
    return proofs
