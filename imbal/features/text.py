"""Texts: split into words once per corpus, then weighted once per training fold.

scikit-learn and rjieba are imported on use, so that reading a table does not wait for them.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

Weights = Literal["binary", "counts", "tfidf"]
CHINESE = re.compile(r"[\u3400-\u9fff]")
WORD = re.compile(r"\w\w+")


def split_words(text: str) -> list[str]:
    """Give a text's words in lower case.

    In Chinese, single characters and punctuation are kept: 不 and 好 carry the sentiment.
    """
    text = text.replace("\ufeff", "").lower()
    if CHINESE.search(text):
        import rjieba

        return [word for word in rjieba.cut(text) if word.strip()]
    return WORD.findall(text)


@dataclass(frozen=True)
class Words:
    """How often each text has each word. This only recodes the texts: nothing in it is fitted."""

    counts: sparse.csr_matrix
    words: np.ndarray  # sorted

    @classmethod
    def of(cls, texts: Iterable[str], drop_stop_words: bool) -> "Words":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

        dropped = ENGLISH_STOP_WORDS if drop_stop_words else frozenset()
        split = [[word for word in split_words(text) if word not in dropped] for text in texts]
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

    def knows(self, words: np.ndarray) -> np.ndarray:
        """Say for each word whether it is in the vocabulary."""
        return self._places_of(words) >= 0

    def transform(self, X: Words) -> sparse.csr_matrix:
        counts = self._counts(X)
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

    def _counts(self, X: Words) -> sparse.csr_matrix:
        """The counts of the vocabulary's words, in its order."""
        column = self._places_of(X.words)
        known = np.flatnonzero(column >= 0)
        counts = X.counts[:, known]
        shape = (X.shape[0], len(self.vocabulary))
        return sparse.csr_matrix((counts.data, column[known][counts.indices], counts.indptr), shape)
