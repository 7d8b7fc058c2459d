"""Free text beside other columns, as a score of its words and of its pairs of adjacent words, and as its length."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from imbal.arrays.matrices import batches
from imbal.features.cross_fitting import MOST_ROWS_REGRESSED, Regression, TrainingLabels, cross_fitted_regression
from imbal.features.derived import Columns, Derived, FittedFeatures
from imbal.features.rare import is_rare
from imbal.features.text import split_texts

MOST_TERMS = 200_000  # words, and as many pairs
TEXTS_AT_ONCE = 4000
C = 4.0


class _Tokens(NamedTuple):
    """Texts as one long row of words."""

    words: pa.Array  # the different ones
    numbers: np.ndarray  # of the word at each position
    texts: np.ndarray  # the text that each position is in
    text_count: int

    @classmethod
    def of(cls, texts: pa.Array, marks_end_words: bool = False) -> "_Tokens":
        words, text_of_word = split_texts(texts, marks_end_words)
        encoded = words.dictionary_encode()
        return cls(encoded.dictionary, encoded.indices.to_numpy(), text_of_word, len(texts))

    @property
    def log_lengths(self) -> np.ndarray:
        return np.log1p(np.bincount(self.texts, minlength=self.text_count))


@dataclass(frozen=True)
class Vocabulary:
    """The terms of a column of texts: its words, and then its pairs of adjacent words."""

    words: list[str]
    pairs: np.ndarray  # sorted: the first word's number times the count of words, plus the second's
    idf: np.ndarray

    @classmethod
    def fitted(cls, tokens: _Tokens, support: np.ndarray, drops_rare: bool) -> "Vocabulary":
        """`support` is that of all the rows that have each text."""
        kept, support_of_words = _common_terms(tokens.texts, tokens.numbers, support, drops_rare)
        # In the order of their first use, the words would spell out the first texts.
        order = pc.sort_indices(tokens.words.take(kept)).to_numpy()
        of_words = cls(tokens.words.take(kept[order]).to_pylist(), np.empty(0, int), np.empty(0))
        used = of_words._pairs_in(of_words._numbers_in(tokens), tokens.texts)
        pairs, support_of_pairs = _common_terms(*used, support, drops_rare)
        idf = np.log((support.sum() + 1) / (np.append(support_of_words[order], support_of_pairs) + 1)) + 1
        return cls(of_words.words, pairs, idf)

    def terms(self, tokens: _Tokens) -> sparse.csr_matrix:
        """Give texts × terms, with the idf of each term that a text has, and with rows of length 1."""
        numbers = self._numbers_in(tokens)
        texts_of_pairs, pairs = self._pairs_in(numbers, tokens.texts)
        places = self._pair_index.get_indexer(pairs)
        is_word = numbers >= 0
        is_pair = places >= 0
        width = len(self.idf)
        of_words = tokens.texts[is_word] * width + numbers[is_word]
        of_pairs = texts_of_pairs[is_pair] * width + len(self.words) + places[is_pair]
        cells = np.sort(np.append(of_words, of_pairs))
        cells = cells[np.diff(cells, prepend=-1) > 0]  # each once
        texts = cells // width
        terms = cells - texts * width
        weights = self.idf[terms]
        weights /= np.sqrt(np.bincount(texts, weights**2))[texts]
        starts = texts.searchsorted(np.arange(tokens.text_count + 1))
        return sparse.csr_matrix((weights, terms, starts), (tokens.text_count, width))

    def _numbers_in(self, tokens: _Tokens) -> np.ndarray:
        numbers = pc.index_in(tokens.words, self._word_array).fill_null(-1)
        return numbers.to_numpy().astype(np.int64)[tokens.numbers]

    def _pairs_in(self, numbers: np.ndarray, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the text and the code of each pair of known words, from each word's number and text."""
        is_pair = (numbers[:-1] >= 0) & (numbers[1:] >= 0) & (texts[:-1] == texts[1:])
        return texts[1:][is_pair], (numbers[:-1] * len(self.words) + numbers[1:])[is_pair]

    @cached_property
    def _pair_index(self) -> pd.Index:
        return pd.Index(self.pairs)

    @cached_property
    def _word_array(self) -> pa.Array:
        return pa.array(self.words, pa.large_string())


def _common_terms(
    texts: np.ndarray, terms: np.ndarray, support: np.ndarray, drops_rare: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Give the terms that enough rows have, sorted, and those rows' support. A term of one row is of no use."""
    codes, distinct = pd.factorize(terms, sort=True)
    has_term = sparse.csr_matrix((np.ones(len(codes), bool), (texts, codes)), (len(support), len(distinct)))
    totals = has_term.T @ support
    common = np.flatnonzero(~is_rare(totals) if drops_rare else totals > 1)
    kept = np.sort(common[np.argsort(-totals[common], kind="stable")[:MOST_TERMS]])
    return distinct[kept], totals[kept]


@dataclass(frozen=True)
class TextScore(Derived):
    column: int
    vocabulary: Vocabulary
    regression: Regression
    marks_end_words: bool = False  # whether a combining mark, such as a vowel sign of Hindi, ends a word

    @property
    def sources(self) -> list[int]:
        return [self.column]

    @property
    def width(self) -> int:
        return len(self.regression.intercepts) + 1

    def features(self, columns: Columns) -> np.ndarray:
        column: pd.Categorical = columns[self.column]
        used, text_of_row = np.unique(column.codes, return_inverse=True)
        features = np.empty((len(used), self.width))
        for batch in batches(len(used), TEXTS_AT_ONCE):
            tokens = _Tokens.of(_texts(column, used[batch]), self.marks_end_words)
            features[batch, :-1] = self.regression.scores(self.vocabulary.terms(tokens))
            features[batch, -1] = tokens.log_lengths
        return features[text_of_row]

    def word_scores(self, columns: Columns, classes: np.ndarray) -> sparse.csr_matrix:
        """Give rows × words: what each adds to the score of the row's class. A pair counts half for either word."""
        column: pd.Categorical = columns[self.column]
        terms = self.vocabulary.terms(_Tokens.of(_texts(column, column.codes), self.marks_end_words)).tocoo()
        weights = self.regression.weights
        outputs = classes[terms.row] if weights.shape[1] > 1 else 0
        halves = np.tile(terms.data * weights[terms.col, outputs] / 2, 2)
        count = len(self.vocabulary.words)
        words_of_terms = np.hstack([np.tile(np.arange(count), (2, 1)), np.divmod(self.vocabulary.pairs, count)])
        places = (np.tile(terms.row, 2), words_of_terms[:, terms.col].ravel())
        return sparse.csr_matrix((halves, places), (len(column), count))


def _texts(column: pd.Categorical, codes: np.ndarray) -> pa.Array:
    texts = pa.array(column.categories.take(codes, fill_value=np.nan), pa.large_string(), from_pandas=True)
    return pa.chunked_array(texts if isinstance(texts, pa.ChunkedArray) else [texts]).fill_null("").combine_chunks()


def text_score(columns: Columns, place: int, labels: TrainingLabels, keep: bool) -> FittedFeatures | None:
    """Learn the features of the texts at this place. Without `keep`, words that do not predict the class give None."""
    column: pd.Categorical = columns[place]
    sample = labels.sample(MOST_ROWS_REGRESSED)
    used, text_of_row = np.unique(column.codes[sample], return_inverse=True)
    tokens = _Tokens.of(_texts(column, used))
    support = np.bincount(text_of_row, None if labels.support is None else labels.support[sample]).astype(float)
    vocabulary = Vocabulary.fitted(tokens, support, drops_rare=labels.support is not None)
    if not vocabulary.words:
        return None
    log_lengths = np.zeros(len(column))

    def terms_of(rows: np.ndarray) -> sparse.csr_matrix:
        codes, of_row = np.unique(column.codes[rows], return_inverse=True)
        own = tokens if np.array_equal(codes, used) else _Tokens.of(_texts(column, codes))
        log_lengths[rows] = own.log_lengths[of_row]
        return vocabulary.terms(own)[of_row]

    found = cross_fitted_regression(terms_of, labels, C, keep)
    if found is None:
        return None
    regression, scores = found
    return FittedFeatures(TextScore(place, vocabulary, regression), np.column_stack([scores, log_lengths]))
