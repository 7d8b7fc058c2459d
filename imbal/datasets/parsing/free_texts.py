"""Columns of free text beside other columns: how they are told from categories and ids, and how they are held."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets.readers.file_cells import Cells, as_texts, is_numeric
from imbal.features.text import CHINESE

ROWS_LOOKED_AT = 2000
FEWEST_TEXTS = 20
LEAST_WORDS = 2.5  # on average. A name has two
LEAST_SHARE_DIFFERENT = 0.5
MANY_WORDS = 8  # such texts may repeat, since no category has so long a name
CHINESE_CHARACTERS_PER_WORD = 2


def is_free_text(cells: Cells) -> bool:
    """Whether the cells have several words each, and are too varied to be categories."""
    if is_numeric(cells):
        return False
    sample = [text for text in as_texts(cells[:: 1 + len(cells) // ROWS_LOOKED_AT]).to_pylist() if text]
    different = set(sample)
    if len(different) < FEWEST_TEXTS:
        return False
    words = np.mean([_count_words(text) for text in different])
    if words < LEAST_WORDS or words >= MANY_WORDS:
        return bool(words >= MANY_WORDS)
    texts = as_texts(cells)
    filled = texts.filter(pc.not_equal(texts, ""))
    return pc.count_distinct(filled).as_py() > LEAST_SHARE_DIFFERENT * len(filled)


def _count_words(text: str) -> float:
    others, chinese_characters = CHINESE.subn(" ", text)
    words = sum(any(character.isalpha() for character in word) for word in others.split())
    return words + chinese_characters / CHINESE_CHARACTERS_PER_WORD


def read_free_text(cells: Cells, gaps: set[str]) -> pd.Categorical:
    """Hold each different text once, as it is written. A text among the `gaps` becomes the empty one."""
    texts = as_texts(cells)
    encoded = pc.if_else(pc.is_in(texts, pa.array(gaps, texts.type)), "", texts).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    different = pd.Index(encoded.dictionary.take(order).to_pandas())
    return pd.Categorical.from_codes(order.argsort()[encoded.indices.to_numpy()], different, validate=False)
