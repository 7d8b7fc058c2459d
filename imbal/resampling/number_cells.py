"""New numbers, written as a column's others are: in its type, and with its decimals and its decimal mark."""

import numpy as np
import pandas as pd

PLAIN_NUMBER = r"-?(0|[1-9]\d*|)([.,]\d+)?([eE][-+]?\d+)?"
MOST_DECIMALS = 12  # beyond which a column is not rounded at all


def as_cells(numbers: np.ndarray, examples: pd.Series, values: np.ndarray) -> pd.Series | None:
    """Write numbers like the examples, which stand for these values. None if those have units, groups or the like."""
    decimals = next((count for count in range(MOST_DECIMALS + 1) if (values.round(count) == values).all()), None)
    rounded = (numbers if decimals is None else numbers.round(decimals)) + 0.0  # which turns -0 into 0
    if examples.dtype.kind in "iuf":
        return pd.Series(rounded, name=examples.name).astype(examples.dtype)
    if pd.api.types.infer_dtype(examples) in ("integer", "floating", "mixed-integer-float"):
        return pd.Series(rounded.astype(int) if decimals == 0 else rounded, name=examples.name, dtype=object)
    if pd.api.types.infer_dtype(examples) != "string":
        return None
    texts = examples.astype(object).str.strip()
    with_points = texts.str.replace(",", ".")
    if not texts.str.fullmatch(PLAIN_NUMBER).all() or not np.allclose(with_points.astype(float), values, atol=0):
        return None
    widths = with_points.str.partition(".")[2].str.len().unique()
    if len(widths) == 1 and not texts.str.contains("e", case=False).any():
        written = [f"{number:.{widths[0]}f}" for number in rounded]
    else:
        written = [np.format_float_positional(number, trim="-") for number in rounded]
    mark = "," if texts.str.contains(",").any() else "."
    return pd.Series([text.replace(".", mark) for text in written], name=examples.name, dtype=examples.dtype)
