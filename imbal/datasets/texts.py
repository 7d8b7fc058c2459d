"""Labelled texts as a data set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from imbal.datasets.dataset import Dataset
from imbal.datasets.schema import Schema
from imbal.errors import InputError, counted
from imbal.features import Words


def text_dataset(texts: Sequence[str], labels: Sequence[str] | np.ndarray, schema: Schema, **rest: Any) -> Dataset:
    """Empty texts are dropped and counted."""
    data = Dataset.labelled(Words.of(texts, schema.drop_stop_words), labels, schema=schema, **rest)
    if not data.X.shape[1]:
        raise InputError(f"the texts in '{schema.text}' hold no words. Name the right column with text.")
    filled = np.flatnonzero([bool(text.strip().strip("\ufeff")) for text in texts])
    if empty := len(texts) - len(filled):
        return data.take(filled).with_warnings(f"left out {counted(empty, 'empty text')}")
    return data
