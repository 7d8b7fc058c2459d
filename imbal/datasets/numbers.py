"""Numbers as people write them: 1,234.5 or 1.234,5, with a currency sign, or as a percentage."""

import re
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Among categories only "" and "?" are missing, because NA may be a region.
MISSING = ("", "?", "na", "n/a", "nan", "nat", "null", "<null>", "\\n", "none", "#n/a", "-", "--", "–", "—", ".")
GAPS = ("?", "NA", "N/A", "NaN", "nan", "NULL", "null")  # the usual spellings; Na may be a column of sodium
SIGNS = r"[$€£¥₹%'’\s\x{a0}\x{202f}\x{2009}]"


def _style(decimal: str, thousands: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}(\{thousands}\d{{2,3}})*\{thousands}\d{{3}})"
    return rf"^[+-]?({whole}(\{decimal}\d*)?|\{decimal}\d+)([eE][+-]?\d+)?$"


STYLES = {".": _style(".", ","), ",": _style(",", ".")}
FULL_WIDTH = r"^[ -~]*[！-～][ -~！-～]*$"  # as Chinese keyboards type them; not ² or ½, which would change value
LOOSE_NUMBER = re.compile(r"[-+−$€£¥₹(' .,]*\d(?:[\d.,'’]|\s(?=\d{3}))*(?:[eE][-+]?\d+)?[-$€£¥₹%)'\s]*")
FIRST_TRY = 1000
DATE_LIKE = r"^\d+\s+\d{1,2}(\s|$)"  # blanks inside a number stand before three digits


def bare(texts: pa.Array) -> pa.Array:
    """Without signs of currency and percent, and with a plain minus in front."""
    if pc.any(full_width := pc.match_substring_regex(texts, FULL_WIDTH)).as_py():
        texts = pc.if_else(full_width, pc.utf8_normalize(texts, "NFKC"), texts)
    stripped = pc.replace_substring(pc.replace_substring_regex(texts, SIGNS, ""), "−", "-")
    stripped = pc.replace_substring_regex(stripped, r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2")
    return pc.if_else(pc.match_substring_regex(texts, DATE_LIKE), texts, stripped)


def fits(texts: pa.Array, decimal: str) -> np.ndarray:
    """Which of the `bare` texts are numbers with this decimal mark."""
    return matching(texts, STYLES[decimal])


def marks_in(texts: pa.Array) -> set[str]:
    """The decimal marks that some `bare` text proves. 1,234 and 1.234 prove neither."""
    point, comma = fits(texts, "."), fits(texts, ",")
    return {mark for mark, proof in ((".", point & ~comma), (",", comma & ~point)) if proof.any()}


def may_prove_commas(texts: pa.Array) -> bool:
    """A quick test that spares most columns the slow one: only a comma or a second point can be proof."""
    return bool(pc.any(pc.match_substring_regex(texts, "[,，]|[.．].*[.．]")).as_py())


def parse(texts: pa.Array, decimal: str) -> np.ndarray:
    """`bare` texts that all fit the decimal mark."""
    digits = pc.replace_substring(texts, "," if decimal == "." else ".", "")
    return _as_floats(pc.replace_substring(digits, ",", "."))


def _as_floats(values: pa.Array) -> np.ndarray:
    floats = values if values.type == pa.float64() else pc.cast(values, pa.float64(), safe=False)
    return floats.to_numpy(zero_copy_only=False)


def plain(cells: pa.Array) -> np.ndarray | None:
    """None unless every cell is null or a number in its plainest form."""
    try:
        if len(cells) > FIRST_TRY:  # Arrow is slow to fail, as it goes on after the first error
            _as_floats(cells[:FIRST_TRY])
        return _as_floats(cells)
    except pa.ArrowInvalid:
        return None


def as_text(number: float | Decimal) -> str:
    text = str(number).removesuffix(".0")
    # A fourth digit keeps the number 1.234 from being taken for a text with a thousands mark.
    return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def is_number(text: str) -> bool:
    """A quick test for single cells, where the decimal mark does not matter."""
    return LOOSE_NUMBER.fullmatch(text) is not None
