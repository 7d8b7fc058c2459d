"""Numbers as people write them: 1,234.5 or 1.234,5, with a currency or a unit, or as a percentage."""

import re
from collections.abc import Callable
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.arrays.matrices import are_whole
from imbal.datasets.names import TRUTH_VALUES
from imbal.datasets.parsing.unparsed_column import UnparsedColumn, matching
from imbal.datasets.schema import Notation
from imbal.messages.notes import Recurring
from imbal.messages.questions import Answer

# What is missing among numbers and dates, in lower case.
MISSING = (
    *("", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "<null>", r"\n", "none"),
    *("-", "--", "–", "—", "."),
)
GAPS = ("?", "NA", "N/A", "NaN", "nan", "NULL", "null")  # the usual spellings; Na may be a column of sodium

PROBE_ROWS = 1000  # rows that spare most columns a test of all their rows
FIRST_ROWS = 4  # that settle most columns sooner than Arrow compiles a pattern
FEW_WORDS = 3  # so many different words among numbers are strays; more make a column of codes
FEW_NUMBERS = 32  # so many different numbers may be codes; more are amounts
OTHER_MARK = {".": ",", ",": "."}

CURRENCY = (
    r"(?:[A-Z]{0,3}[$¢-¥₠-₿฿＄￠￡￥￦]|[元円원]|Rs\.?|Rp\.?|kr\.?|S/|zł|Kč|Ft|руб\.?|"
    "USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|HKD|SGD|KRW|BRL|MXN|ZAR|SEK|NOK|DKK|PLN|CZK|RUB)"
)
SIGN = rf"(?:{CURRENCY}|[%％])"
SPACING = "[\\s'’\u00a0\u202f\u2009]"  # these may stand between thousands
NO_THOUSANDS = rf"\d{SPACING}+(\d{{1,2}}(\D|$)|\d{{4}})"  # as in the height 5'11, or the date 13 09 2023
FULL_WIDTH = r"^[ -~]*[！-～][ -~！-～]*$"  # as Chinese keyboards type them; not ² or ½, which would change value
EITHER_MARK = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"  # 1,234 is a thousand and more, or one and a bit
WITH_UNIT = r"^[-+−]?[\d.,]*\d ?(?P<unit>[\pL°][\pL/²³]*)$"
BOUND = r"^([<>]=?|[≤≥]) ?\d|\d ?\+$"  # as in >20 and 65+
WITH_LETTER = r"^\d+[A-Za-z]$"  # as in the stage 3a and the plan 7p
LOOSE_NUMBER = re.compile(
    rf"(?:[-+−(' .,]|{CURRENCY})*\d(?:[\d.,]|{SPACING}(?=\d{{3}}))*(?:[eE][-+]?\d+)?(?:[-)'\s]|{SIGN})*"
)


def _pattern_of_numbers(decimal: str) -> str:
    thousands = OTHER_MARK[decimal]
    whole = rf"(\d+|[1-9]\d{{0,2}}(\{thousands}\d{{2,3}})*\{thousands}\d{{3}})"  # India groups by two
    return rf"^[+-]?({whole}(\{decimal}\d*)?|\{decimal}\d+)([eE][+-]?\d+)?$"


NUMBERS_WITH = {decimal: _pattern_of_numbers(decimal) for decimal in ".,"}


def is_number(text: str) -> bool:
    """Whether one cell looks like a number, with either decimal mark."""
    return LOOSE_NUMBER.fullmatch(text) is not None


def is_currency(unit: str) -> bool:
    return re.fullmatch(CURRENCY, unit) is not None


def currencies_in(texts: pa.Array) -> list[str]:
    with_signs = texts.filter(matching(texts, r"[^\d.,-]"))  # spares plain numbers the slow search
    return _extracted(pc.utf8_normalize(with_signs, "NFKC"), f"(?P<unit>{CURRENCY})")


def as_text(number: float | Decimal) -> str:
    """Write a number so that it can be read back in one way only."""
    text = str(number).removesuffix(".0")
    # A fourth digit keeps the number 1.234 from being taken for a text with a thousands mark.
    return text + "0" if re.match(EITHER_MARK, text) else text


def parse_plain(cells: pa.Array) -> np.ndarray | None:
    """The values, if every cell is null, is typed as a number, or is written as a program would write one."""
    if pa.types.is_temporal(cells.type):
        return None
    if pa.types.is_decimal(cells.type):
        cells = cells.cast(pa.string())  # Arrow's direct cast misses the nearest float
    try:
        if len(cells) > 10 * PROBE_ROWS:  # Arrow is slow to fail, as it goes on after the first error
            _as_floats(cells[:PROBE_ROWS])
        return _as_floats(cells)
    except pa.ArrowInvalid:
        return None


def parse_plain_with_gaps(cells: pa.Array) -> np.ndarray | None:
    """As `parse_plain`, but the usual spellings of a gap are allowed, and become NaN."""
    values = parse_plain(cells)
    if values is None:
        values = parse_plain(pc.if_else(pc.is_in(cells, pa.array(["", *GAPS])), None, cells))
    return values


def normalised(texts: pa.Array) -> pa.Array:
    """The texts without spacing and signs of currency and percent, and with a plain minus in front."""
    full_width = pc.match_substring_regex(texts, FULL_WIDTH)
    if pc.any(full_width).as_py():
        texts = pc.if_else(full_width, pc.utf8_normalize(texts, "NFKC"), texts)
    stripped = pc.replace_substring(texts, "−", "-")
    for pattern, replacement in (
        (SPACING, ""),
        (rf"^{CURRENCY}[-–—]+$|^[-–—]+{CURRENCY}$", "0"),  # as accountants write it
        (rf"^([-+(]?){SIGN}|{SIGN}([-)]?)$", r"\1\2"),
        (r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2"),
    ):
        stripped = pc.replace_substring_regex(stripped, pattern, replacement)
    return pc.if_else(pc.match_substring_regex(texts, NO_THOUSANDS), texts, stripped)


def match_decimal_mark(texts: pa.Array, decimal: str) -> np.ndarray:
    """Which of the `normalised` texts are numbers with this decimal mark."""
    return matching(texts, NUMBERS_WITH[decimal])


def proven_decimal_marks(texts: pa.Array) -> set[str]:
    """The decimal marks that some `normalised` text proves. 1,234 and 1.234 prove neither."""
    fitting = {mark: match_decimal_mark(texts, mark) for mark in ".,"}
    return {mark for mark, other in OTHER_MARK.items() if (fitting[mark] & ~fitting[other]).any()}


def may_group_thousands(texts: pa.Array) -> bool:
    """Whether the texts have points, and each of them could be a thousands mark, as in 2.900."""
    first = texts[:FIRST_ROWS].to_pylist()
    if any(text and "." in text and not re.match(EITHER_MARK, text) for text in first):
        return False
    for part in (texts[:PROBE_ROWS], texts):
        with_points = part.filter(pc.match_substring(part, "."))
        if len(with_points) and not matching(with_points, EITHER_MARK).all():
            return False
    return len(with_points) > 0


def parse(texts: pa.Array, decimal: str) -> np.ndarray:
    """The values of `normalised` texts that all fit the decimal mark."""
    digits = pc.replace_substring(texts, OTHER_MARK[decimal], "")
    return _as_floats(pc.replace_substring(digits, ",", "."))


def _as_floats(values: pa.Array) -> np.ndarray:
    floats = values if values.type == pa.float64() else pc.cast(values, pa.float64(), safe=False)
    return floats.to_numpy(zero_copy_only=False)


class NumberReader:
    """Reads one file's columns of numbers, and records how each is written.

    Parameters
    ----------
    decimal
        The mark that the user gave.
    separator
        The file's, or "" if it has none.
    trained
        How a model's training file was written. It is None in training.
    proofs
        Gives the decimal marks that each of the file's columns proves. It is slow, and is called only in doubt.
    warnings
        The list to add warnings to.
    """

    def __init__(
        self,
        decimal: str | None,
        separator: str,
        trained: Notation | None,
        proofs: Callable[[], dict[str, set[str]]],
        warnings: list[str],
    ) -> None:
        self._decimal = decimal
        self._separator = separator
        self._trained = trained or Notation(separator=separator)
        self._proofs = proofs
        self._warnings = warnings
        self.decimal_marks: dict[str, str] = {}
        self.thousands_marks: dict[str, str] = {}
        self.units: dict[str, str] = {}
        self.percentages: list[str] = []

    def read_plain(self, name: str, cells: pa.Array) -> np.ndarray | None:
        """The values of a column that has only plain numbers, and no mark in doubt. Most columns are such."""
        values = parse_plain(cells)
        if values is None:
            return None
        is_text = pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)
        expects_commas = self._decimal == "," or self._trained.thousands_marks.get(name) == "."
        if is_text and (expects_commas or may_group_thousands(cells)):
            return None
        if not are_whole(values):
            self.decimal_marks[name] = "."
        return values

    def read(self, column: UnparsedColumn) -> np.ndarray | None:
        """Each row's value, or None if the column holds something else."""
        values = self.read_plain(column.name, column.texts)
        if values is None:
            values = self._read_as_people_write(column)
        return None if values is None else values[column.codes]

    def _read_as_people_write(self, column: UnparsedColumn) -> np.ndarray | None:
        unit = self._trained.units.get(column.name, "") if column.is_trained else _shared_unit(column)
        texts = column.texts
        if unit:
            texts = pc.replace_substring_regex(texts, rf"(\d) ?{re.escape(unit)}$", r"\1")
        texts = normalised(texts)
        if column.name in self._trained.flags:
            texts = _truth_as_digits(texts)
        words = column.present & ~match_decimal_mark(texts, ".") & ~match_decimal_mark(texts, ",")
        if words.any() and not column.is_trained and not _are_strays(column, words):
            if _is_mostly_numbers(column, words) and not _is_scale(column, words):
                self._warnings.append(f"'{column.name}' mixes numbers with words, and was read as categories")
            return None
        column.ask_about_strays(words, f"numbers in {unit}" if unit else "numbers")

        decimal = self._decimal or self._find_decimal_mark(column, texts)
        is_readable = match_decimal_mark(texts, decimal or ".")
        if decimal:
            column.ask_about_strays(column.present & ~words & ~is_readable, f"numbers like 1{decimal}5")
        decimal = decimal or "."
        texts = pc.if_else(is_readable, texts, None)
        self._record_marks(column.name, texts, decimal)
        self._record_unit(column, unit)
        return self._as_shares(column, parse(texts, decimal))

    def _find_decimal_mark(self, column: UnparsedColumn, texts: pa.Array) -> str | None:
        """The mark of training, or else the one that the file proves. Where there is neither, ask, and give None."""
        proven = proven_decimal_marks(texts)
        in_doubt = matching(texts, EITHER_MARK)
        if len(proven) == 1 and not in_doubt.any():
            return proven.pop()
        if not proven and not in_doubt.any():
            return "."

        if len(proven) > 1:
            decimal = None
            in_doubt = matching(texts, r",|\..*\.")
        else:
            mark = "," if matching(texts.filter(in_doubt), ",").any() else "."
            decimal = self._trained_decimal_mark(column.name, mark)
            if decimal is None:
                decimal = proven.pop() if proven else self._files_decimal_mark(texts, mark)
            elif proven != {decimal} and (proven or self._contradicts_training()):
                decimal = None
        if decimal is None:
            comma = Answer("the decimal mark is a comma", {"decimal": ","})
            point = Answer("it is a point", {"decimal": "."})
            column.ask(in_doubt, "may have a decimal mark or a thousands mark", comma, point)
        return decimal

    def _trained_decimal_mark(self, name: str, mark: str) -> str | None:
        """The decimal mark, if training showed what `mark` means in this column, in a file like this one."""
        if self._separator and self._separator != self._trained.separator:
            return None
        if self._trained.decimal_marks.get(name) == mark:
            return mark
        if self._trained.thousands_marks.get(name) == mark:
            return OTHER_MARK[mark]
        return None

    def _contradicts_training(self) -> bool:
        """Whether some column proves another decimal mark than it had in training."""
        known = {name: OTHER_MARK[mark] for name, mark in self._trained.thousands_marks.items()}
        known |= self._trained.decimal_marks
        return any(marks - {known[name]} for name, marks in self._proofs().items() if name in known)

    def _files_decimal_mark(self, texts: pa.Array, mark: str) -> str | None:
        """The decimal mark of a column that proves none itself, as far as the rest of the file shows it."""
        proven = set().union(*self._proofs().values())
        if proven == {","}:
            # Another column's commas may be lists, such as 1,2. They are too little to make 9.691 a whole number,
            # or to count in a file that commas separate.
            return "," if mark == "," and self._separator != "," else None
        if mark == ",":
            return "." if proven == {"."} else None
        if "," in proven or (not proven and self._trained.decimal_commas):
            return None
        suggests_thousands = _has_padded_and_whole(texts) or (not proven and self._separator == ";")
        return None if suggests_thousands and not self._trained.assumes_decimal_points else "."

    def _record_marks(self, name: str, texts: pa.Array, decimal: str) -> None:
        if matching(texts, re.escape(decimal)).any():
            self.decimal_marks[name] = decimal
        if matching(texts, re.escape(OTHER_MARK[decimal])).any():
            self.thousands_marks[name] = OTHER_MARK[decimal]

    def _record_unit(self, column: UnparsedColumn, unit: str) -> None:
        """Amounts are never converted, so a second currency gets a warning."""
        currencies = currencies_in(column.texts)
        has_unit = unit and matching(column.texts, f"{re.escape(unit)}$").any()
        units = [unit] if has_unit and not currencies else currencies
        if len(units) == 1:
            self.units[column.name] = units[0]
        elif units:
            self._warnings.append(f"'{column.name}' has amounts in {units[0]} and in {units[1]}, and none is converted")

    def _as_shares(self, column: UnparsedColumn, values: np.ndarray) -> np.ndarray:
        """12% is 0.12, as in a spreadsheet."""
        is_percent = matching(column.texts, "[%％]")
        if not is_percent.any():
            return values
        self.percentages.append(column.name)
        lacks_sign = ~is_percent & (np.abs(values) > 1)
        if lacks_sign.any():
            place = column.place(column.first_row(lacks_sign))
            text = f"'{column.name}' has percentages, read as shares of 1, but no % sign at {place}"
            self._warnings.append(Recurring(text, topic=(column.name, "%")))
        return np.where(is_percent, values / 100, values)

    @property
    def has_decimal_commas(self) -> bool:
        return self._decimal == "," or "," in self.decimal_marks.values() or "." in self.thousands_marks.values()


def _has_padded_and_whole(texts: pa.Array) -> bool:
    """Whether 2.900 stands beside 950. A program that pads decimals with zeros would have written 950.000."""
    return bool(matching(texts, r"\.\d\d0$").any() and matching(texts, r"^[+-]?[1-9]\d{0,2}$").any())


def _extracted(texts: pa.Array, pattern: str) -> list[str]:
    """The different matches of the pattern's one group."""
    matches = pc.extract_regex(texts, pattern).drop_null()
    return matches.field(0).unique().to_pylist()


def _shared_unit(column: UnparsedColumn) -> str:
    """The word, such as kg, that follows every one of many amounts. Few, as in 3G and 4G, are categories."""
    texts = column.texts.drop_null()
    if len(texts) <= FEW_NUMBERS or not matching(texts, WITH_UNIT).all():
        return ""
    units = _extracted(texts, WITH_UNIT)
    return units[0] if len(units) == 1 else ""


def _truth_as_digits(texts: pa.Array) -> pa.Array:
    digits = [text and TRUTH_VALUES.get(text.lower(), text) for text in texts.to_pylist()]
    return pa.array(digits, texts.type)


def _are_strays(column: UnparsedColumn, words: np.ndarray) -> bool:
    """Whether the words stand in a column of numbers, and not in one of codes."""
    if column.is_in_first_file(column.present) and not column.is_in_first_file(words):
        return True
    if _is_scale(column, words):
        return False
    if column.count_rows(words) < 0.1 * column.count_rows(column.present):
        return True
    return _is_mostly_numbers(column, words) and words.sum() <= FEW_WORDS


def _is_mostly_numbers(column: UnparsedColumn, words: np.ndarray) -> bool:
    numbers = column.present & ~words
    return column.count_rows(numbers) > column.count_rows(words) or numbers.sum() > FEW_NUMBERS


def _is_scale(column: UnparsedColumn, words: np.ndarray) -> bool:
    """Whether these are the few answers of a form, such as <1, 1, 2 and >2, or 1, 2, 3a and 3b."""
    numbers = column.present & ~words
    if numbers.sum() > FEW_NUMBERS:
        return False
    recurs = np.bincount(column.codes, minlength=len(words)) > 1  # unlike a slip of the finger
    is_level = matching(column.texts, BOUND) | (matching(column.texts, WITH_LETTER) & recurs)
    return bool((words & is_level).any())
