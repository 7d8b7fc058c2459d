"""Columns of categories, each under one spelling."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from imbal.datasets.names import usual_spelling
from imbal.datasets.readers.raw import Raw, as_texts


def read_categories(raw: Raw, name: str, missing: Sequence[str]) -> pd.Categorical:
    """A gap is the category "". NA is none, because it may be a region."""
    encoded = as_texts(raw.cells[name]).dictionary_encode()
    usual = {written: usual_spelling(written) for written in encoded.dictionary.to_pylist()}
    if twins := [written for written, spelling in usual.items() if spelling != written and spelling in usual]:
        raw.warnings.append(f"read '{min(twins)}' in '{name}' as '{usual[min(twins)]}', which it also has")
    gaps = {"?", "<null>", *map(usual_spelling, missing)}
    words = ["" if spelling in gaps else spelling for spelling in usual.values()]
    code_of = {word: code for code, word in enumerate(sorted(set(words)))}
    if len({word.casefold() for word in code_of}) < len(code_of):
        raw.warnings.append(f"'{name}' has categories that differ in letter case alone; they stay apart")
    codes = np.array([code_of[word] for word in words])[encoded.indices.to_numpy()]
    dtype = _dtype_of_one(words[0]) if len(code_of) == 1 else pd.CategoricalDtype(list(code_of))
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


@lru_cache(maxsize=4096)
def _dtype_of_one(category: str) -> pd.CategoricalDtype:
    """Cached, because making these would be most of the time that a single row takes."""
    return pd.CategoricalDtype([category])
