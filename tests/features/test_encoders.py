import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from imbal.features.tabular import MOST_CATEGORIES, TableEncoder
from imbal.features.text import TextEncoder, Words, split_words


def test_gaps_are_filled_from_the_training_rows_and_unseen_categories_are_zeros():
    rows = pd.DataFrame({"n": [1, 2, 9, np.nan, 1000], "empty": np.nan, "c": pd.Categorical(list("abaaz"))})
    encoded = TableEncoder.fitted(rows[:3]).transform(rows[3:])
    assert encoded.tolist() == [[2, 0, 1, 0], [1000, 0, 0, 0]]


def test_a_gap_gets_a_flag_only_in_a_column_that_had_one_in_training():
    X = np.array([[1, 5], [np.nan, 6], [3, 7], [np.nan, np.nan]])
    assert TableEncoder.fitted(X[:3], "median+flag").transform(X[2:]).tolist() == [[3, 7, 0], [2, 6, 1]]


@pytest.mark.parametrize(("scale", "theirs"), [("minmax", MinMaxScaler), ("standard", StandardScaler)])
def test_scaling_is_fitted_on_the_training_rows(scale, theirs):
    X = np.random.default_rng(0).normal(size=(20, 3)) * [1, 1000, 0]
    assert TableEncoder.fitted(X[:9], scale=scale).transform(X) == pytest.approx(theirs().fit(X[:9]).transform(X))


def test_the_median_of_the_largest_numbers_is_finite():
    assert TableEncoder.fitted(np.array([[1.7e308], [1.7e308], [np.nan]])).medians.tolist() == [1.7e308]


def test_a_column_of_many_categories_keeps_only_the_commonest():
    rows = pd.DataFrame({"c": pd.Categorical([*map(str, range(5000)), "4999"])})
    encoded = TableEncoder.fitted(rows).transform(rows)
    assert encoded.shape == (5001, MOST_CATEGORIES)
    assert encoded[-1].sum() == 1


def test_chinese_keeps_single_characters_and_punctuation():
    assert split_words("房间很小，不 好!") == ["房间", "很小", "，", "不", "好", "!"]
    assert split_words("A room, NOT good!") == ["room", "not", "good"]


TEXTS = ["the cat sat on the cat", "a dog sat", "dogs and cats", "an unseen zebra sat sat"]


@pytest.mark.parametrize("stop_words", [None, "english"])
@pytest.mark.parametrize(
    ("weights", "options"),
    [
        ("tfidf", {}),
        ("counts", {"use_idf": False, "norm": None}),
        ("binary", {"use_idf": False, "norm": None, "binary": True}),
    ],
)
def test_features_equal_those_of_a_vectorizer_that_never_saw_the_test_texts(weights, options, stop_words):
    words = Words.of(TEXTS, bool(stop_words))
    theirs = TfidfVectorizer(stop_words=stop_words, **options).fit(TEXTS[:3])
    ours = TextEncoder.fitted(words[np.arange(3)], weights)
    assert list(ours.vocabulary) == list(theirs.get_feature_names_out())
    assert ours.transform(words).toarray() == pytest.approx(theirs.transform(TEXTS).toarray())
    alone = ours.transform(Words.of(TEXTS[3:], bool(stop_words)))
    assert alone.toarray() == pytest.approx(theirs.transform(TEXTS[3:]).toarray())
