"""What each column holds: numbers, dates or categories. Where that is in doubt, reading stops and asks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets import dates, numbers
from imbal.datasets.readers.raw import Raw, as_texts, is_numeric
from imbal.datasets.spec import FileOptions, option
from imbal.errors import InputError, counted, listing

NUMBER, CATEGORY = "number", "category"  # any other kind is a date format
# Among categories only "" and "?" are missing, because NA may be a region.
MISSING = ["", "?", "na", "n/a", "nan", "nat", "null", "<null>", "none", "#n/a", "-", "--", "–", "—", "."]
SAMPLE = 2000
FEW_WORDS = 3  # so many different words among numbers are strays; more make a column of codes
FEWEST_FOR_ID = 20


class ColumnReader:
    def __init__(self, raw: Raw, options: FileOptions) -> None:
        self.raw, self.options = raw, options
        self._categorical = raw.nominal | {raw.column(name, "categorical") for name in options.categorical}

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
        return _joined(columns), kinds

    def features_like(self, kinds: Mapping[str, str]) -> Any:
        return _joined({name: self.read(name, kind)[1] for name, kind in kinds.items()})

    def read(self, name: str, kind: str | None = None) -> tuple[str, Any]:
        """The column's kind, unless that is given, and its values."""
        cells = self.raw.cells[name]
        if kind == CATEGORY or (kind is None and name in self._categorical):
            return CATEGORY, self._categories(name)
        if is_numeric(cells) and kind in (None, NUMBER):
            return NUMBER, self._finite(name, numbers.as_floats(cells))
        texts = self._present(name)
        if kind in (None, NUMBER) and (values := self._numbers(name, texts, kind == NUMBER)) is not None:
            return NUMBER, self._finite(name, values)
        return self._dates(name, texts, kind) or (CATEGORY, self._categories(name))

    def _present(self, name: str) -> pa.Array:
        """The texts, with null for each word that means missing."""
        texts = as_texts(self.raw.cells[name])
        words = pa.array([*MISSING, *(word.lower() for word in self.options.missing)], texts.type)
        return pc.if_else(pc.is_in(pc.utf8_lower(texts), words), None, texts)

    def _categories(self, name: str) -> pd.Categorical:
        texts = as_texts(self.raw.cells[name])
        missing = pc.is_in(texts, pa.array(["?", "<null>", *self.options.missing], texts.type))
        values = pd.Categorical(pc.if_else(missing, "", texts).to_numpy(zero_copy_only=False))
        if len({word.casefold() for word in values.categories}) < len(values.categories):
            self.raw.warnings.append(f"'{name}' has categories that differ in letter case alone; they stay apart")
        return values

    def _numbers(self, name: str, texts: pa.Array, required: bool) -> np.ndarray | None:
        if self.options.decimal == "." or (self.options.decimal is None and "," not in self._marks):
            with suppress(pa.ArrowInvalid):
                return numbers.as_floats(texts)
        bare, present = numbers.bare(texts), texts.is_valid().to_numpy(zero_copy_only=False)
        words = present & ~numbers.fits(bare, ".") & ~numbers.fits(bare, ",")
        if words.any() and not required and not _are_strays(texts, words, present):
            if words.sum() < present.sum() / 2:
                self.raw.warnings.append(f"'{name}' mixes numbers with words, and was read as categories")
            return None
        self._refuse_strays(name, texts, words, "numbers")
        decimal = self._decimal(name, texts, bare)
        self._refuse_strays(name, texts, present & ~numbers.fits(bare, decimal), f"numbers like 1{decimal}5")
        return numbers.parse(bare, decimal)

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the file's columns of numbers prove."""
        step = max(1, len(self.raw.cells) // SAMPLE)
        sample = self.raw.cells.take(np.arange(0, len(self.raw.cells), step))
        marks = set()
        for name in sample.column_names:
            if not is_numeric(sample[name]) and name not in self._categorical:
                bare = numbers.bare(as_texts(sample[name]))
                numeric = numbers.fits(bare, ".") | numbers.fits(bare, ",")
                marks |= numbers.marks_in(bare) if 2 * numeric.sum() > pc.sum(pc.not_equal(bare, "")).as_py() else set()
        return marks

    def _decimal(self, name: str, texts: pa.Array, bare: pa.Array) -> str:
        if self.options.decimal:
            return self.options.decimal
        if len(marks := numbers.marks_in(bare) or self._marks) == 1:
            if marks == {","} and "decimal commas" not in self.raw.reading:
                self.raw.reading.append("decimal commas")
            return next(iter(marks))
        for mark in ",.":
            if (row := pc.index(pc.match_substring(bare, mark), True).as_py()) >= 0 and (marks or mark == ","):
                raise InputError(
                    f"{self.raw.place(row)}: is the '{mark}' of '{texts[row]}' in '{name}' a decimal mark? "
                    f"Say which it is, with {option('decimal', repr(','))} or {option('decimal', repr('.'))}."
                )
        return "."

    def _dates(self, name: str, texts: pa.Array, known: str | None) -> tuple[str, np.ndarray] | None:
        series = pd.Series(texts.to_numpy(zero_copy_only=False), dtype=object)
        present = series.notna().to_numpy()
        given = [form for form in (self.options.dates, known) if form]
        guessed = [form for text in series.dropna().head(5) for form in dates.forms_of(text)]
        parsed = {form: self._days(series, form) for form in dict.fromkeys(given + guessed)}
        failed = {form: present & np.isnan(days) for form, days in parsed.items()}
        form = min(failed, key=lambda form: failed[form].sum(), default=None)
        if form is None or (not known and failed[form].sum() > present.sum() / 2):
            return None
        self._refuse_strays(name, texts, failed[form], "dates")
        for other, days in parsed.items():
            if form not in given and not failed[other].any() and (differs := present & (days != parsed[form])).any():
                row = int(differs.argmax())
                raise InputError(
                    f"{self.raw.place(row)}: '{texts[row]}' in '{name}' could be day first or month first. "
                    f"Say which, with {option('dates', repr(form))} or {option('dates', repr(other))}."
                )
        return form, parsed[form]

    def _days(self, texts: pd.Series, form: str) -> np.ndarray:
        try:
            return dates.as_days(texts, form)
        except ValueError as error:
            raise InputError(f"dates must be a format such as '%d/%m/%Y': {error}") from None

    def _refuse_strays(self, name: str, texts: pa.Array, stray: np.ndarray, expected: str) -> None:
        if stray.any():
            row = int(stray.argmax())
            word = repr(texts[row].as_py()[:60])
            raise InputError(
                f"{self.raw.place(row)}: '{name}' holds {expected}, but this is {word}. Correct it, or mark it "
                f"as missing with {option('missing', word)}, or read the column as categories with "
                f"{option('categorical', name)}."
            )

    def _finite(self, name: str, values: np.ndarray) -> np.ndarray:
        if (infinite := np.isinf(values)).any():
            place = self.raw.place(int(infinite.argmax()))
            raise InputError(f"{place}: '{name}' is infinite. Write a number, or leave the cell empty.")
        return values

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


def _are_strays(texts: pa.Array, words: np.ndarray, present: np.ndarray) -> bool:
    share = words.sum() / present.sum()
    return share < 0.1 or (share < 0.5 and len(texts.filter(words).unique()) <= FEW_WORDS)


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
