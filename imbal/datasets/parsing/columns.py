"""A column's cells as numbers, dates, categories or texts."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.arrays.matrices import are_whole
from imbal.datasets.dataset import Column
from imbal.datasets.file_options import FileOptions
from imbal.datasets.parsing import categories, dates, numbers
from imbal.datasets.parsing.ambiguous_numbers import ask_about_numbers, may_be_versions
from imbal.datasets.parsing.free_texts import is_free_text, read_free_text
from imbal.datasets.parsing.unparsed_column import UnparsedColumn
from imbal.datasets.readers.file_cells import Cells, FileCells, as_texts, is_numeric
from imbal.datasets.schema import CATEGORY, DATE, DURATION, EMPTY, LARGEST_NUMBER, NUMBER, TEXT, Kind, Notation
from imbal.errors import InputError
from imbal.features.derived import Values
from imbal.messages.option_hints import option

ROWS_FOR_PROOF = 2000  # of each column, in which to look for the file's decimal mark

Features: TypeAlias = np.ndarray | pd.DataFrame


class Parsed(NamedTuple):
    kind: Kind
    values: Values
    why: str  # it is of that kind


class ColumnReader:
    """Parses a file's columns: afresh for training or, with the notation that was `trained`, as a model knows them."""

    def __init__(
        self,
        file_cells: FileCells,
        options: FileOptions,
        trained: Notation | None = None,
        of_words: Collection[str] = (),
    ) -> None:
        """`of_words` are the columns that a model knows to hold no numbers."""
        self._file_cells = file_cells
        self._options = options
        self._trained = trained
        self._named = _named_kinds(file_cells, options)
        self._date_forms: dict[str, str] = {}
        of_words = {*(of_words if trained else file_cells.nominal), *self._named}
        of_words -= {name for name, key in self._named.items() if key == "numeric"}
        proofs = cache(partial(_proven_marks, file_cells, options, of_words))
        self._numbers = numbers.NumberReader(
            options.decimal, file_cells.separator, trained, proofs, file_cells.warnings
        )
        self._dates = dates.DateReader(options, trained, file_cells.reading, file_cells.warnings)

    def read(self, name: str) -> Parsed:
        """A training file's column, of the kind that a key or the format names, or else that its cells show."""
        key = self._named.get(name)
        if key == "words":
            return Parsed(TEXT, self._read_free_text(name), "named by words")
        if key == "numeric":
            return Parsed(NUMBER, self._read_amounts(name), "named by numeric")
        found = None if key or name in self._file_cells.nominal else self._read_numbers_or_dates(name)
        if found:
            return self._parsed(name, *found)
        is_declared = key or self._file_cells.nominal.get(name)
        if not is_declared and is_free_text(self._file_cells.cells[name]):
            return Parsed(TEXT, self._read_free_text(name), "its cells have several words, and vary")
        why = "the file declares it" if name in self._file_cells.nominal else "it holds words"
        if key:
            why = "named by categorical"
        return Parsed(CATEGORY, categories.read_categories(self._file_cells, name, self._options.missing), why)

    def _parsed(self, name: str, form: str, values: np.ndarray) -> Parsed:
        if form == NUMBER and np.isnan(values).all():
            return Parsed(EMPTY, values, "it has no value")
        if form == NUMBER:
            return Parsed(NUMBER, values, "it holds numbers")
        self._date_forms[name] = form
        if form in dates.DURATIONS:
            return Parsed(DURATION, values, "it holds durations")
        return Parsed(DATE, values, f"it holds dates, as {form}")

    def _read_amounts(self, name: str) -> np.ndarray:
        values = self._numbers.read_plain(name, self._file_cells.cells[name])
        if values is None:
            values = self._numbers.read(self._written(name))
        if values is None:  # as for a model, its words are then strays
            values = self._numbers.read(replace(self._written(name), is_trained=True))
        assert values is not None
        return self._checked(name, values)

    def read_roughly(self, name: str) -> Column:
        """A column that is no feature. It is read in silence, since it may have been dropped for being unreadable."""
        if (values := numbers.parse_plain(self._file_cells.cells[name])) is not None:
            return Column(name, NUMBER, values)
        written = self._written(name)
        if (values := numbers.parse_plain(written.texts)) is not None:
            return Column(name, NUMBER, values[written.codes])
        texts = written.texts.to_pandas()
        for form in dates.forms_of(written.first_text(written.present)):
            days = dates.as_days(texts.astype(object), form)
            if written.count_rows(written.present & np.isnan(days)) < 0.1 * len(written.codes):
                return Column(name, DURATION if form in dates.DURATIONS else DATE, days[written.codes])
        return Column(name, CATEGORY, np.where(written.present[written.codes], written.codes, -1), pd.Index(texts))

    def read_as_trained(self, kinds: Mapping[str, Kind]) -> Features:
        """The features of a model, in its order."""
        assert self._trained is not None
        table = FeatureTable(len(self._file_cells.cells), 0)
        for name, kind in kinds.items():
            values = self._read_as_trained(name, kind, self._trained)
            if kind == NUMBER:
                self._warn_of_scale(name, values, self._trained)
            table.add(name, values)
        return table.joined("F")  # the test of drift reads columns

    def _read_free_text(self, name: str) -> pd.Categorical:
        return read_free_text(self._file_cells.cells[name], {*categories.NAMED_GAPS, *self._options.missing})

    def _read_numbers_or_dates(self, name: str) -> tuple[str, np.ndarray] | None:
        cells = self._file_cells.cells[name]
        if pa.types.is_timestamp(cells.type):
            return dates.ISO, self._read_timestamps(cells)
        if name in self._file_cells.date_forms:
            return self._dates.read(self._written(name), self._file_cells.date_forms[name])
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
            ask_about_numbers(column)
        elif may_be_versions(cells):
            ask_about_numbers(self._written(name))
        return NUMBER, self._checked(name, values)

    def _read_as_trained(self, name: str, kind: str, trained: Notation) -> Values:
        if kind == EMPTY:
            return np.full(len(self._file_cells.cells), np.nan)
        if kind == TEXT:
            return self._read_free_text(name)
        if kind == CATEGORY:
            return categories.read_categories_as_trained(self._file_cells, name, self._options.missing, trained)
        cells = self._file_cells.cells[name]
        if kind == NUMBER:
            return self._read_amounts(name)
        if pa.types.is_timestamp(cells.type) and kind != DURATION:
            return self._read_timestamps(cells)
        declared = None if kind == DURATION else self._file_cells.date_forms.get(name)
        return self._dates.read_as_trained(self._written(name), trained.date_forms[name], declared)

    def _read_timestamps(self, cells: Cells) -> np.ndarray:
        days = dates.days_since_1970(cells.to_numpy(zero_copy_only=False))
        if self._options.missing:
            texts = _without_missing(as_texts(cells), self._options)
            days[texts.is_null().to_numpy(zero_copy_only=False)] = np.nan
        return days

    def _written(self, name: str) -> UnparsedColumn:
        file_cells = self._file_cells
        encoded = as_texts(file_cells.cells[name]).dictionary_encode()
        return UnparsedColumn(
            name,
            texts=_without_missing(encoded.dictionary, self._options),
            codes=encoded.indices.to_numpy(),
            place=file_cells.place,
            first_file_rows=int(np.searchsorted(file_cells.file, 1)),
            is_trained=self._trained is not None,
        )

    def _checked(self, name: str, values: np.ndarray) -> np.ndarray:
        """The values without those that mean missing, in any spelling. The others must be of a usable size."""
        for word in self._options.missing:
            with suppress(ValueError):
                values = np.where(values == float(word), np.nan, values)
        too_large = np.abs(values) > (self._trained.largest_number if self._trained else LARGEST_NUMBER)
        if not too_large.any():
            return values
        row = int(too_large.argmax())
        place = self._file_cells.place(row)
        if np.isinf(values[row]):
            raise InputError(f"{place}: '{name}' is infinite. Write a number, or leave the cell empty.")
        raise InputError(
            f"{place}: '{name}' is {values[row]:g}, which is too large to compute with. If it stands for no value, "
            f"add {option('missing', str(values[row]))}. Otherwise, scale the column to below {LARGEST_NUMBER:g}."
        )

    def _warn_of_scale(self, name: str, values: np.ndarray, trained: Notation) -> None:
        """Warn of another unit, and of % signs that have come or gone: 15.8% is 0.158, a hundredth of 15.8."""
        warn = self._file_cells.warnings.append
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

    def notation(self, kinds: Mapping[str, Kind], features: Mapping[str, Values]) -> Notation:
        """How these features were written."""
        known = categories.remembered(
            {name: features[name] for name in kinds if kinds[name] == CATEGORY}, self._file_cells
        )
        centuries = {name: self._dates.century_of(name, features[name]) for name in kinds if kinds[name] == DATE}
        if self._numbers.has_decimal_commas:
            self._file_cells.reading.append("decimal commas")
        notation = replace(
            known,
            separator=self._file_cells.separator,
            decimal_commas=self._numbers.has_decimal_commas,
            decimal_marks=self._numbers.decimal_marks,
            thousands_marks=self._numbers.thousands_marks,
            units=self._numbers.units,
            percentages=tuple(self._numbers.percentages),
            flags=tuple(name for name in kinds if kinds[name] == NUMBER and _are_flags(features[name])),
            date_forms=self._date_forms,
            centuries={name: year for name, year in centuries.items() if year},
        )
        return notation.without(set(self._file_cells.cells.column_names).difference(features))


class FeatureTable:
    """Numbers go to their place in one matrix as they are read, so that they are never held twice.

    A table with categories becomes a data frame, and is built more quickly without a matrix: give it 0 `most_columns`.
    """

    def __init__(self, rows: int, most_columns: int) -> None:
        self.columns: dict[str, Values] = {}
        self._matrix = np.empty((rows, most_columns))
        self._filled = 0

    def add(self, name: str, values: Values) -> None:
        if isinstance(values, np.ndarray) and self._matrix.shape[1]:
            self._matrix[:, self._filled] = values
            values = self._matrix[:, self._filled]
            self._filled += 1
        self.columns[name] = values

    def joined(self, order: Literal["C", "F"] = "C") -> Features:
        """`order` is that of an array which is not in the matrix: row after row, or column after column."""
        if self._filled == len(self.columns):
            return np.ascontiguousarray(self._matrix[:, : self._filled])
        if all(isinstance(values, np.ndarray) for values in self.columns.values()):
            return np.asarray(np.array(list(self.columns.values()), float).T, order=order)
        return pd.DataFrame(self.columns, copy=self._filled > 0)  # a column that stands by itself is not held twice


def _named_kinds(file_cells: FileCells, options: FileOptions) -> dict[str, str]:
    """For each column whose kind the user gave, the key that gives it."""
    named: dict[str, str] = {}
    for key in ("categorical", "words", "numeric"):
        for name in (file_cells.column(wanted, key) for wanted in getattr(options, key)):
            if key == "numeric" and named.get(name, key) != key:
                raise InputError(f"'{name}' is named both by {named[name]} and by numeric. Keep one of them.")
            named[name] = key
    return named


def _are_flags(values: np.ndarray) -> bool:
    return bool(are_whole(values) and np.fmax.reduce(values) <= 1 and np.fmin.reduce(values) >= 0)


def _without_missing(texts: pa.Array, options: FileOptions) -> pa.Array:
    """The texts, with null for each word that means missing."""
    words = pa.array([*numbers.MISSING, *(word.lower() for word in options.missing)], texts.type)
    return pc.if_else(pc.is_in(pc.utf8_lower(texts), words), None, texts)


def _proven_marks(file_cells: FileCells, options: FileOptions, categorical: Collection[str]) -> dict[str, set[str]]:
    """The decimal marks that each column of numbers proves, in some of its rows."""
    step = max(1, len(file_cells.cells) // ROWS_FOR_PROOF)
    proofs = {}
    for name, cells in zip(file_cells.cells.column_names, file_cells.cells.columns, strict=True):
        # A typed number was never written with a mark, but those of a text file were before they were packed.
        if name in categorical or (is_numeric(cells) and not file_cells.separator):
            continue
        texts = numbers.normalised(_without_missing(as_texts(cells[::step]), options).drop_null())
        if (numbers.match_decimal_mark(texts, ".") | numbers.match_decimal_mark(texts, ",")).all():
            proofs[name] = numbers.proven_decimal_marks(texts)
    return proofs
