"""Columns of categories, each under one spelling."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from imbal.datasets.names import folded, label_key, one_spelling_each, usual_spelling
from imbal.datasets.readers.raw import Raw, distinct

MOST_REMEMBERED = 1000  # of a column's categories, for a model


def read_categories(raw: Raw, name: str, missing: Sequence[str], known: Sequence[str] = ()) -> pd.Categorical:
    """A gap is the category "". NA is none, because it may be a region. `known` are a model's categories."""
    written, numbers = distinct(raw.cells[name])
    spelled = _like_known(written, known) if known else _spellings(raw, name, written, numbers)
    gaps = {"?", "<null>", *map(usual_spelling, missing)}
    words = ["" if usual_spelling(word) in gaps else word for word in spelled]
    code_of = {word: code for code, word in enumerate(sorted(set(words)))}
    codes = np.array([code_of[word] for word in words])[numbers]
    dtype = _dtype_of_one(words[0]) if len(code_of) == 1 else pd.CategoricalDtype(list(code_of))
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def _spellings(raw: Raw, name: str, written: list[str], numbers: np.ndarray) -> list[str]:
    """What a header declares apart stays apart. A test file's categories are the first file's, where they can be."""
    if declared := raw.nominal.get(name):
        alike = Counter(map(usual_spelling, declared))
        return [text if alike[usual_spelling(text)] > 1 else usual_spelling(text) for text in written]
    # Texts are numbered as they first appear, so the first file's come first.
    own = written[: numbers[raw.file == 0].max(initial=-1) + 1]
    usual = one_spelling_each(own)
    if twins := [text for text, spelling in usual.items() if spelling != text and spelling in usual]:
        raw.warnings.append(f"read '{min(twins)}' in '{name}' as '{usual[min(twins)]}', which it also has")
    categories = set(usual.values())
    if len(set(map(label_key, categories))) < len(categories):
        raw.warnings.append(f"'{name}' has categories that differ only in case, spacing or a stop; they stay apart")
    return [*usual.values(), *_like_known(written[len(own) :], categories)]


def _like_known(written: Sequence[str], known: Collection[str]) -> list[str]:
    """Each text as it is known. One that is like several known ones is none of them."""
    if all(text in known for text in written):
        return list(written)
    exact, times = set(known), Counter(map(folded, known))
    alike = {folded(category): category for category in known if times[folded(category)] == 1}
    usual = [text if text in exact else usual_spelling(text) for text in written]
    return [text if text in exact else alike.get(folded(text), text) for text in usual]


def remembered(raw: Raw, name: str, column: pd.Categorical) -> list[str]:
    """The categories that new rows are matched to: the commonest, and then those that are only declared."""
    by_count = column.categories[np.argsort(-np.bincount(column.codes), kind="stable")].tolist()
    return list(dict.fromkeys([*by_count, *map(usual_spelling, raw.nominal.get(name, ()))]))[:MOST_REMEMBERED]


@lru_cache(maxsize=4096)
def _dtype_of_one(category: str) -> pd.CategoricalDtype:
    """Cached, because making these would be most of the time that a single row takes."""
    return pd.CategoricalDtype([category])
