"""Texts: split into words once per corpus, then weighted once per training fold.

scikit-learn and rjieba are imported on use, so that reading a table does not wait for them.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

Weights = Literal["binary", "counts", "tfidf"]
CHINESE = re.compile(r"[\u3400-\u9fff]")
WORD = re.compile(r"\w\w+")
UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Thai, Lao, Burmese and Khmer
LETTERS_OF_A_WORD = 6  # in those scripts. A longer run of letters is mostly a phrase
JOINERS = "\u200c\u200d"
# For `bytes.translate`: a letter, digit or underscore in lower case, and a blank for any other character of ASCII.
LOWER_OR_BLANK = re.sub(rb"\W", b" ", bytes(range(256))).lower()


@cache
def _letter() -> str:
    """The pattern of a letter with its combining marks, which `\\w` does not match."""
    marks = "".join(chr(code) for code in range(0x300, 0x1F000) if unicodedata.category(chr(code)) in ("Mn", "Mc"))
    marks = re.sub("[\ufe00-\ufe0f]", "", marks)  # these only choose an emoji's style
    return rf"\w[{marks}{JOINERS}]*"


def _words_with_marks(text: str) -> Iterator[str]:
    """A phrase of a script without blanks also gives its pairs of letters, as it is seldom seen twice."""
    for word in re.findall(f"(?:{_letter()})+", unicodedata.normalize("NFC", text)):
        if len(word) > 1:
            yield word
        letters = re.findall(_letter(), word) if UNSPACED.search(word) else []
        if len(letters) > LETTERS_OF_A_WORD:
            yield from map("".join, pairwise(letters))


def split_words(text: str, marks_end_words: bool = False) -> list[str]:
    """Give a text's words in lower case.

    In Chinese, single characters and punctuation are kept: 不 and 好 carry the sentiment.
    """
    text = text.replace("\ufeff", "").lower()
    if CHINESE.search(text):
        import rjieba

        return [word for word in rjieba.cut(text) if word.strip()]
    return WORD.findall(text) if marks_end_words or text.isascii() else list(_words_with_marks(text))


def split_texts(texts: pa.LargeStringArray, marks_end_words: bool = False) -> tuple[pa.Array, np.ndarray]:
    """Give what `split_words` does for each text in turn, and the number of each word's text.

    The texts of ASCII are split all at once, which takes a tenth of the time.
    """
    _, starts, content = texts.buffers()
    lowered = pa.py_buffer(content.to_pybytes().translate(LOWER_OR_BLANK))
    spaced = pa.LargeStringArray.from_buffers(len(texts), starts, lowered, offset=texts.offset)
    is_ascii = pc.string_is_ascii(texts).to_numpy(zero_copy_only=False)
    others = [" ".join(split_words(text, marks_end_words)) for text in texts.filter(~is_ascii).to_pylist()]
    split = pc.ascii_split_whitespace(pc.replace_with_mask(spaced, ~is_ascii, pa.array(others, texts.type)))
    pieces = split.flatten()
    counts = np.diff(split.offsets)
    is_word = pc.binary_length(pieces).to_numpy() > is_ascii.repeat(counts)  # in ASCII, a word has two characters
    return pieces.filter(is_word), np.arange(len(texts)).repeat(counts)[is_word]


@dataclass(frozen=True)
class Words:
    """How often each text has each word. This only recodes the texts: nothing in it is fitted."""

    counts: sparse.csr_matrix
    words: np.ndarray  # sorted

    @classmethod
    def of(cls, texts: Iterable[str], drop_stop_words: bool, marks_end_words: bool = False) -> "Words":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

        dropped = ENGLISH_STOP_WORDS if drop_stop_words else frozenset()
        split = [[word for word in split_words(text, marks_end_words) if word not in dropped] for text in texts]
        if not any(split):
            return cls(sparse.csr_matrix((len(split), 0)), np.array([], object))
        counter = CountVectorizer(analyzer=list, dtype=np.float64)
        return cls(counter.fit_transform(split).sorted_indices(), counter.get_feature_names_out())

    @property
    def shape(self) -> tuple[int, int]:
        return self.counts.shape

    def __getitem__(self, rows: np.ndarray | slice) -> "Words":
        return Words(self.counts[rows], self.words)


@dataclass(frozen=True)
class TextEncoder:
    """Encodes texts with a feature for each word that a training text has."""

    weights: Weights
    vocabulary: list[str]
    idf: np.ndarray | None = None

    @classmethod
    def fitted(cls, X: Words, weights: Weights, row_weights: np.ndarray | None = None) -> "TextEncoder":
        counts_as = np.ones(X.shape[0]) if row_weights is None else row_weights
        texts_with = np.bincount(X.counts.indices, counts_as.repeat(np.diff(X.counts.indptr)), len(X.words))
        used = np.flatnonzero(texts_with)
        idf = np.log((counts_as.sum() + 1) / (texts_with[used] + 1.0)) + 1  # smoothed, as in scikit-learn
        return cls(weights, X.words[used].tolist(), idf if weights == "tfidf" else None)

    def transform(self, X: Words) -> sparse.csr_matrix:
        column = self._places_of(X.words)
        known = np.flatnonzero(column >= 0)
        of_known = X.counts[:, known]
        shape = (X.shape[0], len(self.vocabulary))
        counts = sparse.csr_matrix((of_known.data, column[known][of_known.indices], of_known.indptr), shape)
        if self.idf is not None and counts.nnz:
            from sklearn.preprocessing import normalize

            counts.data *= self.idf[counts.indices]
            return normalize(counts, copy=False)
        return counts.sign() if self.weights == "binary" else counts

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.vocabulary, dtype=object)

    def _places_of(self, words: np.ndarray) -> np.ndarray:
        return self._index.get_indexer(pd.Index(words, dtype=object))
