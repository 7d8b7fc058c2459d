"""Columns of numbers, and the decimal mark that a file uses."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.advising import option
from imbal.datasets import numbers
from imbal.datasets.columns.strays import refuse_strays
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.raw import Cells, Raw, as_texts, is_numeric
from imbal.errors import InputError
from imbal.features.tabular import MOST_CATEGORIES

SAMPLE = 2000
FEW_WORDS = 3  # so many different words among numbers are strays; more make a column of codes
DECIMAL_COMMAS = "decimal commas"


class NumberReader:
    def __init__(self, raw: Raw, options: FileOptions, categorical: Collection[str], after_commas: bool) -> None:
        self.raw, self.options, self._categorical, self._after_commas = raw, options, categorical, after_commas
        self.percentages: list[str] = []  # the columns read so far that have % signs

    def plain(self, cells: Cells) -> np.ndarray | None:
        """The values, if they are typed as numbers or written as a program would write them."""
        mark = self.options.decimal
        if is_numeric(cells) or mark == "." or not (mark or self._after_commas or self._proves_commas):
            return numbers.plain(cells)
        return None

    def read(self, name: str, texts: pa.Array, required: bool) -> np.ndarray | None:
        """None if the column holds something else, unless numbers are `required`."""
        if (values := self.plain(texts)) is not None:
            return values
        bare, present = numbers.bare(texts), texts.is_valid().to_numpy(zero_copy_only=False)
        words = present & ~numbers.fits(bare, ".") & ~numbers.fits(bare, ",")
        if words.any() and not required and not _are_strays(texts, words, present, self.raw.file == 0):
            if words.sum() < present.sum() / 2 or len(texts.filter(present & ~words).unique()) > MOST_CATEGORIES:
                self.raw.warnings.append(f"'{name}' mixes numbers with words, and was read as categories")
            return None
        refuse_strays(self.raw, name, texts, words, "numbers", required)
        decimal = self._decimal(name, texts, bare)
        refuse_strays(
            self.raw, name, texts, present & ~numbers.fits(bare, decimal), f"numbers like 1{decimal}5", required
        )
        return self._as_shares(name, numbers.parse(bare, decimal), numbers.matching(texts, "[%％]"))

    def _as_shares(self, name: str, values: np.ndarray, percent: np.ndarray) -> np.ndarray:
        """12% is 0.12, as in a spreadsheet."""
        if not percent.any():
            return values
        self.percentages.append(name)
        if (large := ~percent & (np.abs(values) > 1)).any():
            place = self.raw.place(int(large.argmax()))
            self.raw.warnings.append(f"'{name}' has percentages, read as shares of 1, but no % sign at {place}")
        return np.where(percent, values / 100, values)

    @cached_property
    def _samples(self) -> list[pa.Array]:
        """Some rows of each column that may hold numbers as texts."""
        cells = self.raw.cells
        step = len(cells) // SAMPLE
        named = zip(cells.column_names, cells.columns, strict=True)
        columns = [column for name, column in named if not is_numeric(column) and name not in self._categorical]
        return [as_texts(column[::step] if step > 1 else column) for column in columns]

    @cached_property
    def _proves_commas(self) -> bool:
        return bool(self._samples) and numbers.may_prove_commas(pa.chunked_array(self._samples)) and "," in self._marks

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the file's columns of numbers prove."""
        marks = set()
        for bare in map(numbers.bare, self._samples):
            numeric = numbers.fits(bare, ".") | numbers.fits(bare, ",")
            if 2 * numeric.sum() > pc.sum(pc.not_equal(bare, "")).as_py():
                marks |= numbers.marks_in(bare)
        return marks

    def _decimal(self, name: str, texts: pa.Array, bare: pa.Array) -> str:
        if self.options.decimal:
            return self.options.decimal
        own = numbers.marks_in(bare)
        first = {mark: pc.index(pc.match_substring(bare, mark), True).as_py() for mark in ",."}
        # Another column's commas may be lists, such as 1,2. They are too little to make 9.691 a whole number.
        if len(marks := own or self._marks) == 1 and (own or marks == {"."} or first["."] < 0):
            if marks == {","} and DECIMAL_COMMAS not in self.raw.reading:
                self.raw.reading.append(DECIMAL_COMMAS)
            return next(iter(marks))
        for mark, row in first.items():
            if row >= 0 and (marks or mark == "," or self._after_commas):
                raise InputError(
                    f"{self.raw.place(row)}: is the '{mark}' of '{texts[row]}' in '{name}' a decimal mark? "
                    f"Say which it is, with {option('decimal', ',')} or {option('decimal', '.')}."
                )
        return "."

    @property
    def has_decimal_commas(self) -> bool:
        return self.options.decimal == "," or DECIMAL_COMMAS in self.raw.reading

    def checked(self, name: str, values: np.ndarray) -> np.ndarray:
        """Finite, and without the numbers that mean missing, however the file spells them."""
        for word in self.options.missing:
            with suppress(ValueError):
                values = np.where(values == float(word), np.nan, values)
        if (infinite := np.isinf(values)).any():
            place = self.raw.place(int(infinite.argmax()))
            raise InputError(f"{place}: '{name}' is infinite. Write a number, or leave the cell empty.")
        return values


def _are_strays(texts: pa.Array, words: np.ndarray, present: np.ndarray, main_file: np.ndarray) -> bool:
    """Whether the words stand in a column of numbers, and not in one of codes."""
    share = words.sum() / present.sum()
    if share < 0.1 or (present[main_file].any() and not words[main_file].any()):
        return True
    mostly_numbers = share < 0.5 or len(texts.filter(present & ~words).unique()) > MOST_CATEGORIES
    return mostly_numbers and len(texts.filter(words).unique()) <= FEW_WORDS
