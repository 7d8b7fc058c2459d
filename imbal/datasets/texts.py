"""Labelled texts as a data set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from imbal.datasets.dataset import Dataset
from imbal.datasets.layout import Layout
from imbal.errors import InputError, counted
from imbal.features import Words


def text_dataset(
    texts: Sequence[str], labels: Sequence[str] | np.ndarray, column: str, drop_stop_words: bool, **rest: Any
) -> Dataset:
    """Empty texts are dropped and counted."""
    layout = Layout(columns=(column,), text=column, drop_stop_words=drop_stop_words)
    data = Dataset.labelled(Words.of(texts, drop_stop_words), labels, layout=layout, **rest)
    if not data.X.shape[1]:
        raise InputError(f"the texts in '{column}' hold no words. Name the right column with text.")
    filled = np.flatnonzero([bool(text.strip().strip("\ufeff")) for text in texts])
    if empty := len(texts) - len(filled):
        return data.take(filled).warning_of(f"left out {counted(empty, 'empty text')}")
    return data
